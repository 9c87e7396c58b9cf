"""Cuts that must, and cuts that must not, be made.

The orthography's binding comes first, then the forced letters, then the pattern. Threads may share
the rules: only the cache of the pattern's answers changes, one whole machine word at a time.
"""

import re

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from morfcore.core._letters cimport CODE_POINTS, read_letter, read_previous
from morfcore.core._memory cimport Buffer
from morfcore.orthography._binding cimport NOTHING, Binding, may_cut, next_place

cdef enum:
    ANSWER_BITS = 16  # the cache has 2^16 slots
    LETTER_BITS = 21  # of a code point


@cython.final
cdef class CutRules:
    """Morfessor 2.0's forced splits and no-split pattern, with an orthography's binding."""

    def __cinit__(self, str forced="", pattern=None, Binding binding=NOTHING):
        self.forced = forced
        self.forces = bool(forced)
        self.pattern = pattern
        self.binding = binding
        self.memory = Buffer()
        self.answers = <uint64_t*>self.memory.reserve(
            (sizeof(uint64_t) << ANSWER_BITS) + CODE_POINTS
        )
        self.is_forced = <uint8_t*>(self.answers + (1 << ANSWER_BITS))
        for letter in forced:
            self.is_forced[ord(letter)] = True
        if pattern is not None:
            self.matches = re.compile(pattern).match

    cdef bint allows(self, const uint8_t* text, const uint8_t* at) except -1 nogil:
        """Whether a word that starts at `text` may be cut at a place between two of its letters."""
        cdef uint32_t before, after
        if not may_cut(text, at, self.binding):
            return False
        if self.matches is None:
            return True
        read_previous(at, &before)
        read_letter(at, &after)
        if self.is_forced[before] or self.is_forced[after]:
            return True
        # A leading 1 tells any question from an empty slot. An answer is its question and one bit.
        cdef uint64_t question = ((<uint64_t>1 << LETTER_BITS | before) << LETTER_BITS) | after
        cdef size_t slot = (question * 0x9E3779B97F4A7C15ULL) >> (64 - ANSWER_BITS)  # Fibonacci
        cdef uint64_t answer = self.answers[slot]
        if answer >> 1 != question:
            with gil:
                answer = question << 1 | self.pattern_allows(before, after)
            self.answers[slot] = answer
        return answer & 1

    cdef bint pattern_allows(self, uint32_t before, uint32_t after) except -1:
        return not self.matches(chr(before) + chr(after))

    cdef int forced_cut(self, const uint8_t* text, int size) noexcept nogil:
        """The first cut beside a forced letter, or 0."""
        cdef uint32_t letter
        cdef int width, at = 0
        if not self.forces:
            return 0
        while at < size:
            width = read_letter(text + at, &letter)
            if self.is_forced[letter]:
                if at == 0:  # the cut comes after the letter, unless that is all of the text
                    at = next_place(text, size, 0, self.binding)
                return at if at < size else 0
            at += width
        return 0
