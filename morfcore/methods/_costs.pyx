"""The code length of a lexicon and of the corpus that it spells, kept up to date as counts move.

Equation numbers are those of the Morfessor 1.0 report. Every change of a morph's count must pass
through `recount`, which keeps the running sums equal to those of the lexicon. A function named
`..._step` gives the growth of a term and changes nothing, so threads may share it.
"""

cimport cython
from libc.math cimport M_LN2, M_PI, expm1, lgamma, log, log1p
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from morfcore.core._constants cimport LONGEST_WORD
from morfcore.core._counter cimport WordCounts
from morfcore.core._letters cimport CODE_POINTS, read_letter
from morfcore.core._memory cimport Buffer

cdef double ABSENT = 9999.9  # Morfessor 2.0's cost of a morph that is needed but not in the lexicon
cdef double STIRLING_FROM = 1e5  # from here on, a difference of two lgammas loses too many digits
cdef double MORFESSOR2_STIRLING_FROM = 20

ABSENT_COST = ABSENT


cdef class Cost:
    """The corpus (eq. 6), and a fixed number of bits for each letter of the lexicon.

    This is the first Morfessor (Creutz and Lagus 2002). The lexicon starts empty.
    """

    def __cinit__(self):
        cdef int count
        self.memory = Buffer()
        self.xlogx_table = <double*>self.memory.reserve(
            (TABULATED_COUNTS + CODE_POINTS) * sizeof(double)
        )
        self.letter_costs = self.xlogx_table + TABULATED_COUNTS
        for count in range(TABULATED_COUNTS):
            self.xlogx_table[count] = xlogx_step(0, count)
        self.weight = 1

    def __init__(self, double letter_bits):
        for length in range(LONGEST_WORD + 1):
            self.length_costs[length] = length * letter_bits * M_LN2

    def set_weight(self, double weight):
        """Set the corpus weight, alpha."""
        self.weight = weight
        self.expire_slopes()
        self.refresh_slopes()

    def set_annotations(self, double weight, double tokens):
        """Set the weight of the annotated corpus, and its tokens of morphs and word ends."""
        self.annotation_weight = weight
        self.annotated_tokens = tokens
        self.expire_slopes()

    def add_lexicon(self, WordCounts morphs not None):
        """Add morphs that are new, and no longer than LONGEST_WORD."""
        cdef int32_t id
        for id in range(morphs.size):
            self.recount(morphs.text(id), morphs.width(id), 0, morphs.count(id))
        self.set_weight(self.weight)

    def bits(self, double weight=1):
        """The code length without annotations, with the corpus term multiplied by `weight`."""
        if self.morphs == 0:
            return 0.0
        return (weight * self.corpus_nats() + self.lexicon_nats()) / M_LN2

    def corpus_nats(self):
        """The code length of the corpus given the lexicon (eqs. 5 and 6), unweighted."""
        return xlogx_step(0, self.tokens) - self.xlogx_sum

    def lexicon_nats(self):
        """The code length of the lexicon."""
        return self.spelling_sum

    cdef double own_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil:
        """The growth of the size term, without annotations, as N and M grow by so much."""
        return self.weight * xlogx_step(self.tokens, tokens)

    cdef void record_spelling(self, const uint8_t* text, Py_ssize_t size, int sign) noexcept nogil:
        """Record that a morph enters the lexicon (`sign` is 1) or leaves it (-1)."""
        self.spelling_sum += sign * self.spelling(text, size)

    cdef void refresh_letters(self) noexcept nogil:
        """Follow the lexicon, if the letters' costs depend on it."""

    cdef double spelling(self, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        """The cost of a morph's letters (eq. 11) and of its length (eq. 12 or 13)."""
        cdef const uint8_t* end = text + size
        cdef uint32_t letter
        cdef int length = 0
        cdef double cost = 0
        while text < end:
            text += read_letter(text, &letter)
            cost += self.letter_costs[letter]
            length += 1
        return cost + self.length_costs[min(length, LONGEST_WORD)]

    cdef double zipf_cost(self, int64_t count) noexcept nogil:
        """Eq. 9, factored so that large counts keep their precision."""
        if count == 0:
            return 0
        cdef double exponent = self.zipf_exponent
        return -exponent * log(count) - log(-expm1(exponent * log1p(1.0 / count)))

    cdef double exact_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil:
        """The growth of the whole size term as N and M grow by so much."""
        cdef double growth = self.own_size_step(tokens, morphs)
        if self.annotation_weight:
            growth += self.annotation_weight * self.annotated_tokens * log1p(
                tokens / (<double>self.tokens + self.words)
            )
        return growth

    cdef double annotation_step(self, int64_t uses, int64_t count, int64_t step) noexcept nogil:
        """The growth of the term of a morph that the annotations use (Kohonen et al. 2010)."""
        cdef double gain = log1p(<double>step / count) if count else log(step) + ABSENT
        return -self.annotation_weight * uses * gain

    cdef void recount(
        self, const uint8_t* text, Py_ssize_t size, int64_t count, int64_t step
    ) noexcept nogil:
        """Record that a morph's count moves from `count` by `step`."""
        cdef int64_t low = min(count, count + step)
        cdef int64_t rise = llabs(step)
        cdef int sign = 1 if step > 0 else -1
        self.tokens += step
        self.highest_count = max(self.highest_count, count + step)
        self.xlogx_sum += sign * self.xlogx(low, rise)
        if self.zipf_exponent:
            self.zipf_sum += self.zipf_cost(count + step) - self.zipf_cost(count)
        if low == 0:
            self.morphs += sign
            self.record_spelling(text, size, sign)

    cdef void refresh_slopes(self) noexcept nogil:
        """Take the slopes anew if N or M has moved too far for them to hold."""
        cdef int length
        cdef int64_t drift = llabs(self.morphs - self.slope_morphs)
        cdef int64_t repeats = self.tokens - self.morphs
        if (
            drift <= self.morphs // LINEAR_RATIO
            and llabs(self.tokens - self.slope_tokens) + drift <= repeats // LINEAR_RATIO
        ):
            return
        self.slope_tokens, self.slope_morphs = self.tokens, self.morphs
        self.refresh_letters()
        self.least_length_cost = self.length_costs[1]
        for length in range(2, LONGEST_WORD + 1):
            self.least_length_cost = min(self.least_length_cost, self.length_costs[length])
        if repeats:
            self.token_slope = self.exact_size_step(1, 0)
            self.morph_slope = self.exact_size_step(0, 1)


@cython.final
cdef class ReportCost(Cost):
    """The four variants of section 3.

    `letters` counts each letter over the corpus of `words` tokens. `gamma` is the commonest morph
    length and the scale of eq. 13; `hapax` is h of eq. 9. None selects the implicit priors.
    """

    def __init__(self, dict letters, double words, gamma=None, hapax=None):
        end_marks = words if gamma is None else 0
        cdef double total = sum(letters.values()) + end_marks
        for letter, occurrences in letters.items():
            self.letter_costs[ord(letter)] = log(total / occurrences)  # eq. 11
        for length in range(1, LONGEST_WORD + 1):
            if gamma is None:
                self.length_costs[length] = log(total / words)  # the end mark of eq. 12
            else:
                self.length_costs[length] = gamma_cost(length, gamma[0], gamma[1])
        if hapax is not None:
            self.zipf_exponent = log1p(-hapax) / M_LN2

    def lexicon_nats(self):
        """Eq. 3: the morphs' counts and spellings, less the M! orders of the entries."""
        cdef double counts, m = self.morphs
        if self.zipf_exponent:
            counts = self.zipf_sum  # eq. 9
        else:
            counts = log_factorial_step(self.tokens - self.morphs, m - 1) - lgamma(m)  # eq. 7
        return counts + self.spelling_sum - lgamma(m + 1)

    cdef double own_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil:
        cdef double corpus = xlogx_step(self.tokens, tokens)
        return self.weight * corpus + lexicon_size_step(self, tokens, morphs)


@cython.final
cdef class Morfessor2Cost(Cost):
    """Morfessor 2.0: words end in a token of their own, and letters are counted in the lexicon.

    The search sees a letter's cost as the slope at the lexicon's recent letter counts.
    """

    cdef int64_t* letter_counts  # in the lexicon, by code point
    cdef uint32_t* alphabet      # the letters that have ever been in the lexicon
    cdef uint8_t* in_alphabet    # by code point
    cdef Py_ssize_t alphabet_size
    cdef int64_t letters         # the sum of the letter counts
    cdef Buffer letter_memory

    def __cinit__(self):
        self.letter_memory = Buffer()
        self.letter_counts = <int64_t*>self.letter_memory.reserve(
            CODE_POINTS * (sizeof(int64_t) + sizeof(uint32_t) + sizeof(uint8_t))
        )
        self.alphabet = <uint32_t*>(self.letter_counts + CODE_POINTS)
        self.in_alphabet = <uint8_t*>(self.alphabet + CODE_POINTS)

    def __init__(self):
        """Letters have no fixed cost here, so there is nothing to give."""

    def corpus_nats(self):
        """Eq. 6, with an end token for each word."""
        return xlogx_step(self.words, self.tokens) - self.xlogx_sum

    def lexicon_nats(self):
        """The letters and end marks, the morphs' counts (eq. 7), and the letters' counts."""
        cdef double n = self.tokens
        cdef double m = self.morphs
        cdef double symbols = self.letters + self.morphs
        cdef double nats = xlogx_step(m, self.letters)
        cdef double distinct = 0
        cdef int64_t count
        cdef Py_ssize_t i
        for i in range(self.alphabet_size):
            count = self.letter_counts[self.alphabet[i]]
            nats -= xlogx_step(0, count)
            if count:
                distinct += 1
        nats += stirling(n - 1) - stirling(m - 1) - stirling(n - m) - stirling(m)
        return nats + stirling(symbols - 1) - stirling(distinct) - stirling(symbols - distinct - 1)

    cdef double own_size_step(self, int64_t tokens, int64_t morphs) noexcept nogil:
        cdef double corpus = xlogx_step(<double>self.tokens + self.words, tokens)
        return self.weight * corpus + lexicon_size_step(self, tokens, morphs)

    cdef void record_spelling(self, const uint8_t* text, Py_ssize_t size, int sign) noexcept nogil:
        cdef const uint8_t* end = text + size
        cdef uint32_t letter
        while text < end:
            text += read_letter(text, &letter)
            if not self.in_alphabet[letter]:
                self.in_alphabet[letter] = True
                self.alphabet[self.alphabet_size] = letter
                self.alphabet_size += 1
                self.expire_slopes()
            self.letter_counts[letter] += sign
            self.letters += sign

    cdef void refresh_letters(self) noexcept nogil:
        cdef double symbols = self.letters + self.morphs
        # What one more symbol adds, whichever it is: to their total, and to the cost of the counts.
        cdef double any_symbol = xlogx_step(symbols, 1) + log1p(
            self.alphabet_size / max(symbols - self.alphabet_size, 1.0)
        )
        cdef double end_mark = any_symbol - self.xlogx(self.morphs, 1)
        cdef uint32_t letter
        cdef Py_ssize_t i
        for i in range(self.alphabet_size):
            letter = self.alphabet[i]
            self.letter_costs[letter] = any_symbol - self.xlogx(self.letter_counts[letter], 1)
        for i in range(LONGEST_WORD + 1):
            self.length_costs[i] = end_mark


cdef inline double lexicon_size_step(Cost cost, int64_t tokens, int64_t morphs) noexcept nogil:
    """The growth of M! in eq. 3, and of eq. 7."""
    cdef double growth = -log_factorial_step(cost.morphs, morphs)
    if not cost.zipf_exponent:
        growth += log_factorial_step(cost.tokens - 1, tokens)
        growth -= log_factorial_step(cost.morphs - 1, morphs)
        growth -= log_factorial_step(cost.tokens - cost.morphs, tokens - morphs)
    return growth


cdef double log_factorial_step(double n, double step) noexcept nogil:
    """ln (n + step)! - ln n!"""
    if min(n, n + step) < STIRLING_FROM:
        return lgamma(n + step + 1) - lgamma(n + 1)
    return xlogx_step(n, step) - step + 0.5 * log1p(step / n)  # Stirling


cdef double stirling(double n) noexcept:
    """ln n!, with Morfessor 2.0's rounding, which its reported costs carry."""
    if n <= 1:
        return 0
    if n < MORFESSOR2_STIRLING_FROM:
        return lgamma(n + 1)
    return n * log(n) - n + 0.5 * log(2 * M_PI * n)


cdef double gamma_cost(double length, double commonest, double scale) noexcept:
    """Eq. 13, whose peak is at (shape - 1) * scale."""
    cdef double shape = commonest / scale + 1
    return lgamma(shape) + shape * log(scale) - (shape - 1) * log(length) + length / scale
