"""The stems and endings of a list of words."""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t

from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings, StringSet

cdef enum:
    SHORTEST_STEM = 2  # letters
    LONGEST_ENDING = 10
    MOST_ENDINGS = 100  # a "stem" with more is only a common start, and would cost their square

cdef struct Word:
    float weight
    int16_t letters
    int16_t shared  # bytes at its start that the word before has too
    int32_t endings[LONGEST_ENDING + 1]  # by their number of letters; NONE if too rare to keep

cdef struct Link:
    int32_t ending
    float weight  # how far to trust it: a known word's weight, or a rule's confidence

cdef struct Stem:
    int32_t first, stop  # the words that start with it
    int32_t count        # the number of those words in which an ending follows it
    float weight         # the sum of their weights
    float own_weight     # the weight of the word that is just this stem
    int32_t size         # the number of `links`; 0 if there would be too many
    Link links[MOST_ENDINGS + 1]  # its common endings


@cython.final
cdef class Stems:
    cdef Strings texts      # in alphabetical order
    cdef Word* words        # by id in `texts`, and then one that shares nothing
    cdef StringSet endings  # the common ones first
    cdef int32_t* uses      # by ending, the number of words that have it
    cdef int32_t common     # how many endings have enough uses for rules
    cdef StringSet large    # the stems of so many words that they are gathered only once
    cdef Stem* stored       # by id in `large`
    cdef Buffer word_memory, use_memory, stem_memory

    cdef int count_endings(self, int32_t fewest) except -1 nogil
    cdef int put_common_first(self, int32_t fewest) except -1
    cdef int store_large(self) except -1 nogil
    cdef bint ends_stem(self, int32_t word, Py_ssize_t cut) noexcept nogil
    cdef void gather(self, int32_t word, Py_ssize_t cut, Stem* stem) noexcept nogil
    cdef bint next_stem(self, Py_ssize_t* cut, Stem* stem) noexcept nogil
    cdef int32_t nearest(
        self, const uint8_t* text, Py_ssize_t size, Py_ssize_t* shared
    ) noexcept nogil


cdef inline Py_ssize_t shared_bytes(
    const uint8_t* one, const uint8_t* other, Py_ssize_t most
) noexcept nogil:
    """How many bytes of whole letters two texts start with in common, of the first `most`."""
    cdef Py_ssize_t shared = 0
    while shared < most and one[shared] == other[shared]:
        shared += 1
    while shared < most and not starts_letter(one[shared]):
        shared -= 1
    return shared


cdef inline Py_ssize_t letter_before(const uint8_t* text, Py_ssize_t at) noexcept nogil:
    """Where the letter that ends at byte `at` starts."""
    at -= 1
    while not starts_letter(text[at]):
        at -= 1
    return at
