"""Logistic regression of the cut before each letter on the short substrings that touch it."""

import numpy as np

cimport cython
from libc.math cimport expf
from libc.stdint cimport int32_t, int64_t

from morfcore.core._memory cimport Buffer, prefetch
from morfcore.methods.tagging._substrings cimport ROOM, Substrings

cdef enum:
    LONGEST = 5  # letters in a pattern
    LANES = 8  # its boundaries, and enough more to fill the processor's vectors

REACH = LONGEST

cdef struct Pattern:  # by offset; a rate of 0 keeps the weight at 0
    float weights[LANES]
    float rates[LANES]  # 1 / sqrt(1 + the sum of the squared errors)

cdef struct Found:  # the patterns of a padded word, by start and size
    Pattern* patterns[ROOM][LONGEST + 1]


@cython.final
cdef class Regression:
    """A weight for each offset in each pattern. Those are the strings with the `ids`.

    They have up to REACH letters. The empty string's weight is the bias.
    """

    cdef Substrings table
    cdef const int32_t[::1] slots  # by id, its place among the patterns; 0 has no weights
    cdef Pattern* patterns
    cdef int32_t size
    cdef Buffer memory

    def __cinit__(self, Substrings table not None, const int64_t[::1] ids not None):
        cdef int32_t[::1] slots = np.zeros(len(table.sizes), np.int32)
        cdef int32_t at, offset
        self.table, self.slots, self.size, self.memory = table, slots, len(ids), Buffer()
        self.patterns = <Pattern*>self.memory.reserve((self.size + 1) * sizeof(Pattern))
        for at in range(self.size):
            slots[ids[at]] = 1 + at
            for offset in range(min(table.sizes[ids[at]], LONGEST) + 1):
                self.patterns[1 + at].rates[offset] = 1

    def weights(self):
        """For each of the `ids` in turn, the weight at each offset."""
        cdef float[::1] found = np.empty(self.size * (LONGEST + 1), np.float32)
        cdef int32_t slot, offset, count = 0
        for slot in range(1, self.size + 1):
            for offset in range(LONGEST + 1):
                found[count] = self.patterns[slot].weights[offset]
                count += self.patterns[slot].rates[offset] > 0
        return np.asarray(found[:count])

    def learn(self, const float[::1] targets, const int32_t[::1] order, float rate):
        """Take a step of AdaGrad (Duchi, Hazan and Singer 2011) for each word in `order`."""
        cdef float scores[ROOM + LANES]  # by boundary of the padded word
        cdef float errors[ROOM + LANES]
        cdef Found found[2]  # for this word and the next, whose weights are being fetched
        cdef Py_ssize_t turn, last = order.shape[0] - 1
        cdef int32_t first, width, at, size
        with nogil:
            self.find(order[0], found)
            for turn in range(last + 1):
                prefetch(&targets[self.table.fetch_ahead(&order[turn], last - turn)])
                self.fetch_slots(order[min(turn + 2, last)])
                self.find(order[min(turn + 1, last)], found + (turn + 1) % 2)
                first = self.table.starts[order[turn]]
                width = self.table.starts[order[turn] + 1] - first
                score(found + turn % 2, width, scores)
                for at in range(width + LANES):
                    errors[at] = 0
                for at in range(2, width - 1):
                    errors[at] = targets[first + at] - 1 / (1 + expf(-scores[at]))
                for at in range(width - 1):
                    for size in range(LONGEST + 1):
                        adagrad(found[turn % 2].patterns[at][size], errors + at, rate)

    def predict(self, const int32_t[::1] words):
        """By letter, the log odds of a cut; 0 outside these words, and where no cut can be."""
        cdef float[::1] log_odds = np.zeros(len(self.table.letters), np.float32)
        cdef float scores[ROOM + LANES]
        cdef Found found
        cdef int32_t turn, first, width, at
        with nogil:
            for turn in range(words.shape[0]):
                first = self.table.starts[words[turn]]
                width = self.table.starts[words[turn] + 1] - first
                self.find(words[turn], &found)
                score(&found, width, scores)
                for at in range(2, width - 1):
                    log_odds[first + at] = scores[at]
        return np.asarray(log_odds)

    cdef inline void fetch_slots(self, int32_t word) noexcept nogil:
        """Those of the longest patterns; the others stay in the cache."""
        cdef int32_t place
        for place in range(self.table.starts[word], self.table.starts[word + 1] - LONGEST + 1):
            prefetch(&self.slots[self.table.id_at(place, LONGEST)])
            prefetch(&self.slots[self.table.id_at(place, LONGEST - 1)])

    cdef inline void find(self, int32_t word, Found* found) noexcept nogil:
        cdef int32_t first = self.table.starts[word], width = self.table.starts[word + 1] - first
        cdef int32_t at, size, slot
        for at in range(width - 1):
            found.patterns[at][0] = self.patterns + self.slots[0]
            for size in range(1, LONGEST + 1):
                slot = self.slots[self.table.id_at(first + at, size)] if at + size <= width else 0
                found.patterns[at][size] = self.patterns + slot
                prefetch(self.patterns + slot)


cdef inline void score(const Found* found, int width, float* scores) noexcept nogil:
    cdef float sums[ROOM][LANES]  # by start
    cdef int at, size, lane
    for at in range(width - 1):
        for lane in range(LANES):
            sums[at][lane] = 0
        for size in range(LONGEST + 1):
            for lane in range(LANES):
                sums[at][lane] += found.patterns[at][size].weights[lane]
    for at in range(2, width - 1):
        scores[at] = 0
        for lane in range(min(at, LONGEST) + 1):
            scores[at] += sums[at - lane][lane]


cdef inline void adagrad(Pattern* pattern, const float* errors, float rate) noexcept nogil:
    """The new rates are right to the first order: compilers make no vectors of square roots."""
    cdef float step, one = 1, half = 0.5  # literals would be doubles
    cdef int lane
    for lane in range(LANES):
        step = errors[lane] * pattern.rates[lane]
        pattern.rates[lane] /= one + half * step * step
        pattern.weights[lane] += rate * errors[lane] * pattern.rates[lane]
