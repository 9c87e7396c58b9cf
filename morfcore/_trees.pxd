"""The shared splitting trees of section 4 of the Morfessor 1.0 report."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from morfcore._costs cimport Cost
from morfcore._counter cimport WordCounts
from morfcore._index cimport NONE, Index, Probe
from morfcore._memory cimport Buffer
from morfcore._strings cimport same_text


cdef struct Node:
    int64_t count   # its own count as a word plus its parents' counts; 0 if the node is unused
    uint32_t start  # its text is a slice of the words' letters
    uint16_t width
    uint16_t cut    # the left child's width; 0 for a morph
    int32_t left    # in an unused node, the next unused one
    int32_t right


@cython.final
cdef class SplitTrees:
    # A string has at most one node. Word i keeps node i, which is unused if the word is too long.
    cdef Node* nodes
    cdef readonly int32_t size  # of the array
    cdef int32_t live           # nodes in the index
    cdef int32_t unused         # the first node that waits to be used again
    cdef const uint8_t* letters
    cdef Index index
    cdef readonly WordCounts words
    cdef readonly Cost cost     # always describes the leaves
    cdef Buffer memory

    cdef int reindex(self, Py_ssize_t capacity) except -1 nogil
    cdef int32_t intern(self, uint32_t start, int width) except -1 nogil
    cdef void add(self, int32_t id, int64_t step) noexcept nogil
    cdef int set_cut(self, int32_t id, int cut, bint afresh) except -1 nogil

    cdef inline const uint8_t* text(self, int32_t id) noexcept nogil:
        return self.letters + self.nodes[id].start

    cdef inline int32_t find(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t width
    ) noexcept nogil:
        cdef Probe probe = self.index.probe(hash)
        cdef int32_t id = self.index.next_id(&probe)
        while id != NONE:
            if self.nodes[id].width == width and same_text(self.text(id), text, width):
                break
            id = self.index.next_id(&probe)
        return id
