"""How a token is parted into words and signs, and how a word is folded."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from morfcore.core._letters cimport (
    IN_WORD, JOINER, MARKED, NUMERIC, read_letter, read_previous, traits
)
from morfcore.core._output cimport Output
from morfcore.orthography._binding cimport Binding

cdef enum:
    HEBREW_FIRST = 0x590  # the bounds of Unicode's block
    HEBREW_LAST = 0x5FF

cdef enum Kind:
    WORD
    SIGN       # one grapheme cluster outside any word
    PROTECTED

cdef struct TokenSpan:  # a word, a sign or protected text within a token
    Kind kind
    Py_ssize_t size  # in bytes
    uint32_t traits  # the union of its letters' traits, less MARKED where they are in `marks`


@cython.final
cdef class Orthography:
    cdef readonly bint compose, keep_case, lowercase, whole_tokens, whole_numbers
    cdef readonly Binding binding
    cdef readonly str letters, respelled, marks
    cdef readonly tuple protect
    cdef readonly bint has_patterns  # whether finding spans takes the GIL at each one
    cdef uint32_t triggers           # a word with none of these traits is already folded
    cdef const uint32_t[::1] extra_letters
    cdef const uint8_t[::1] in_marks  # by code point, up to the highest of `marks`
    cdef uint32_t respellings[16][3]  # a letter, then what it becomes: one or two letters
    cdef int respelling_count
    cdef bint starts_protected[256]  # whether an entry of `protect` may start with a byte
    cdef list matchers

    cdef int read_other_span(
        self, const uint8_t* text, const uint8_t* end, TokenSpan* span
    ) except -1 nogil
    cdef bint stops_at_number(
        self, const uint8_t* text, const uint8_t* at, const uint8_t* end, TokenSpan* span
    ) noexcept nogil
    cdef Py_ssize_t match_protected(self, const uint8_t* text, const uint8_t* end) except -1
    cdef bint fold_into(self, const uint8_t* text, Py_ssize_t size, Output folded) except -1 nogil
    cdef int fold_composing(self, str text, Output folded) except -1
    cdef int fold_letters(
        self, const uint8_t* text, const uint8_t* end, Output folded
    ) except -1 nogil
    cdef bint respell(self, uint32_t letter, Output folded) except -1 nogil
    cdef bint has_other_marks(self, const uint8_t* text, const uint8_t* end) noexcept nogil
    cdef int drop_other_marks(self, Output folded) except -1
    cpdef str fold(self, text)

    cdef inline bint keeps_mark(self, uint32_t letter) noexcept nogil:
        return letter < self.in_marks.shape[0] and self.in_marks[letter]

    cdef inline bint is_letter(self, uint32_t letter) noexcept nogil:
        cdef Py_ssize_t i
        if traits(letter) & IN_WORD:
            return True
        for i in range(self.extra_letters.shape[0]):
            if self.extra_letters[i] == letter:
                return True
        return False

    cdef inline int read_span(
        self, const uint8_t* text, const uint8_t* end, TokenSpan* span
    ) except -1 nogil:
        """Find the first span of a text that is not empty."""
        cdef uint32_t letter
        read_letter(text, &letter)
        if self.starts_protected[text[0]] or self.whole_tokens or not self.is_letter(letter):
            return self.read_other_span(text, end, span)
        self.read_word(text, end, span)
        return 0

    cdef inline void read_word(
        self, const uint8_t* text, const uint8_t* end, TokenSpan* span
    ) noexcept nogil:
        """A word is a run of letters, which may hold single joiners."""
        cdef const uint8_t* at = text
        cdef uint32_t letter, found, seen = 0
        cdef int width
        while at < end:
            width = read_letter(at, &letter)
            found = traits(letter)
            if found & (IN_WORD | NUMERIC | MARKED) == IN_WORD:
                pass  # a plain letter
            elif found & IN_WORD and self.keeps_mark(letter):
                found &= ~MARKED
            elif found & NUMERIC:
                if self.whole_numbers and self.stops_at_number(text, at, end, span):
                    return
            elif not self.is_letter(letter):
                if at + width == end or not self.joins(letter, at, at + width):
                    break
            at += width
            seen |= found
        span[0] = TokenSpan(WORD, at - text, seen)

    cdef inline bint joins(
        self, uint32_t sign, const uint8_t* start, const uint8_t* stop
    ) noexcept nogil:
        """Whether a word goes on over the sign that lies from `start` to `stop`, inside a text."""
        cdef uint32_t previous, following
        if traits(sign) & JOINER:
            read_letter(stop, &following)
            return self.is_letter(following)
        if sign != c'"':
            return False
        # Hebrew types it for gershayim (rules WB7b and WB7c of Unicode Annex 29).
        read_previous(start, &previous)
        read_letter(stop, &following)
        return (
            HEBREW_FIRST <= previous <= HEBREW_LAST
            and HEBREW_FIRST <= following <= HEBREW_LAST
            and self.is_letter(following)
        )


cdef struct Alignment:  # a walk along a word and its folded form
    const uint8_t* text
    const uint8_t* folded
    Py_ssize_t size, at, folded_at
    Py_ssize_t lead  # the extent by which the folded form is ahead

cdef Py_ssize_t unfolded_place(Alignment* walk, Py_ssize_t folded_place) noexcept nogil
