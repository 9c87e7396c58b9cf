"""Records in JSON Lines, and in a JSON array."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec

from morfcore.core._strings import count_lines
from morfcore.errors import line_error
from morfcore.io.columns import DEFAULT_COLUMN
from morfcore.io.files import Block, whole_lines, whole_text, within_limit
from morfcore.io.inputs import Contents, Input
from morfcore.io.records import (
    BATCH_ROWS,
    Batch,
    Field,
    batch_of_columns,
    batch_of_mappings,
    choose_fields,
    keys_of,
    read_cells,
    well_formed,
)

LARGEST_DOCUMENT = 1 << 30  # bytes; a JSON document is parsed as a whole


def read_json_lines(file: Input) -> Contents:
    """One JSON object a line. The objects of the first block give the columns."""
    rest = whole_lines(file.blocks(), file.name)
    head = next((block for block in rest if block.text.strip()), Block(b"", 1))
    numbers, records = _parse_each_line(head, file)
    if not records:
        return Contents(file.format.description, iter(()))
    fields = choose_fields(keys_of(records), file)
    keys = {field[0]: f"cell{at}" for at, field in enumerate(fields)}
    members = [(member, Any, msgspec.field(default=None, name=key)) for key, member in keys.items()]
    decoder = msgspec.json.Decoder(msgspec.defstruct("Record", members, gc=False))

    def parse(block: Block) -> Batch:
        with suppress(ValueError, msgspec.MsgspecError, RecursionError):
            rows = decoder.decode_lines(block.text)
            if len(rows) == count_lines(block.text):
                part = {key: list(map(attrgetter(member), rows)) for key, member in keys.items()}
                return batch_of_columns(block.line, part, fields)
        # `decode_lines` does not tell which line is blank or wrong.
        return _batch(file, *_parse_each_line(block, file), fields)

    batches = chain([_batch(file, numbers, records, fields)], map(parse, rest))
    return read_cells(file, file.format.description, ".".join(fields[0]), batches)


def read_json(file: Input) -> Contents:
    """An array of objects or of strings, or one object. Messages give a record's number."""
    remedy = "write it as JSON Lines, with one object a line"
    text = whole_text(within_limit(file.blocks(), LARGEST_DOCUMENT, file.name, remedy))
    value = _parse(text.removeprefix("\ufeff").rstrip() or "[]", file, 1)
    items = value if isinstance(value, list) else [value]
    records = [item if isinstance(item, dict) else {DEFAULT_COLUMN: item} for item in items]
    if not records:
        return Contents(file.format.description, iter(()))
    fields = choose_fields(keys_of(records[:BATCH_ROWS]), file)

    def batches() -> Iterator[Batch]:
        for start in range(0, len(records), BATCH_ROWS):
            part = records[start : start + BATCH_ROWS]
            yield _batch(file, range(start + 1, start + 1 + len(part)), part, fields)

    return read_cells(file, file.format.description, ".".join(fields[0]), batches())


def _parse_each_line(block: Block, file: Input) -> tuple[list[int], list[Any]]:
    numbers, records = [], []
    for number, line in enumerate(block.text.decode().split("\n"), block.line):
        if text := line.removeprefix("\ufeff").strip():
            record = _parse(text, file, number)
            if not isinstance(record, dict):
                raise line_error(file.name, number, 'expected an object, such as {"text": "..."}')
            numbers.append(number)
            records.append(record)
    return numbers, records


def _parse(text: str, file: Input, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as fault:
        cause = getattr(fault, "msg", "too large a value").removesuffix(" at")
        other = "jsonl if each line is" if file.format.name == "json" else "json if the file is"
        remedy = f"mend it, or pass --format {other} one value, or --format text if it is no JSON"
        line = first_line + getattr(fault, "lineno", 1) - 1
        raise line_error(file.name, line, f"not valid JSON ({cause}); {remedy}") from None


def _batch(file: Input, numbers: Sequence[int], records: list[Any], fields: list[Field]) -> Batch:
    """Unlike msgspec, Python's parser lets an escape spell half of a surrogate pair."""
    batch = batch_of_mappings(numbers, records, fields)
    pairs = zip(numbers, batch.texts, strict=True)
    texts = [well_formed(file, at, cell) if isinstance(cell, str) else cell for at, cell in pairs]
    return batch._replace(texts=texts)
