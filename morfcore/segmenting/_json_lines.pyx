"""Writes segmented text as JSON Lines: one object for each line of input.

`JsonLines` writes the objects, and each `WordField` one further member of them. Invariants, beside
those of every `Renderer`:

- Offsets count code points from the start of the line, so `text[start:end]` is the morph.
- No output holds a letter that some reader takes for a line break, but between lines.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport strlen

from morfcore.core._cache cimport Lookup
from morfcore.core._letters cimport count_letters, read_letter, skip_spaces, skip_token
from morfcore.core._output cimport Output, Text, borrow
from morfcore.core._strings cimport decode, encode
from morfcore.segmenting._render cimport Renderer
from morfcore.models._segmenter cimport Segmenter
from morfcore.models.unigram._ranking cimport Ranker

cdef enum:
    DECIMALS = 6
    DECIMAL_SCALE = 1_000_000  # 10 ** DECIMALS

cdef enum:  # line breaks that JSON itself would let through
    NEXT_LINE = 0x85
    LINE_SEPARATOR = 0x2028
    PARAGRAPH_SEPARATOR = 0x2029

cdef double LARGEST_NUMBER = 1e18  # its whole part fits in 64 bits


@cython.final
cdef class WordField(Renderer):
    """Adds a member to another renderer's object: a list of what `describe` says of each word."""

    cdef Text opening  # the member up to its first item
    cdef bytes owned  # `opening` borrows from these bytes
    cdef object describe
    cdef Ranker ranker  # `describe` again, if that is a `Ranker`, which needs no GIL
    cdef WordField next  # the member after this one, if any

    def __init__(self, Renderer owner not None, bytes key, describe, WordField next):
        Renderer.__init__(self, Segmenter(), owner.has_utterance_ids)
        self.output, self.describe, self.next = owner.output, describe, next
        self.owned = b',"' + key + b'":['
        self.opening = borrow(self.owned)
        self.ranker = describe if isinstance(describe, Ranker) else None

    cdef int write_line(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        cdef const uint8_t* word = skip_spaces(self.skip_utterance_id(text, end), end)
        cdef const uint8_t* word_end
        cdef Lookup lookup
        self.output.put(self.opening)
        while word < end:
            word_end = skip_token(word, end)
            self.renew_table()
            lookup.text, lookup.size = word, word_end - word
            self.table.prepare(&lookup, end)
            self.table.fetch(&lookup)
            self.write_cached(&lookup)
            word = skip_spaces(word_end, end)
            if word < end:
                write_literal(self.output, b",")
        write_literal(self.output, b"]")
        return 0 if self.next is None else self.next.write_line(text, end)

    cdef int write_word(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        if self.ranker is not None:
            return self.write_ranking(text, size)
        with gil:
            return write_value(self.output, self.describe(decode(text, size)))

    cdef int write_ranking(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        """What `write_value` would write of the ranker's result."""
        cdef Py_ssize_t rank, i, start, end
        cdef bint is_plain = first_escaped(text, text + size) == text + size
        for rank in range(self.ranker.search(text, size)):
            write_literal(self.output, b',[["' if rank else b'[[["')
            start = 0
            for i in range(self.ranker.nbest.path(rank, self.ranker.pieces)):
                end = self.ranker.pieces[i].end
                if start:
                    write_literal(self.output, b'","')
                if is_plain:
                    self.output.write(text + start, end - start)
                else:
                    write_escaped(self.output, text + start, text + end)
                start = end
            write_literal(self.output, b'"],')
            write_decimal(self.output, -self.ranker.nbest.cost(rank))
            write_literal(self.output, b"]")
        return write_literal(self.output, b"]")


@cython.final
cdef class JsonLines(Renderer):
    """One object a line: its text, its morphs, their offsets, and any utterance id and tags."""

    # The items of the two lists that follow the morphs, gathered while those are written.
    cdef Output offset_items, tag_items
    cdef WordField fields  # the first further member, if any
    cdef bint calls_python

    def __init__(self, Segmenter segmenter, bint has_utterance_ids, bint tags=False, fields=()):
        """`fields` has the key of each further member, and what describes a word for it."""
        Renderer.__init__(self, segmenter, has_utterance_ids, tags)
        self.offset_items, self.tag_items = Output(), Output()
        for key, describe in reversed(dict(fields).items()):
            self.fields = WordField(self, key, describe, self.fields)
            self.calls_python |= self.fields.ranker is None

    def render(self, bytes block not None, uint64_t line):
        """As in `Renderer`. It keeps the GIL if Python describes words, to spare switches."""
        cdef const uint8_t* text = block
        if not self.calls_python:
            return Renderer.render(self, block, line)
        self.write_lines(text, text + len(block), line)
        return self.output.take()

    cdef int write_line(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        cdef const uint8_t* id_end = self.skip_utterance_id(text, end)
        write_literal(self.output, b"{")
        if self.has_utterance_ids:
            write_literal(self.output, b'"id":')
            write_string(self.output, skip_spaces(text, end), id_end)
            write_literal(self.output, b",")
        write_literal(self.output, b'"text":')
        write_string(self.output, text, end)
        write_literal(self.output, b',"morphs":[')
        self.write_morphs(text, skip_spaces(id_end, end), end)
        write_literal(self.output, b'],"offsets":[')
        write_items(self.output, self.offset_items)
        if self.tags is not None:
            write_literal(self.output, b'],"tags":[')
            write_items(self.output, self.tag_items)
        write_literal(self.output, b"]")
        if self.fields is not None:
            self.fields.write_line(text, end)
        return write_literal(self.output, b"}")

    cdef int write_morphs(
        self, const uint8_t* line, const uint8_t* word, const uint8_t* end
    ) except -1 nogil:
        """Write a line's morphs from `word` on, and gather their offsets and tags."""
        cdef const uint8_t* at = line
        cdef Py_ssize_t offset = 0  # of `at`, in letters
        cdef const uint8_t* word_end
        cdef const uint8_t* morph_end
        cdef Py_ssize_t i, letters
        self.offset_items.size = 0
        self.tag_items.size = 0
        while word < end:
            word_end = skip_token(word, end)
            self.segmenter.split(word, word_end - word, self.pieces)
            offset += count_letters(at, word - at)
            at = word
            for i in range(self.pieces.size):
                morph_end = word + self.pieces.items[i].end
                letters = count_letters(at, morph_end - at)
                if self.offset_items.size > 0:
                    write_literal(self.output, b",")
                write_string(self.output, at, morph_end)
                self.add_offsets(offset, offset + letters)
                if self.tags is not None:
                    self.add_tag(self.pieces.items[i].category)
                at = morph_end
                offset += letters
            word = skip_spaces(word_end, end)
        return 0

    cdef int add_offsets(self, Py_ssize_t start, Py_ssize_t stop) except -1 nogil:
        write_literal(self.offset_items, b",[")
        self.offset_items.write_number(start)
        write_literal(self.offset_items, b",")
        self.offset_items.write_number(stop)
        return write_literal(self.offset_items, b"]")

    cdef int add_tag(self, int32_t category) except -1 nogil:
        cdef const uint8_t* name = self.tags.text(category)
        write_literal(self.tag_items, b",")
        return write_string(self.tag_items, name, name + self.tags.width(category))


cdef inline int write_literal(Output output, const char* text) except -1 nogil:
    return output.write(text, strlen(text))


cdef int write_items(Output output, Output items) except -1 nogil:
    """Write gathered items. Each starts with a comma, which the first must lose."""
    if items.size == 0:
        return 0
    return output.write(items.data + 1, items.size - 1)


cdef int write_value(Output output, value) except -1:
    """Write a float, a string, or a sequence of such values."""
    cdef bytes text
    cdef bint is_first = True
    if isinstance(value, float):
        return write_decimal(output, value)
    if isinstance(value, str):
        text = encode(value)
        return write_string(output, text, <const uint8_t*>text + len(text))
    write_literal(output, b"[")
    for item in value:
        if not is_first:
            write_literal(output, b",")
        write_value(output, item)
        is_first = False
    return write_literal(output, b"]")


cdef int write_decimal(Output output, double number) except -1 nogil:
    """Write a number with six decimals. Its shortest exact form takes longer than the search."""
    cdef double rounded = min(fabs(number), LARGEST_NUMBER) + 0.5 / DECIMAL_SCALE
    cdef int64_t whole = <int64_t>rounded
    cdef int64_t fraction = <int64_t>((rounded - whole) * DECIMAL_SCALE)
    if number < 0:
        write_literal(output, b"-")
    output.write_number(whole)
    # A leading 1 keeps the fraction's zeros, and then gives way to the point.
    output.write_number(DECIMAL_SCALE + fraction)
    output.data[output.size - DECIMALS - 1] = c"."
    return 0


cdef int write_string(Output output, const uint8_t* text, const uint8_t* end) except -1 nogil:
    """Write UTF-8 as a JSON string."""
    write_literal(output, b'"')
    write_escaped(output, text, end)
    return write_literal(output, b'"')


cdef int write_escaped(Output output, const uint8_t* text, const uint8_t* end) except -1 nogil:
    """Write what stands between the quotes of a JSON string."""
    cdef const char* hex_digits = b"0123456789abcdef"
    cdef const uint8_t* at = first_escaped(text, end)
    cdef uint32_t letter
    cdef int shift
    while at < end:
        output.write(text, at - text)
        text = at + read_letter(at, &letter)
        write_literal(output, b"\\u")
        for shift in range(12, -4, -4):  # four digits, the highest first
            output.write(hex_digits + ((letter >> shift) & 0xF), 1)
        at = first_escaped(text, end)
    return output.write(text, end - text)


cdef inline const uint8_t* first_escaped(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The first letter that a JSON string cannot hold as it is, or else the end."""
    cdef uint32_t letter
    cdef int width
    while text < end:
        width = read_letter(text, &letter)
        if letter < c" " or letter in (c'"', c"\\", NEXT_LINE, LINE_SEPARATOR, PARAGRAPH_SEPARATOR):
            break
        text += width
    return text
