from libc.stdint cimport uint8_t

from morfcore._memory cimport Buffer
from morfcore._paths cimport Edges
from morfcore._rules cimport CutRules
from morfcore._segmenter cimport Segmenter
from morfcore._strings cimport Strings
from morfcore._trie cimport Trie


cdef class Lattice(Segmenter):
    cdef Strings lexicon
    cdef Trie trie
    cdef double* costs   # by id
    cdef double tokens
    cdef double highest  # no morph costs more
    cdef CutRules rules  # None if every cut is allowed
    cdef bint plain      # whether `cut` may search without listing the edges
    cdef Buffer memory

    cdef int list_edges(self, const uint8_t* text, Py_ssize_t size, Edges* edges) except -1 nogil
    cdef Py_ssize_t next_place(
        self, const uint8_t* text, Py_ssize_t size, Py_ssize_t at
    ) except -1 nogil
