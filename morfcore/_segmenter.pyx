"""The Python face of a segmenter, and the mapping of cuts back to the user's own spelling."""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore._counter cimport WordCounts
from morfcore._index cimport NONE
from morfcore._letters cimport extent, read_letter, starts_letter
from morfcore._memory cimport Buffer, prefetch
from morfcore._strings cimport Strings, decode, encode

cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* object)

cdef enum:
    LONGEST_TOKEN = 1 << 25  # bytes; its pieces may take 16 times as many
    WINDOW = 1 << 16         # bytes that are cut at a time, which bounds a decoder's memory
    LONGEST_COUNTED = 200    # letters; no method trains on longer words


@cython.final
cdef class Pieces:
    def __cinit__(self):
        self.memory = Buffer()


cdef class Segmenter:
    """Subclasses define `cut`. Any number of threads may use one."""

    def segment(self, word):
        cdef bytes text = encode(word)
        cdef Pieces pieces = self.spare
        self.spare = None  # another thread may run while this one folds
        if pieces is None:
            pieces = Pieces()
        self.split(text, len(text), pieces)
        morphs = self.piece_list(text, pieces.items, pieces.size)
        if len(text) < 1024:
            self.spare = pieces
        return morphs

    def label(self, word):
        """The morphs of a word, each with the name of its category."""
        cdef bytes text = encode(word)
        cdef Pieces pieces = Pieces()
        self.split(text, len(text), pieces)
        morphs = self.piece_list(text, pieces.items, pieces.size)
        return [(morphs[i], self.labels[<int>pieces.items[i].note]) for i in range(pieces.size)]

    def segment_batch(self, words):
        cdef Strings texts = Strings(words)
        cdef Pieces pieces = Pieces()
        cdef Buffer piece_memory = Buffer(), end_memory = Buffer()
        cdef size_t* ends = <size_t*>end_memory.reserve((texts.size + 1) * sizeof(size_t))
        cdef Piece* found = <Piece*>piece_memory.reserve(4 * texts.size * sizeof(Piece))
        cdef int32_t i
        cdef size_t k
        with nogil:
            for i in range(texts.size):
                self.split(texts.text(i), texts.width(i), pieces)
                ends[i + 1] = ends[i] + pieces.size
                found = <Piece*>piece_memory.reserve(ends[i + 1] * sizeof(Piece))
                memcpy(found + ends[i], pieces.items, pieces.size * sizeof(Piece))
        results = []
        for i in range(texts.size):
            for k in range(ends[min(i + 4, texts.size)], ends[min(i + 5, texts.size)]):
                if found[k].id != NONE:
                    prefetch(PyList_GET_ITEM(self.morphs, found[k].id))
            results.append(self.piece_list(texts.text(i), found + ends[i], ends[i + 1] - ends[i]))
        return results

    def count_morphs(
        self, WordCounts words not None, Py_ssize_t start, Py_ssize_t stop, bint first_only=False
    ):
        """The morphs of words[start:stop], or only the first of each word."""
        cdef WordCounts morphs = WordCounts()
        cdef Pieces pieces = Pieces()
        cdef Py_ssize_t id, i
        cdef uint32_t at
        with nogil:
            for id in range(max(start, 0), min(stop, words.size)):
                if words.fits(id, LONGEST_COUNTED):
                    self.split(words.text(id), words.width(id), pieces)
                    at = 0
                    for i in range(1 if first_only else pieces.size):
                        morphs.tally(words.text(id) + at, pieces.items[i].end - at, words.count(id))
                        at = pieces.items[i].end
        return morphs

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        """Write the pieces of a folded word, given room for size + 1, and return their number."""
        raise NotImplementedError

    cdef int split(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil:
        """Cut a word as the user spelled it."""
        pieces.folded = False
        if self.folding is not None and self.folding.may_change(text, size):
            with gil:
                self.split_folded(text, size, pieces)
        return 0 if pieces.folded else self.split_as_is(text, size, pieces)

    cdef int split_as_is(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil:
        cdef Py_ssize_t i, count, width, start = 0
        if size > LONGEST_TOKEN:
            raise OverflowError("a word passes the limit of 32 MB without white space")
        pieces.size = 0
        while True:
            width = min(size - start, WINDOW)
            while start + width < size and not starts_letter(text[start + width]):
                width -= 1
            pieces.items = <Piece*>pieces.memory.reserve((pieces.size + width + 1) * sizeof(Piece))
            count = self.cut(text + start, width, pieces.items + pieces.size)
            for i in range(pieces.size, pieces.size + count if start else 0):
                pieces.items[i].end += start
            pieces.size, start = pieces.size + count, start + width
            if start == size:
                return 0

    cdef void start_line(self, uint64_t number) noexcept nogil:
        """A random segmenter takes its state from the line's number."""

    cdef int split_folded(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1:
        word = decode(text, size)
        folded_word = self.folding.fold(word)
        if folded_word == word:
            return 0
        cdef bytes folded = encode(folded_word)
        self.split_as_is(folded, len(folded), pieces)
        pieces.size = align(folded, text, size, pieces.items, pieces.size)
        pieces.folded = True
        return 0

    cdef list piece_list(self, const uint8_t* text, const Piece* pieces, Py_ssize_t size):
        cdef list morphs = [None] * size
        cdef Py_ssize_t i
        cdef uint32_t start = 0
        for i in range(size):
            morph = None if pieces[i].id == NONE else self.morphs[pieces[i].id]
            if morph is None:
                morph = decode(text + start, pieces[i].end - start)
                if pieces[i].id != NONE:
                    self.morphs[pieces[i].id] = morph
            morphs[i] = morph
            start = pieces[i].end
        # Strings make no cycles, and scanning millions of results would take longer than cutting.
        PyObject_GC_UnTrack(<void*>morphs)
        return morphs


cdef Py_ssize_t align(
    const uint8_t* folded, const uint8_t* text, Py_ssize_t size, Piece* pieces, Py_ssize_t count
) noexcept nogil:
    """Move cuts from a folded word to the same places in `text`; drop those inside a letter."""
    cdef Py_ssize_t i, kept = 0, folded_at = 0, at = 0, last = 0, lead = 0
    cdef uint32_t letter
    cdef int width
    for i in range(count - 1):
        while folded_at < pieces[i].end:
            folded_at += read_letter(folded + folded_at, &letter)
            lead += extent(letter)
        while at < size:
            width = read_letter(text + at, &letter)
            if extent(letter) > lead:
                break
            lead -= extent(letter)
            at += width
        if lead == 0 and last < at < size:
            pieces[kept] = Piece(pieces[i].note, at, NONE)
            kept, last = kept + 1, at
    pieces[kept] = Piece(pieces[count - 1].note, size, NONE)
    return kept + 1
