"""Cuts that must, and cuts that must not, be made."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from morfcore.core._memory cimport Buffer
from morfcore.orthography._binding cimport Binding


@cython.final
cdef class CutRules:
    cdef readonly str forced      # letters that are always morphs of their own
    cdef readonly object pattern  # no cut between two letters that it matches
    cdef Binding binding          # the letters that the orthography keeps together
    cdef bint forces              # whether `forced` holds any letter
    cdef object matches           # the compiled pattern's `match`, or None
    cdef uint8_t* is_forced       # by code point
    # The pattern's recent answers. Each shares a machine word with its question, and needs no lock.
    cdef uint64_t* answers
    cdef Buffer memory

    cdef bint allows(self, const uint8_t* text, const uint8_t* at) except -1 nogil
    cdef bint pattern_allows(self, uint32_t before, uint32_t after) except -1
    cdef int forced_cut(self, const uint8_t* text, int size) noexcept nogil
