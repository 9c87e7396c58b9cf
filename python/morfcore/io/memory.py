"""Words in Python objects: strings, batches of them, columns, tables and datasets."""

import io
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, islice
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io import records, sources
from morfcore.io._rows import COUNT_OR_WORD
from morfcore.io.contents import EMPTY_CELLS, SAMPLE_LINES, Contents, Opener, is_missing
from morfcore.io.files import Block
from morfcore.io.sources import Files


def open_objects(source: Any, opener: Opener) -> Contents | Files:
    """What an iterable holds, or the files that it names."""
    name, settings = opener.name, opener.settings
    if getattr(source, "column_names", None) is not None or hasattr(source, "columns"):
        return opener.open_records(records.from_table(source, name, settings), "a table")
    if isinstance(source, Set):
        source = sorted(source, key=str)
    items: Iterator[Any] = chain.from_iterable(records.in_batches(source))
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and isinstance(first[0], Mapping):
        return opener.open_records(records.from_mappings(items, name, settings), "records")
    items = _unbatched(items)
    head = list(islice(items, SAMPLE_LINES))
    if not isinstance(source, io.IOBase) and sources.names_files(head):
        return Files(chain(head, items))
    contents = opener.open_lines(_lines(chain(head, items), opener))
    if isinstance(source, io.IOBase) or settings.names_columns():
        return contents
    return _as_typed(contents, name)


def _unbatched(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if isinstance(item, (str, bytes, Mapping)) or not isinstance(item, Iterable):
            yield item
        else:
            yield from chain.from_iterable(records.in_batches(item))


def _lines(items: Iterable[Any], opener: Opener) -> Iterator[Block]:
    def line(item: Any) -> str:
        if isinstance(item, str):
            return item.removesuffix("\n")
        if not is_missing(item):
            raise TypeError(f"words must be strings, not {item!r:.40}; give counts as a mapping")
        opener.skipped[EMPTY_CELLS] += 1
        return ""

    return sources.string_blocks(map(line, items))


def _as_typed(contents: Contents, name: str) -> Contents:
    """Strings in a program have no title above them, and `Apollo 13` need not have a count."""
    table = contents.table
    if table is None or table.literal:
        return contents
    if table.separator == " " and table.count_column and not table.header:
        raise MorfcoreError(f"{name}: the number that ends an item {COUNT_OR_WORD}")
    if table.columns == 1:
        table = table._replace(first_line=1, titles=(), literal=True, counts_last=False)
    return contents._replace(table=table)
