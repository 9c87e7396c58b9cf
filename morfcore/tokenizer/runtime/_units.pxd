"""Split patterns, each as a function from the start of a unit to its end.

Each gives what its regular expression in patterns.py gives. The text is well-formed
UTF-8 and not empty, and a unit holds at least one whole letter.
"""

from libc.stdint cimport uint8_t

cpdef enum Pattern:
    WORDS, WORDS_SINGLE_DIGITS, O200K, TEKKEN, GPT2, METASPACE, BLANKS, LLAMA3, QWEN, SMOLLM
    JOINED_WORDS, JOINED_SINGLE_DIGITS, JOINED_O200K, JOINED_TEKKEN

ctypedef const uint8_t* (*UnitEnd)(const uint8_t* text, const uint8_t* end) noexcept nogil

cdef UnitEnd unit_end_of(Pattern pattern) except NULL
