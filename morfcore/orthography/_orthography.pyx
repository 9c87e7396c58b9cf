"""What a word is: where it starts and ends, and which spellings count as the same.

Training and segmenting both go through this one definition. A token, which is a run of text
between spaces, falls into spans: words, signs and protected tokens. Methods see only words, and
see them folded: composed, in lower case, respelled as the training words are, and without the
optional marks that those lack.
"""

import re
from array import array
from unicodedata import normalize

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcmp

from morfcore.core._letters cimport (
    CODE_POINTS,
    COMBINING,
    COMPOSES,
    IN_TAG,
    IN_WORD,
    MARKED,
    NUMERIC,
    SPACE,
    UPPER,
    VARIANT,
    count_letters,
    read_letter,
    read_previous,
    skip_token,
    starts_letter,
    traits,
    traits_of,
)
from morfcore.core._output cimport Output
from morfcore.core._strings cimport decode, encode
from morfcore.orthography._binding cimport CLUSTERS, MARKS, NOTHING, Binding, may_cut

cdef extern from "Python.h" nogil:  # these only read tables
    bint Py_UNICODE_ISALPHA(uint32_t letter)
    uint32_t Py_UNICODE_TOLOWER(uint32_t letter)

cdef enum:
    LONGEST_TAG = 40      # letters between its brackets
    LONGEST_MATCH = 4096  # bytes that a protected token or pattern is tried on
    DOT_ABOVE = 0x307
    CAPITAL_SIGMA = 0x3A3
    FINAL_SIGMA = 0x3C2

# All that a letter may be respelled as. Each is UPPER or a VARIANT, and keeps its extent.
RESPELLINGS = {
    "I": "ı", "ß": "ss", "ς": "σ", "'": "’", "’": "'", "ş": "ș", "ș": "ş", "ţ": "ț", "ț": "ţ",
    "\u05f3": "'", "\u05f4": '"',  # Hebrew geresh and gershayim, as keyboards have them
}
FIELDS = (
    "compose", "keep_case", "lowercase", "respelled", "letters", "whole_tokens", "protect",
    "binding", "whole_numbers", "marks",
)


def is_pattern(entry):
    """Whether an entry of `protect` is a regular expression, and not just a token."""
    return re.search(r"\\|[\]).][*+?{]", entry) is not None


def is_marked(Py_UCS4 letter):
    """Whether a code point is an optional mark, or a letter that decomposes and may hold one."""
    return traits(letter) & MARKED != 0


