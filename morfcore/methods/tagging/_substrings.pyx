"""Gives every substring an id once, so that training never hashes; and fits a tagger to them."""

import numpy as np

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport exp, sqrtf
from libc.stdint cimport int32_t, uint32_t, uint64_t

from morfcore.core._index cimport NONE, Index, Probe

cdef enum:
    LONGEST_REACH = 8
    LETTER_BITS = 21  # enough for any code point
    SIGNALS_EVERY = 1024  # words between chances for Ctrl-C

cdef uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15ULL  # for Fibonacci hashing

cdef struct Feature:  # the row of a weight, and the boundary of a padded word that it adds to
    int32_t row, boundary


@cython.final
cdef class Substrings:
    """The table for some words, none of them empty. _substrings.pxd explains its fields."""

    def __cinit__(self, list words not None):
        widths = np.array([len(word) + 2 for word in words], np.int64)
        cells = widths * (widths + 1) // 2
        if not (words and widths.min() > 2 and widths.max() < ROOM and cells.sum() < 2**31 - 1):
            raise ValueError("the words are too long or too many")
        text = "".join([f" {word} " for word in words]).encode("utf-32-le", "surrogatepass")
        self.letters = np.frombuffer(text, "<u4").astype(np.uint32)
        self.starts = np.r_[0, widths.cumsum()].astype(np.int32)
        self.triangles = np.r_[0, cells.cumsum()].astype(np.int32)
        self.cells, self.parents, self.counts, self.places, self.homes = [
            np.zeros(cells.sum() + 1, np.int32) for _ in range(5)
        ]
        self.sizes = np.zeros(cells.sum() + 1, np.uint8)
        cdef Index index = Index(cells.sum())
        cdef int32_t number, size = 1
        for number in range(len(words)):
            size = enter(self, number, index, size)
            if number % SIGNALS_EVERY == 0:
                PyErr_CheckSignals()
        self.parents, self.counts = self.parents[:size], self.counts[:size]
        self.places, self.homes = self.places[:size], self.homes[:size]
        self.sizes = self.sizes[:size]

    def regress(
        self,
        const float[::1] targets,
        const int32_t[::1] order,
        const int32_t[::1] slots,
        float[:, ::1] weights,
        int reach,
        float rate,
    ):
        """Logistic regression of the cut before each letter on the substrings that touch it.

        It takes a step of AdaGrad (Duchi, Hazan and Singer 2011) for each word in `order`. A
        string of n <= `reach` letters owns n + 1 rows of `weights` from slots[id] on, or none if
        that is 0. Row 0 is the bias. A row holds a weight and the sum of its squared gradients.
        """
        cdef float scores[ROOM]  # by boundary of the padded word
        cdef float errors[ROOM]
        cdef Feature features[ROOM * LONGEST_REACH * (LONGEST_REACH + 1)]
        cdef Feature feature
        cdef int32_t turn, first, width, at, count
        if reach > LONGEST_REACH:
            raise ValueError("the reach is too long")
        with nogil:
            for turn in range(order.shape[0]):
                first = self.starts[order[turn]]
                width = self.starts[order[turn] + 1] - first
                count = list_features(self, order[turn], &slots[0], reach, features)
                for at in range(width):
                    scores[at] = weights[0, 0]
                for feature in features[:count]:
                    scores[feature.boundary] += weights[feature.row, 0]
                for at in range(2, width - 1):
                    errors[at] = targets[first + at] - 1 / (1 + exp(-scores[at]))
                    adagrad(&weights[0, 0], errors[at], rate)
                for feature in features[:count]:
                    adagrad(&weights[feature.row, 0], errors[feature.boundary], rate)

    def predict(
        self,
        const int32_t[::1] words,
        const int32_t[::1] slots,
        const float[::1] weights,
        int reach,
        float[::1] scores,
    ):
        """Write the log odds of a cut before each letter of some words, by `regress`'s weights."""
        cdef Feature features[ROOM * LONGEST_REACH * (LONGEST_REACH + 1)]
        cdef Feature feature
        cdef int32_t turn, first, at, count
        if reach > LONGEST_REACH:
            raise ValueError("the reach is too long")
        with nogil:
            for turn in range(words.shape[0]):
                first = self.starts[words[turn]]
                count = list_features(self, words[turn], &slots[0], reach, features)
                for at in range(first, self.starts[words[turn] + 1]):
                    scores[at] = weights[0]
                for feature in features[:count]:
                    scores[first + feature.boundary] += weights[feature.row]


cdef int list_features(
    Substrings table, int32_t word, const int32_t* slots, int reach, Feature* features
) noexcept nogil:
    """Write the features on the boundaries inside a word, and return their number."""
    cdef const int32_t* cells = &table.cells[table.triangles[word]]
    cdef int width = table.starts[word + 1] - table.starts[word]
    cdef int start, stop, at, slot, count = 0
    for stop in range(1, width + 1):
        for start in range(max(0, stop - reach), stop):
            slot = slots[cells[cell_of(start, stop)]]
            if slot:
                for at in range(max(start, 2), min(stop + 1, width - 1)):
                    features[count] = Feature(slot + at - start, at)
                    count += 1
    return count


cdef inline void adagrad(float* row, float error, float rate) noexcept nogil:
    row[1] += error * error
    row[0] += rate * error / sqrtf(row[1] + 1)


cdef int32_t enter(Substrings table, int32_t word, Index index, int32_t size) noexcept:
    """Fill in one word's cells, given the number of ids so far; return the new number."""
    cdef int32_t first = table.starts[word], base = table.triangles[word]
    cdef int32_t start, stop, parent, id
    cdef uint32_t letter
    cdef int32_t parents[ROOM]  # by start, the spans that end just before the letter
    cdef uint64_t hashes[ROOM]
    cdef Probe probe
    for stop in range(1, table.starts[word + 1] - first + 1):
        letter = table.letters[first + stop - 1]
        for start in range(stop):  # a loop of its own, so that the cache misses overlap
            parents[start] = table.cells[base + cell_of(start, stop - 1)] if start < stop - 1 else 0
            hashes[start] = (<uint64_t>parents[start] << LETTER_BITS | letter) * GOLDEN_RATIO
            index.warm(hashes[start])
        for start in range(stop):
            parent, probe = parents[start], index.probe(hashes[start])
            id = index.next_id(&probe)
            while id != NONE and not (
                table.parents[id] == parent
                and table.letters[table.places[id] + stop - start - 1] == letter
            ):
                id = index.next_id(&probe)
            if id == NONE:
                id, size = size, size + 1
                index.add(hashes[start], id)
                table.parents[id], table.sizes[id] = parent, stop - start
                table.places[id], table.homes[id] = first + start, base + cell_of(start, stop)
            table.counts[id] += 1
            table.cells[base + cell_of(start, stop)] = id
    return size
