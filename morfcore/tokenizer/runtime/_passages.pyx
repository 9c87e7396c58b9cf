"""Finding passages. One thread at a time may add texts."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA
from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport COMBINING, COMPOSES, end_of_line, find_byte, read_letter, traits
from morfcore.core._output cimport Output, borrow
from morfcore.core._strings cimport Strings, decode, encode
from morfcore.core._trie cimport ROOT, Trie

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)

cdef enum:
    NORMALIZED_STRETCH = 1 << 15  # bytes of lines for which the GIL is kept, once it is taken


@cython.final
cdef class Passages:
    def __cinit__(self, Strings added not None, const int32_t[::1] added_ids not None, normalizer):
        """`added` are in code point order. The text between them goes through the normalizer."""
        if added_ids.shape[0] != added.size:
            raise ValueError("there must be one id for each added token")
        self.copy, self.items = Output(), Output()
        self.added, self.added_ids = Trie(added), added_ids
        self.normalize, self.prefix_space = normalizer.apply, normalizer.prefix_space
        self.sign_is_space, self.composes = normalizer.sign_is_space, normalizer.form == "nfc"
        self.replaces_letters = normalizer.form not in ("none", "nfc")
        openers = [byte for byte in range(256) if self.added.step(ROOT, byte) != NONE]
        for byte in openers:
            self.opens_added[byte] = True
        self.opener_count, self.first_opener = len(openers), min(openers, default=0)

    cdef void clear(self) noexcept nogil:
        self.copy.size = self.items.size = 0

    cdef int add_string(self, text) except -1:
        cdef const uint8_t* start
        cdef const uint8_t* end
        cdef bytes encoded
        if isinstance(text, str) and PyUnicode_IS_ASCII(text):  # and so in UTF-8 already
            start = <const uint8_t*>PyUnicode_DATA(text)
            end = start + len(<str>text)
        else:
            encoded = encode(text)
            start = encoded
            end = start + len(encoded)
        return self.add_text(start, end, not self.may_change(start, end))

    cdef int add_lines(self, bytes lines) except -1:
        """Each line of well-formed UTF-8 is a text, without its line feed."""
        cdef const uint8_t* text = lines
        cdef const uint8_t* end = text + len(lines)
        cdef const uint8_t* start
        cdef const uint8_t* stop
        while text < end:
            with nogil:
                start = text = self.add_normal_lines(text, end)
            # Lines to normalize come in runs, and threads would hand the GIL over at each.
            while text < end and text - start < NORMALIZED_STRETCH:
                stop = end_of_line(text, end)
                self.add_text(text, stop, not self.may_change(text, stop))
                text = stop + 1
        return 0

    cdef const uint8_t* add_normal_lines(
        self, const uint8_t* text, const uint8_t* end
    ) except NULL nogil:
        """Stop at the first line that the normalizer may change."""
        cdef const uint8_t* stop
        while text < end:
            stop = end_of_line(text, end)
            if self.may_change(text, stop):
                break
            self.add_text(text, stop, True)
            text = stop + 1
        return text

    cdef inline bint may_change(self, const uint8_t* text, const uint8_t* end) noexcept nogil:
        """A quick check that spares most texts the call of the normalizer."""
        return (
            self.replaces_letters
            or (self.sign_is_space and has_space_sign(text, end))
            or (self.composes and may_compose(text, end))
        )

    cdef int add_text(
        self, const uint8_t* text, const uint8_t* end, bint is_normal
    ) except -1 nogil:
        """Of added tokens that overlap, the leftmost counts, and then the longest."""
        cdef const uint8_t* start = self.find_opener(text, end)
        cdef const uint8_t* at
        cdef const uint8_t* stop
        cdef int32_t cell, token
        while start < end:
            at, stop, cell, token = start, start + 1, ROOT, NONE
            while at < end and cell != NONE:
                cell = self.added.step(cell, at[0])
                at += 1
                if cell != NONE and self.added.cells[cell].id != NONE:
                    stop, token = at, self.added.cells[cell].id
            if token != NONE:
                self.add(text, start, self.added_ids[token], is_normal)
                text = stop
            start = self.find_opener(stop, end)
        return self.add(text, end, NONE, is_normal)

    cdef const uint8_t* find_opener(self, const uint8_t* text, const uint8_t* end) noexcept nogil:
        """The next place where an added token may start, or `end`."""
        if self.opener_count <= 1:
            return find_byte(text, end, self.first_opener) if self.opener_count else end
        while text < end and not self.opens_added[text[0]]:
            text += 1
        return text

    cdef int add(
        self, const uint8_t* text, const uint8_t* end, int32_t token, bint is_normal
    ) except -1 nogil:
        if text < end:
            if self.prefix_space:
                self.copy.write(b" ", 1)
            if is_normal:
                self.copy.write(text, end - text)
            else:
                self.copy_normalized(text, end)
        cdef Passage passage = Passage(self.copy.size, token)
        return self.items.write(&passage, sizeof(Passage))

    cdef int copy_normalized(self, const uint8_t* text, const uint8_t* end) except -1 with gil:
        cdef bytes normalized = encode(self.normalize(decode(text, end - text)))
        return self.copy.put(borrow(normalized))


cdef inline bint has_space_sign(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Whether U+2581 is among the letters."""
    text = find_byte(text, end, 0xE2)
    while text < end and not (text[1] == 0x96 and text[2] == 0x81):
        text = find_byte(text + 1, end, 0xE2)
    return text < end


cdef inline bint may_compose(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Unicode's quick check for NFC, where any two marks in a row may be out of order."""
    cdef uint32_t letter, found, suspect = COMPOSES
    while text < end:
        text += read_letter(text, &letter)
        found = traits(letter)
        if found & suspect:
            return True
        suspect = COMPOSES | found & COMBINING
    return False