@cython.final
cdef class Orthography:
    """Immutable, so threads may share one."""

    def __cinit__(
        self,
        *,
        bint compose=True,
        bint keep_case=False,
        bint lowercase=False,
        str respelled not None="",
        str letters not None="",
        bint whole_tokens=False,
        protect=(),
        int binding=MARKS,
        bint whole_numbers=False,
        str marks=None,
    ):
        """`letters` are signs that count as letters. With `whole_tokens`, all signs do.

        `lowercase` only records that the user wants no capitals even in a tokenizer's ids.
        With `whole_numbers`, a number of several digits is protected, even within a word.
        `marks` are the optional marks, and the letters with one, that folding keeps; None is all.
        """
        if not NOTHING <= binding <= CLUSTERS:
            raise ValueError("no such binding")
        self.compose, self.keep_case, self.lowercase = compose, keep_case, lowercase
        self.letters, self.whole_tokens, self.binding = letters, whole_tokens, <Binding>binding
        self.whole_numbers = whole_numbers
        self.extra_letters = array("I", map(ord, letters))
        self.respelled = "".join(sorted(set(respelled)))
        for i, letter in enumerate(self.respelled):
            self.respellings[i][0] = ord(letter)
            for k, new in enumerate(RESPELLINGS[letter], 1):
                self.respellings[i][k] = ord(new)
        self.respelling_count = len(self.respelled)
        self.triggers = VARIANT if respelled else 0
        if compose:
            self.triggers |= COMPOSES | COMBINING
        if not keep_case:
            self.triggers |= UPPER
        self.marks = marks
        in_marks = bytearray(ord(max(marks)) + 1 if marks else 1)
        for letter in filter(is_marked, marks or ""):
            in_marks[ord(letter)] = True
        self.in_marks = in_marks
        if marks is not None:
            self.triggers |= MARKED
        self.protect = tuple(protect)
        self.has_patterns = any(map(is_pattern, self.protect))
        self.matchers = [matcher(entry) for entry in self.protect]
        first_bytes = b"".join([encode(entry)[:1] for entry in self.protect])
        for byte in range(256) if self.has_patterns else first_bytes:
            self.starts_protected[byte] = True

    def record(self):
        """The arguments that make an equal one, as JSON can hold them."""
        fields = {name: getattr(self, name) for name in FIELDS}
        return fields | {"protect": list(self.protect), "binding": int(self.binding)}

    def replace(self, **changes):
        return Orthography(**self.record() | changes)

    def __reduce__(self):
        return from_record, (self.record(),)

    cpdef str fold(self, text):
        """The spelling in which methods see a word."""
        cdef bytes encoded = encode(text)
        cdef Output folded = Output()
        if self.fold_into(encoded, len(encoded), folded):
            return decode(folded.data, folded.size)
        return str.__str__(text)  # a subclass, such as NumPy's, becomes a plain string

    def is_folded_word(self, token):
        """Whether a token is one word, and methods see it just as it is."""
        cdef bytes encoded = encode(token)
        cdef const uint8_t* text = encoded
        cdef TokenSpan span = TokenSpan(WORD, 0, 0)
        if encoded:
            self.read_span(text, text + len(encoded), &span)
        if span.kind != WORD or span.size < len(encoded):
            return False
        return not (span.traits & self.triggers and self.fold_into(text, span.size, Output()))

    def parse(self, token):
        """Each span of a token, as its text, its folded form and its places.

        The last two are None except in a word. `places` has an item for each place in the folded
        form, both ends included: the same place in the text, or None if no cut can be made there.
        """
        cdef bytes encoded = encode(token)
        cdef const uint8_t* text = encoded
        cdef const uint8_t* end = text + len(encoded)
        cdef TokenSpan span
        spans = []
        while text < end:
            self.read_span(text, end, &span)
            written = decode(text, span.size)
            if span.kind == WORD:
                folded = self.fold(written)
                spans.append((written, folded, places(text, span.size, folded, self.binding)))
            else:
                spans.append((written, None, None))
            text += span.size
        return spans

    cdef int read_other_span(
        self, const uint8_t* text, const uint8_t* end, TokenSpan* span
    ) except -1 nogil:
        cdef uint32_t letter
        cdef int width = read_letter(text, &letter)
        span[0] = TokenSpan(PROTECTED, 0, 0)
        if not self.is_letter(letter):
            span.size = tag_size(text, end)
        if self.starts_protected[text[0]]:
            with gil:
                span.size = max(span.size, self.match_protected(text, end))
        if not span.size:
            if self.whole_tokens and not traits(letter) & SPACE:
                span.kind, span.size = WORD, skip_token(text, end) - text
                span.traits = traits_of(text, text + span.size)
                return 0
            if self.is_letter(letter):
                self.read_word(text, end, span)
                return 0
            span.kind, span.size = SIGN, width
        span.size = with_marks(text, text + span.size, end) - text
        return 0

    cdef bint stops_at_number(
        self, const uint8_t* text, const uint8_t* at, const uint8_t* end, TokenSpan* span
    ) noexcept nogil:
        """Whether a number of several digits starts at `at`, in a word that starts at `text`.

        If so, `span` is the part of the word before the number, or else the number.
        """
        cdef uint32_t letter
        cdef const uint8_t* stop = skip_number(at, end)
        if count_letters(at, stop - at) < 2:
            return False
        if at == text:
            span[0] = TokenSpan(PROTECTED, with_marks(text, stop, end) - text, 0)
            return True
        stop = at - read_previous(at, &letter)
        if self.is_letter(letter):  # and not a joiner, as in covid-19
            stop = at
        span[0] = TokenSpan(WORD, stop - text, traits_of(text, stop))
        return True

    cdef Py_ssize_t match_protected(self, const uint8_t* text, const uint8_t* end) except -1:
        """The bytes of the longest of the user's tokens that the text starts with, or 0."""
        if end - text > LONGEST_MATCH:
            end = text + LONGEST_MATCH
            while not starts_letter(end[0]):
                end -= 1
        token = decode(text, skip_token(text, end) - text)
        cdef Py_ssize_t longest = 0
        for match in self.matchers:
            found = match(token)
            if found:
                longest = max(longest, len(encode(found[0])))
        return longest

    cdef bint fold_into(self, const uint8_t* text, Py_ssize_t size, Output folded) except -1 nogil:
        """Write a text's folded form, and return whether that differs from the text."""
        folded.size = 0
        if self.compose and may_compose(text, text + size):
            with gil:
                self.fold_composing(decode(text, size), folded)
        else:
            self.fold_letters(text, text + size, folded)
        if self.triggers & MARKED and self.has_other_marks(folded.data, folded.data + folded.size):
            with gil:
                self.drop_other_marks(folded)
        return <Py_ssize_t>folded.size != size or memcmp(folded.data, text, size) != 0

    cdef int fold_composing(self, str text, Output folded) except -1:
        cdef bytes composed = encode(normalize("NFC", text))
        self.fold_letters(composed, <const uint8_t*>composed + len(composed), folded)
        # A small letter may compose with a mark although its capital does not.
        composed = encode(normalize("NFC", decode(folded.data, folded.size)))
        folded.size = 0
        return folded.write(<const char*>composed, len(composed))

    cdef int fold_letters(
        self, const uint8_t* text, const uint8_t* end, Output folded
    ) except -1 nogil:
        cdef uint32_t letter, previous = 0
        while text < end:
            text += read_letter(text, &letter)
            if not self.keep_case:
                if letter == DOT_ABOVE and previous == c"i":  # as Python lower-cases İ
                    continue
                if letter == CAPITAL_SIGMA and ends_word(previous, text, end):
                    letter = FINAL_SIGMA
                elif letter == c"I" and self.respell(letter, folded):
                    previous = letter
                    continue
                elif traits(letter) & UPPER:
                    letter = Py_UNICODE_TOLOWER(letter)
            if not (traits(letter) & VARIANT and self.respell(letter, folded)):
                folded.write_letter(letter)
            previous = letter
        return 0

    cdef bint respell(self, uint32_t letter, Output folded) except -1 nogil:
        """Write what a letter becomes, if it is among the respelled ones."""
        cdef int i
        for i in range(self.respelling_count):
            if self.respellings[i][0] == letter:
                folded.write_letter(self.respellings[i][1])
                if self.respellings[i][2]:
                    folded.write_letter(self.respellings[i][2])
                return True
        return False

    cdef bint has_other_marks(self, const uint8_t* text, const uint8_t* end) noexcept nogil:
        """Whether a text has an optional mark, or a letter with one, that is not in `marks`."""
        cdef uint32_t letter
        while text < end:
            text += read_letter(text, &letter)
            if traits(letter) & MARKED and not self.keeps_mark(letter):
                return True
        return False

    cdef int drop_other_marks(self, Output folded) except -1:
        """Take the marks off each letter until it is in `marks`. A word of marks alone stays."""
        cdef str letter
        letters = []
        for letter in decode(folded.data, folded.size):
            while letter and traits(ord(letter)) & MARKED and not self.keeps_mark(ord(letter)):
                parts = normalize("NFD", letter)
                if not is_marked(parts[len(parts) - 1]):
                    break
                letter = normalize("NFC", parts[:len(parts) - 1])[:1]
            letters.append(letter)
        cdef bytes bare = encode("".join(letters))
        if bare:
            folded.size = 0
            folded.write(<const char*>bare, len(bare))
        return 0


