"""What every model does: cut a word into pieces."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.orthography._binding cimport Binding

cdef enum:
    LONGEST_TOKEN = 1 << 25  # in bytes; a token's pieces may take 12 times as many


cdef struct Piece:
    int32_t category  # PRE, STM, SUF or ZZZ; of no meaning if the segmenter has no labels
    uint32_t end      # in bytes from the start of the word
    int32_t id        # the morph's id in the lexicon, or NONE


@cython.final
cdef class Pieces:  # one caller's room for the pieces of one word
    cdef Piece* items
    cdef Py_ssize_t size
    cdef Output folded  # room for the word's folded form
    cdef Buffer memory

    cdef inline Piece* room(self, Py_ssize_t more) except NULL nogil:
        """The place for further pieces."""
        self.items = <Piece*>self.memory.reserve((self.size + more) * sizeof(Piece))
        return self.items + self.size


cdef class Segmenter:
    cdef readonly tuple labels  # the names of its categories; None if it has none
    cdef Binding binding        # the cuts that it must not make
    cdef Py_ssize_t longest     # the most letters that `cut` is given at a time
    cdef bint random            # whether one word may be cut in different ways
    cdef list morphs            # each id's string, made when needed and shared by all results
    cdef Pieces spare           # room that `segment` uses again; None while a call has it

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil
    cdef int add_pieces(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil
    cdef void start_line(self, uint64_t number) noexcept nogil
    cdef list piece_list(self, const uint8_t* text, const Piece* pieces, Py_ssize_t size)

    @cython.final
    cdef inline int split(
        self, const uint8_t* text, Py_ssize_t size, Pieces pieces
    ) except -1 nogil:
        """Replace the pieces by those of a word."""
        if size > LONGEST_TOKEN:
            raise OverflowError("a word passes the limit of 32 MB without white space")
        pieces.size = 0
        return self.add_pieces(text, size, pieces)
