"""Protocol Buffers' wire format; these few lines spare users its runtime."""

import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

VARINT, DOUBLE_WORD, DELIMITED, WORD = 0, 1, 2, 5  # the wire types
FLOAT = struct.Struct("<f")
LONGEST_VARINT = 10


def field(number: int, value: bytes | float) -> bytes:
    """One field: a string or message, a whole number, or a 32-bit float."""
    if isinstance(value, bytes):
        return _varint(number << 3 | DELIMITED) + _varint(len(value)) + value
    if isinstance(value, int):
        return _varint(number << 3 | VARINT) + _varint(value % 2**64)
    return _varint(number << 3 | WORD) + FLOAT.pack(value)


def fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """The inverse of `field`, for each field. A broken message raises ValueError or IndexError."""
    at = 0
    while at < len(message):
        key, at = _read_varint(message, at)
        number, wire_type = key >> 3, key & 7
        if wire_type in (VARINT, DELIMITED):
            size, at = _read_varint(message, at)
            if wire_type == VARINT:
                yield number, size
                continue
        else:
            size = {WORD: 4, DOUBLE_WORD: 8}.get(wire_type, len(message))
        content, at = message[at : at + size], at + size
        if at > len(message):
            raise ValueError("a field passes the end")
        yield number, FLOAT.unpack(content)[0] if wire_type == WORD else content


@lru_cache(1024)  # a few keys and lengths make up nearly all of a model
def _varint(number: int) -> bytes:
    return b"%c" % number if number < 128 else b"%c" % (number & 127 | 128) + _varint(number >> 7)


def _read_varint(message: bytes, at: int) -> tuple[int, int]:
    number = 0
    for i in range(LONGEST_VARINT):
        number |= (message[at + i] & 127) << 7 * i
        if message[at + i] < 128:
            return number, at + i + 1
    raise ValueError("a number is too long")
