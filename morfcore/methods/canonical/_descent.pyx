"""The weights that AdaGrad learns, and how they are stored. _descent.pxd has the step."""

from array import array

cimport cython
from libc.math cimport rint

cdef double SCALE = 1024, LARGEST = 32767  # a weight is stored as a whole number of 16 bits


@cython.final
cdef class Descent:
    """Weights that start at zero, 2 ** `bits` of them, and the rate at which they learn."""

    def __cinit__(self, int bits, double rate):
        self.weights = array("f", [0]) * (1 << bits)
        self.values, self.squares, self.rate = self.weights, array("f", [1]) * (1 << bits), rate


def narrowed(const float[::1] weights not None):
    """The weights as a model file holds them."""
    stored = array("h", [0]) * weights.shape[0]
    cdef short[::1] values = stored
    cdef Py_ssize_t at
    for at in range(weights.shape[0]):
        values[at] = <short>max(-LARGEST, min(rint(weights[at] * SCALE), LARGEST))
    return stored


def widened(const short[::1] stored not None):
    """The inverse of `narrowed`."""
    weights = array("f", [0]) * stored.shape[0]
    cdef float[::1] values = weights
    cdef Py_ssize_t at
    for at in range(stored.shape[0]):
        values[at] = stored[at] / SCALE
    return weights
