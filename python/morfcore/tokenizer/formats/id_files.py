"""The ids of a corpus: in memory, or as two NumPy files, one of ids and one of offsets."""

import mmap
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise
from tokenize import TokenError
from typing import Any, BinaryIO, NamedTuple, Protocol

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.writing import write_together

SUFFIX = ".npy"
OFFSET_TYPE = np.dtype(np.int64)
MAPPED_PAST_THE_END = 8  # Windows words this error as "not enough memory"
HUGE_PAGE = 1 << 21


class Encoded(NamedTuple):
    """The ids of many documents, end to end.

    Attributes:
        ids: Of type uint16 if the tokenizer has at most 65,536 tokens, and else int32.
        offsets: Document `i` is `ids[offsets[i] : offsets[i + 1]]`.

    >>> with open("walks.txt", "w") as file:
    ...     _ = file.write("walks\\ntalked\\n")
    >>> morfcore.Tokenizer(morfcore.train(WORDS)).encode_files("walks.txt").offsets
    array([0, 2, 4])
    """

    ids: NDArray[Any]
    offsets: NDArray[np.int64]


class Numbers(Protocol):
    """Where an array goes, part by part."""

    def append(self, part: NDArray[Any], /) -> None:
        """Take the next part."""


class InMemory:
    """An array that grows in place, where joining its parts would take twice the memory."""

    def __init__(self) -> None:
        self._bytes: bytearray | mmap.mmap = bytearray()
        self._size = 0

    def append(self, part: NDArray[Any]) -> None:
        """Take the next part."""
        start, self._size = self._size, self._size + part.nbytes
        if sys.platform == "linux" and self._size > max(len(self._bytes), HUGE_PAGE):
            self._bytes = _on_huge_pages(self._bytes, self._size + self._size // 4)
        self._bytes[start : self._size] = part.view(np.uint8).data

    def array(self, item_type: np.dtype[Any]) -> NDArray[Any]:
        """All parts, which must be of this type."""
        return np.frombuffer(self._bytes, item_type, self._size // item_type.itemsize)


if sys.platform == "linux":  # Other systems cannot grow a mapping in place.

    def _on_huge_pages(memory: bytearray | mmap.mmap, size: int) -> mmap.mmap:
        """The same bytes with more room. The faults of small pages take longer than the copying."""
        size += -size % HUGE_PAGE
        try:
            if isinstance(memory, mmap.mmap):
                memory.resize(size)
                return memory
            pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
        except OSError:
            raise MemoryError from None
        with suppress(AttributeError, OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
        pages.write(memory)
        return pages


class _ArrayFile:
    """A .npy file that grows. NumPy leaves room in its header for any length."""

    def __init__(self, file: BinaryIO, item_type: np.dtype[Any]) -> None:
        self._file, self._item_type, self._length = file, item_type, 0
        self.write_header()

    def append(self, part: NDArray[Any]) -> None:
        self._file.write(part.data)
        self._length += len(part)

    def write_header(self) -> None:
        header = {"descr": self._item_type.str, "fortran_order": False, "shape": (self._length,)}
        self._file.seek(0)
        npy.write_array_header_1_0(self._file, header)


def offsets_path(path: Path) -> str:
    """The file of offsets that belongs to a file of ids."""
    stem, suffix = os.path.splitext(path)
    if suffix.lower() != SUFFIX:
        raise MorfcoreError(f"{os.fspath(path)}: the name of a file of ids must end in {SUFFIX}")
    return f"{stem}.offsets{suffix}"


@contextmanager
def writing(path: Path, id_type: np.dtype[Any]) -> Iterator[tuple[Numbers, Numbers]]:
    """The files for the ids and their offsets. They replace any old ones once both are whole."""
    with write_together() as open_file:
        offsets = _ArrayFile(open_file(offsets_path(path)), OFFSET_TYPE)
        ids = _ArrayFile(open_file(path), id_type)  # last, since ids load without their offsets
        yield ids, offsets
        ids.write_header()
        offsets.write_header()


def read_own(path: Path) -> Encoded:
    """Map what `writing` has just written. A check would bring all offsets into memory."""
    return Encoded(_integers(path), _integers(offsets_path(path)))


def read(path: Path) -> Encoded:
    """Map the files into memory. Without offsets, each row of the array is a document."""
    name, ids = offsets_path(path), _integers(path)
    if ids.ndim == 2:
        return Encoded(ids.reshape(-1), np.arange(len(ids) + 1) * ids.shape[1])
    if not os.path.exists(name):
        return Encoded(ids, np.array([0, len(ids)]))
    offsets = _integers(name)
    has_ends = offsets.ndim == 1 and len(offsets) and (offsets[0], offsets[-1]) == (0, len(ids))
    if not has_ends or (offsets[1:] < offsets[:-1]).any():
        raise MorfcoreError(f"{name}: these are not the offsets of {os.fspath(path)}")
    return Encoded(ids, offsets)


def in_batches(encoded: Encoded, size: int) -> Iterator[list[NDArray[Any]]]:
    """The ids of each document, in lists that hold about `size` ids or documents at most."""
    ids, offsets = encoded
    first = 0
    while first < len(offsets) - 1:
        bounds = offsets[first : first + size + 1]
        bounds = bounds[: np.searchsorted(bounds, int(bounds[0]) + size) + 1]
        yield [ids[start:stop] for start, stop in pairwise(bounds.tolist())]
        first += len(bounds) - 1


def _integers(path: Path) -> NDArray[Any]:
    try:
        numbers = np.asarray(npy.open_memmap(path, "r"))
    except (OSError, ValueError, OverflowError, SyntaxError, TokenError, TypeError) as fault:
        if isinstance(fault, OSError) and getattr(fault, "winerror", None) != MAPPED_PAST_THE_END:
            raise
        raise MorfcoreError(f"{os.fspath(path)}: damaged, or not a NumPy array") from None
    if numbers.dtype.kind not in "iu" or numbers.ndim not in (1, 2):
        raise MorfcoreError(f"{os.fspath(path)}: expected a row or a table of whole numbers")
    return numbers
