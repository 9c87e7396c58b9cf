"""The interface of a language model whose sentences are words, and whose symbols spell them."""

from libc.stdint cimport int32_t, uint64_t

from morfcore.core._strings cimport Strings

cdef enum:
    END = 0           # the symbol that ends a word
    MOST_BYTES = 256  # the longest word that a model spells or scores


cdef class LanguageModel:
    cdef readonly Strings symbols  # how each is spelled; END is the empty string
    cdef size_t state_size         # in bytes, a multiple of 8; a state may cache what it likes

    cdef void start(self, char* state) noexcept nogil
    cdef void advance(self, const char* state, int32_t symbol, char* after) noexcept nogil
    cdef double probability(self, char* state, int32_t symbol) noexcept nogil
    cdef int32_t draw(self, char* state, uint64_t* random) noexcept nogil
    cdef int check(self, const int32_t[::1] text) except -1
