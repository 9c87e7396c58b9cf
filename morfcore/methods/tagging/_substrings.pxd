"""A table of all substrings of a list of words, each word between two pads.

The empty string has the id 0. The inner strings, which hold no pad, come next, and then the others.
Both kinds go by size and then in code point order, so a string's parent has a lower id than it.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._constants cimport LONGEST_TAGGED_WORD
from morfcore.core._memory cimport prefetch

cdef enum:
    ROOM = LONGEST_TAGGED_WORD + 3  # for one item at each boundary of a padded word
    PAD = 32  # a space, which no word holds
    CELLS_PER_LINE = 16  # of the cache
    SHORT = 4  # the most letters of a short string


@cython.final
cdef class Substrings:
    cdef uint8_t[::1] text              # all padded words end to end, in UTF-8
    cdef readonly int32_t[::1] starts   # by word, its first pad in `letters`
    # By letter. Its suffix goes from there to the end of the padded word.
    cdef readonly uint32_t[::1] letters
    cdef uint32_t[::1] offsets          # its place in `text`
    cdef readonly int32_t[::1] ranks    # the place of its suffix in code point order
    cdef readonly int32_t[::1] rows     # its first cell
    cdef readonly int32_t[::1] cells    # the ids of the strings that start there, by size
    # By id
    cdef readonly int32_t[::1] parents  # the string without its last letter
    cdef readonly int32_t[::1] counts
    cdef readonly int32_t[::1] places   # its occurrence in `letters` that has the lowest rank
    cdef readonly uint8_t[::1] sizes
    cdef readonly int32_t[::1] endings  # of an inner string, the last SHORT letters or all
    cdef int32_t firsts[2 * ROOM + 1]   # the first id of each size; those with pads from ROOM on

    cdef inline int32_t id_at(self, int32_t place, int size) noexcept nogil:
        """The id of the `size` letters from a place on; at least one."""
        return self.cells[self.rows[place] + size - 1]

    cdef inline int32_t inner(self, int size) noexcept nogil:
        """The id after those of all inner strings of up to `size` letters."""
        return self.firsts[size + 1]

    cdef inline int32_t fetch_ahead(self, const int32_t* order, int32_t left) noexcept nogil:
        """Start fetching the words that come soon in an order, which has `left` after its first.

        Return a letter amid one of those words, so that the caller can fetch its own arrays there.
        """
        cdef int32_t far = order[min(6, left)], near = order[min(4, left)]
        cdef int32_t cell = self.rows[self.starts[near]]
        prefetch(&self.starts[order[min(8, left)]])
        prefetch(&self.rows[self.starts[far]])
        prefetch(&self.rows[self.starts[far + 1]])
        while cell < self.rows[self.starts[near + 1]] + CELLS_PER_LINE:
            prefetch(&self.cells[0] + cell)
            cell += CELLS_PER_LINE
        return (self.starts[far] + self.starts[far + 1]) // 2
