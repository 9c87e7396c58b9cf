"""Cuts a word wherever the probability of a boundary passes a threshold, and labels the morphs.

A pattern is a string of the word between two pads. Each of its taps adds a weight to the boundary
at an offset within it, or to the morph that it spells. Scores are those of a semi-Markov CRF
(Sarawagi and Cohen 2004); with no weights for morphs, the boundaries are independent.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore._folding cimport Folding
from morfcore._index cimport NONE
from morfcore._letters cimport IN_WORD, count_letters, read_letter, starts_letter, traits
from morfcore._memory cimport Buffer
from morfcore._segmenter cimport Piece, Segmenter
from morfcore._strings cimport Strings, encode
from morfcore._substrings cimport LONGEST, PAD, ROOM, cell_of
from morfcore._trie cimport ROOT, Trie

from array import array

cdef enum:
    PRE, STM, SUF
    WHOLE = 63  # the offset of a tap that weighs a morph
    UNIT = 256  # weights are multiples of 1 / UNIT
    HIGHEST = 16  # of an arc's score, so that no sum over paths overflows
    ARCS = LONGEST * (LONGEST + 1) // 2

MORPH_TAP, WEIGHT_UNIT, LONGEST_WORD, HIGHEST_SCORE = WHOLE, UNIT, LONGEST, HIGHEST


cdef double posteriors(int size, double* arcs, double* cuts) noexcept nogil:
    """Turn the scores of all morphs of a word into probabilities, and return log Z.

    cuts[i] receives the probability of a boundary after i letters.
    """
    cdef double forward[ROOM]
    cdef double backward[ROOM]
    cdef double* arc
    cdef int start, stop
    forward[0], backward[0] = 1, 0
    for stop in range(1, size + 1):
        forward[stop] = backward[stop] = 0
        arc = arcs + cell_of(0, stop)
        for start in range(stop):
            arc[start] = exp(min(max(arc[start], -200.0), <double>HIGHEST))
            forward[stop] += forward[start] * arc[start]
    backward[size] = 1 / forward[size]
    for stop in range(size, 0, -1):
        cuts[stop] = min(forward[stop] * backward[stop], 1)
        arc = arcs + cell_of(0, stop)
        for start in range(stop):
            arc[start] *= backward[stop]
            backward[start] += arc[start]
            arc[start] *= forward[start]
    return log(forward[size])


def infer(const int64_t[::1] sizes, double[::1] arcs, double[::1] cuts, double[::1] log_sums):
    """`posteriors` for words that lie end to end; `cuts` has one item for each letter."""
    cdef Py_ssize_t word, arc = 0, cut = 0
    with nogil:
        for word in range(sizes.shape[0]):
            log_sums[word] = posteriors(sizes[word], &arcs[arc], &cuts[cut] - 1)
            arc, cut = arc + cell_of(0, sizes[word] + 1), cut + sizes[word]


@cython.final
cdef class Scorer:
    """The patterns and their weights."""

    cdef Trie trie
    cdef uint32_t[::1] firsts  # by pattern, its first tap
    cdef const uint8_t[::1] offsets
    cdef const int16_t[::1] weights
    cdef const int16_t[::1] priors  # the weight of any cut, then of a morph of each length
    cdef bint independent

    def __cinit__(
        self,
        Strings patterns not None,
        const uint8_t[::1] taps not None,
        const uint8_t[::1] offsets not None,
        const int16_t[::1] weights not None,
        const int16_t[::1] priors not None,
    ):
        cdef Py_ssize_t id, tap, size
        if not (
            len(taps) == patterns.size
            and sum(taps) == len(offsets) == len(weights) < 2**32
            and len(priors) == LONGEST + 1
        ):
            raise ValueError("the weights do not match the patterns")
        self.trie, self.offsets, self.weights = Trie(patterns), offsets, weights
        self.priors, self.independent = priors, not any(priors[1:])
        self.firsts = array("I", [0]) * (patterns.size + 1)
        for id in range(patterns.size):
            self.firsts[id + 1] = self.firsts[id] + taps[id]
            size = count_letters(patterns.text(id), patterns.width(id))
            for tap in range(self.firsts[id], self.firsts[id + 1]):
                if offsets[tap] == WHOLE:
                    self.independent = False
                elif offsets[tap] > size:
                    raise ValueError("a weight lies outside its pattern")

    def probabilities(self, word):
        """Of a boundary after each letter but the last."""
        cdef bytes encoded = encode(word)
        cdef const uint8_t* text = encoded
        cdef const uint8_t* end = text + len(encoded)
        cdef uint32_t ends[ROOM]
        cdef double cuts[ROOM]
        cdef int size
        found = []
        while text < end:
            size = self.score(text, end, ends, cuts)
            found += [cuts[at] for at in range(1, size)] + [1.0]
            text += ends[size]
        return found[:len(found) - 1]

    cdef int delimit(self, const uint8_t* text, const uint8_t* end, uint32_t* ends) noexcept nogil:
        """How many letters to cut as one word. Punctuation that training never saw stands alone."""
        cdef uint32_t letter
        cdef int size = 0, width
        ends[0] = 0
        while size < LONGEST and text + ends[size] < end:
            width = read_letter(text + ends[size], &letter)
            ends[size + 1] = ends[size] + width
            if not traits(letter) & IN_WORD and (
                letter == PAD or find(self.trie, text + ends[size], width) == NONE
            ):
                return max(size, 1)
            size += 1
        return size

    cdef int score(
        self, const uint8_t* text, const uint8_t* end, uint32_t* ends, double* cuts
    ) noexcept nogil:
        """Write the end of each letter and the probability of a cut there; return their number."""
        cdef int size = self.delimit(text, end, ends), width = ends[size] + 2
        cdef uint8_t padded[4 * ROOM]
        cdef int64_t scores[ROOM]  # by boundary of the padded word
        cdef double arcs[ARCS]
        cdef int start, stop, first, last, at
        cdef int32_t cell, id
        cdef uint32_t tap
        memcpy(padded + 1, text, ends[size])
        padded[0] = padded[width - 1] = PAD
        for at in range(size + 3):
            scores[at] = self.priors[0]
        for stop in range(1, 0 if self.independent else size + 1):
            for start in range(stop):
                arcs[cell_of(start, stop)] = self.priors[stop - start]
        for start in range(size + 1):
            cell, stop = ROOT, start
            for at in range(ends[start - 1] + 1 if start else 0, width):
                cell = self.trie.step(cell, padded[at])
                if cell == NONE:
                    break
                stop += starts_letter(padded[at])
                id = self.trie.cells[cell].id
                if id == NONE:
                    continue
                for tap in range(self.firsts[id], self.firsts[id + 1]):
                    if self.offsets[tap] != WHOLE:
                        scores[start + self.offsets[tap]] += self.weights[tap]
                    else:
                        first, last = max(start - 1, 0), min(stop - 1, size)
                        if first < last:
                            arcs[cell_of(first, last)] += self.weights[tap]
        if self.independent:
            for at in range(1, size):
                cuts[at] = 1 / (1 + exp(-scores[at + 1] / <double>UNIT))
            return size
        scores[size + 1] = 0
        for stop in range(1, size + 1):
            for at in range(cell_of(0, stop), cell_of(stop, stop)):
                arcs[at] = (arcs[at] + scores[stop + 1]) / UNIT
        posteriors(size, arcs, cuts)
        return size


@cython.final
cdef class Labeller:
    """The morphs, and what each costs in each category."""

    cdef Trie trie
    cdef Py_ssize_t size
    cdef float* costs  # three by id, after three for any other morph
    cdef Buffer memory

    def __cinit__(self, Strings morphs not None, const uint32_t[::1] counts not None):
        cdef Py_ssize_t id, category
        cdef double count
        if len(counts) != 3 * morphs.size:
            raise ValueError("there must be three counts for each morph")
        self.trie, self.size, self.memory = Trie(morphs), morphs.size, Buffer()
        self.costs = <float*>self.memory.reserve(3 * (morphs.size + 1) * sizeof(float))
        for id in range(-1, morphs.size):
            for category in range(3):
                count = counts[3 * id + category] if id >= 0 else 0
                self.costs[3 * id + 3 + category] = -log(count + (0.5 if category == STM else 0.01))

    cdef void label(self, const uint8_t* text, Piece* pieces, int count) noexcept nogil:
        """Viterbi under the grammar (PRE* STM SUF*)+."""
        cdef uint8_t before[ROOM][3]
        cdef float best[3]
        cdef float last[3]
        cdef uint32_t start = 0
        cdef int i, new, closed
        last[PRE], last[STM], last[SUF] = 0, INFINITY, INFINITY
        for i in range(count):
            pieces[i].id = find(self.trie, text + start, pieces[i].end - start)
            start = pieces[i].end
            closed = STM if last[STM] <= last[SUF] else SUF
            before[i][PRE] = before[i][STM] = PRE if last[PRE] < last[closed] else closed
            before[i][SUF] = closed
            for new in range(3):
                best[new] = last[before[i][new]] + self.costs[3 * pieces[i].id + 3 + new]
            memcpy(last, best, sizeof(last))
        new = STM if last[STM] <= last[SUF] else SUF
        for i in range(count - 1, -1, -1):
            pieces[i].note, new = new, before[i][new]


@cython.final
cdef class Tagger(Segmenter):
    cdef Scorer scorer
    cdef Labeller labeller
    cdef double threshold

    def __init__(
        self, Scorer scorer not None, Labeller labeller not None, double threshold, Folding folding
    ):
        self.scorer, self.labeller, self.threshold = scorer, labeller, threshold
        self.folding, self.labels = folding, ("PRE", "STM", "SUF")
        self.morphs = [None] * labeller.size

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef uint32_t ends[ROOM]
        cdef double cuts[ROOM]
        cdef Py_ssize_t done = 0, count = 0, first, i
        cdef int letters, at
        while done < size:
            letters, first = self.scorer.score(text + done, text + size, ends, cuts), count
            for at in range(1, letters + 1):
                if at == letters or cuts[at] > self.threshold:
                    pieces[count].end, count = ends[at], count + 1
            self.labeller.label(text + done, pieces + first, count - first)
            for i in range(first, count):
                pieces[i].end += done
            done += ends[letters]
        return count


cdef inline int32_t find(Trie trie, const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef int32_t cell = ROOT
    cdef Py_ssize_t at
    for at in range(size):
        cell = trie.step(cell, text[at])
        if cell == NONE:
            return NONE
    return trie.cells[cell].id
