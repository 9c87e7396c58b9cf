"""Writing segmented words as UTF-8 text."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore._counter cimport WordCounts
from morfcore._letters cimport skip_spaces, skip_token
from morfcore._memory cimport Buffer
from morfcore._segmenter cimport Pieces, Segmenter
from morfcore._strings cimport Strings, StringSet

cdef enum:
    CACHED_WORDS = 1 << 18
    CACHED_BYTES = 1 << 24


@cython.final
cdef class Output:
    cdef uint8_t* data
    cdef size_t size
    cdef Buffer memory

    def __cinit__(self):
        self.memory = Buffer()
        self.data = <uint8_t*>self.memory.reserve(0)

    cdef inline int write(self, const void* text, size_t size) except -1 nogil:
        self.data = <uint8_t*>self.memory.reserve(self.size + size)
        memcpy(self.data + self.size, text, size)
        self.size += size
        return 0

    cdef int write_number(self, int64_t number) except -1 nogil:
        cdef char digits[20]
        cdef int start = 20
        while number or start == 20:
            start -= 1
            digits[start] = c"0" + number % 10
            number //= 10
        return self.write(digits + start, 20 - start)

    cdef int write_pieces(
        self, const uint8_t* text, Pieces pieces, const char* glue, size_t glue_size
    ) except -1 nogil:
        cdef Py_ssize_t i
        cdef uint32_t start = 0
        for i in range(pieces.size):
            self.write(glue, glue_size if i else 0)
            self.write(text + start, pieces.items[i].end - start)
            start = pieces.items[i].end
        return 0

    cdef bytes take(self):
        size, self.size = self.size, 0
        return self.data[:size]


def render_list(WordCounts words not None, Segmenter segmenter, Py_ssize_t start, Py_ssize_t stop):
    """Lines of `count m1 + m2`, or of `count word` if there is no segmenter."""
    cdef Output output = Output()
    cdef Pieces pieces = Pieces()
    cdef int32_t id
    with nogil:
        for id in range(max(start, 0), min(stop, words.size)):
            output.write_number(words.count(id))
            output.write(b" ", 1)
            if segmenter is None:
                output.write(words.text(id), words.width(id))
            else:
                segmenter.split(words.text(id), words.width(id), pieces)
                output.write_pieces(words.text(id), pieces, b" + ", 3)
            output.write(b"\n", 1)
    return output.take()


@cython.final
cdef class TextRenderer:
    """Segments running text, for one thread. It remembers recent words, which mostly recur."""

    cdef Segmenter segmenter
    cdef StringSet seen
    cdef Strings rendered  # by the ids of `seen`
    cdef Pieces pieces
    cdef Output output

    def __cinit__(self, Segmenter segmenter not None):
        self.segmenter, self.pieces, self.output = segmenter, Pieces(), Output()
        self.seen, self.rendered = StringSet(), Strings()

    def render(self, bytes block not None):
        cdef const uint8_t* text = block
        cdef const uint8_t* end = text + len(block)
        cdef const uint8_t* word
        if self.seen.size > CACHED_WORDS or self.seen.starts[self.seen.size] > CACHED_BYTES:
            self.seen, self.rendered = StringSet(), Strings()
        with nogil:
            while text < end:
                word = skip_spaces(text, end)
                self.output.write(text, word - text)
                text = skip_token(word, end)
                if word < text:
                    self.write_word(word, text - word)
        return self.output.take()

    cdef inline int write_word(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        cdef int32_t id = self.seen.intern(text, size)
        if id < self.rendered.size:
            return self.output.write(self.rendered.text(id), self.rendered.width(id))
        cdef size_t start = self.output.size
        self.segmenter.split(text, size, self.pieces)
        self.output.write_pieces(text, self.pieces, b"@@ ", 3)
        self.rendered.append(self.output.data + start, self.output.size - start)
        return 0
