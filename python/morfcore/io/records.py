"""The cells of chosen columns in JSON Lines, CSV, Parquet, Arrow and tables in memory."""

import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple

from morfcore.core._strings import count_lines
from morfcore.errors import MorfcoreError, line_error
from morfcore.io._cells import join_cells
from morfcore.io.columns import DEFAULT_COLUMN, find_column, list_columns
from morfcore.io.declared import TextColumn
from morfcore.io.files import BLOCK_BYTES, Block, Path, lines_from, whole_lines
from morfcore.io.grid import CHOOSE_COLUMN, CHOOSE_COUNTS, SeveralColumns, csv_reader
from morfcore.io.settings import SourceSettings

BATCH_ROWS = 1024
ARROW_BYTES = 1 << 20  # in a batch


class Batch(NamedTuple):
    """The chosen cells of some rows."""

    numbers: Sequence[int]  # of each row, or of its line
    texts: list[Any]
    counts: list[Any] | None = None
    strings: Any = None  # in place of `texts`, an Arrow column of strings without gaps

    def cells(self) -> list[Any]:
        """The texts as Python objects."""
        return self.texts if self.strings is None else self.strings.to_pylist()

    def arrow_lines(self) -> bytes:
        """Any Arrow strings as lines, which they give without a Python object for each."""
        if self.strings is None:
            return b""
        _, offsets, letters = self.strings.buffers()
        width = 4 if str(self.strings.type) == "string" else 8
        used = offsets.slice(self.strings.offset * width, (len(self.strings) + 1) * width)
        own = memoryview(used).cast("B")
        numbers = own.cast("i") if width == 4 else own.cast("q")
        return join_cells(memoryview(letters or b"").cast("B"), numbers)


class Records(NamedTuple):
    """A column of words or text, which is read as it is needed."""

    column: str
    batches: Iterator[Batch]


def from_json_lines(blocks: Iterable[Block], name: str, settings: SourceSettings) -> Records:
    """One JSON object a line. The objects of the first block give the columns."""
    import msgspec

    rest = whole_lines(blocks, name)
    head = next(filter(lambda block: block.text.strip(), rest), Block(b"", 1))
    numbers, objects = _parse_each_line(head, name)
    fields = _choose_fields(_keys(objects), name, settings)
    keys = {field[0]: f"cell{at}" for at, field in enumerate(fields)}
    members = [(member, Any, msgspec.field(default=None, name=key)) for key, member in keys.items()]
    decoder = msgspec.json.Decoder(msgspec.defstruct("Record", members, gc=False))

    def parse(block: Block) -> Batch:
        with suppress(ValueError, msgspec.MsgspecError, RecursionError):
            rows = decoder.decode_lines(block.text)
            if len(rows) == count_lines(block.text):
                part = {key: list(map(attrgetter(member), rows)) for key, member in keys.items()}
                return _batch(block.line, part, fields)
        # `decode_lines` does not tell which line is blank or wrong.
        return _batch_of_objects(*_parse_each_line(block, name), fields)

    first = _batch_of_objects(numbers, objects, fields)
    return Records(".".join(fields[0]), chain([first], map(parse, rest)))


def from_mappings(rows: Iterable[Any], name: str, settings: SourceSettings) -> Records:
    """One mapping a row. The first rows give the columns."""
    rest = iter(rows)
    head = list(islice(rest, BATCH_ROWS))
    fields = _choose_fields(_keys(head), name, settings)
    batches = (
        _batch_of_objects(range(at * BATCH_ROWS + 1, at * BATCH_ROWS + 1 + len(part)), part, fields)
        for at, part in enumerate(in_batches(chain(head, rest)))
    )
    return Records(".".join(fields[0]), batches)


def from_csv(blocks: Iterable[Block], name: str, layout: TextColumn) -> Records:
    """A column of a CSV or TSV file."""
    title = layout.grid.names()[layout.column] or str(layout.column + 1)
    return Records(title, _csv_batches(blocks, name, layout))


