"""A perceptron with one hidden layer of rectified units, which gives a candidate's log odds.

It is trained by stochastic gradient descent on the logistic loss. The hidden layer has no biases:
the caller adds a constant input. Threads may share a perceptron that no longer learns.
"""

cimport cython
from libc.stdint cimport uint64_t

from morfcore.core._random cimport uniform
from morfcore.expansion._dense cimport (
    LANES,
    add_scaled,
    clipped,
    dot,
    exponential,
    multiply,
    randomise,
)

from array import array

cdef enum:
    UNITS = 32  # the size of the hidden layer


@cython.final
cdef class Perceptron:
    """A binary classifier of rows of `inputs` features."""

    cdef readonly float[::1] weights  # inputs × UNITS, then the UNITS of the output, and its bias
    cdef Py_ssize_t inputs
    cdef Py_ssize_t units  # this is UNITS; given a constant, GCC vectorises `multiply` badly

    def __cinit__(self, Py_ssize_t inputs, uint64_t seed):
        self.inputs, self.units = inputs, UNITS
        cdef Py_ssize_t weight_count = (inputs + 1) * UNITS + 1
        self.weights = array("f", [0]) * (weight_count + LANES)
        randomise(&self.weights[0], weight_count, seed)

    cdef inline float log_odds(self, const float* row, float* units) noexcept nogil:
        """The forward pass. It leaves the hidden layer's activations in `units`."""
        cdef const float* output = &self.weights[self.inputs * UNITS]
        cdef int i
        multiply(row, self.inputs, &self.weights[0], self.units, units)
        for i in range(UNITS):
            units[i] = units[i] if units[i] > <float>0 else <float>0
        return dot(units, output, UNITS) + output[UNITS]

    def learn(
        self, const float[:, ::1] rows not None, const float[::1] labels not None,
        Py_ssize_t steps, float rate, float decay, uint64_t seed,
    ):
        """Gradient steps on rows drawn at random; then all weights shrink by the share `decay`."""
        cdef float units[UNITS]
        cdef float errors[UNITS]
        cdef float* output = &self.weights[self.inputs * UNITS]
        cdef float error, odds_against
        cdef Py_ssize_t row, i
        if rows.shape[1] != self.inputs or not 0 < rows.shape[0] == labels.shape[0]:
            raise ValueError("the rows have the wrong shape")
        with nogil:
            for _ in range(steps):
                row = <Py_ssize_t>(uniform(&seed) * rows.shape[0])
                odds_against = exponential(clipped(-self.log_odds(&rows[row, 0], units)))
                error = rate * (labels[row] - 1 / (1 + odds_against))
                for i in range(UNITS):
                    # No branch: whether a unit is active cannot be predicted.
                    errors[i] = error * output[i] * (units[i] > 0)
                add_scaled(output, error, units, UNITS)
                output[UNITS] += error
                for i in range(self.inputs):
                    add_scaled(&self.weights[i * UNITS], rows[row, i], errors, UNITS)
            for i in range((self.inputs + 1) * UNITS):
                self.weights[i] *= 1 - decay

    def score(self, const float[:, ::1] rows not None):
        """The log odds of each row."""
        cdef float units[UNITS]
        scores = array("d", [0]) * rows.shape[0]
        cdef double[::1] view = scores
        cdef Py_ssize_t row
        if rows.shape[1] != self.inputs:
            raise ValueError("the rows have the wrong shape")
        with nogil:
            for row in range(rows.shape[0]):
                view[row] = self.log_odds(&rows[row, 0], units)
        return scores
