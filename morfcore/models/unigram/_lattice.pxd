"""The ways to spell a word in morphs, under a unigram model."""

cimport cython
from libc.stdint cimport uint8_t

from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport Trie
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.models.unigram._paths cimport Edges, Step
from morfcore.models.unigram._rules cimport CutRules
from morfcore.orthography._binding cimport may_cut, next_place


cdef class Lattice(Segmenter):
    cdef Strings lexicon       # the morphs, in code point order
    cdef Trie trie             # of the lexicon; a cell's cost is its morph's, or infinite
    cdef double* costs         # -ln P(morph), by id
    cdef double tokens         # the sum of the counts
    cdef double highest_cost   # no morph costs more
    cdef CutRules rules        # None unless a pattern forbids cuts
    cdef bint proposes_morphs  # whether edges outside the lexicon are morphs, and no last resort
    cdef Buffer memory

    cdef int list_edges(self, const uint8_t* text, Py_ssize_t size, Edges* edges) except -1 nogil
    cdef Py_ssize_t viterbi(
        self, const uint8_t* text, Py_ssize_t size, Step* steps, Piece* pieces
    ) except -1 nogil

    @cython.final
    cdef inline bint may_end(self, const uint8_t* text, Py_ssize_t at) except -1 nogil:
        """Whether a morph may end at this byte inside a word."""
        if self.rules is None:
            return may_cut(text, text + at, self.binding)
        return self.rules.allows(text, text + at)

    @cython.final
    cdef inline Py_ssize_t next_end(
        self, const uint8_t* text, Py_ssize_t size, Py_ssize_t at
    ) except -1 nogil:
        """The next place after `at` where a morph may end."""
        at = next_place(text, size, at, self.binding)
        while self.rules is not None and at < size and not self.rules.allows(text, text + at):
            at = next_place(text, size, at, self.binding)
        return at
