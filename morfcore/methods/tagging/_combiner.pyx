"""The network of combiner.py."""

import numpy as np

cdef enum:
    PLACES = 3  # in the window
    LANES = 16  # sums that are kept in the processor's vectors at once


def log_odds(const float[:, ::1] features, weights, biases, const float[::1] output):
    """The output for each row of features but the first and the last, which get 0.

    `weights` are by place in the window, feature and unit; `output` ends with its bias.
    """
    cdef Py_ssize_t row, feature, group, first, unit, lane, units = len(biases)
    cdef Py_ssize_t size = features.shape[0], width = (PLACES * units + LANES - 1) // LANES * LANES
    if np.shape(weights) != (PLACES, features.shape[1], units) or len(output) != units + 1:
        raise ValueError("the weights do not match the features")
    side_by_side = np.zeros((features.shape[1], width), "f")
    side_by_side[:, :PLACES * units] = np.hstack(weights)
    cdef const float[:, ::1] columns = side_by_side
    cdef const float[::1] offsets = biases
    cdef float[:, ::1] products = np.empty((size, width), "f")
    cdef float[::1] scores = np.zeros(size, "f")
    cdef float sums[LANES]
    cdef float total
    with nogil:
        for row in range(size):
            for group in range(width // LANES):
                first = group * LANES
                for lane in range(LANES):
                    sums[lane] = 0
                for feature in range(features.shape[1]):
                    for lane in range(LANES):
                        sums[lane] += features[row, feature] * columns[feature, first + lane]
                for lane in range(LANES):
                    products[row, first + lane] = sums[lane]
        for row in range(1, size - 1):
            scores[row] = output[units]
            for unit in range(units):
                total = offsets[unit] + products[row - 1, unit] + products[row, units + unit]
                total += products[row + 1, 2 * units + unit]
                scores[row] += output[unit] * (total + abs(total)) / 2  # rectified, with no branch
    return np.asarray(scores)
