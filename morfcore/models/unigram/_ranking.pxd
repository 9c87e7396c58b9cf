"""The best cuts of a token as the user wrote it."""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edges, NBest
from morfcore.orthography._orthography cimport Orthography, TokenSpan


@cython.final
cdef class Ranker:
    cdef NBest nbest     # of the last token
    cdef Piece* pieces   # room for those of one cut of it

    cdef Lattice lattice
    cdef Orthography orthography
    cdef Py_ssize_t wanted
    cdef Edges edges, word_edges  # of the token, and of one folded word in it
    cdef Output folded            # that word
    cdef int32_t* places          # by its bytes: the same place in the token, or NONE
    cdef double* costs            # by its bytes, for `add_edges_from`
    cdef Buffer piece_memory, place_memory, cost_memory

    cdef Py_ssize_t search(self, const uint8_t* token, Py_ssize_t size) except -1 nogil
    cdef int add_word(self, const uint8_t* token, Py_ssize_t start, TokenSpan word) except -1 nogil
    cdef int find_places(
        self, const uint8_t* token, Py_ssize_t start, TokenSpan word
    ) except -1 nogil
    cdef int add_edges_from(self, Py_ssize_t first) except -1 nogil
