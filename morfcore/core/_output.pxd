"""A growing run of bytes, for one thread."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._memory cimport Buffer


cdef struct Text:  # borrowed from a bytes object
    const char* start
    size_t size


cdef inline Text borrow(bytes text):
    return Text(text, len(text))


@cython.final
cdef class Output:
    cdef uint8_t* data
    cdef size_t size
    cdef Buffer memory

    cdef int write_number(self, int64_t number) except -1 nogil
    cdef bytes take(self)

    cdef inline uint8_t* room(self, size_t size) except NULL nogil:
        """Make room for `size` more bytes, and return the address at which they go."""
        self.data = <uint8_t*>self.memory.reserve(self.size + size)
        return self.data + self.size

    cdef inline int write(self, const void* text, size_t size) except -1 nogil:
        memcpy(self.room(size), text, size)
        self.size += size
        return 0

    cdef inline int write_letter(self, uint32_t letter) except -1 nogil:
        """Append a code point as UTF-8."""
        cdef int i, width = 4
        if letter < 0x80:
            width = 1
        elif letter < 0x800:
            width = 2
        elif letter < 0x10000:
            width = 3
        self.room(width)
        for i in range(width - 1, 0, -1):
            self.data[self.size + i] = 0x80 | letter & 0x3F
            letter >>= 6
        self.data[self.size] = letter if width == 1 else 0xF00 >> width | letter
        self.size += width
        return 0

    cdef inline int put(self, Text text) except -1 nogil:
        return self.write(text.start, text.size) if text.size else 0
