"""Code lengths, in nats.

Each is a sum of three kinds of term, which is all that the search knows of it: one for each morph's
spelling, one for each morph's count, and one for the model's size (N tokens of M morphs).
"""

cimport cython
from libc.math cimport fabs, log, log1p
from libc.stdint cimport int64_t, uint8_t

from morfcore.core._constants cimport LONGEST_WORD
from morfcore.core._memory cimport Buffer

cdef enum:
    TABULATED_COUNTS = 1 << 15  # count ln count is looked up below this
    LINEAR_RATIO = 1000  # a term is taken as linear over a step this many times below its argument
    SERIES_SHIFT = 7     # a series serves for steps of at most count / 2^7


cdef inline double xlogx_step(double x, double step) noexcept nogil:
    """The growth of x ln x over `step`, without the cancellation of a plain difference."""
    if x == 0 or x + step == 0:
        if step == 0:
            return 0
        return step * log(fabs(step))
    return step * log(x + step) + x * log1p(step / x)


cdef class Cost:
    cdef readonly double weight  # of the corpus term
    cdef double zipf_exponent    # log2(1 - h) of eq. 9; 0 without that prior
    cdef double* letter_costs    # by code point
    cdef double length_costs[LONGEST_WORD + 1]  # of a morph's length or end mark, by its letters
    cdef double least_length_cost  # as of the last `refresh_slopes`; no spelling costs less
    cdef double* xlogx_table     # count ln count, by count
    cdef Buffer memory

    # Running sums.
    cdef public int64_t words     # word tokens; the owner keeps it up to date
    cdef readonly int64_t tokens  # N, the morph tokens
    cdef readonly int64_t morphs  # M, the morph types
    cdef int64_t highest_count    # that any morph has ever had
    cdef double xlogx_sum         # of count ln count over the morphs
    cdef double zipf_sum          # of eq. 9 over the morphs
    cdef double spelling_sum      # of `spelling` over the morphs

    # The annotated corpus.
    cdef double annotation_weight  # 0 without one
    cdef double annotated_tokens   # of morphs and of word ends together

    # The size term's growth for one more token and one more morph, and the N and M at which these
    # slopes were taken.
    cdef double token_slope, morph_slope
    cdef int64_t slope_tokens, slope_morphs

    # What a subclass defines.
    cdef double own_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil
    cdef void record_spelling(self, const uint8_t* text, Py_ssize_t size, int sign) noexcept nogil
    cdef void refresh_letters(self) noexcept nogil

    cdef double spelling(self, const uint8_t* text, Py_ssize_t size) noexcept nogil
    cdef double zipf_cost(self, int64_t count) noexcept nogil
    cdef double exact_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil
    cdef double annotation_step(self, int64_t uses, int64_t count, int64_t step) noexcept nogil
    cdef void recount(
        self, const uint8_t* text, Py_ssize_t size, int64_t count, int64_t step
    ) noexcept nogil
    cdef void refresh_slopes(self) noexcept nogil

    @cython.final
    cdef inline void expire_slopes(self) noexcept nogil:
        """Make the next `refresh_slopes` take them anew."""
        self.slope_morphs = 0

    @cython.final
    cdef inline double xlogx(self, int64_t count, int64_t step) noexcept nogil:
        """The growth of count ln count over a positive step."""
        if count + step < TABULATED_COUNTS:
            return self.xlogx_table[count + step] - self.xlogx_table[count]
        if step > count >> SERIES_SHIFT:
            return xlogx_step(count, step)
        cdef double middle = count + 0.5 * step
        cdef double share = step / middle
        return step * (log(middle) + 1 - share * share * (1 / 24.0))  # a series, to twelve digits

    @cython.final
    cdef inline double count_step(self, int64_t count, int64_t step) noexcept nogil:
        """The growth of one morph's count term: its part of eq. 6, and eq. 9."""
        cdef double growth = -self.weight * self.xlogx(count, step)
        if self.zipf_exponent:
            growth += self.zipf_cost(count + step) - self.zipf_cost(count)
        return growth

    @cython.final
    cdef inline double least_use(self, int64_t step) noexcept nogil:
        """A bound from below on what `step` more uses of any morph cost, if `is_linear`."""
        cdef double count_term = -self.weight * self.xlogx(self.highest_count + step, step)
        return max(0, step * self.token_slope + count_term)

    @cython.final
    cdef inline bint is_linear(self, int64_t count) noexcept nogil:
        """Whether the slopes can price the moves of a string that occurs `count` times."""
        cdef int64_t repeats = self.tokens - self.morphs
        return self.morphs >= LINEAR_RATIO and count <= repeats // LINEAR_RATIO
