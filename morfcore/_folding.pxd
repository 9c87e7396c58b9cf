cimport cython
from libc.stdint cimport uint8_t, uint32_t

from morfcore._letters cimport read_letter, traits


@cython.final
cdef class Folding:
    cdef readonly bint compose, lowercase
    cdef uint8_t triggers  # a word with none of these traits is already folded

    cpdef str fold(self, word)

    cdef inline bint may_change(self, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        cdef const uint8_t* end = text + size
        cdef uint32_t letter
        cdef uint8_t seen = 0
        if not self.lowercase and highest_byte(text, size) < 0xCC:  # nothing composes below U+0300
            return False
        while text < end:
            text += read_letter(text, &letter)
            seen |= traits(letter)
        return seen & self.triggers


cdef inline uint8_t highest_byte(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef uint8_t highest = 0
    cdef Py_ssize_t i
    for i in range(size):
        highest = max(highest, text[i])
    return highest