def from_record(record):
    return Orthography(**record)


cdef object matcher(str entry):
    """A protected token ends where a word may end, so `SIL` does not protect `SILENCE`."""
    pattern = entry if is_pattern(entry) else re.escape(entry)
    try:
        return re.compile(rf"(?:{pattern})(?!(?<=\w)\w)").match
    except re.error as fault:
        raise ValueError(f"{entry!r} is no regular expression: {fault.msg}") from None


cdef Py_ssize_t tag_size(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The bytes of a tag such as <unk>, </s> or [noise] that the text starts with, or 0."""
    if text[0] != c"<" and text[0] != c"[":
        return 0
    cdef uint32_t letter, seen = 0, closing = c">" if text[0] == c"<" else c"]"
    cdef const uint8_t* at = text + 1
    for _ in range(LONGEST_TAG + 1):
        if at == end:
            break
        at += read_letter(at, &letter)
        if letter == closing and seen & IN_WORD:
            return at - text
        if not traits(letter) & (IN_WORD | IN_TAG):
            break
        seen |= traits(letter)
    return 0


cdef inline const uint8_t* with_marks(
    const uint8_t* text, const uint8_t* at, const uint8_t* end
) noexcept nogil:
    """The first place, from `at` on, at which a grapheme cluster of the text ends."""
    cdef uint32_t letter
    while at < end and not may_cut(text, at, CLUSTERS):
        at += read_letter(at, &letter)
    return at


cdef const uint8_t* skip_number(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The end of a number such as 7, 2024, 3.14 or 1,000 that the text starts with, or `text`."""
    cdef const uint8_t* at = text
    cdef const uint8_t* stop = text
    cdef uint32_t letter
    while at < end:
        at += read_letter(at, &letter)
        if traits(letter) & NUMERIC:
            stop = at
        elif stop == text or at != stop + 1 or letter not in (c".", c","):
            break
    return stop


cdef bint may_compose(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The quick check of Unicode Annex 15: if it says no, NFC leaves the text as it is."""
    cdef uint32_t letter, found, before = 0
    while text < end:
        text += read_letter(text, &letter)
        found = traits(letter)
        if found & COMPOSES or found & before & COMBINING:
            return True
        before = found
    return False


cdef bint ends_word(uint32_t previous, const uint8_t* rest, const uint8_t* end) noexcept nogil:
    """Whether the letter between `previous` and the text `rest` is the last of its word."""
    cdef uint32_t following = 0
    if rest < end:
        read_letter(rest, &following)
    return Py_UNICODE_ISALPHA(previous) and not Py_UNICODE_ISALPHA(following)


cdef list places(const uint8_t* text, Py_ssize_t size, str folded_word, Binding binding):
    cdef bytes encoded = encode(folded_word)
    cdef const uint8_t* folded = encoded
    cdef Alignment walk = Alignment(text, folded, size, 0, 0, 0)
    cdef Py_ssize_t at, place, last = 0, letters = 0
    found = [0]
    for at in range(1, len(encoded)):
        if starts_letter(folded[at]):
            place = unfolded_place(&walk, at)
            if last < place < size and may_cut(text, text + place, binding):
                letters += count_letters(text + last, place - last)
                last = place
                found.append(letters)
            else:
                found.append(None)
    return [*found, count_letters(text, size)]


cdef Py_ssize_t unfolded_place(Alignment* walk, Py_ssize_t folded_place) noexcept nogil:
    """The same place in the word as written, or 0 inside a letter. Ask in rising order.

    A letter of the folded word must follow the place. Marks that folding dropped stay with the
    letter before them.
    """
    cdef uint32_t letter, written
    cdef int width
    while walk.folded_at < folded_place:
        walk.folded_at += read_letter(walk.folded + walk.folded_at, &letter)
        if not extent(letter) and reaches_mark(walk, letter):
            walk.at += read_letter(walk.text + walk.at, &written)
        walk.lead += extent(letter)
        while walk.lead and walk.at < walk.size:
            width = read_letter(walk.text + walk.at, &written)
            if extent(written) > walk.lead:
                break
            walk.lead -= extent(written)
            walk.at += width
    read_letter(walk.folded + walk.folded_at, &letter)
    if walk.lead or not (reaches_mark(walk, letter) or extent(letter)):
        return 0
    return walk.at


cdef inline bint reaches_mark(Alignment* walk, uint32_t mark) noexcept nogil:
    """Pass over the written letters that have no extent, but stop at `mark` if it is one."""
    cdef uint32_t letter
    cdef int width
    while walk.at < walk.size:
        width = read_letter(walk.text + walk.at, &letter)
        if extent(letter):
            break
        if letter == mark:
            return True
        walk.at += width
    return False


cdef uint8_t extents[CODE_POINTS]  # each plus one, so that 0 is for a letter not met yet


cdef inline int extent(uint32_t letter) noexcept nogil:
    """A length whose sum over a word is the same before and after folding."""
    if not extents[letter]:
        with gil:
            extents[letter] = 1 + measure(chr(letter))
    return extents[letter] - 1


cdef int measure(str letter) noexcept:
    """Optional marks do not count, because folding may drop them, as it does the dot of İ."""
    parts = normalize("NFD", letter.lower().replace("ß", "ss"))
    return len(parts) - sum(map(is_marked, parts))
