"""The base of all segmenters, and their Python face.

The pieces of a word are not empty, end between letters, and together spell it. A piece that has an
id is spelled as that morph of the lexicon is.
"""

cimport cython
from cpython.list cimport PyList_GET_ITEM
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._counter cimport WordCounts
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, decode, encode
from morfcore.orthography._binding cimport first_part

cdef extern from "Python.h":
    bint PyObject_GC_IsTracked(object)
    void PyObject_GC_Track(void*)
    void PyObject_GC_UnTrack(void*)

cdef enum:
    WINDOW = 1 << 14  # letters that are cut at a time, which bounds a decoder's memory
    LONGEST_KEPT = 1024  # bytes; the room for a longer word is not kept for the next call
    LOOK_AHEAD = 4  # so many words on, the strings of the morphs are fetched in advance


@cython.final
cdef class Pieces:
    def __cinit__(self):
        self.memory, self.folded = Buffer(), Output()
        self.room(0)


cdef class Segmenter:
    """Subclasses define `cut`. Any number of threads may use one."""

    def __cinit__(self):
        self.longest = WINDOW

    def segment(self, word):
        """The morphs of a word."""
        cdef bytes text = encode(word)
        cdef Pieces pieces
        with cython.critical_section(self):
            pieces = self.spare
            self.spare = None  # another thread may run while this one folds
        if pieces is None:
            pieces = Pieces()
        self.split(text, len(text), pieces)
        morphs = self.piece_list(text, pieces.items, pieces.size)
        if len(text) < LONGEST_KEPT:
            with cython.critical_section(self):
                self.spare = pieces
        return morphs

    def label(self, word):
        """The morphs of a word, each with the name of its category."""
        cdef bytes text = encode(word)
        cdef Pieces pieces = Pieces()
        self.split(text, len(text), pieces)
        morphs = self.piece_list(text, pieces.items, pieces.size)
        return [(morphs[i], self.labels[pieces.items[i].category]) for i in range(pieces.size)]

    def segment_batch(self, words, bint tracked=True):
        """The morphs of each word. All are cut without the GIL before any string is made.

        Unless `tracked`, the garbage collector ignores the lists until they are given to `track`.
        Scanning millions of them again and again, as they pile up, takes longer than cutting.
        """
        cdef Strings texts = Strings(words)
        cdef Pieces pieces = Pieces()
        cdef Buffer piece_memory = Buffer(), end_memory = Buffer()
        cdef size_t* ends = <size_t*>end_memory.reserve((texts.size + 1) * sizeof(size_t))
        cdef Piece* found = <Piece*>piece_memory.reserve(4 * texts.size * sizeof(Piece))
        cdef int32_t i, ahead
        cdef size_t k
        with nogil:
            for i in range(texts.size):
                self.split(texts.text(i), texts.width(i), pieces)
                ends[i + 1] = ends[i] + pieces.size
                found = <Piece*>piece_memory.reserve(ends[i + 1] * sizeof(Piece))
                memcpy(found + ends[i], pieces.items, pieces.size * sizeof(Piece))
        # All lists come before any string, so that the collector finds them side by side.
        cdef list results = [new_list(ends[i + 1] - ends[i], tracked) for i in range(texts.size)]
        for i in range(texts.size):
            ahead = min(i + LOOK_AHEAD, texts.size - 1)
            for k in range(ends[ahead], ends[ahead + 1]):
                if found[k].id != NONE:
                    prefetch(PyList_GET_ITEM(self.morphs, found[k].id))
            spell_pieces(texts.text(i), found + ends[i], self.morphs, results[i])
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
                self.split(words.text(id), words.width(id), pieces)
                at = 0
                for i in range(1 if first_only else pieces.size):
                    morphs.tally(words.text(id) + at, pieces.items[i].end - at, words.count(id))
                    at = pieces.items[i].end
        return morphs

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        """Write the pieces of a folded word, given room for size + 1, and return their number."""
        raise NotImplementedError

    cdef int add_pieces(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil:
        """Append the pieces of a word, however long. Their ends count from its start."""
        cdef Py_ssize_t i, count, width, start = 0
        cdef Piece* added
        while start < size:
            width = size - start
            if width > self.longest:
                width = first_part(text + start, width, self.longest, self.binding)
            added = pieces.room(width + 1)
            count = self.cut(text + start, width, added)
            if start:
                for i in range(count):
                    added[i].end += start
            pieces.size, start = pieces.size + count, start + width
        return 0

    cdef void start_line(self, uint64_t number) noexcept nogil:
        """A random segmenter takes its state from the line's number."""

    cdef list piece_list(self, const uint8_t* text, const Piece* pieces, Py_ssize_t size):
        """The text of each piece."""
        cdef list morphs = [None] * size
        spell_pieces(text, pieces, self.morphs, morphs)
        return morphs


cdef inline list new_list(Py_ssize_t size, bint tracked):
    cdef list items = [None] * size
    if not tracked:
        PyObject_GC_UnTrack(<void*>items)
    return items


def track(list results not None):
    """Hand the lists that `segment_batch` left untracked to the garbage collector."""
    cdef list morphs
    for morphs in results:
        if morphs is not None and not PyObject_GC_IsTracked(morphs):
            PyObject_GC_Track(<void*>morphs)


cdef inline int spell_pieces(
    const uint8_t* text, const Piece* pieces, list by_id, list morphs
) except -1:
    """Fill `morphs` with the text of each piece. `by_id` keeps that of those that have an id."""
    cdef Py_ssize_t i
    cdef uint32_t start = 0
    with cython.critical_section(by_id):
        for i in range(len(morphs)):
            morph = None if pieces[i].id == NONE else by_id[pieces[i].id]
            if morph is None:
                morph = decode(text + start, pieces[i].end - start)
                if pieces[i].id != NONE:
                    by_id[pieces[i].id] = morph
            morphs[i] = morph
            start = pieces[i].end
    return 0
