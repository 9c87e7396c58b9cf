"""Systematic sampling with chances in proportion to weights (Madow 1949)."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t

import numpy as np


def systematic_sample(const double[::1] weights not None, Py_ssize_t most):
    """The ids of at most so many items, in order; and the weight from which an item is certain."""
    cdef double threshold = INFINITY, lower, passed = 0
    cdef Py_ssize_t id, size = 0
    ids = np.empty(most, np.int32)
    cdef int32_t[::1] chosen = ids
    with nogil:
        lower = share_of_place(weights, most, threshold)
        while lower < threshold:
            threshold, lower = lower, share_of_place(weights, most, lower)
        for id in range(weights.shape[0]):
            if weights[id] < threshold:
                passed += weights[id]
                if passed < threshold:
                    continue
                passed -= threshold
            if size < most:
                chosen[size] = id
                size += 1
    return ids[:size], threshold


cdef double share_of_place(
    const double[::1] weights, Py_ssize_t places, double threshold
) noexcept nogil:
    """If the items from a threshold on are certain, the weight for each place that they leave."""
    cdef double light = 0
    cdef Py_ssize_t id
    for id in range(weights.shape[0]):
        light += weights[id] * (weights[id] < threshold)
        places -= weights[id] >= threshold
    return light / places if places > 0 else threshold
