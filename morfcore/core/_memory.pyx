"""Growable zeroed memory, mapped from the system so that untouched pages cost nothing."""

import mmap
import sys

cimport cython
from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memcpy

cdef extern from *:
    """
    #ifdef __SANITIZE_ADDRESS__
    #include <sanitizer/asan_interface.h>
    #define MORF_CHECKED 1
    #else
    #define MORF_CHECKED 0
    #define ASAN_POISON_MEMORY_REGION(start, size)
    #define ASAN_UNPOISON_MEMORY_REGION(start, size)
    #endif
    """
    const bint CHECKED "MORF_CHECKED"  # whether this is the build that .ci/sanitize makes
    void poison "ASAN_POISON_MEMORY_REGION" (const void* start, size_t size)
    void unpoison "ASAN_UNPOISON_MEMORY_REGION" (const void* start, size_t size)

cdef enum:
    SMALLEST_BUFFER = 256
    SMALLEST_MAP = 1 << 16
    HUGE_PAGE = 1 << 21

cdef bint CAN_REMAP = sys.platform == "linux"  # whether a mapping can grow without a copy


cdef object zeroed_pages(size_t size):
    if CHECKED:  # ASan cannot see the bounds of a mapping, and a bytearray has a spare byte
        from array import array

        return array("B", [0]) * size
    if size < SMALLEST_MAP:
        return bytearray(size)
    try:
        if CAN_REMAP:
            return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE)
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None


cdef int remap(pages, size_t size) except -1:
    try:
        pages.resize(size)
    except OSError:
        raise MemoryError from None
    return 0


cdef int ask_for_huge_pages(pages) except -1:
    """Random access to large tables otherwise spends much of its time translating addresses."""
    try:
        pages.madvise(mmap.MADV_HUGEPAGE)
    except (AttributeError, OSError):
        pass
    return 0


@cython.final
cdef class Buffer:
    cdef int grow(self, size_t size) except -1:
        """Grow geometrically. In the checked build, ASan lets exactly `size` bytes be used."""
        if not CHECKED:
            size = max(size, 2 * self.size, <size_t>SMALLEST_BUFFER)
            reallocate(self, size + -size % HUGE_PAGE if size >= HUGE_PAGE else size)
        elif size < SMALLEST_MAP:
            reallocate(self, size)
        else:  # A copy at every append would take quadratic time, so spare room is poisoned.
            if self.pages is None or size > <size_t>len(self.pages):
                reallocate(self, 2 * size)
                poison(self.data + size, size)
            else:
                unpoison(self.data + self.size, size - self.size)
            self.size = size
        return 0


cdef int reallocate(Buffer buffer, size_t size) except -1:
    """Give a buffer `size` bytes, which start with its contents."""
    cdef Py_buffer view
    pages = buffer.pages
    if CAN_REMAP and isinstance(pages, mmap.mmap):
        remap(pages, size)
    else:
        pages = zeroed_pages(size)
    if size >= HUGE_PAGE:
        ask_for_huge_pages(pages)
    PyObject_GetBuffer(pages, &view, PyBUF_WRITABLE)
    if buffer.size and pages is not buffer.pages:
        memcpy(view.buf, buffer.data, buffer.size)
    buffer.pages, buffer.data, buffer.size = pages, <char*>view.buf, size
    PyBuffer_Release(&view)
    return 0
