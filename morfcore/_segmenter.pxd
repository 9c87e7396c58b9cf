"""What every model does: cut a word into pieces."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore._folding cimport Folding
from morfcore._memory cimport Buffer


cdef struct Piece:
    double note   # the segmenter's own; one that has labels leaves the piece's index in them here
    uint32_t end  # in bytes from the start of the word
    int32_t id    # in the lexicon, or NONE


@cython.final
cdef class Pieces:  # one caller's room for the pieces of one word
    cdef Piece* items
    cdef Py_ssize_t size
    cdef bint folded  # whether the ids name other spellings than the word's own
    cdef Buffer memory


cdef class Segmenter:
    cdef readonly Folding folding  # None if words are taken as they are
    cdef readonly tuple labels     # the names of its categories; None if it has none
    cdef bint random               # whether one word may be cut in different ways
    cdef list morphs               # by id, made as needed, so that results share their strings
    cdef Pieces spare

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil
    cdef int split(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil
    cdef int split_as_is(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil
    cdef void start_line(self, uint64_t number) noexcept nogil
    cdef int split_folded(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1
    cdef list piece_list(self, const uint8_t* text, const Piece* pieces, Py_ssize_t size)


cdef Py_ssize_t align(
    const uint8_t* folded, const uint8_t* text, Py_ssize_t size, Piece* pieces, Py_ssize_t count
) noexcept nogil
