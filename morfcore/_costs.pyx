"""Cost terms of the four Baseline variants. Equation numbers are the Morfessor 1.0 report's."""

cimport cython
from libc.math cimport M_LN2, expm1, lgamma, log, log1p
from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from morfcore._letters cimport read_letter
from morfcore._memory cimport Buffer

LONGEST_WORD = MAX_LETTERS


cdef double log_factorial_step(double n, double step) noexcept nogil:
    """ln (n + step)! - ln n!"""
    if min(n, n + step) < 1e5:
        return lgamma(n + step + 1) - lgamma(n + 1)
    return xlogx_step(n, step) - step + 0.5 * log1p(step / n)  # Stirling


@cython.final
cdef class Cost:
    """The cost of a lexicon that starts empty.

    `letters` counts each letter over the corpus of `words` tokens. `gamma` is the commonest morph
    length and the scale of eq. 13; `hapax` is h of eq. 9. None selects the implicit priors.
    """

    def __cinit__(self, dict letters, double words, gamma=None, hapax=None):
        cdef int length, count
        cdef double total = sum(letters.values()) + (words if gamma is None else 0)
        cdef size_t alphabet = max(map(ord, letters), default=0) + 1
        self.memory = Buffer()
        self.xlogx_table = <double*>self.memory.reserve((TABULATED + alphabet) * sizeof(double))
        self.letter_costs = self.xlogx_table + TABULATED
        for count in range(TABULATED):
            self.xlogx_table[count] = xlogx_step(0, count)
        for letter, occurrences in letters.items():
            self.letter_costs[ord(letter)] = log(total / occurrences)  # eq. 11
        for length in range(1, MAX_LETTERS + 1):
            if gamma is None:
                self.length_costs[length] = log(total / words)  # the end mark of eq. 12
            else:
                self.length_costs[length] = gamma_cost(length, gamma[0], gamma[1])
        self.zipf_exponent = 0 if hapax is None else log1p(-hapax) / M_LN2
        self.weight = 1

    def set_weight(self, double weight):
        self.weight = weight
        self.slope_morphs = 0
        self.refresh_slopes()

    def bits(self, double weight=1):
        """The whole code length, with the corpus term multiplied by `weight`."""
        cdef double n = self.tokens, m = self.morphs
        cdef double corpus = xlogx_step(0, n) - self.xlogx_sum  # eqs. 5 and 6
        cdef double counts = self.zipf_sum
        if not self.zipf_exponent:
            counts = log_factorial_step(self.tokens - self.morphs, m - 1) - lgamma(m)  # eq. 7
        return (weight * corpus + counts + self.spelling_sum - lgamma(m + 1)) / M_LN2  # eq. 3

    cdef double spelling(self, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        cdef const uint8_t* end = text + size
        cdef uint32_t letter
        cdef int length = 0
        cdef double cost = 0
        while text < end:
            text += read_letter(text, &letter)
            cost += self.letter_costs[letter]
            length += 1
        return cost + self.length_costs[length]

    cdef double zipf(self, int64_t count) noexcept nogil:
        """Eq. 9, factored so that large counts keep their precision."""
        if count == 0:
            return 0
        cdef double exponent = self.zipf_exponent
        return -exponent * log(count) - log(-expm1(exponent * log1p(1.0 / count)))

    cdef double exact_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil:
        """The growth of the size term: N ln N of eq. 6, M! of eq. 3, and eq. 7."""
        cdef double growth = self.weight * xlogx_step(self.tokens, tokens)
        growth -= log_factorial_step(self.morphs, morphs)
        if not self.zipf_exponent:
            growth += log_factorial_step(self.tokens - 1, tokens)
            growth -= log_factorial_step(self.morphs - 1, morphs)
            growth -= log_factorial_step(self.tokens - self.morphs, tokens - morphs)
        return growth

    cdef void recount(
        self, const uint8_t* text, Py_ssize_t size, int64_t count, int64_t step
    ) noexcept nogil:
        """Record that a morph's count moves from `count` by `step`."""
        cdef int64_t low = min(count, count + step), rise = llabs(step)
        cdef int sign = 1 if step > 0 else -1
        self.tokens += step
        self.xlogx_sum += sign * self.xlogx(low, rise)
        if self.zipf_exponent:
            self.zipf_sum += self.zipf(count + step) - self.zipf(count)
        if low == 0:
            self.morphs += sign
            self.spelling_sum += sign * self.spelling(text, size)

    cdef void refresh_slopes(self) noexcept nogil:
        cdef int64_t drift = llabs(self.morphs - self.slope_morphs)
        cdef int64_t repeats = self.tokens - self.morphs
        if not self.is_linear(1) or (
            drift <= self.morphs // SMOOTH
            and llabs(self.tokens - self.slope_tokens) + drift <= repeats // SMOOTH
        ):
            return
        self.slope_tokens, self.slope_morphs = self.tokens, self.morphs
        self.token_slope = self.exact_size_step(1, 0)
        self.morph_slope = self.exact_size_step(0, 1)


cdef double gamma_cost(double length, double commonest, double scale) noexcept:
    """Eq. 13, whose peak is at (shape - 1) * scale."""
    cdef double shape = commonest / scale + 1
    return lgamma(shape) + shape * log(scale) - (shape - 1) * log(length) + length / scale
