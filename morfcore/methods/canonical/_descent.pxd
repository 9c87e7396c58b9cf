"""AdaGrad (Duchi, Hazan and Singer 2011), for log-linear models with hashed features."""

cimport cython
from libc.math cimport exp, fabs, sqrt
from libc.stdint cimport uint32_t


cdef inline double potential(double score) noexcept nogil:
    """The exponential of a score, which is clipped so that no product overflows."""
    return exp(max(min(score, 20), -20))


@cython.final
cdef class Descent:
    cdef readonly object weights
    cdef float[::1] values   # a view of `weights`
    cdef float[::1] squares  # the sum of each weight's squared gradients
    cdef double rate

    cdef inline void step(self, const uint32_t* features, int count, double slope) noexcept nogil:
        """Move these weights up a slope, unless it is too slight to be worth the time."""
        cdef int at
        if fabs(slope) > 1e-3:
            for at in range(count):
                self.squares[features[at]] += slope * slope
                self.values[features[at]] += self.rate * slope / sqrt(self.squares[features[at]])
