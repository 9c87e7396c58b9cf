"""Logistic regression of the cut before each letter on the short substrings that touch it."""

import numpy as np

cimport cython
from libc.math cimport expf
from libc.stdint cimport int32_t

from morfcore.core._memory cimport prefetch
from morfcore.methods.tagging._substrings cimport ROOM, Substrings

cdef enum:
    LONGEST = 5  # letters in a pattern
    LANES = 8  # its boundaries, and enough more to fill the processor's vectors
    CELLS_PER_LINE = 16  # of the cache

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
    cdef readonly object weights  # a row for each of the `ids`

    def __cinit__(self, Substrings table not None, ids):
        cdef float[:, :, ::1] memory
        slots, rows = np.zeros(len(table.sizes), np.int32), np.zeros((len(ids) + 1, 2, LANES), "f")
        slots[ids] = np.arange(1, len(ids) + 1)
        rows[1:, 1] = np.arange(LANES) <= np.take(table.sizes, ids)[:, None]
        self.table, self.slots, self.weights, memory = table, slots, rows[1:, 0], rows
        self.patterns = <Pattern*>&memory[0, 0, 0]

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
                self.fetch(order, turn, targets)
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

    def predict(self, const int32_t[::1] words, float[::1] log_odds):
        """Write the log odds of a cut before each letter inside some words."""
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

    cdef inline void fetch(
        self, const int32_t[::1] order, Py_ssize_t turn, const float[::1] targets
    ) noexcept nogil:
        """Start fetching what later turns need. Each step needs the one for the word after it."""
        cdef Py_ssize_t last = order.shape[0] - 1
        cdef const int32_t* starts = &self.table.starts[0]
        cdef const int32_t* rows = &self.table.rows[0]
        cdef int32_t far = order[min(turn + 4, last)], near = order[min(turn + 2, last)]
        cdef int32_t cell = rows[starts[near]]
        prefetch(starts + order[min(turn + 6, last)])
        prefetch(rows + starts[far])
        prefetch(rows + starts[far + 1])
        prefetch(&targets[starts[far]])
        prefetch(&targets[starts[far + 1] - 1])
        while cell < rows[starts[near + 1]] + CELLS_PER_LINE:
            prefetch(&self.table.cells[0] + cell)
            cell += CELLS_PER_LINE

    cdef inline void find(self, int32_t word, Found* found) noexcept nogil:
        cdef int32_t first = self.table.starts[word], width = self.table.starts[word + 1] - first
        cdef int32_t at, size, slot
        for at in range(width - 1):
            found.patterns[at][0] = self.patterns + self.slots[0]
            for size in range(1, LONGEST + 1):
                slot = self.slots[self.table.id_at(first + at, size)] if at + size <= width else 0
                found.patterns[at][size] = self.patterns + slot
                prefetch(self.patterns[slot].weights)
                prefetch(self.patterns[slot].rates + LANES - 1)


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
    cdef float step
    cdef int lane
    for lane in range(LANES):
        step = errors[lane] * pattern.rates[lane]
        pattern.rates[lane] /= 1 + <float>0.5 * step * step
        pattern.weights[lane] += rate * errors[lane] * pattern.rates[lane]
