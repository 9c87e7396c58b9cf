"""Choosing a column by name or number, in a table of any kind."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from morfcore.errors import MorfcoreError
from morfcore.io.inputs import Input, Use

if TYPE_CHECKING:
    from morfcore.io.grid import Grid

DEFAULT_COLUMN = "text"
MOST_LISTED = 20


class SeveralColumns(MorfcoreError):
    """A table in which the user must choose the words or the counts."""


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


def choose_columns(file: Input, grid: "Grid") -> SeveralColumns:
    """The refusal of a table in which the user must choose the words or the counts."""
    listed = _listed(grid.names(), grid.regular[0].fields if grid.regular else ())
    remedy = _remedy(file, may_have_counts=bool(grid.numeric))
    if not grid.header:
        remedy += "; or pass --format text if it is no table"
    return SeveralColumns(f"{file.name}: this is a table with the columns {listed}; {remedy}")


def choose_field(file: Input, names: Sequence[str]) -> MorfcoreError:
    """The refusal of records that lack the default column."""
    fault = f"has no column {DEFAULT_COLUMN!r}, but {_listed(names) or 'none at all'}"
    as_text = "pass --format text for the file as it is, or " if "json" in file.format.name else ""
    return file.refusal(fault, as_text + _remedy(file, may_have_counts=True))


def _remedy(file: Input, may_have_counts: bool) -> str:
    if may_have_counts and file.use is not Use.TEXT:
        return "choose the words or the text with --column, and any counts with --count-column"
    return "choose the words or the text with --column"


def _listed(names: Sequence[str], cells: Sequence[str] = ()) -> str:
    """Each column's number with its name, or else with a cell of it."""
    listed = []
    for at, name in enumerate(names[:MOST_LISTED]):
        if name or at >= len(cells):
            listed.append(f"{at + 1} {name[:40]!r}")
        else:
            listed.append(f"{at + 1} (such as {cells[at][:20]!r})")
    if len(names) > MOST_LISTED:
        listed.append("...")
    return ", ".join(listed)
