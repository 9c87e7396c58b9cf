"""Cuts a word wherever the probability of a boundary passes a threshold, and labels the morphs.

A pattern is a string of the word between two pads. A feature pairs a pattern with the boundary at
an offset within it, or with the morph that it spells, and has a weight. Scores are those of a
semi-Markov CRF (Sarawagi and Cohen 2004); if no morph has a weight, boundaries are independent.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._constants cimport LONGEST_TAGGED_WORD, PRE, STM, SUF, WIDEST_LETTER, ZZZ
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport IN_WORD, count_letters, read_letter, starts_letter, traits
from morfcore.core._memory cimport Buffer, lowest_bit, prefetch
from morfcore.core._strings cimport Strings, encode
from morfcore.core._trie cimport ROOT, Cell, Trie
from morfcore.methods.tagging._forward_backward cimport cell_of, posteriors
from morfcore.methods.tagging._substrings cimport PAD, ROOM
from morfcore.models._segmenter cimport Piece, Pieces, Segmenter
from morfcore.orthography._binding cimport Binding, may_cut

from array import array

from morfcore.core._constants import LABELS

cdef enum:
    WHOLE = 63  # the offset of a feature that weighs a morph
    UNIT = 256  # weights are multiples of 1 / UNIT
    NEAR = 8  # the weights of this many boundaries fill half a cache line
    NO_BYTE = 0xFF  # UTF-8 never has this byte, so it ends every walk
    MOST_BYTES = WIDEST_LETTER * ROOM
    CERTAIN = -(1 << 30)  # the category of a probability of 1; below 0, so that none is ZZZ
    ARCS = LONGEST_TAGGED_WORD * (LONGEST_TAGGED_WORD + 1) // 2

cdef double EXTREME = 500  # a score is clipped to this before its exponential is taken
cdef double STEM_PRIOR = 0.5, AFFIX_PRIOR = 0.01  # added to counts: a new morph is rather a stem

cdef struct Near:  # what a pattern and those that begin it add to their first boundaries
    int32_t weights[NEAR]

cdef struct Far:  # a pattern's weights that are not in its `Near`
    double morph          # what it multiplies the odds of the morph that it spells by
    int16_t last          # the weight of the boundary at its end, if that is not a near one
    uint8_t count         # the number of its features, or 0 if the other fields cover all
    uint32_t first        # the index of its first feature

cdef struct Match:
    int32_t pattern
    uint8_t start, stop  # in letters of the padded word

cdef struct Matches:  # the patterns that are found in one word
    int32_t longest[ROOM]  # the pattern that starts at each letter, or NONE
    Match with_far[ROOM * ROOM]
    int count  # the number of matches in `with_far`

cdef struct Walk:  # a descent of the trie that starts at one letter of the padded word
    int32_t cell
    int32_t at  # the next byte

MORPH_OFFSET, WEIGHT_UNIT = WHOLE, UNIT


cdef inline double odds(int32_t weight) noexcept nogil:
    """Never 0 or infinite, so that products of odds stay numbers."""
    return exp(min(max(weight / <double>UNIT, -EXTREME), EXTREME))


@cython.final
cdef class Scorer:
    """The patterns and their weights."""

    cdef Trie trie  # a cell's cost is 1 if its pattern has far weights
    cdef Near* near  # by id, from NONE on
    cdef Far* far
    cdef Buffer near_memory, far_memory
    cdef const uint8_t[::1] offsets
    cdef const int16_t[::1] weights
    cdef int32_t bias  # the weight of any cut
    cdef double length_odds[ROOM]  # a factor on a morph's odds, by its number of letters
    cdef bint independent  # whether no morph has a weight

    def __cinit__(
        self,
        Strings patterns not None,
        const uint8_t[::1] feature_counts not None,
        const uint8_t[::1] offsets not None,
        const int16_t[::1] weights not None,
        const int16_t[::1] priors not None,
    ):
        cdef Py_ssize_t id, size, first = 0
        if not (
            len(feature_counts) == patterns.size
            and sum(feature_counts) == len(offsets) == len(weights) < 2**32
            and len(priors) == LONGEST_TAGGED_WORD + 1
        ):
            raise ValueError("the weights do not match the patterns")
        self.trie, self.offsets, self.weights = Trie(patterns), offsets, weights
        self.bias, self.independent = priors[0], not any(priors[1:])
        for size in range(1, LONGEST_TAGGED_WORD + 1):
            self.length_odds[size] = odds(priors[size])
        self.near_memory, self.far_memory = Buffer(), Buffer()
        self.near = <Near*>self.near_memory.reserve((patterns.size + 1) * sizeof(Near)) + 1
        self.far = <Far*>self.far_memory.reserve(patterns.size * sizeof(Far))
        for id in range(patterns.size):
            self.gather(patterns, id, first, first + feature_counts[id])
            first += feature_counts[id]

    cdef int gather(self, Strings patterns, int32_t id, uint32_t first, uint32_t stop) except -1:
        """Fill in a pattern from its features, after the patterns that begin it."""
        cdef const uint8_t* text = patterns.text(id)
        cdef Py_ssize_t at, size = count_letters(text, patterns.width(id))
        cdef int32_t morph = 0, cell = ROOT, shorter = NONE
        cdef Far* far = self.far + id
        cdef uint32_t feature
        for at in range(patterns.width(id)):
            shorter = max(shorter, self.trie.cells[cell].id)
            cell = self.trie.step(cell, text[at])
        self.near[id] = self.near[shorter]
        for feature in range(first, stop):
            if self.offsets[feature] == WHOLE:
                morph, self.independent = morph + self.weights[feature], False
            elif self.offsets[feature] > size:
                raise ValueError("a weight lies outside its pattern")
            elif self.offsets[feature] < NEAR:
                self.near[id].weights[self.offsets[feature]] += self.weights[feature]
            elif self.offsets[feature] == size:
                far.last += self.weights[feature]
            else:
                far.first, far.count = first, stop - first
        far.morph = odds(morph) if morph else 1
        self.trie.cells[cell].cost = morph != 0 or far.last != 0 or far.count != 0
        return 0

    def probabilities(self, word, Binding binding):
        """The probability of a boundary after each letter but the last."""
        cdef bytes encoded = encode(word)
        cdef const uint8_t* text = encoded
        cdef const uint8_t* end = text + len(encoded)
        cdef uint32_t ends[ROOM]
        cdef double cuts[ROOM]
        cdef int size
        found = []
        while text < end:
            size = self.score(text, end, ends, cuts)
            forbid(text, size, ends, cuts, binding)
            found += [cuts[at] for at in range(1, size)] + [1.0]
            text += ends[size]
        return found[:len(found) - 1]

    cdef inline bint is_stray(self, const uint8_t* text, int width, uint32_t letter) noexcept nogil:
        """Whether a letter is a space, or punctuation that training never saw."""
        return not traits(letter) & IN_WORD and (
            letter == PAD or find(self.trie, text, width) == NONE
        )

    cdef int delimit(self, const uint8_t* text, const uint8_t* end, uint32_t* ends) noexcept nogil:
        """How many letters to cut as one word. A stray one stands alone."""
        cdef uint32_t letter
        cdef int size = 0, width
        ends[0] = 0
        while size < LONGEST_TAGGED_WORD and text + ends[size] < end:
            width = read_letter(text + ends[size], &letter)
            ends[size + 1] = ends[size] + width
            if self.is_stray(text + ends[size], width, letter):
                return max(size, 1)
            size += 1
        return size

    cdef int score(
        self, const uint8_t* text, const uint8_t* end, uint32_t* ends, double* cuts
    ) noexcept nogil:
        """Write the end of each letter and the probability of a cut there; return their number."""
        cdef int size = self.delimit(text, end, ends)
        cdef Matches matches
        cdef int32_t scores[ROOM + NEAR]  # by boundary of the padded word
        cdef double arcs[ARCS + 1]
        cdef int at
        self.find_patterns(text, ends[size], &matches)
        self.score_boundaries(size, &matches, scores)
        if self.independent:
            for at in range(1, size):
                cuts[at] = 1 / (1 + odds(-scores[at + 1]))
        else:
            self.weigh_arcs(size, &matches, scores, arcs)
            posteriors(size, arcs, cuts)
        return size

    cdef inline void score_boundaries(
        self, int size, Matches* matches, int32_t* scores
    ) noexcept nogil:
        cdef const int32_t* weights
        cdef const Far* far
        cdef Match match
        cdef uint32_t feature
        cdef int start, at
        for at in range(size + 2 + NEAR):
            scores[at] = self.bias
        for start in range(size + 1):
            weights = self.near[matches.longest[start]].weights
            for at in range(NEAR):
                scores[start + at] += weights[at]
        for match in matches.with_far[:matches.count]:
            far = self.far + match.pattern
            scores[match.stop] += far.last
            for feature in range(far.first, far.first + far.count):
                if NEAR <= self.offsets[feature] < match.stop - match.start:
                    scores[match.start + self.offsets[feature]] += self.weights[feature]

    cdef inline void weigh_arcs(
        self, int size, Matches* matches, const int32_t* scores, double* arcs
    ) noexcept nogil:
        """Write the odds of each possible morph, with the boundary after it."""
        cdef Match match
        cdef int start, stop
        cdef double boundary
        for stop in range(1, size + 1):
            boundary = odds(scores[stop + 1]) if stop < size else 1
            for start in range(stop):
                arcs[cell_of(start, stop)] = boundary * self.length_odds[stop - start]
        arcs[ARCS] = 0  # it takes the patterns that spell no morph
        for match in matches.with_far[:matches.count]:
            start, stop = max(match.start - 1, 0), min(match.stop - 1, size)
            arcs[cell_of(start, stop) if start < stop else ARCS] *= self.far[match.pattern].morph

    cdef void find_patterns(self, const uint8_t* text, int width, Matches* matches) noexcept nogil:
        """Find the patterns in the padded word.

        The walks from all letters go down together, so that their cache misses overlap. That
        needs a step to decide no branch, and no place that is written to, until its round is over.
        """
        cdef const Cell* cells = self.trie.cells
        cdef uint8_t padded[MOST_BYTES]
        cdef uint8_t stops[MOST_BYTES]  # by byte: the letters up to and with its own
        cdef Walk walks[ROOM]  # by start
        cdef Walk* walk
        cdef int at, start, letters = 0
        cdef int32_t child
        cdef bint stepped
        cdef uint64_t walking, waiting, with_far  # a bit for each start
        memcpy(padded + 1, text, width)
        padded[0], padded[width + 1], padded[width + 2] = PAD, PAD, NO_BYTE
        for at in range(width + 2):
            walks[letters], matches.longest[letters] = Walk(ROOT, at), NONE
            letters += starts_letter(padded[at])
            stops[at] = letters
        walking, matches.count = (1ULL << letters) - 1, 0
        while walking:
            waiting, walking, with_far = walking, 0, 0
            while waiting:
                start, waiting = lowest_bit(waiting), waiting & waiting - 1
                walk = walks + start
                child = cells[walk.cell].base + padded[walk.at]
                stepped = cells[child].parent == walk.cell
                self.trie.fetch_below(child)
                prefetch(self.near + cells[child].id)
                walk.cell, walk.at = child, walk.at + 1
                walking |= <uint64_t>stepped << start
                with_far |= <uint64_t>(stepped & <int>cells[child].cost) << start
                matches.longest[start] = max(
                    matches.longest[start], cells[child].id | stepped - 1  # or NONE
                )
            while with_far:
                start, with_far = lowest_bit(with_far), with_far & with_far - 1
                matches.with_far[matches.count] = Match(
                    matches.longest[start], start, stops[walks[start].at - 1]
                )
                matches.count += 1
                prefetch(self.far + matches.longest[start])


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
                count += STEM_PRIOR if category == STM else AFFIX_PRIOR
                self.costs[3 * (id + 1) + category] = -log(count)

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
        for i in range(count):
            closed = STM if last[STM] <= last[SUF] else SUF
            before[i][PRE] = before[i][STM] = PRE if last[PRE] < last[closed] else closed
            before[i][SUF] = closed
            for new in range(3):
                best[new] = last[before[i][new]] + self.costs[3 * (pieces[i].id + 1) + new]
            memcpy(last, best, sizeof(last))
        new = STM if last[STM] <= last[SUF] else SUF
        for i in range(count - 1, -1, -1):
            pieces[i].category, new = new, before[i][new]


@cython.final
cdef class Tagger(Segmenter):
    """Cuts by a scorer and a threshold, and then labels the pieces."""

    cdef Scorer scorer
    cdef Labeller labeller
    cdef double threshold

    def __init__(
        self, Scorer scorer not None, Labeller labeller not None, double threshold, Binding binding
    ):
        self.scorer, self.labeller, self.threshold = scorer, labeller, threshold
        self.binding, self.labels = binding, LABELS
        self.morphs = [None] * labeller.size

    def mark_morphs(self, Strings words not None, int32_t start, int32_t stop):
        """A byte for each letter and pad of these padded words: whether a morph starts there."""
        cdef Pieces pieces = Pieces()
        cdef int32_t word
        cdef Py_ssize_t i, done, at = 0
        if not 0 <= start <= stop <= words.size:
            raise IndexError("there are no such words")
        marks = bytearray(words.starts[stop] - words.starts[start] + 2 * (stop - start))
        cdef uint8_t* is_start = marks
        with nogil:
            for word in range(start, stop):
                self.split(words.text(word), words.width(word), pieces)
                done, at = 0, at + 1
                for i in range(pieces.size):
                    is_start[at] = True
                    at += count_letters(words.text(word) + done, pieces.items[i].end - done)
                    done = pieces.items[i].end
                at += 1
        return marks[:at]

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef uint32_t ends[ROOM]
        cdef double cuts[ROOM]
        cdef Py_ssize_t done = 0, count = 0, first, i
        cdef int letters, at
        cdef uint32_t letter
        while done < size:
            letters, first = self.scorer.score(text + done, text + size, ends, cuts), count
            forbid(text + done, letters, ends, cuts, self.binding)
            for at in range(1, letters + 1):
                if at == letters or cuts[at] > self.threshold:
                    pieces[count].end, count = ends[at], count + 1
            self.labeller.label(text + done, pieces + first, count - first)
            if letters == 1:
                read_letter(text + done, &letter)
                if self.scorer.is_stray(text + done, ends[1], letter):
                    pieces[first].category = ZZZ
            for i in range(first, count):
                pieces[i].end += done
            done += ends[letters]
        return count


@cython.final
cdef class Gauge(Segmenter):
    """Cuts after every letter, and gives each piece the probability of its end as its category.

    So a segmenter of tokens around it moves the probabilities into words as they are written.
    """

    cdef Scorer scorer

    def __init__(self, Scorer scorer not None, Binding binding):
        self.scorer, self.binding, self.morphs = scorer, binding, []

    def probabilities(self, Segmenter around not None, Strings words not None, start, stop):
        """For each byte of words[start:stop], the probability of a boundary after it."""
        cdef Pieces pieces = Pieces()
        cdef int32_t word, first = start, limit = stop
        cdef Piece piece
        if not 0 <= first <= limit <= words.size:
            raise IndexError("there are no such words")
        found = array("f", [0]) * (words.starts[limit] - words.starts[first])
        cdef float[::1] after = found
        with nogil:
            for word in range(first, limit):
                around.split(words.text(word), words.width(word), pieces)
                for piece in pieces.items[:pieces.size]:
                    after[words.starts[word] - words.starts[first] + piece.end - 1] = (
                        1 if piece.category == ZZZ else piece.category / <float>CERTAIN
                    )
        return found

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef uint32_t ends[ROOM]
        cdef double cuts[ROOM]
        cdef Py_ssize_t done = 0, count = 0
        cdef int letters, at
        while done < size:
            letters = self.scorer.score(text + done, text + size, ends, cuts)
            cuts[letters] = 1
            forbid(text + done, letters, ends, cuts, self.binding)
            for at in range(1, letters + 1):
                pieces[count] = Piece(<int32_t>(cuts[at] * CERTAIN), done + ends[at], NONE)
                count += cuts[at] > 0
            done += ends[letters]
        return count


cdef inline void forbid(
    const uint8_t* text, int letters, const uint32_t* ends, double* cuts, Binding binding
) noexcept nogil:
    """Give the cuts that the binding forbids the probability 0."""
    cdef int at
    for at in range(1, letters):
        if not may_cut(text, text + ends[at], binding):
            cuts[at] = 0


cdef inline int32_t find(Trie trie, const uint8_t* text, Py_ssize_t size) noexcept nogil:
    """The id of a string, or NONE. No branch waits for a step, so several searches overlap."""
    cdef int32_t child, cell = ROOT
    cdef bint found = True
    cdef Py_ssize_t at
    for at in range(size):
        child = trie.cells[cell].base + text[at]
        found &= trie.cells[child].parent == cell
        cell = child
    return trie.cells[cell].id if found else NONE
