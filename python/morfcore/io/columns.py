"""Choosing a column by name or number, in a table of any kind."""

from collections.abc import Sequence

from morfcore.errors import MorfcoreError

DEFAULT_COLUMN = "text"
MOST_LISTED = 20


def find_column(
    wanted: str, names: Sequence[str], source: str, examples: Sequence[str] = ()
) -> int:
    """The index of the column with this number, from 1, or with this name in any letter case."""
    if wanted.isdecimal() and 1 <= int(wanted[:20]) <= len(names):
        return int(wanted) - 1
    matching = [at for at, name in enumerate(names) if name == wanted]
    if not matching:
        matching = [at for at, name in enumerate(names) if name.casefold() == wanted.casefold()]
    if len(matching) == 1:
        return matching[0]
    fault = "several columns are named" if matching else "there is no column"
    listed = list_columns(names, examples)
    raise MorfcoreError(f"{source}: {fault} {wanted!r}; --column takes one of {listed}")


def list_columns(names: Sequence[str], examples: Sequence[str] = ()) -> str:
    """Each column's number with its name, or else with a cell of it."""
    listed = []
    for at, name in enumerate(names[:MOST_LISTED]):
        if name or at >= len(examples):
            listed.append(f"{at + 1} {name[:40]!r}")
        else:
            listed.append(f"{at + 1} (such as {examples[at][:20]!r})")
    if len(names) > MOST_LISTED:
        listed.append("...")
    return ", ".join(listed)
