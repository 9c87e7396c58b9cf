"""A double-array trie (Aoe 1989): all morphs that start at a position, in one step a byte."""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer, prefetch

cdef enum:
    ROOT = 1
    CELLS_PER_LINE = 4  # the cells in one cache line


cdef struct Cell:
    int32_t parent  # 0 in a free cell
    int32_t base    # the child for a byte is cell base + byte, if that has this one as its parent
    int32_t id      # the id of the string that ends here, or NONE
    float cost      # for the owner's use, so that a step and its cost share a cache line


@cython.final
cdef class Trie:
    cdef Cell* cells  # with room for any base plus any byte
    cdef Py_ssize_t size
    cdef Buffer memory

    cdef int32_t place(self, int32_t parent, const uint8_t* next_bytes, int count) except -1

    cdef inline int32_t step(self, int32_t cell, uint8_t byte) noexcept nogil:
        """The cell that a byte leads to, or NONE."""
        cdef int32_t child = self.cells[cell].base + byte
        return child if self.cells[child].parent == cell else NONE

    cdef inline void fetch_below(self, int32_t cell) noexcept nogil:
        """Start fetching what follows a cell: deep in the trie, that is where its children lie."""
        prefetch(self.cells + cell + CELLS_PER_LINE)
        prefetch(self.cells + cell + 2 * CELLS_PER_LINE)
