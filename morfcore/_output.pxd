cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from morfcore._memory cimport Buffer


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

    cdef inline int write(self, const void* text, size_t size) except -1 nogil:
        self.data = <uint8_t*>self.memory.reserve(self.size + size)
        memcpy(self.data + self.size, text, size)
        self.size += size
        return 0

    cdef inline int put(self, Text text) except -1 nogil:
        return self.write(text.start, text.size) if text.size else 0
