"""The first step from text to ids: takes out added tokens, and normalizes what lies between them.

A passage is such a stretch of text, perhaps empty, with the added token or the text's end that
follows it. The passages of many texts lie end to end in one copy.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._output cimport Output
from morfcore.core._trie cimport Trie

cdef struct Passage:
    size_t stop  # in the copy; it starts where the one before stops
    int32_t token  # the id of the added token after it, or NONE at the end of a text


@cython.final
cdef class Passages:
    cdef Output copy
    cdef Output items  # of type Passage

    cdef Trie added
    cdef const int32_t[::1] added_ids
    cdef bint opens_added[256]  # by byte
    cdef int opener_count, first_opener  # of those bytes
    cdef object normalize
    cdef bint prefix_space, sign_is_space
    cdef bint composes  # whether the normalizer's form is NFC
    cdef bint replaces_letters  # whether it is another, for which there is no quick check

    cdef void clear(self) noexcept nogil
    cdef int add_string(self, text) except -1
    cdef int add_lines(self, bytes lines) except -1
    cdef const uint8_t* add_normal_lines(
        self, const uint8_t* text, const uint8_t* end
    ) except NULL nogil
    cdef bint may_change(self, const uint8_t* text, const uint8_t* end) noexcept nogil
    cdef int add_text(self, const uint8_t* text, const uint8_t* end, bint is_normal) except -1 nogil
    cdef const uint8_t* find_opener(self, const uint8_t* text, const uint8_t* end) noexcept nogil
    cdef int add(
        self, const uint8_t* text, const uint8_t* end, int32_t token, bint is_normal
    ) except -1 nogil
    cdef int copy_normalized(self, const uint8_t* text, const uint8_t* end) except -1 with gil
