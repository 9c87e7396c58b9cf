"""Writes segmented words as marked text.

A `Renderer` walks over the lines of a block of UTF-8; a subclass says how to write a line and a
word. Invariants:

- Each line of input gives one line of output, so blocks can be rendered apart and concatenated.
- Random cuts depend on a line's number, never on the block or the thread that it fell to.
- `write_word` depends only on the word, unless cuts are random. So its output can be cached.
- A renderer holds buffers, and serves one thread at a time.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp

from morfcore.core._cache cimport Cache, Lookup
from morfcore.core._counter cimport WordCounts
from morfcore.core._letters cimport end_of_line, skip_spaces, skip_token
from morfcore.core._output cimport Output, Text, borrow
from morfcore.core._strings cimport Strings, encode
from morfcore.models._segmenter cimport Pieces, Segmenter

cdef enum:
    MOST_WAITING = 64  # words whose slots in the cache are fetched side by side
    CACHE_BYTES = 48 << 20


cdef class Renderer:
    """Walks over lines and words. It remembers how it wrote recent words, which mostly recur."""

    def __init__(self, Segmenter segmenter, bint has_utterance_ids=False, bint tags=False):
        self.segmenter = segmenter
        self.has_utterance_ids = has_utterance_ids
        self.tags = Strings(segmenter.labels) if tags else None
        self.pieces = Pieces()
        self.output = Output()
        self.cache = Cache(CACHE_BYTES)
        self.table = self.cache.table

    def render(self, bytes block not None, uint64_t line):
        """The output for a block of text, whose first line has the number `line`."""
        cdef const uint8_t* text = block
        cdef const uint8_t* end = text + len(block)
        with nogil:
            self.write_lines(text, end, line)
        return self.output.take()

    cdef int write_lines(
        self, const uint8_t* text, const uint8_t* end, uint64_t line
    ) except -1 nogil:
        """Write each line, with a line break only where the text has one."""
        cdef const uint8_t* newline
        self.output.size = 0  # an error may have left some
        while text < end:
            self.segmenter.start_line(line)
            newline = end_of_line(text, end)
            if newline == end:
                return self.write_line(text, end)
            self.write_line(text, newline)
            self.output.write(b"\n", 1)
            text = newline + 1
            line += 1
        return 0

    cdef int write_line(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        """Write one line, which comes without its line break."""
        raise NotImplementedError

    cdef int write_word(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        """Write one word: a run of letters without white space."""
        raise NotImplementedError

    cdef int write_missed(self, Lookup* word) except -1 nogil:
        """Write a word that the cache lacked when it was fetched."""
        cdef size_t start = self.output.size
        self.write_word(word.text, word.size)
        if self.segmenter.random:
            return 0
        word.value, word.value_size = self.output.data + start, self.output.size - start
        self.table.store(&word, 1)
        return 0


@cython.final
cdef class MarkedText(Renderer):
    """Keeps the text's own white space, and puts a style's marks around and between morphs."""

    cdef Text glue, opening, closing, marker  # as in `Style`
    cdef Text escaped_marker  # with its first letter as a character reference
    cdef list owned  # the bytes objects from which those texts borrow

    def __init__(self, Segmenter segmenter, style, bint has_utterance_ids=False, bint tags=False):
        Renderer.__init__(self, segmenter, has_utterance_ids, tags)
        self.owned = []
        self.glue = self.keep(style.glue)
        self.opening = self.keep(style.opening)
        self.closing = self.keep(style.closing)
        self.marker = self.keep(style.marker)
        if style.marker:
            self.escaped_marker = self.keep(f"&#{ord(style.marker[0])};{style.marker[1:]}")

    cdef Text keep(self, str text):
        """The text in UTF-8, valid for as long as this renderer lives."""
        cdef bytes encoded = encode(text)
        self.owned.append(encoded)
        return borrow(encoded)

    def render_list(self, WordCounts words not None, Py_ssize_t start, Py_ssize_t stop):
        """Lines of a count and a word, for a range of ids. With no segmenter, words stay whole."""
        cdef int32_t id
        with nogil:
            for id in range(max(start, 0), min(stop, words.size)):
                self.output.write_number(words.count(id))
                self.output.write(b" ", 1)
                if self.segmenter is None:
                    self.output.write(words.text(id), words.width(id))
                else:
                    self.write_word(words.text(id), words.width(id))
                self.output.write(b"\n", 1)
        return self.output.take()

    def escaped(self, morph):
        """A morph as this style writes it, without the marks around it."""
        cdef bytes encoded = encode(morph)
        cdef const uint8_t* text = encoded
        self.write_escaped(text, text + len(encoded), text + len(encoded))
        return self.output.take().decode("utf-8", "surrogatepass")

    cdef int write_line(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        cdef const uint8_t* start = skip_spaces(self.skip_utterance_id(text, end), end)
        cdef const uint8_t* stop
        cdef Lookup words[MOST_WAITING]
        cdef int i, count
        while start < end:
            count = 0
            while start < end and count < MOST_WAITING:
                stop = skip_token(start, end)
                words[count].text, words[count].size = start, stop - start
                start, count = skip_spaces(stop, end), count + 1
            for i in range(count):
                self.table.prepare(&words[i], end)
            for i in range(count):
                self.table.fetch(&words[i])
            for i in range(count):
                self.output.write(text, words[i].text - text)  # white space, and any utterance id
                self.write_cached(&words[i])
                text = words[i].text + words[i].size
            if start == end:
                self.output.put(self.closing)
            self.renew_table()
        return self.output.write(text, end - text)

    cdef int write_word(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        cdef Py_ssize_t i
        cdef uint32_t start = 0, stop = 0
        cdef int32_t category
        self.segmenter.split(text, size, self.pieces)
        for i in range(self.pieces.size):
            start = stop
            stop = self.pieces.items[i].end
            self.output.put(self.opening if i == 0 else self.glue)
            self.write_escaped(text + start, text + stop, text + size)
            if self.tags is not None:
                category = self.pieces.items[i].category
                self.output.write(b"/", 1)
                self.output.write(self.tags.text(category), self.tags.width(category))
        # In the style @@, a word that ends in @@ would read as unfinished. So its last @ becomes
        # a morph.
        if self.glue.start[0] == c"@" and self.tags is None and stop - start >= 2:
            if memcmp(text + stop - 2, b"@@", 2) == 0:
                self.output.size -= 1
                self.output.write(b"@@ @", 4)
        return 0

    cdef inline int write_escaped(
        self, const uint8_t* text, const uint8_t* end, const uint8_t* word_end
    ) except -1 nogil:
        """Write a morph, with the marker as a character reference.

        The & of what looks like a reference becomes one too, even if its # is in the next morph.
        """
        cdef const uint8_t* at = text
        if self.marker.size == 0:
            return self.output.write(text, end - text)
        while at < end:
            if at[0] == c"&" and at + 1 < word_end and at[1] == c"#":
                self.output.write(text, at - text)
                self.output.write(b"&#38;", 5)
                at += 1
                text = at
            elif (
                at[0] == <uint8_t>self.marker.start[0]
                and <size_t>(end - at) >= self.marker.size
                and memcmp(at, self.marker.start, self.marker.size) == 0
            ):
                self.output.write(text, at - text)
                self.output.put(self.escaped_marker)
                at += self.marker.size
                text = at
            else:
                at += 1
        return self.output.write(text, end - text)