def from_arrow_file(path: Path, kind: str, name: str, settings: SourceSettings) -> Records:
    """A Parquet file, an Arrow file or an Arrow stream, as `kind` says."""
    try:
        import pyarrow
    except ImportError:
        advice = "which needs the arrow extra: pip install pyarrow"
        raise MorfcoreError(f"{name}: this is {kind}, {advice}") from None

    @contextmanager
    def naming_faults() -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, UnicodeError) as fault:
            cause = " ".join(str(fault).split())
            raise MorfcoreError(f"{name}: cannot be read as {kind}: {cause}") from None

    with naming_faults():
        names, read = _open_arrow(pyarrow.OSFile(os.fspath(path)), kind)
    fields = _choose_fields(names, name, settings)

    def batches() -> Iterator[Batch]:
        first = 1
        with naming_faults():
            for rows in read(list({field[0] for field in fields})):
                rows.validate(full=True)  # the kernels rely on well-formed UTF-8
                step = max(1, len(rows) * ARROW_BYTES // max(rows.nbytes, 1))
                for start in range(0, len(rows), step):
                    yield _arrow_batch(first + start, rows.slice(start, step), fields, settings)
                first += len(rows)

    return Records(".".join(fields[0]), batches())


def from_table(table: Any, name: str, settings: SourceSettings) -> Records:
    """A pandas or Polars frame, an Arrow table, or a Hugging Face dataset."""
    labels = list(table.column_names if hasattr(table, "column_names") else table.columns)
    names = list(map(str, labels))
    fields = _choose_fields(names, name, settings)
    roots = {field[0]: labels[names.index(field[0])] for field in fields}
    if hasattr(table, "select_columns"):  # a dataset would decode its audio and images too
        parts = table.select_columns(list(roots)).with_format(None).iter(BATCH_ROWS)
    else:
        columns = (in_batches(table[label]) for label in roots.values())
        parts = (dict(zip(roots, cells, strict=True)) for cells in zip(*columns, strict=True))
    batches = (_batch(at * BATCH_ROWS + 1, part, fields) for at, part in enumerate(parts))
    return Records(".".join(fields[0]), batches)


def in_batches(items: Any) -> Iterator[list[Any]]:
    """The items of an iterable or of an Arrow column, as lists of Python objects."""
    if hasattr(items, "to_pylist"):
        for start in range(0, len(items), BATCH_ROWS):
            yield items.slice(start, BATCH_ROWS).to_pylist()
    else:
        rest = iter(items)
        while batch := list(islice(rest, BATCH_ROWS)):
            yield batch


def _keys(objects: Iterable[Mapping[Any, Any]]) -> list[str]:
    return [str(key) for key in dict.fromkeys(chain.from_iterable(objects))]


def _choose_fields(names: Sequence[str], name: str, settings: SourceSettings) -> list[list[str]]:
    """The keys that lead to the text, and to the count if there is one."""
    if settings.column is None and DEFAULT_COLUMN not in map(str.lower, names):
        fault = f"has no column {DEFAULT_COLUMN!r}, but {list_columns(names) or 'none at all'}"
        raise SeveralColumns(f"{name}: {fault}; {CHOOSE_COLUMN}{CHOOSE_COUNTS}")
    fields = []
    for wanted in filter(None, (settings.column or DEFAULT_COLUMN, settings.count_column)):
        root, *inner = [wanted] if wanted in names else wanted.split(".")
        fields.append([names[find_column(root, names, name)], *inner])
    return fields


def _inner(cell: Any, keys: Sequence[str]) -> Any:
    """What `translation.fi` or `messages.content` names, below its first key."""
    if not keys:
        return cell
    if isinstance(cell, list):
        return [_inner(item, keys) for item in cell]
    return _inner(cell.get(keys[0]), keys[1:]) if isinstance(cell, Mapping) else None


def _inner_cells(cells: list[Any], field: list[str]) -> list[Any]:
    return [_inner(cell, field[1:]) for cell in cells] if len(field) > 1 else cells


def _batch(first: int, columns: Mapping[str, list[Any]], fields: list[list[str]]) -> Batch:
    cells = [_inner_cells(columns[field[0]], field) for field in fields]
    counts = cells[1] if len(cells) > 1 else None
    return Batch(range(first, first + len(cells[0])), cells[0], counts)


def _batch_of_objects(numbers: Sequence[int], objects: list[Any], fields: list[list[str]]) -> Batch:
    columns = {field[0]: [one.get(field[0]) for one in objects] for field in fields}
    return _batch(1, columns, fields)._replace(numbers=numbers)


def _parse_each_line(block: Block, name: str) -> tuple[list[int], list[Any]]:
    numbers, objects = [], []
    lines = block.text.decode("utf-8", "surrogatepass").split("\n")
    for number, line in enumerate(lines, block.line):
        if text := line.removeprefix("\ufeff").strip():
            try:
                value = json.loads(text)
            except (ValueError, RecursionError) as fault:
                cause = getattr(fault, "msg", "too large a value").removesuffix(" at")
                advice = "JSON Lines has one whole object a line"
                raise line_error(name, number, f"not valid JSON ({cause}); {advice}") from None
            if not isinstance(value, dict):
                raise line_error(name, number, 'expected an object, such as {"text": "..."}')
            numbers.append(number)
            objects.append(value)
    return numbers, objects


def _csv_batches(blocks: Iterable[Block], name: str, layout: TextColumn) -> Iterator[Batch]:
    grid, column, quotes = layout
    body = lines_from(whole_lines(blocks, name), grid.first_line)
    texts = (block.text.decode("utf-8", "surrogatepass").removeprefix("\ufeff") for block in body)
    lines = (f"{line}\n" for text in texts for line in text.removesuffix("\n").split("\n"))
    rows = csv_reader(lines, grid.separator, quotes)
    width, number = len(grid.names()), grid.first_line
    numbers: list[int] = []
    cells: list[str | None] = []
    size = 0
    try:
        for row in rows:
            if len(row) == width or (column < len(row) and not any(row[width:])):
                numbers.append(number)
                cells.append(row[column])
                size += len(row[column])
            elif row and row[0].startswith("#"):
                numbers.append(number)
                cells.append(None)
            elif "".join(row).strip():
                fault = f"expected {width} columns, found {len(row)}"
                advice = f"a cell that holds {grid.separator!r} or a line break must be in quotes"
                raise line_error(name, number, f"{fault}; {advice}")
            number = grid.first_line + rows.line_num
            if size >= BLOCK_BYTES or len(cells) >= 16 * BATCH_ROWS:
                yield Batch(numbers, cells)
                numbers, cells, size = [], [], 0
    except csv.Error:
        fault = "a quotation mark is out of place, or is never closed"
        if grid.separator == "\t":
            fault += "; pass --format tsv if no cell is quoted"
        raise line_error(name, number, fault) from None
    yield Batch(numbers, cells)


def _open_arrow(file: Any, kind: str) -> tuple[list[str], Callable[[list[str]], Iterable[Any]]]:
    """The names of a file's columns, and a function that reads some of them in batches."""
    if kind == "Parquet":
        from pyarrow import parquet

        # Without a buffer, all of a row group would be read at once.
        table = parquet.ParquetFile(file, buffer_size=ARROW_BYTES, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        rows = min(1 + table.metadata.num_rows * ARROW_BYTES // max(size, 1), 4 * BATCH_ROWS)
        return table.schema_arrow.names, lambda names: table.iter_batches(
            rows, columns=names, use_threads=False
        )
    from pyarrow import ipc

    if kind == "Arrow":
        table = ipc.open_file(file)
        batches = map(table.get_batch, range(table.num_record_batches))
    else:
        table = batches = ipc.open_stream(file)
    return table.schema.names, lambda names: (batch.select(names) for batch in batches)


def _arrow_batch(first: int, rows: Any, fields: list[list[str]], settings: SourceSettings) -> Batch:
    column = rows.column(0)
    is_plain = str(column.type) in ("string", "large_string") and not column.null_count
    if not is_plain or len(fields) > 1 or len(fields[0]) > 1 or settings.format == "list":
        return _batch(first, rows.to_pydict(), fields)
    return Batch(range(first, first + len(column)), [], strings=column)
