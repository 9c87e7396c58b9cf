"""Records in JSON Lines, and in a JSON array."""

import json
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec

from morfcore.core._strings import count_lines
from morfcore.errors import line_error
from morfcore.io import records
from morfcore.io.columns import DEFAULT_COLUMN
from morfcore.io.files import Block, whole_lines
from morfcore.io.inputs import Contents, Input

LARGEST_DOCUMENT = 1 << 30  # bytes; a JSON document is parsed as a whole


def read_json_lines(file: Input) -> Contents:
    """One JSON object a line. The objects of the first block give the columns."""
    rest = whole_lines(file.blocks(), file.name)
    head = next((block for block in rest if block.text.strip()), Block(b"", 1))
    if not (first := _parse_each_line(head, file)):
        return Contents(file.format.description, iter(()))
    fields = records.choose_fields(records.keys_of(first.values()), file)
    keys = {field[0]: f"cell{at}" for at, field in enumerate(fields)}
    members = [(member, Any, msgspec.field(default=None, name=key)) for key, member in keys.items()]
    decoder = msgspec.json.Decoder(msgspec.defstruct("Record", members, gc=False))

    def parse(block: Block) -> records.Batch:
        with suppress(ValueError, msgspec.MsgspecError, RecursionError):
            rows = decoder.decode_lines(block.text)
            if len(rows) == count_lines(block.text):
                part = {key: list(map(attrgetter(member), rows)) for key, member in keys.items()}
                return records.batch_of_columns(block.line, part, fields)
        # `decode_lines` does not tell which line is blank or wrong.
        return records.batch_of_mappings(file, _parse_each_line(block, file), fields)

    batches = chain([records.batch_of_mappings(file, first, fields)], map(parse, rest))
    return records.read_cells(file, file.format.description, ".".join(fields[0]), batches)


def read_json(file: Input) -> Contents:
    """An array of objects or of strings, or one object. Messages give a record's number."""
    remedy = "write it as JSON Lines, with one object a line"
    value = _parse(file.document(file.blocks(), LARGEST_DOCUMENT, remedy).rstrip() or "[]", file, 1)
    items = value if isinstance(value, list) else [value]
    objects = (item if isinstance(item, dict) else {DEFAULT_COLUMN: item} for item in items)
    return records.read_mappings(file, file.format.description, objects)


def _parse_each_line(block: Block, file: Input) -> dict[int, Any]:
    objects = {}
    for number, line in enumerate(block.text.decode().split("\n"), block.line):
        if text := line.removeprefix("\ufeff").strip():
            objects[number] = _parse(text, file, number)
            if not isinstance(objects[number], dict):
                raise line_error(file.name, number, 'expected an object, such as {"text": "..."}')
    return objects


def _parse(text: str, file: Input, first_line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as fault:
        cause = getattr(fault, "msg", "too large a value").removesuffix(" at")
        other = "jsonl if each line is" if file.format.name == "json" else "json if the file is"
        remedy = f"mend it, or pass --format {other} one value, or --format text if it is no JSON"
        line = first_line + getattr(fault, "lineno", 1) - 1
        raise line_error(file.name, line, f"not valid JSON ({cause}); {remedy}") from None
