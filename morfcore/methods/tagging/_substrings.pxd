"""A table of all substrings of a list of words, each word between two pads."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._constants cimport LONGEST_TAGGED_WORD

cdef enum:
    ROOM = LONGEST_TAGGED_WORD + 3  # for one item at each boundary of a padded word
    PAD = 32            # a space, which no word holds


cdef inline Py_ssize_t cell_of(Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    """The place of a span in a word's triangle. Spans with one stop lie side by side."""
    return stop * (stop - 1) // 2 + start


@cython.final
cdef class Substrings:
    cdef readonly const uint32_t[::1] letters   # all padded words end to end
    cdef readonly int32_t[::1] starts           # by word, its first pad in `letters`
    cdef readonly int32_t[::1] triangles        # by word, its first cell
    cdef readonly int32_t[::1] cells            # the id of each span; 0 is the empty string
    # By id. A string's parent lacks its last letter, and has a lower id.
    cdef readonly int32_t[::1] parents, counts
    cdef readonly int32_t[::1] places, homes    # its first occurrence in `letters` and in `cells`
    cdef readonly uint8_t[::1] sizes

    cdef inline int32_t ending(self, int32_t id, int size) noexcept nogil:
        """The id of the last `size` letters of a string."""
        return self.cells[self.homes[id] + self.sizes[id] - size]
