"""Choosing a column by name or number, in a table of any kind."""

from collections.abc import Sequence

from morfcore.errors import MorfcoreError
from morfcore.io.inputs import Input, Use

DEFAULT_COLUMN = "text"
MOST_LISTED = 20


class SeveralColumns(MorfcoreError):
    """A table in which the user must choose the words or the counts."""

    @classmethod
    def of(cls, file: Input, names: Sequence[str], cells: Sequence[str] = ()) -> "SeveralColumns":
        """The refusal of a table with these names of columns, and these cells in its first row."""
        remedy = "choose the words or the text with --column"
        if file.use is not Use.TEXT:
            remedy += ", and any counts with --count-column"
        if not any(names) or file.format.name in ("plain", "json", "jsonl"):
            remedy += "; or pass --format text for the file as it is"
        fault = f"this is a table with the columns {_listed(names, cells)}"
        return cls(f"{file.name}: {fault}; {remedy}")


def find_column(wanted: str, names: Sequence[str], file: Input, cells: Sequence[str] = ()) -> int:
    """The index of the column with this number, from 1, or with this name in any letter case."""
    if wanted.isdecimal() and 1 <= int(wanted[:20]) <= len(names):
        return int(wanted) - 1
    matching = [at for at, name in enumerate(names) if name == wanted]
    if not matching:
        matching = [at for at, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(matching) == 1:
        return matching[0]
    fault = "several columns are named" if matching else "there is no column"
    raise file.refusal(f"{fault} {wanted!r}", f"--column takes one of {_listed(names, cells)}")


def _listed(names: Sequence[str], cells: Sequence[str]) -> str:
    """Each column's number with its name, or else with a cell of it."""
    listed = []
    for at, name in enumerate(names[:MOST_LISTED]):
        shown = repr(name[:40]) if name or at >= len(cells) else f"(such as {cells[at][:20]!r})"
        listed.append(f"{at + 1} {shown}")
    return ", ".join(listed) + (", ..." if len(names) > MOST_LISTED else "") or "(none)"
