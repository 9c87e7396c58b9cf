"""What the cutter uses of a restorer."""

cimport cython
from cpython.object cimport PyObject
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport uint8_t

from morfcore.methods.canonical._candidates cimport MOST_NODES
from morfcore.methods.canonical._statistics cimport MOST_BYTES

cdef enum:
    LATTICES = 8  # so many threads can search at once


cdef struct Path:
    int count, size
    int ends[MOST_NODES]  # where its `count` morphs end, in the word's bytes
    uint8_t analysis[MOST_NODES * (MOST_BYTES + 1)]  # its morphemes, in `size` bytes


@cython.final
cdef class Restorer:
    cdef list owned  # the lattices, and their weights
    cdef PyObject* lattices[LATTICES]
    cdef PyThread_type_lock locks[LATTICES]
    cdef const float[::1] cut_weights
    cdef int shift    # shifting a hash right by this gives an index into `cut_weights`
    cdef float trust  # the weight of the tagger's odds; the classifier's get what is left of 1

    cdef void search(self, const uint8_t* word, int size, float* odds, Path* path) noexcept nogil
    cdef int lock_lattice(self) noexcept nogil
