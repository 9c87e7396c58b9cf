"""What the chains and the word list say of each possible cut. features.py explains the terms.

Many features are means over a cut's peers: the other cuts that have the same head, tail or context.
So the words are read three times: to sum over peers, to sum the means that this gives, and to write
the features. Each sum is made by one thread, in the order of the words.
"""

from functools import partial

import numpy as np

cimport cython
from libc.math cimport logf
from libc.stdint cimport int32_t, uint8_t, uint16_t

from morfcore.core._memory cimport Buffer, prefetch
from morfcore.methods.tagging._substrings cimport ROOM, SHORT, Substrings

cdef enum:
    HEAD, TAIL, SIDES

cdef enum:  # contexts, named for the letters that they have before the cut and after it
    ONE_ONE, TWO_TWO, THREE_BEFORE, THREE_AFTER, TWO_BEFORE, TWO_AFTER, CONTEXTS

cdef int[6] BEFORE = [1, 2, 3, 0, 2, 0]
cdef int[6] AFTER = [1, 2, 0, 3, 0, 2]

cdef enum:
    LETTER_FEATURES = 5  # beside the votes
    SIDE_FEATURES = 9
    CONTEXT_FEATURES = 8
    AHEAD = 3  # words between a fetch from memory and its use

SMOOTHING = 0.5  # added to the number of other words, so that one alone counts for less
cdef float UNSEEN_WORDS = SMOOTHING
cdef float BRANCHING_PRIOR = 3  # added to the observed and the expected number of heads that branch
cdef float ENOUGH_BRANCHING = 0.5  # a cut is doubted if fewer branch than this share of those

cdef struct SideSums:  # over the cuts that have one side. The examples are for the tail of walk|ed.
    float surprisal  # of the letter over the cut: the branching entropy (Hafer and Weiss 1974)
    float words  # is what comes before -ed a word, as a rule?
    float branching  # does it take other endings too, and in what share of its words?
    float branches  # does it take any?
    float votes  # do the chains cut off -ed?
    float elsewhere  # and what comes before it, from other endings?

cdef struct ContextSums:  # over the cuts with the same few letters around them, anywhere in a word
    float cuts, votes
    float words[2]  # the sides that are words
    float branches, expected  # the heads that branch, and as many as is usual before their tails

cdef struct Side:  # the head or the tail of one cut
    SideSums* sums
    float count  # the words that have it
    float alike  # those that go on with the same letter over the cut
    float is_word


cdef inline float share(const Side* side, float words) noexcept nogil:
    """A number of words, as a share of the others that have this side."""
    return words / (side.count - 1 + UNSEEN_WORDS)


cdef inline float branching(const Side* side) noexcept nogil:
    """The share of the other words with this side that go on with another letter."""
    return share(side, side.count - side.alike)


cdef inline float surprisal(const Side* side) noexcept nogil:
    return logf(side.count / side.alike)


cdef inline float mean(const Side* side, float total, float own) noexcept nogil:
    """The smoothed mean over the other cuts with this side. A whole word has no cut there."""
    return (total - own) / (side.count - side.is_word - 1 + UNSEEN_WORDS)


cdef inline float context_mean(const ContextSums* sums, float total, float own) noexcept nogil:
    return (total - own) / (sums.cuts - 1 + UNSEEN_WORDS)


