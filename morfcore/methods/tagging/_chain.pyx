"""One Gibbs sampler over words made of stems and of runs of prefixes and suffixes.

Stems, prefix runs and suffix runs each come from a Pitman-Yor process with one table for each
string. A new stem is spelled by a letter trigram. A new run is a sequence of affixes, which come
from a Dirichlet process. So affixes are counted over distinct runs, and a frequent run stays cut.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._constants cimport LONGEST_TAGGED_WORD, PRE, STM, SUF
from morfcore.core._memory cimport Buffer, lowest_bit, prefetch
from morfcore.core._random cimport uniform
from morfcore.methods.tagging._substrings cimport ROOM, SHORT, Substrings

cdef enum:
    CATEGORIES = 3  # PRE, STM and SUF
    EDGE = 3  # the state before a word and after it
    STATES = 4  # arrays by category have this many items too, which fill a vector
    LONGEST_RUN = 8
    LONGEST_AFFIX = SHORT
    GROUPS = 64  # the trigram sees each letter as one of these groups; 0 is the edge of a stem
    REFRESH_EVERY = 32  # words between updates of the slowly changing totals
    RUN_SWEEPS = 3  # passes over the distinct runs in one call of `resample_runs`

cdef enum Side:
    PREFIXES, SUFFIXES, SIDES

cdef enum:  # the rows of `votes`: five kinds of cut before a letter, then the letter's category
    AFTER_PREFIXES, BEFORE_SUFFIXES, IN_COMPOUND, AMONG_PREFIXES, AMONG_SUFFIXES, KINDS

LETTER_GROUPS, CUT_KINDS, COMPOUND_CUT = GROUPS, KINDS, IN_COMPOUND

cdef float DISCOUNT = 0.5  # the Pitman-Yor processes share this discount
cdef double LAST_AFFIX = 0.5  # the prior probability that a run ends after an affix
cdef double LAST_LETTER = 0.5  # the prior probability that an affix ends after a letter
# These two keep the sums over a long word's analyses within the range of a float.
cdef float LEAST_BASE = 1e-36  # of a stem
cdef float SCALE = 1e24  # what the sums start from

cdef struct Entry:  # what a word's lattice needs to know of a string, by category
    float base[STATES]  # its probability under the base distribution
    float seen[STATES]  # its count less the discount, or 0

cdef struct Affix:  # what is known of a short string
    float base
    int32_t count[2]  # by side: as an affix, over the distinct runs
    float endings[LONGEST_AFFIX][2]  # by size less one and side: each ending's, as an affix
    int32_t rest  # the id of all but its first letter
    float stem_factor  # what its last letter multiplies the base of a stem by

cdef struct Cuts:  # of a run, by side: bit i is set if an affix starts after i letters
    uint8_t bits[2]

cdef struct Part:  # a stem or a run, kept at the letter where it starts
    uint8_t size, category

cdef struct Lattice:  # the backward sums of one word, by boundary of the padded word
    float ending[ROOM][STATES]  # all ways to go on after a part of a category that ends there
    float starting[ROOM][STATES]  # all ways to go on with such a part, unnormalised
    float arcs[ROOM][ROOM][STATES]  # those ways, by that part's size less one
    int longest[ROOM]  # the size of the longest part that may start there

# Whether a part may be PRE, STM and SUF: if it is too short for a stem, and if it is not
cdef float[2][4] ALLOWED = [[1, 0, 1, 0], [1, 1, 1, 0]]


cdef inline int category_of(int side) noexcept nogil:
    return PRE if side == PREFIXES else SUF


cdef inline void rescale(float* sums) noexcept nogil:
    """Let the sums start afresh, at a boundary that all analyses have."""
    cdef float total = sums[PRE] + sums[STM] + sums[SUF]
    cdef int category
    for category in range(CATEGORIES):
        sums[category] = sums[category] / total * SCALE


@cython.final
cdef class Chain:
    """The state of the sampler: an analysis of each word of the table, and their counts."""

    cdef Substrings table
    cdef const float[::1] shares  # by code point
    # By letter of the table; posterior.py explains the first three.
    cdef const uint8_t[::1] groups, hyphens, shortest_stems
    cdef readonly uint8_t[:, ::1] votes  # how many sweeps found each thing there
    cdef Part* parts
    # By id of an inner string, for those that are short enough to have one
    cdef Entry* entries
    cdef Cuts* cuts
    cdef Affix* affixes
    cdef list memory  # owns those four arrays

    cdef uint64_t random
    cdef double strengths[CATEGORIES]
    cdef double affix_strength
    cdef double tokens[CATEGORIES]
    cdef double types[CATEGORIES]
    cdef double forgotten_stems  # how many there were; 0 unless this sweep began by forgetting
    cdef double affix_tokens[2]
    cdef double transition_counts[STATES][STATES]  # with the prior's pseudo-counts
    # Derived by `refresh`
    cdef float entering[STATES][STATES]  # by new and old state: the transition, normalised
    cdef float base_weights[STATES]

    def __cinit__(
        self,
        Substrings table not None,
        spelling,
        const uint8_t[::1] shortest_stems not None,
        const double[:, ::1] transition_prior not None,
        double stem_strength,
        double run_strength,
        double affix_strength,
        uint64_t seed,
    ):
        cdef Buffer entries = Buffer(), cuts = Buffer(), affixes = Buffer(), parts = Buffer()
        cdef int old, new
        self.table, self.random, self.memory = table, seed, [entries, cuts, affixes, parts]
        self.groups, self.shares = spelling.groups, spelling.shares
        self.hyphens, self.shortest_stems = spelling.hyphens, shortest_stems
        self.entries = <Entry*>entries.reserve(table.inner(LONGEST_TAGGED_WORD) * sizeof(Entry))
        self.cuts = <Cuts*>cuts.reserve(table.inner(LONGEST_RUN) * sizeof(Cuts))
        self.affixes = <Affix*>affixes.reserve(table.inner(LONGEST_AFFIX) * sizeof(Affix))
        self.parts = <Part*>parts.reserve(table.letters.shape[0] * sizeof(Part))
        self.votes = np.zeros((KINDS + CATEGORIES, table.letters.shape[0]), np.uint8)
        self.strengths = [run_strength, stem_strength, run_strength]
        self.affix_strength = affix_strength
        for old in range(STATES):
            for new in range(STATES):
                self.transition_counts[old][new] = transition_prior[old, new]

    def spell_affixes(
        self, const float[:, ::1] bigram, float prefix_bonus, float suffix_bonus, float letter_bonus
    ):
        """Set the base of affixes. Until `resample_runs`, runs have it too, times the bonuses."""
        cdef Substrings table = self.table
        cdef Buffer memory = Buffer()
        cdef float* bases = <float*>memory.reserve(table.inner(LONGEST_RUN) * sizeof(float))
        cdef int32_t id, last, parent
        with nogil:
            bases[0] = 1
            for id in range(1, table.inner(LONGEST_RUN)):
                last, parent = table.places[id] + table.sizes[id] - 1, table.parents[id]
                bases[id] = bigram[self.groups[last - 1] if parent else 0, self.groups[last]]
                bases[id] *= LAST_LETTER * self.shares[table.letters[last]] * bases[parent]
                self.entries[id].base[PRE] = bases[id] * prefix_bonus
                self.entries[id].base[SUF] = bases[id] * suffix_bonus
            for id in range(1, table.inner(1)):
                self.entries[id].base[SUF] *= letter_bonus
            for id in range(1, table.inner(LONGEST_AFFIX)):
                self.affixes[id].base = bases[id]
            for id in range(table.inner(1), table.inner(LONGEST_AFFIX)):
                self.affixes[id].rest = table.id_at(table.places[id] + 1, table.sizes[id] - 1)

    def word_trigrams(self):
        """Counts of three groups of letters in a row, over the words."""
        counts = np.zeros((GROUPS, GROUPS, GROUPS), np.float32)
        cdef float[:, :, ::1] seen = counts
        cdef const int32_t[::1] starts = self.table.starts
        cdef int32_t word
        with nogil:
            for word in range(starts.shape[0] - 1):
                self.count_trigrams(starts[word] + 1, starts[word + 1] - 1, seen)
        return counts

    def stem_trigrams(self):
        """The same, over the distinct stems."""
        counts = np.zeros((GROUPS, GROUPS, GROUPS), np.float32)
        cdef float[:, :, ::1] seen = counts
        cdef int32_t id, place
        with nogil:
            for id in range(1, self.table.inner(LONGEST_TAGGED_WORD)):
                if self.entries[id].seen[STM]:
                    place = self.table.places[id]
                    self.count_trigrams(place, place + self.table.sizes[id], seen)
        return counts

    cdef inline void count_trigrams(
        self, int32_t start, int32_t stop, float[:, :, ::1] seen
    ) noexcept nogil:
        """Count those of some letters, with two edges before them and one after."""
        cdef int first = 0, second = 0
        cdef int32_t at
        for at in range(start, stop):
            seen[first, second, self.groups[at]] += 1
            first, second = second, self.groups[at]
        seen[first, second, 0] += 1

    def spell_stems(self, const float[:, :, ::1] trigram):
        """Set the base of stems, from the probability of each group after each two."""
        cdef Substrings table = self.table
        cdef int32_t id, last, parent
        cdef int first, second
        cdef float factor
        with nogil:
            for id in range(1, table.inner(SHORT)):
                last, parent = table.places[id] + table.sizes[id] - 1, table.parents[id]
                first = self.groups[last - 2] if table.sizes[id] > 2 else 0
                second = self.groups[last - 1] if parent else 0
                # The last letter and the end, in place of the parent's end
                factor = trigram[first, second, self.groups[last]]
                factor *= self.shares[table.letters[last]]
                factor *= trigram[second, self.groups[last], 0]
                self.affixes[id].stem_factor = factor / (trigram[first, second, 0] if parent else 1)
            self.entries[0].base[STM] = 1
            for id in range(1, table.inner(LONGEST_TAGGED_WORD)):
                factor = self.affixes[table.endings[id]].stem_factor
                self.entries[id].base[STM] = max(
                    factor * self.entries[table.parents[id]].base[STM], LEAST_BASE
                )

    def resample_runs(self):
        """Cut each distinct run into affixes anew, and set the base of runs from those."""
        cdef Buffer memory = Buffer()
        cdef int32_t run, count, most = self.table.inner(LONGEST_RUN)
        cdef int32_t* runs = <int32_t*>memory.reserve(most * sizeof(int32_t))
        cdef int side
        with nogil:
            for side in range(SIDES):
                count = self.list_runs(side, runs)
                for _ in range(RUN_SWEEPS):
                    for run in range(count):
                        self.resample_run(runs[run], side)
            self.spell_runs()

    def sweep(self, const int32_t[::1] order, bint forget, bint vote):
        """Resample each word. With `forget`, no stem is known until a word takes it again.

        With `vote`, the new analyses are added to `votes`, which has room for 255 sweeps.
        """
        cdef Lattice lattice
        cdef int32_t turn, id, last = order.shape[0] - 1
        with nogil:
            self.forgotten_stems = 0
            if forget:
                self.forgotten_stems, self.types[STM] = self.types[STM], 0
                for id in range(self.table.inner(LONGEST_TAGGED_WORD)):
                    self.entries[id].seen[STM] = 0
            for turn in range(last + 1):
                if turn % REFRESH_EVERY == 0:
                    self.refresh()
                self.fetch_letters(self.table.fetch_ahead(&order[turn], last - turn), vote)
                self.count_word(order[turn], -1, with_stems=not forget)
                self.filter_backward(order[turn], order[min(turn + 2, last)], &lattice)
                self.sample_forward(order[turn], &lattice)
                self.count_word(order[turn], 1, with_stems=True)
                if vote:
                    self.vote_on(order[turn])

    cdef inline int draw(
        self, const float* weights, int step, int size, float total
    ) noexcept nogil:
        """An index, by weights that lie `step` apart. It has some weight, unless none has."""
        cdef float left = uniform(&self.random) * total
        cdef int index, chosen = 0
        for index in range(size):
            if weights[index * step] > 0:
                chosen, left = index, left - weights[index * step]
                if left < 0:
                    break
        return chosen

    # Runs, as sequences of affixes

    cdef inline double affix_probability(self, int32_t id, int side) noexcept nogil:
        """The probability of an affix under the Dirichlet process, and of going on or not."""
        cdef const Affix* affix = self.affixes + id
        cdef double weight = affix.count[side] + self.affix_strength * affix.base
        return LAST_AFFIX * weight / (self.affix_tokens[side] + self.affix_strength)

    cdef int32_t list_runs(self, int side, int32_t* runs) noexcept nogil:
        """Write the runs that words use or whose affixes are still counted; return how many."""
        cdef int32_t id, count = 0
        for id in range(1, self.table.inner(LONGEST_RUN)):
            runs[count] = id
            count += (self.entries[id].seen[category_of(side)] > 0) | (self.cuts[id].bits[side] > 0)
        return count

    cdef void resample_run(self, int32_t id, int side) noexcept nogil:
        cdef double backward[LONGEST_RUN + 1]
        cdef float arcs[LONGEST_RUN][LONGEST_AFFIX]  # by start: the share of each size less one
        cdef double weights[LONGEST_AFFIX]
        cdef int32_t place = self.table.places[id]
        cdef int size, start, width = self.table.sizes[id]
        cdef uint8_t cuts = 0
        self.count_run(id, side, -1)
        if self.entries[id].seen[category_of(side)]:
            backward[width] = 1
            for start in range(width - 1, -1, -1):
                backward[start] = 0
                for size in range(1, min(width - start, LONGEST_AFFIX) + 1):
                    weights[size - 1] = backward[start + size] * self.affix_probability(
                        self.table.id_at(place + start, size), side
                    )
                    backward[start] += weights[size - 1]
                for size in range(min(width - start, LONGEST_AFFIX)):
                    arcs[start][size] = weights[size] / backward[start]
            start = 0
            while start < width:
                cuts |= 1 << start
                start += 1 + self.draw(arcs[start], 1, min(width - start, LONGEST_AFFIX), 1)
        self.cuts[id].bits[side] = cuts
        self.count_run(id, side, 1)

    cdef void count_run(self, int32_t id, int side, int step) noexcept nogil:
        """Add `step` to the count of each affix of a run."""
        cdef uint64_t bounds = self.cuts[id].bits[side] | 1 << self.table.sizes[id]
        cdef int32_t affix
        cdef int start
        while bounds & bounds - 1:
            start, bounds = lowest_bit(bounds), bounds & bounds - 1
            affix = self.table.id_at(self.table.places[id] + start, lowest_bit(bounds) - start)
            self.affixes[affix].count[side] += step
            self.affix_tokens[side] += step

    cdef void spell_runs(self) noexcept nogil:
        """The base of a run is the sum over all ways to cut it into affixes."""
        cdef const int32_t* parents = &self.table.parents[0]
        cdef const Affix* ending
        cdef int32_t id, rest
        cdef int size, side
        cdef float prefixes, suffixes
        for id in range(1, self.table.inner(LONGEST_AFFIX)):
            size = self.table.sizes[id]
            self.affixes[id].endings = self.affixes[self.affixes[id].rest].endings
            for side in range(SIDES):
                self.affixes[id].endings[size - 1][side] = self.affix_probability(id, side)
        self.entries[0].base[PRE] = self.entries[0].base[SUF] = 1
        for id in range(1, self.table.inner(LONGEST_RUN)):
            rest, prefixes, suffixes = id, 0, 0
            ending = self.affixes + self.table.endings[id]
            for size in range(LONGEST_AFFIX):
                rest = parents[rest]
                prefixes += self.entries[rest].base[PRE] * ending.endings[size][<int>PREFIXES]
                suffixes += self.entries[rest].base[SUF] * ending.endings[size][<int>SUFFIXES]
            self.entries[id].base[PRE], self.entries[id].base[SUF] = prefixes, suffixes

    # Words, as sequences of stems and runs

    cdef void refresh(self) noexcept nogil:
        """A part's Pitman-Yor probability (Pitman and Yor 1997) has a numerator, which is `seen`
        and the weighted base, and a denominator, which goes with the transition into it."""
        cdef int old, new
        cdef double total, types
        for old in range(STATES):
            total = 0
            for new in range(STATES):
                total += self.transition_counts[old][new]
            for new in range(STATES):
                self.entering[new][old] = self.transition_counts[old][new] / (
                    total if new == EDGE else total * (self.tokens[new] + self.strengths[new])
                )
        for new in range(CATEGORIES):
            types = max(self.types[new], self.forgotten_stems if new == STM else 0)
            self.base_weights[new] = self.strengths[new] + DISCOUNT * types

    cdef inline void fetch_letters(self, int32_t place, bint with_votes) noexcept nogil:
        cdef int row
        prefetch(&self.hyphens[place])
        prefetch(&self.shortest_stems[place])
        prefetch(self.parts + place)
        for row in range(KINDS + CATEGORIES if with_votes else 0):
            prefetch(&self.votes[row, place])

    cdef inline void fetch_entries(self, int32_t word) noexcept nogil:
        cdef int32_t place, size, end = self.table.starts[word + 1] - 1
        for place in range(self.table.starts[word] + 1, end):
            for size in range(1, end - place + 1):
                prefetch(self.entries + self.table.id_at(place, size))

    cdef inline void count_word(self, int32_t word, int step, bint with_stems) noexcept nogil:
        """Add `step`, 1 or -1, to the counts of a word's parts and transitions."""
        cdef int32_t id, place = self.table.starts[word] + 1
        cdef float* seen
        cdef bint is_only
        cdef int old = EDGE, new
        while self.parts[place].size:
            new = self.parts[place].category
            if with_stems or new != STM:
                id = self.table.id_at(place, self.parts[place].size)
                prefetch(self.cuts + id * (new != STM))  # for the vote, as runs mostly stay
                seen = &self.entries[id].seen[new]
                is_only = seen[0] == 0 if step > 0 else seen[0] < 1
                seen[0] += step * (1 - is_only * DISCOUNT)
                self.types[new] += step * is_only
            self.tokens[new] += step
            self.transition_counts[old][new] += step
            place, old = place + self.parts[place].size, new
        if old != EDGE:
            self.transition_counts[old][EDGE] += step

    cdef void filter_backward(self, int32_t word, int32_t later, Lattice* lattice) noexcept nogil:
        """Sum over a word's analyses (Mochihashi, Yamada and Ueda 2009), from its end.

        No part reaches over a hyphen. A stem may be shorter than the shortest only if it is all
        that lies between hyphens or the ends of the word, or is itself a hyphen.
        """
        cdef const int32_t* starts = &self.table.starts[0]
        cdef int32_t first = starts[word], width = starts[word + 1] - first, ahead = 0
        cdef const uint8_t* hyphens = &self.hyphens[first]
        cdef int start, shortest, state, latest = width - 1
        # A later word's entries are fetched; bit by bit if, as mostly, its cells lie as these do.
        if starts[later + 1] - starts[later] == width:
            ahead = self.table.rows[starts[later]] - self.table.rows[first]
        else:
            self.fetch_entries(later)
        for state in range(STATES):
            lattice.ending[latest][state] = SCALE * self.entering[EDGE][state]
        for start in range(width - 2, 0, -1):
            if start < width - 2:
                self.sum_transitions(lattice.starting[start + 1], lattice.ending[start + 1])
                if hyphens[start] | hyphens[start + 1]:
                    latest = start + 1
                    rescale(lattice.ending[latest])
            shortest = self.shortest_stems[first + start]
            if hyphens[start - 1] | hyphens[start] | (start == 1):
                shortest = min(shortest, latest - start)
            lattice.longest[start] = latest - start
            self.sum_parts(first, start, shortest, ahead, lattice)

    cdef inline void sum_transitions(self, const float* starting, float* ending) noexcept nogil:
        cdef float sums[STATES]
        cdef int state
        for state in range(STATES):
            sums[state] = (
                starting[PRE] * self.entering[PRE][state]
                + starting[STM] * self.entering[STM][state]
                + starting[SUF] * self.entering[SUF][state]
            )
        memcpy(ending, sums, sizeof(sums))

    cdef inline void sum_parts(
        self, int32_t first, int start, int shortest, int32_t ahead, Lattice* lattice
    ) noexcept nogil:
        """Sum over the parts that start at a boundary, and fetch the entries of cells `ahead`."""
        cdef const int32_t* ids = &self.table.cells[self.table.rows[first + start]]
        cdef const Entry* entries = self.entries
        cdef const Entry* entry
        cdef const float* allowed
        cdef float base_weights[STATES]  # local arrays stay in the processor's vectors
        cdef float arc[STATES]
        cdef float sums[STATES]
        cdef Py_ssize_t size, state
        for state in range(STATES):
            base_weights[state], sums[state] = self.base_weights[state], 0
        # The shortest part comes last, as it waits for the sums at the boundary before.
        for size in range(lattice.longest[start], 0, -1):
            prefetch(entries + ids[size - 1 + ahead])
            entry, allowed = entries + ids[size - 1], ALLOWED[size >= shortest]
            for state in range(STATES):
                arc[state] = entry.seen[state] + base_weights[state] * entry.base[state]
                arc[state] *= allowed[state]
                arc[state] *= lattice.ending[start + size][state]
            for state in range(STATES):
                lattice.arcs[start][size - 1][state] = arc[state]
                sums[state] += arc[state]
        for state in range(STATES):
            lattice.starting[start][state] = sums[state]

    cdef void sample_forward(self, int32_t word, const Lattice* lattice) noexcept nogil:
        """Draw the word's parts from its backward sums."""
        cdef int32_t first = self.table.starts[word]
        cdef int start = 1, end = self.table.starts[word + 1] - first - 1
        cdef int size, old = EDGE, new
        cdef float weights[CATEGORIES]
        while start < end:
            for new in range(CATEGORIES):
                weights[new] = lattice.starting[start][new] * self.entering[new][old]
            new = self.draw(weights, 1, CATEGORIES, weights[PRE] + weights[STM] + weights[SUF])
            size = 1 + self.draw(
                &lattice.arcs[start][0][new],
                STATES,
                lattice.longest[start],
                lattice.starting[start][new],
            )
            self.parts[first + start] = Part(size, new)
            start, old = start + size, new

    cdef void vote_on(self, int32_t word) noexcept nogil:
        cdef int32_t place = self.table.starts[word] + 1
        cdef int inside, side, previous = EDGE
        cdef uint64_t cuts
        cdef Part part = self.parts[place]
        while part.size:
            if part.category == SUF:
                self.votes[BEFORE_SUFFIXES, place] += 1
            elif previous == PRE:
                self.votes[AFTER_PREFIXES, place] += 1
            elif previous != EDGE:
                self.votes[IN_COMPOUND, place] += 1
            for inside in range(part.size):
                self.votes[KINDS + part.category, place + inside] += 1
            if part.category != STM:
                side = PREFIXES if part.category == PRE else SUFFIXES
                cuts = self.cuts[self.table.id_at(place, part.size)].bits[side] & ~1
                while cuts:
                    self.votes[AMONG_PREFIXES + side, place + lowest_bit(cuts)] += 1
                    cuts &= cuts - 1
            place, previous = place + part.size, part.category
            part = self.parts[place]
