"""The model file: a signature, a version, a JSON header, binary sections and a checksum."""

import json
import struct
import sys
import zlib
from array import array
from collections.abc import Iterable, Mapping
from typing import Any

from morfcore.core._strings import Strings
from morfcore.errors import MorfcoreError

SIGNATURE = b"\x89morf\r\n\x1a"  # as in PNG, it shows up a transfer in text mode
VERSION = 3
PREAMBLE = struct.Struct("<8sIIQ")  # signature, version, bytes of header, bytes of the whole file
CHECKSUM = struct.Struct("<I")


def pack(header: Mapping[str, Any], sections: Mapping[str, bytes]) -> bytes:
    """A model file in the current format."""
    sizes = {name: len(section) for name, section in sections.items()}
    text = json.dumps({**header, "sections": sizes}, allow_nan=False).encode()
    size = PREAMBLE.size + len(text) + sum(sizes.values()) + CHECKSUM.size
    parts = [PREAMBLE.pack(SIGNATURE, VERSION, len(text), size), text, *sections.values()]
    checksum = 0
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return b"".join([*parts, CHECKSUM.pack(checksum)])


def read_stated_size(chunks: Iterable[bytes]) -> bytes:
    """A model file's bytes. Reading stops soon after the size that they state."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) >= PREAMBLE.size and len(data) > PREAMBLE.unpack_from(data)[-1]:
            break
    return bytes(data)


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The header, with the file's format as its "version", and the sections."""
    if len(data) < PREAMBLE.size:
        raise MorfcoreError("the model file is cut short")
    signature, version, header_size, size = PREAMBLE.unpack_from(data)
    if signature != SIGNATURE:
        raise MorfcoreError("the model file was altered, as by a copy in text mode")
    if len(data) < size:
        raise MorfcoreError(f"the model file is cut short: {len(data):,} of {size:,} bytes")
    if len(data) > size:
        raise MorfcoreError(f"the model file is damaged: it goes on after its {size:,} bytes")
    if data[-CHECKSUM.size :] != CHECKSUM.pack(zlib.crc32(memoryview(data)[: -CHECKSUM.size])):
        raise MorfcoreError("the model file is damaged: its checksum is wrong")
    if not 1 <= version <= VERSION:
        raise MorfcoreError(f"the model file has format {version}, which needs a newer morfcore")
    at = PREAMBLE.size + header_size
    header, sections = json.loads(data[PREAMBLE.size : at]), {}
    for name, length in header.pop("sections").items():
        sections[name] = data[at : at + length]
        at += length
    return header | {"version": version}, sections


def pack_numbers(numbers: "array[Any]") -> bytes:
    """A section of numbers."""
    return _little_endian(numbers).tobytes()


def unpack_numbers(section: bytes, typecode: str) -> "array[Any]":
    """The inverse of `pack_numbers`, for the `array` module's type code."""
    return _little_endian(array(typecode, section))


def pack_strings(strings: Strings, prefix: str = "") -> dict[str, bytes]:
    """Two sections: all strings end to end, and where each ends."""
    letters, ends = strings.pack()
    return {f"{prefix}letters": letters, f"{prefix}ends": pack_numbers(ends)}


def unpack_strings(sections: Mapping[str, bytes], prefix: str = "") -> Strings:
    """The inverse of `pack_strings`."""
    ends = unpack_numbers(sections[f"{prefix}ends"], "I")
    return Strings.unpack(sections[f"{prefix}letters"], ends)


def _little_endian(numbers: "array[Any]") -> "array[Any]":
    """Convert between this machine's byte order and the file's, either way."""
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return numbers
