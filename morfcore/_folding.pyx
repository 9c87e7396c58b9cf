"""Which spellings count as one word."""

from unicodedata import normalize

cimport cython

from morfcore._letters cimport COMPOSES, UPPER


@cython.final
cdef class Folding:
    def __cinit__(self, bint compose=True, bint lowercase=False):
        self.compose, self.lowercase = compose, lowercase
        self.triggers = (COMPOSES if compose else 0) | (UPPER if lowercase else 0)

    cpdef str fold(self, word):
        word = str.__str__(word)  # a subclass, such as NumPy's, becomes a plain string
        if self.lowercase:
            # Python gives Turkish İ a combining dot, which would part it from the words with i.
            word = word.lower().replace("i\u0307", "i")
        return normalize("NFC", word) if self.compose else word
