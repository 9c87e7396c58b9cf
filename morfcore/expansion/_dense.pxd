"""Dense layers in single precision, for the recurrent network and the ranker.

Sums run in a fixed order and nothing calls the C library's exp, so results are the same everywhere.
"""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset

from morfcore.core._random cimport uniform

cdef enum:
    LANES = 16  # loops of this fixed length become vector instructions; arrays have as much slack
    QUARTER = LANES // 4


cdef inline Py_ssize_t padded(Py_ssize_t size) noexcept nogil:
    """Rounded up to a multiple of LANES."""
    return (size + LANES - 1) // LANES * LANES


cdef inline void multiply(
    const float* inputs, Py_ssize_t rows, const float* matrix, Py_ssize_t columns, float* outputs
) noexcept nogil:
    """outputs = inputs × matrix. It reads and writes up to padded(columns)."""
    cdef float sums[LANES]
    cdef const float* weights
    cdef Py_ssize_t block, row, lane
    for block in range(padded(columns) // LANES):
        memset(sums, 0, sizeof(sums))
        for row in range(rows):
            weights = matrix + row * columns + block * LANES
            for lane in range(LANES):
                sums[lane] += inputs[row] * weights[lane]
        memcpy(outputs + block * LANES, sums, sizeof(sums))


cdef inline void add_scaled(
    float* target, float scale, const float* source, Py_ssize_t size
) noexcept nogil:
    """target += scale × source."""
    cdef Py_ssize_t i
    for i in range(size):
        target[i] += scale * source[i]


cdef inline float dot(const float* a, const float* b, Py_ssize_t size) noexcept nogil:
    """Each lane has a sum of its own, as with one sum each addition would wait for the last."""
    cdef float sums[LANES]
    cdef float total = 0
    cdef Py_ssize_t block, lane, i, blocks = size // LANES
    if blocks:
        memset(sums, 0, sizeof(sums))
        for block in range(blocks):
            for lane in range(LANES):
                sums[lane] += a[block * LANES + lane] * b[block * LANES + lane]
        for lane in range(QUARTER):
            total += (
                (sums[lane] + sums[lane + QUARTER])
                + (sums[lane + 2 * QUARTER] + sums[lane + 3 * QUARTER])
            )
    for i in range(blocks * LANES, size):
        total += a[i] * b[i]
    return total


cdef inline float exponential(float x) noexcept nogil:
    """e^x for |x| <= 50, as 2^n times a Taylor series: it vectorises, and is alike everywhere."""
    # n is x / ln 2, rounded, plus a float's exponent bias of 127; r is the remainder.
    cdef int32_t n = <int32_t>(x * <float>1.442695041 + <float>127.5)
    cdef float power, r = x - <float>(n - 127) * <float>0.6931471806
    cdef float tail = <float>(1 / 24.0) + r * (<float>(1 / 120.0) + r * <float>(1 / 720.0))
    n <<= 23  # into the exponent's bits
    memcpy(&power, &n, sizeof(float))
    return power * (<float>1 + r + r * r * (<float>0.5 + r * (<float>(1 / 6.0) + r * tail)))


cdef inline float clipped(float x) noexcept nogil:
    """Within the range of `exponential`."""
    x = x if x < <float>50 else <float>50
    return x if x > <float>-50 else <float>-50


cdef inline float exponentiate(float* values, Py_ssize_t size) noexcept nogil:
    """Replace each x with e^x, and return the sum. Three loops, so that the first two vectorise."""
    cdef float total = 0
    cdef Py_ssize_t i
    for i in range(size):
        values[i] = clipped(values[i])
    for i in range(size):
        values[i] = exponential(values[i])
    for i in range(size):
        total += values[i]
    return total


cdef inline void randomise(float* weights, Py_ssize_t size, uint64_t seed) noexcept nogil:
    """Add three draws from (-0.1, 0.1) to each weight, as RNNLM initialises its own."""
    cdef Py_ssize_t i
    for i in range(size):
        for _ in range(3):
            weights[i] += 0.2 * uniform(&seed) - 0.1
