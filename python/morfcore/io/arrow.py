"""Records in Parquet files, Arrow files and Arrow streams."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io import records
from morfcore.io._cells import join_cells
from morfcore.io.files import compression, is_regular_file
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.records import BATCH_ROWS, Batch, Field

BATCH_BYTES = 1 << 20


def read_arrow(file: Input) -> Contents:
    """The chosen columns, which alone are read."""
    description, path = file.format.description, file.path
    if path is None or compression(path) or not is_regular_file(path):
        raise file.refusal(f"this is {description}", "give it as a file, and not a compressed one")
    if file.settings.format not in ("auto", "list", "text"):
        raise file.refusal(f"this is {description}", "leave out --format")
    try:
        import pyarrow
    except ImportError:
        remedy = "it needs the arrow extra: pip install pyarrow"
        raise file.refusal(f"this is {description}", remedy) from None

    @contextmanager
    def naming_faults() -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, UnicodeError) as fault:
            cause = " ".join(str(fault).split())
            raise MorfcoreError(f"{file.name}: cannot be read as {description}: {cause}") from None

    with naming_faults():
        names, read = _open(pyarrow.OSFile(os.fspath(path)), file)
    fields = records.choose_fields(names, file)

    def batches() -> Iterator[Batch]:
        first = 1
        with naming_faults():
            for rows in read(list({field[0] for field in fields})):
                rows.validate(full=True)  # the kernels rely on well-formed UTF-8
                step = max(1, len(rows) * BATCH_BYTES // max(rows.nbytes, 1))
                for start in range(0, len(rows), step):
                    yield _batch(first + start, rows.slice(start, step), fields, file)
                first += len(rows)

    return records.read_cells(file, description, ".".join(fields[0]), batches())


def _open(source: Any, file: Input) -> tuple[list[str], Callable[[list[str]], Iterable[Any]]]:
    """The names of a file's columns, and a function that reads some of them in batches."""
    if file.format.name == "parquet":
        from pyarrow import parquet

        # Without a buffer, all of a row group would be read at once.
        table = parquet.ParquetFile(source, buffer_size=BATCH_BYTES, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        rows = min(1 + table.metadata.num_rows * BATCH_BYTES // max(size, 1), 4 * BATCH_ROWS)
        return table.schema_arrow.names, lambda names: table.iter_batches(
            rows, columns=names, use_threads=False
        )
    from pyarrow import ipc

    if file.start.startswith(b"ARROW1"):
        table = ipc.open_file(source)
        batches = map(table.get_batch, range(table.num_record_batches))
    else:
        table = batches = ipc.open_stream(source)
    return table.schema.names, lambda names: (batch.select(names) for batch in batches)


def _batch(first: int, rows: Any, fields: list[Field], file: Input) -> Batch:
    """Strings that are only counted become lines without a Python object for each."""
    column = rows.column(0)
    width = {"string": 4, "large_string": 8}.get(str(column.type))  # of an offset
    is_counted_text = file.use is not Use.TEXT and not records.holds_entries(file)
    if not width or column.null_count or len(fields[0]) > 1 or not is_counted_text:
        return records.batch_of_columns(first, rows.to_pydict(), fields)
    _, offsets, letters = column.buffers()
    used = memoryview(offsets.slice(column.offset * width, (len(column) + 1) * width)).cast("B")
    ends = used.cast("i") if width == 4 else used.cast("q")
    lines = join_cells(memoryview(letters or b"").cast("B"), ends)
    return Batch(range(first, first + len(column)), [], lines=lines)