@cython.final
cdef class CutFeatures:
    """The features of the cuts in a table's words. `spread` is as for the table.

    `posterior` is that of posterior.py, and `bits` and `hyphens` are those of the sample.
    """

    cdef Substrings table
    cdef const float[::1] cuts, bits
    cdef const uint16_t[:, ::1] votes
    cdef float share_of_vote
    cdef const uint8_t[::1] hyphens
    cdef uint8_t[::1] is_word  # by id, whether a string is a word with just one of its pads
    cdef SideSums* side_sums  # for the strings that have a pad
    cdef ContextSums* context_sums[CONTEXTS]  # for the short strings
    cdef list memory  # owns the sums

    def __cinit__(self, Substrings table not None, posterior, bits, hyphens, spread):
        cdef int32_t word, first, width, context
        cdef int32_t padded = table.firsts[2 * ROOM] - table.firsts[ROOM]
        cdef int32_t shorts = table.inner(SHORT) + table.inner(ROOM + SHORT) - table.firsts[ROOM]
        self.table, self.cuts, self.votes = table, posterior.cuts, posterior.votes
        self.share_of_vote = 1 / posterior.voters
        self.bits, self.hyphens, self.memory = bits, hyphens, []
        self.side_sums = <SideSums*>self.allocate(padded * sizeof(SideSums))
        for context in range(CONTEXTS):
            self.context_sums[context] = <ContextSums*>self.allocate(shorts * sizeof(ContextSums))
        self.is_word = np.zeros(len(table.sizes), np.uint8)
        for word in range(len(table.starts) - 1):
            first, width = table.starts[word], table.starts[word + 1] - table.starts[word]
            self.is_word[table.id_at(first, width - 1)] = True
            self.is_word[table.id_at(first + 1, width - 1)] = True
        spread(lambda task: task(), [
            partial(self.sum_sides, HEAD, False),
            partial(self.sum_sides, TAIL, False),
            partial(self.sum_contexts, 0, CONTEXTS // 2, False),
            partial(self.sum_contexts, CONTEXTS // 2, CONTEXTS, False),
        ])
        spread(lambda task: task(), [
            partial(self.sum_sides, HEAD, True),
            partial(self.sum_sides, TAIL, True),
            partial(self.sum_contexts, TWO_TWO, TWO_TWO + 1, True),
        ])

    def votes_after_words(self):
        """The sum of `cuts` where the head is a word."""
        cdef int32_t word, first, id
        cdef double total = 0
        for word in range(len(self.table.starts) - 1):
            first = self.table.starts[word]
            id = self.table.id_at(first, self.table.starts[word + 1] - first - 1)
            total += self.side_sums[id - self.table.firsts[ROOM]].votes
        return total

    def describe(self, int32_t start, int32_t stop):
        """By letter of the words from `start` up to `stop`: a row of features, and a discount.

        That is a factor of at most 1 on the probability of a cut. All are 0 where no cut can be.
        """
        cdef int32_t word, first, width, at, origin = self.table.starts[start]
        cdef int count = 1 + self.votes.shape[0] + LETTER_FEATURES
        count += SIDES * SIDE_FEATURES + CONTEXT_FEATURES
        features = np.zeros((self.table.starts[stop] - origin, count), "f")
        discounts = np.zeros(len(features), "f")
        cdef float[:, ::1] rows = features
        cdef float[::1] factors = discounts
        cdef float bits[ROOM]  # by boundary, those of the letters before it
        cdef Side sides[ROOM][SIDES]
        cdef float* row
        with nogil:
            for word in range(start, stop):
                self.fetch_sums(word + AHEAD, HEAD)
                self.fetch_sums(word + AHEAD, TAIL)
                first, width = self.table.starts[word], self.find_sides(word, sides)
                bits[0] = 0
                for at in range(width):
                    bits[at + 1] = bits[at] + self.bits[first + at]
                    prefetch(self.sums_at(TWO_TWO, first, at, width))
                for at in range(2, width - 1):
                    row = &rows[first + at - origin, 0]
                    row = self.of_letters(first + at, bits[at], bits[width] - bits[at], row)
                    row = of_side(sides[at], HEAD, at - 1, self.cuts[first + at], row)
                    row = of_side(sides[at], TAIL, width - at - 1, self.cuts[first + at], row)
                    self.of_contexts(first, at, width, sides[at], row)
                    factors[first + at - origin] = discount(self.sums_at(TWO_TWO, first, at, width))
        return features, discounts

    cdef void* allocate(self, size_t size) except NULL:
        cdef Buffer buffer = Buffer()
        self.memory.append(buffer)
        return buffer.reserve(size)

    cdef int sum_sides(self, int which, bint of_means) except -1:
        """Sum over the cuts that have one head, or one tail."""
        cdef Side sides[ROOM][SIDES]
        cdef int32_t word, first, at
        with nogil:
            for word in range(self.table.starts.shape[0] - 1):
                self.fetch_sums(word + AHEAD, which)
                if of_means:
                    self.fetch_sums(word + AHEAD, 1 - which)
                first = self.table.starts[word]
                for at in range(2, self.find_sides(word, sides) - 1):
                    add_to_side(sides[at], which, self.cuts[first + at], of_means)
        return 0

    cdef int sum_contexts(self, int start, int stop, bint of_means) except -1:
        """Sum over the cuts that have one context, for a range of the kinds of context."""
        cdef Side sides[ROOM][SIDES]
        cdef int32_t word, first, width, at, context
        cdef ContextSums* sums
        with nogil:
            for word in range(self.table.starts.shape[0] - 1):
                if of_means:
                    self.fetch_sums(word + AHEAD, TAIL)
                first, width = self.table.starts[word], self.find_sides(word, sides)
                for at in range(2, width - 1):
                    for context in range(start, stop):
                        sums = self.sums_at(context, first, at, width)
                        add_to_context(sums, sides[at], self.cuts[first + at], of_means)
        return 0

    cdef inline void fetch_sums(self, int32_t word, int which) noexcept nogil:
        """Start fetching what is known of a word's heads or tails, if there is such a word."""
        cdef int32_t first, width, at, id
        if word < self.table.starts.shape[0] - 1:
            first = self.table.starts[word]
            width = self.table.starts[word + 1] - first
            for at in range(2, width - 1):
                id = self.side_at(first, at, width, which)
                prefetch(self.side_sums + (id - self.table.firsts[ROOM]))
                prefetch(&self.table.counts[id])

    cdef inline int32_t side_at(self, int32_t first, int at, int width, int which) noexcept nogil:
        if which == HEAD:
            return self.table.id_at(first, at)
        return self.table.id_at(first + at, width - at)

    cdef inline int find_sides(self, int32_t word, Side sides[ROOM][SIDES]) noexcept nogil:
        """Write the sides at each boundary of a padded word, and return its width."""
        cdef int32_t first = self.table.starts[word], width = self.table.starts[word + 1] - first
        cdef int32_t at, which, id
        for at in range(1, width):
            for which in range(SIDES):
                id = self.side_at(first, at, width, which)
                sides[at][which].sums = self.side_sums + (id - self.table.firsts[ROOM])
                sides[at][which].count = self.table.counts[id]
                sides[at][which].is_word = self.is_word[id]
        for at in range(2, width - 1):
            sides[at][HEAD].alike = sides[at + 1][HEAD].count
            sides[at][TAIL].alike = sides[at - 1][TAIL].count
        return width

    cdef inline ContextSums* sums_at(
        self, int context, int32_t first, int at, int width
    ) noexcept nogil:
        """Those of a context at a boundary of a word; near its ends, it may have fewer letters."""
        cdef int start = max(at - BEFORE[context], 0), stop = min(at + AFTER[context], width)
        cdef int32_t id = self.table.id_at(first + start, stop - start)
        if id >= self.table.firsts[ROOM]:
            id -= self.table.firsts[ROOM] - self.table.inner(SHORT)
        return self.context_sums[context] + id

    # Each of these writes some features, and returns the place after them.

    cdef inline float* of_letters(
        self, int32_t letter, float head_bits, float tail_bits, float* row
    ) noexcept nogil:
        """The chains' votes at a cut, and the information in the letters on each side of it."""
        cdef int kind
        row[0] = self.cuts[letter]
        for kind in range(self.votes.shape[0]):
            row[1 + kind] = self.share_of_vote * self.votes[kind, letter]
            prefetch(&self.votes[kind, letter] + AHEAD * ROOM)
        row += 1 + self.votes.shape[0]
        row[0] = self.hyphens[letter - 1] | self.hyphens[letter]
        row[1], row[2] = logf(1 + self.bits[letter - 1]), logf(1 + self.bits[letter])
        row[3], row[4] = logf(1 + head_bits), logf(1 + tail_bits)
        return row + LETTER_FEATURES

    cdef inline float* of_contexts(
        self, int32_t first, int at, int width, const Side* sides, float* row
    ) noexcept nogil:
        """The mean vote in each context; and for two, how often the far side is a word."""
        cdef const ContextSums* sums
        cdef int context, far
        for context in range(CONTEXTS):
            sums = self.sums_at(context, first, at, width)
            row[0] = context_mean(sums, sums.votes, self.cuts[first + at])
            row += 1
            if context >= TWO_BEFORE:
                far = TAIL if context == TWO_BEFORE else HEAD
                row[0] = context_mean(sums, sums.words[far], sides[far].is_word)
                row += 1
        return row


cdef inline float* of_side(
    const Side* sides, int which, int letters, float vote, float* row
) noexcept nogil:
    """How long and how common a side is, how well it predicts, and what its peers show."""
    cdef const Side* side = sides + which
    cdef const Side* opposite = sides + 1 - which
    row[0], row[1] = <float>1 / letters, side.is_word
    row[2], row[3] = logf(side.count), share(side, side.alike - 1)
    row[4] = mean(side, side.sums.surprisal, surprisal(side))
    row[5] = mean(side, side.sums.words, opposite.is_word)
    row[6] = mean(side, side.sums.branching, branching(opposite))
    row[7] = mean(side, side.sums.votes, vote)
    row[8] = mean(opposite, opposite.sums.elsewhere, row[7])
    return row + SIDE_FEATURES


cdef inline void add_to_side(
    const Side* sides, int which, float vote, bint of_means
) noexcept nogil:
    cdef const Side* side = sides + which
    cdef const Side* opposite = sides + 1 - which
    if of_means:
        side.sums.elsewhere += mean(opposite, opposite.sums.votes, vote)
    else:
        side.sums.surprisal += surprisal(side)
        side.sums.words += opposite.is_word
        side.sums.branching += branching(opposite)
        side.sums.branches += opposite.count > opposite.alike
        side.sums.votes += vote


cdef inline void add_to_context(
    ContextSums* sums, const Side* sides, float vote, bint of_means
) noexcept nogil:
    cdef bint branches = sides[HEAD].count > sides[HEAD].alike
    if of_means:
        sums.expected += mean(sides + TAIL, sides[TAIL].sums.branches, branches)
    else:
        sums.cuts += 1
        sums.votes += vote
        sums.words[HEAD] += sides[HEAD].is_word
        sums.words[TAIL] += sides[TAIL].is_word
        sums.branches += branches


cdef inline float discount(const ContextSums* sums) noexcept nogil:
    """Doubts a true ending where it is part of a longer one, as is the last -s of -ness.

    What comes before -s mostly takes other endings too; what comes before it in -nes|s hardly
    ever does. Nothing shows a boundary where no word branches off (Harris 1955).
    """
    cdef float enough = ENOUGH_BRANCHING * (sums.expected + BRANCHING_PRIOR)
    return min((sums.branches + BRANCHING_PRIOR) / enough, 1)
