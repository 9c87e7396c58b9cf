"""Finds where each token lies in the text that it was made from, as Hugging Face counts."""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp

from morfcore.core._letters cimport count_letters, starts_letter
from morfcore.core._strings cimport Strings, encode
from morfcore.tokenizer.runtime._units cimport Pattern, UnitEnd, unit_end_of

cpdef enum Kind:
    PLAIN
    ADDED  # It is taken out of the text, so a new unit starts after it.
    FALLBACK  # It is a byte of a letter that has no token.
    UNKNOWN  # It stands for a run of such letters, unless the text spells it.


@cython.final
cdef class Aligner:
    """Lays the tokens' spellings end to end over a text. Threads may share it."""

    cdef Strings spellings  # by id; any bytes, so never read as letters
    cdef bytes kinds  # by id
    cdef UnitEnd unit_end

    def __cinit__(self, spellings, bytes kinds not None, Pattern pattern):
        cdef bytes spelling
        self.spellings, self.kinds, self.unit_end = Strings(), kinds, unit_end_of(pattern)
        for spelling in spellings:
            self.spellings.append(spelling, len(spelling))
        if len(kinds) != self.spellings.size:
            raise ValueError("there must be one kind for each token")

    def spans(self, text, const int32_t[::1] ids not None):
        """Where each token starts and ends, in code points of the normalized text.

        A part of a letter spans all of it, and each byte of a run of fallbacks spans the run.
        """
        cdef bytes encoded = encode(text)
        cdef const uint8_t* at = encoded
        cdef const uint8_t* end = at + len(encoded)
        cdef const uint8_t* unit_stop = at
        cdef const uint8_t* stop
        cdef const uint8_t* kinds = self.kinds
        cdef Py_ssize_t i, first, start, letters = 0, count = ids.shape[0]
        for i in range(count):
            if not 0 <= ids[i] < self.spellings.size:
                raise IndexError(ids[i])
        spans, i = [], 0
        while i < count:
            first, stop = i, self.passed(at, end, ids[i])
            i += 1
            kind = kinds[ids[first]]
            if kind == ADDED or (kind == UNKNOWN and self.starts(at, end, ids[first])):
                unit_stop = next_letter(stop, end)
            elif kind != PLAIN:
                while unit_stop <= at < end:
                    unit_stop = self.unit_end(unit_stop, end)
                if kind == UNKNOWN:
                    stop = next_letter(min(at + 1, end), end)
                    while stop < unit_stop and not (i < count and self.starts(stop, end, ids[i])):
                        stop = next_letter(stop + 1, end)
                while i < count and kinds[ids[i]] == FALLBACK and stop < unit_stop:
                    stop = self.passed(stop, end, ids[i])
                    i += 1
            start = letters - (at < end and not starts_letter(at[0]))
            letters += count_letters(at, stop - at)
            span, at = (start, letters), stop
            for _ in range(first, i):
                spans.append(span)
        return spans

    cdef inline const uint8_t* passed(
        self, const uint8_t* text, const uint8_t* end, int32_t id
    ) noexcept:
        return text + min(<Py_ssize_t>self.spellings.width(id), <Py_ssize_t>(end - text))

    cdef bint starts(self, const uint8_t* text, const uint8_t* end, int32_t id) noexcept:
        cdef Py_ssize_t width = self.spellings.width(id)
        return width <= end - text and memcmp(text, self.spellings.text(id), width) == 0


cdef inline const uint8_t* next_letter(const uint8_t* text, const uint8_t* end) noexcept:
    while text < end and not starts_letter(text[0]):
        text += 1
    return text
