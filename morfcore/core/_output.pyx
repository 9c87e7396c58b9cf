"""A growing run of bytes."""

cimport cython
from libc.stdint cimport int64_t, uint8_t

from morfcore.core._memory cimport Buffer


@cython.final
cdef class Output:
    def __cinit__(self):
        self.memory = Buffer()
        self.data = <uint8_t*>self.memory.reserve(0)

    cdef int write_number(self, int64_t number) except -1 nogil:
        """Append a number, which must not be negative, in decimal digits."""
        cdef char digits[20]
        cdef int start = 20
        while number or start == 20:
            start -= 1
            digits[start] = c"0" + number % 10
            number //= 10
        return self.write(digits + start, 20 - start)

    cdef bytes take(self):
        """What has been written, after which the run is empty."""
        size, self.size = self.size, 0
        return self.data[:size]
