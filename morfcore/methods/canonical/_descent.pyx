"""AdaGrad; _descent.pxd has the step."""

from array import array

cimport cython


@cython.final
cdef class Descent:
    """Weights that start at zero, 2 ** `bits` of them, and the rate at which they learn."""

    def __cinit__(self, int bits, double rate):
        self.weights = array("f", [0]) * (1 << bits)
        self.values, self.squares, self.rate = self.weights, array("f", [1]) * (1 << bits), rate
