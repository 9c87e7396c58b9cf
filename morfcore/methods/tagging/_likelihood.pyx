"""The inner loops of likelihood.py, which trains the CRF."""

from libc.math cimport exp, log
from libc.stdint cimport int32_t, int64_t

from morfcore.methods.tagging._forward_backward cimport HIGHEST, cell_of, posteriors

HIGHEST_SCORE = HIGHEST


def infer(const int64_t[::1] sizes, double[::1] arcs, double[::1] cuts, double[::1] log_sums):
    """`posteriors` from scores, for words that lie end to end; `cuts` has an item a letter."""
    cdef Py_ssize_t word, at, arc = 0, cut = 0
    with nogil:
        for at in range(arcs.shape[0]):
            arcs[at] = exp(arcs[at])
        for word in range(sizes.shape[0]):
            log_sums[word] = log(posteriors(sizes[word], &arcs[arc], &cuts[cut] - 1))
            arc, cut = arc + cell_of(0, sizes[word] + 1), cut + sizes[word]


def add_products(
    const int32_t[::1] targets, const int32_t[::1] sources, const double[::1] values,
    const double[::1] vector, double[::1] sums,
):
    """A sparse matrix times a vector: sums[target] += value * vector[source], for each entry."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(values.shape[0]):
            sums[targets[i]] += values[i] * vector[sources[i]]
