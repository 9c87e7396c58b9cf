"""The beginnings, or the endings, of all words as a trie of letters."""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._counter cimport WordCounts
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings
from morfcore.orthography._binding cimport Binding


cdef struct Tail:  # the chain of nodes that a word does not share with the words before it
    int32_t base     # its node at a depth is base + depth, for shared < depth <= letters
    int32_t fork     # the rank of the tail from which it branches off
    uint8_t shared   # letters in common with the word before
    uint8_t letters


cdef inline int32_t[::1] zeros(Py_ssize_t size):
    """A new array of 32-bit zeros."""
    from array import array
    return array("i", [0]) * size


@cython.final
cdef class LetterTrie:
    cdef readonly WordCounts words  # as they are written
    cdef bint backward
    cdef Binding binding
    cdef int32_t[::1] order  # the words' ids in the trie's order; a place in it is a rank
    cdef int32_t[::1] ranks  # by id
    cdef Tail* tails         # by rank
    cdef Buffer tail_memory
    cdef readonly Py_ssize_t size  # in nodes; 0 is the empty string, the rest in code point order
    cdef readonly int32_t[::1] variety  # each node's successor variety, counting the word's end

    cdef int add_tails(self, Strings read) except -1 nogil
    cdef void count_variety(self) noexcept nogil
    cdef int32_t first_rank(self, int32_t node) except -1 nogil
    cdef void find_forbidden(self, int32_t rank, uint8_t* forbidden) noexcept nogil

    cdef inline int trace(self, int32_t rank, int32_t* path) noexcept nogil:
        """Write a word's node at each depth, and return its letters."""
        cdef Tail tail = self.tails[rank]
        cdef int depth = tail.letters
        while depth:
            if depth == tail.shared:
                tail = self.tails[tail.fork]
            path[depth] = tail.base + depth
            depth -= 1
        path[0] = 0
        return self.tails[rank].letters
