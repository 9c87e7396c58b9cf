"""The best cuts of a token as the user wrote it."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edges, NBest
from morfcore.words._orthography cimport Orthography, Unit


cdef struct Cut:
    double log_probability
    Py_ssize_t first, stop  # its share of `Ranker.ends`


@cython.final
cdef class Ranker:
    cdef Cut* cuts       # of the last token, the best first
    cdef uint32_t* ends  # of their morphs, in bytes of the token

    cdef Lattice lattice
    cdef Orthography orthography
    cdef Py_ssize_t wanted
    cdef NBest nbest
    cdef Edges edges, word_edges  # of the folded token, and of one word in it
    cdef Py_ssize_t folded_size
    cdef uint32_t* places  # by byte of the folded token: the same place as written, or NO_PLACE
    cdef Output folded
    cdef Buffer cut_memory, end_memory, place_memory, piece_memory

    cdef Py_ssize_t rank(self, const uint8_t* token, Py_ssize_t size) except -1 nogil
    cdef int add_unit(self, const uint8_t* token, Py_ssize_t start, Unit unit) except -1 nogil
    cdef Py_ssize_t drop_repeats(self, Py_ssize_t count) except -1
