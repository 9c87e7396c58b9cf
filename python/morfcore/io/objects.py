"""Words in Python objects, whose types decide how they are read."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import partial
from itertools import chain, count, repeat
from typing import Any

from morfcore.io import formats, records
from morfcore.io.files import BLOCK_BYTES, COMPRESSIONS, is_wordfreq, numbered_blocks
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.records import BATCH_ROWS, in_batches
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import Files

NAME = "the given words"
FILE_SUFFIXES = (".txt", *formats.BY_SUFFIX, *COMPRESSIONS)
# A path from the root or from here, or a name with a suffix: /data/corpus, ./corpus, corpus.fi.
FILE_NAME = r"(?:/[^/]+/|\.\.?[/\\]|[A-Za-z]:\\).+|[^\s:@]*\w\.[a-z][a-z0-9]{1,7}"


def open_objects(source: Any, settings: SourceSettings, use: Use) -> tuple[Input, Contents] | Files:
    """What a table, an open file or another iterable holds; or the files that it names."""
    if isinstance(source, io.IOBase):
        file = _open_stream(source, settings, use)
        return file, file.read()
    file = Input(NAME, (), settings, use)
    if getattr(source, "column_names", None) is not None or hasattr(source, "columns"):
        return file, _read_table(source, file)
    if isinstance(source, Set):
        source = sorted(source, key=str)
    items = _unbatched(source)
    names = []
    for item in items:
        names.append(item)
        if not is_file_name(item):
            break
    else:
        if names:
            return Files(names)
    items = chain(names, items)
    if any(isinstance(item, os.PathLike) for item in names):
        return Files(items)
    if names and isinstance(names[0], Mapping):
        return file, records.read_mappings(file, "records", items)
    lines = _lines(items, file)
    if file.format is formats.PLAIN:
        return file, Contents("running text", numbered_blocks(lines))
    declared = Input(NAME, lines, settings.replace(encoding="utf-8"), use, file.skipped)
    return declared, declared.read()


def is_file_name(item: object) -> bool:
    """Whether an item is a path, or a string that has the form of one. The disk has no say."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    has_suffix = item.lower().endswith(FILE_SUFFIXES) and "\n" not in item and "://" not in item
    return has_suffix or is_wordfreq(item) or re.fullmatch(FILE_NAME, item) is not None


def _open_stream(stream: Any, settings: SourceSettings, use: Use) -> Input:
    name = stream.name if isinstance(getattr(stream, "name", None), str) else NAME
    if not isinstance(stream, io.TextIOBase):
        return Input(name, iter(partial(stream.read, BLOCK_BYTES), b""), settings, use)
    texts = iter(partial(stream.read, BLOCK_BYTES), "")
    chunks = (text.encode("utf-8", "surrogatepass") for text in texts)
    return Input(name, chunks, settings.replace(encoding="utf-8"), use)


def _read_table(table: Any, file: Input) -> Contents:
    """A pandas or Polars frame, an Arrow table, or a Hugging Face dataset."""
    labels = list(table.column_names if hasattr(table, "column_names") else table.columns)
    names = list(map(str, labels))
    fields = records.choose_fields(names, file)
    roots = {field[0]: labels[names.index(field[0])] for field in fields}
    if hasattr(table, "select_columns"):  # a dataset would decode its audio and images too
        parts = table.select_columns(list(roots)).with_format(None).iter(BATCH_ROWS)
    else:
        columns = (in_batches(table[label]) for label in roots.values())
        parts = (dict(zip(roots, cells, strict=True)) for cells in zip(*columns, strict=True))
    batches = map(records.batch_of_columns, count(1, BATCH_ROWS), parts, repeat(fields))
    return records.read_cells(file, "a table", ".".join(fields[0]), batches)


def _lines(items: Iterator[Any], file: Input) -> Iterator[bytes]:
    """Strings as the lines of a file."""

    def line(number: int, item: Any) -> str:
        if not isinstance(item, str) and not records.is_missing(item):
            raise TypeError(f"words must be strings, not {item!r:.40}; give counts as a mapping")
        return records.cell_text(file, number, item).removesuffix("\n")

    for first, part in zip(count(1, BATCH_ROWS), in_batches(items)):
        try:
            text = "\n".join([*(str.removesuffix(item, "\n") for item in part), ""]).encode()
        except (TypeError, UnicodeError):  # rare, and so not looked for in each item beforehand
            text = "\n".join([*map(line, count(first), part), ""]).encode()
        yield text


def _unbatched(source: Any) -> Iterator[Any]:
    """The items of an iterable, in which a batch of strings may stand for its strings."""
    for item in chain.from_iterable(in_batches(source)):
        if isinstance(item, (str, bytes, Mapping)) or not isinstance(item, Iterable):
            yield item
        else:
            yield from chain.from_iterable(in_batches(item))
