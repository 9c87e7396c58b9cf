"""What all formats with records share: choosing their fields, and turning cells into text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple, TypeAlias

from morfcore.errors import line_error
from morfcore.io.columns import DEFAULT_COLUMN, SeveralColumns, find_column
from morfcore.io.files import Block
from morfcore.io.inputs import REPLACED, Contents, Input, Use
from morfcore.io.word_lists import ENTRIES

Field: TypeAlias = list[str]  # the keys that lead to a cell, as in `translation.fi`

BATCH_ROWS = 1024
MISSING = "rows without a word"
MISSING_DOCUMENTS = "missing texts, whose rows stay as documents"
SURROGATE = "[\ud800-\udfff]"


class Batch(NamedTuple):
    """The chosen cells of some records."""

    numbers: Sequence[int]  # of each record, or of its line
    texts: list[Any]
    counts: list[Any] | None = None
    lines: bytes = b""  # in place of `texts`, where a reader has them as lines of UTF-8


def choose_fields(names: Sequence[str], file: Input) -> list[Field]:
    """The field of the text, and that of the counts if there is one."""
    settings = file.settings
    if settings.column is None and DEFAULT_COLUMN not in map(str.lower, names):
        raise SeveralColumns.of(file, names)
    fields = []
    for wanted in filter(None, (settings.column or DEFAULT_COLUMN, settings.count_column)):
        root, *inner = [wanted] if wanted in names else wanted.split(".")
        fields.append([names[find_column(root, names, file)], *inner])
    return fields


def keys_of(records: Iterable[Mapping[Any, Any]]) -> list[str]:
    """The keys that any of the records has."""
    return [str(key) for key in dict.fromkeys(chain.from_iterable(records))]


def in_batches(items: Any) -> Iterator[list[Any]]:
    """The items of an iterable or of an Arrow column, as lists of Python objects."""
    if hasattr(items, "to_pylist"):
        for start in range(0, len(items), BATCH_ROWS):
            yield items.slice(start, BATCH_ROWS).to_pylist()
    else:
        rest = iter(items)
        while batch := list(islice(rest, BATCH_ROWS)):
            yield batch


def batch_of_columns(first: int, columns: Mapping[str, list[Any]], fields: list[Field]) -> Batch:
    """Given the top-level columns of the records from number `first` on."""
    texts, *counts = (
        [_inner(cell, inner) for cell in columns[root]] if inner else columns[root]
        for root, *inner in fields
    )
    return Batch(range(first, first + len(texts)), texts, counts[0] if counts else None)


def batch_of_mappings(file: Input, records: dict[int, Any], fields: list[Field]) -> Batch:
    """Given the records by their numbers."""
    columns = {root: [record.get(root) for record in records.values()] for root, *_ in fields}
    _, texts, counts, _ = batch_of_columns(1, columns, fields)
    if file.use is Use.TEXT:  # other uses find half a surrogate pair when they encode the cells
        texts = list(map(cell_text, repeat(file), records, texts))
    return Batch(list(records), texts, counts)


def read_mappings(file: Input, description: str, records: Iterable[Any]) -> Contents:
    """One mapping a record. The first records give the columns."""
    parts = in_batches(records)
    if not (head := next(parts, None)):
        return Contents(description, iter(()))
    fields = choose_fields(keys_of(head), file)
    batches = (
        batch_of_mappings(file, dict(enumerate(part, at * BATCH_ROWS + 1)), fields)
        for at, part in enumerate(chain([head], parts))
    )
    return read_cells(file, description, ".".join(fields[0]), batches)


def holds_entries(file: Input) -> bool:
    """Whether the cells are the entries of a word list, and not text."""
    is_list = file.settings.count_column is not None or file.settings.format == "list"
    return is_list and file.use is not Use.TEXT


def read_cells(file: Input, description: str, column: str, batches: Iterator[Batch]) -> Contents:
    """The contents of a column, which is read as it is needed."""
    if holds_entries(file):
        rows = (_entry_rows(file, batch) for batch in batches if batch.numbers)
        return Contents(f"{description}, with words in column {column!r}", rows, ENTRIES)
    blocks = (_lines(file, batch) for batch in batches if batch.numbers)
    records = (_texts(file, batch) for batch in batches)
    return Contents(f"{description}, with text in column {column!r}", blocks, records=records)


def cell_text(file: Input, number: int, cell: Any) -> str:
    """A list gives a line for each item, and a missing value nothing."""
    if isinstance(cell, str):
        return cell if cell.isascii() else _well_formed(file, number, cell)
    if is_missing(cell):
        file.skipped[MISSING_DOCUMENTS if file.use is Use.TEXT else MISSING] += 1
        return ""
    if isinstance(cell, list) or getattr(cell, "ndim", 0) == 1:
        return "\n".join(cell_text(file, number, item) for item in cell)
    fault = f"expected text, found {str(cell)[:40]!r}"
    if isinstance(cell, dict) and cell:
        fault += f"; add one of its fields to --column, as in NAME.{list(cell)[-1]}"
    raise line_error(file.name, number, " ".join(fault.split()))


def _well_formed(file: Input, number: int, text: str) -> str:
    """Half of a surrogate pair is treated like a byte that is not text."""
    text, replaced = re.subn(SURROGATE, "\ufffd", text)
    if replaced and file.settings.encoding_errors == "strict":
        remedy = "pass --encoding-errors replace to put U+FFFD in its place"
        raise line_error(file.name, number, f"half of a surrogate pair is not text; {remedy}")
    file.skipped[REPLACED] += replaced
    return text


def is_missing(cell: object) -> bool:
    """Whether a cell is None, NaN or pandas' NA."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>"))


def _inner(cell: Any, keys: Sequence[str]) -> Any:
    if not keys:
        return cell
    if isinstance(cell, list):
        return [_inner(item, keys) for item in cell]
    return _inner(cell.get(keys[0]), keys[1:]) if isinstance(cell, Mapping) else None


def _texts(file: Input, batch: Batch) -> list[str]:
    pairs = zip(batch.numbers, batch.texts, strict=True)
    return [cell if type(cell) is str else cell_text(file, at, cell) for at, cell in pairs]


def _lines(file: Input, batch: Batch) -> Block:
    try:
        text = batch.lines or "\n".join([*batch.texts, ""]).encode()
    except (TypeError, UnicodeError):  # rare, and so not looked for in each cell beforehand
        pairs = zip(batch.numbers, batch.texts, strict=True)
        text = "".join(f"{cell_text(file, *pair)}\n" for pair in pairs).encode()
    return Block(text, batch.numbers[0])


def _entry_rows(file: Input, batch: Batch) -> Block:
    """A row of `ENTRIES` for each cell, on the line of the cell's own number."""
    rows: list[str] = []
    counts = batch.counts or [1] * len(batch.texts)
    for number, cell, count in zip(batch.numbers, batch.texts, counts, strict=True):
        rows += [""] * (number - batch.numbers[0] - len(rows))
        if is_missing(cell):
            file.skipped[MISSING] += 1
        else:
            entry = " ".join(cell_text(file, number, cell).split())
            rows.append(" ".join(str(count).split()) + f"\t{entry}")
    return Block("\n".join([*rows, ""]).encode(errors="replace"), batch.numbers[0])
