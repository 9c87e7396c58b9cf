"""One Gibbs sampler over words made of stems and of runs of prefixes and suffixes.

Stems, prefix runs and suffix runs each come from a Pitman-Yor process with one table for each
string. A new stem is spelled by a letter trigram. A new run is a sequence of affixes, which come
from a Dirichlet process. So affixes are counted over distinct runs, and a frequent run stays cut.
"""

import numpy as np

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from morfcore.core._constants cimport PRE, STM, SUF
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._random cimport uniform
from morfcore.methods.tagging._substrings cimport ROOM, Substrings, cell_of

cdef enum:
    CATEGORIES = 3  # PRE, STM and SUF
    EDGE = 3  # the state before a word and after it
    STATES = 4
    LONGEST_RUN = 8
    LONGEST_AFFIX = 4
    GROUPS = 64  # the trigram sees each letter as one of these groups; 0 is the edge of a stem
    REFRESH_EVERY = 32  # words between updates of the slowly changing totals
    RUN_SWEEPS = 3  # passes over the distinct runs in one call of `resample_runs`

cdef enum Side:
    PREFIXES, SUFFIXES, SIDES

cdef enum:  # the rows of `votes`: five kinds of cut before a letter, then the letter's category
    AFTER_PREFIXES, BEFORE_SUFFIXES, IN_COMPOUND, AMONG_PREFIXES, AMONG_SUFFIXES, KINDS

LETTER_GROUPS, CUT_KINDS, COMPOUND_CUT = GROUPS, KINDS, IN_COMPOUND

cdef double DISCOUNT = 0.5  # the Pitman-Yor processes share this discount
cdef double LAST_AFFIX = 0.5  # the prior probability that a run ends after an affix
cdef double LAST_LETTER = 0.5  # the prior probability that an affix ends after a letter
cdef double LEAST_BASE = 1e-36  # a long stem's base probability must not underflow in a float

cdef struct Entry:  # what a word's lattice needs to know of a string, by category
    float base[CATEGORIES]  # its probability under the base distribution
    int32_t count[CATEGORIES]

cdef struct Affix:  # what the cutting of runs needs to know of a string, by side
    float base
    int32_t count[2]  # as an affix, over the distinct runs
    uint8_t cuts[2]  # as a run: bit i is set if an affix starts after i letters

cdef struct Part:  # a stem or a run, kept at the letter where it starts
    uint8_t size, category

cdef struct Forward:  # the forward sums of one word's lattice, by boundary of the padded word
    double entering[ROOM][STATES]  # all paths to the boundary, and on into a state
    double leaving[ROOM][CATEGORIES]  # all paths whose part of a category ends there
    double arcs[ROOM][CATEGORIES][ROOM]  # those paths, unscaled, by that part's size less one
    int longest[ROOM]  # the size of the longest part that may end there


cdef inline int category_of(int side) noexcept nogil:
    return PRE if side == PREFIXES else SUF


@cython.final
cdef class Chain:
    """The state of the sampler: an analysis of each word of the table, and their counts."""

    cdef Substrings table
    # By letter of the table; `Spelling` in posterior.py explains the first four.
    cdef const uint8_t[::1] groups, hyphens, shortest_stems
    cdef const float[::1] shares
    cdef readonly uint8_t[:, ::1] votes  # how many calls of `vote` found each thing there
    cdef Part* parts
    # By id of a string
    cdef Entry* entries
    cdef Affix* affixes
    cdef list memory  # owns those three arrays

    cdef uint64_t random
    cdef double strengths[CATEGORIES]
    cdef double affix_strength
    cdef double tokens[CATEGORIES]
    cdef double types[CATEGORIES]
    cdef double forgotten_stems  # how many there were; 0 unless this sweep began by forgetting
    cdef double affix_tokens[2]
    cdef double transition_counts[STATES][STATES]  # with the prior's pseudo-counts
    # Derived by `refresh`
    cdef double transitions[STATES][STATES]
    cdef double base_weights[CATEGORIES]
    cdef double normalisers[CATEGORIES]

    def __cinit__(
        self,
        Substrings table not None,
        spelling,
        const double[:, ::1] transition_prior not None,
        double stem_strength,
        double run_strength,
        double affix_strength,
        uint64_t seed,
    ):
        cdef Buffer entries = Buffer(), affixes = Buffer(), parts = Buffer()
        cdef int old, new
        self.table, self.random, self.memory = table, seed, [entries, affixes, parts]
        self.groups, self.shares = spelling.groups, spelling.shares
        self.hyphens, self.shortest_stems = spelling.hyphens, spelling.shortest_stems
        self.entries = <Entry*>entries.reserve(table.sizes.shape[0] * sizeof(Entry))
        self.affixes = <Affix*>affixes.reserve(table.sizes.shape[0] * sizeof(Affix))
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
        cdef float base
        cdef int32_t id, last, parent
        with nogil:
            self.affixes[0].base = 1
            for id in range(1, table.sizes.shape[0]):
                if table.sizes[id] > LONGEST_RUN:
                    continue
                last, parent = table.places[id] + table.sizes[id] - 1, table.parents[id]
                base = bigram[self.groups[last - 1] if parent else 0, self.groups[last]]
                base *= LAST_LETTER * self.shares[last] * self.affixes[parent].base
                self.affixes[id].base = base
                self.entries[id].base[PRE] = base * prefix_bonus
                self.entries[id].base[SUF] = base * suffix_bonus
                if table.sizes[id] == 1:
                    self.entries[id].base[SUF] *= letter_bonus

    def stem_trigrams(self):
        """Counts of three groups of letters in a row, over the distinct stems."""
        counts = np.zeros((GROUPS, GROUPS, GROUPS), np.float32)
        cdef float[:, :, ::1] seen = counts
        cdef int32_t id, place, at
        cdef int first, second
        with nogil:
            for id in range(1, self.table.sizes.shape[0]):
                if self.entries[id].count[STM]:
                    first = second = 0
                    place = self.table.places[id]
                    for at in range(place, place + self.table.sizes[id]):
                        seen[first, second, self.groups[at]] += 1
                        first, second = second, self.groups[at]
                    seen[first, second, 0] += 1
        return counts

    def spell_stems(self, const float[:, :, ::1] trigram):
        """Set the base of stems, from the probability of each group after each two."""
        cdef Substrings table = self.table
        cdef int32_t id, last, parent
        cdef int first, second
        cdef double base
        with nogil:
            for id in range(1, table.sizes.shape[0]):
                last, parent = table.places[id] + table.sizes[id] - 1, table.parents[id]
                first = self.groups[last - 2] if table.sizes[id] > 2 else 0
                second = self.groups[last - 1] if parent else 0
                # The parent's spelling without its end, then the last letter, then the end
                base = self.entries[parent].base[STM] / trigram[first, second, 0] if parent else 1
                base *= trigram[first, second, self.groups[last]] * self.shares[last]
                base *= trigram[second, self.groups[last], 0]
                self.entries[id].base[STM] = max(base, LEAST_BASE)

    def resample_runs(self):
        """Cut each distinct run into affixes anew, and set the base of runs from those."""
        cdef Buffer memory = Buffer()
        cdef int32_t* runs = <int32_t*>memory.reserve(self.table.sizes.shape[0] * sizeof(int32_t))
        cdef int32_t run, count
        cdef int side
        with nogil:
            for side in range(SIDES):
                count = self.list_runs(side, runs)
                for _ in range(RUN_SWEEPS):
                    for run in range(count):
                        self.resample_run(runs[run], side)
            self.spell_runs()

    def sweep(self, const int32_t[::1] order, bint forget):
        """Resample each word. With `forget`, no stem is known until a word takes it again."""
        cdef Forward forward
        cdef int32_t turn, id
        with nogil:
            self.forgotten_stems = 0
            if forget:
                self.forgotten_stems, self.types[STM] = self.types[STM], 0
                for id in range(self.table.sizes.shape[0]):
                    self.entries[id].count[STM] = 0
            for turn in range(order.shape[0]):
                if turn % REFRESH_EVERY == 0:
                    self.refresh()
                if turn + 1 < order.shape[0]:
                    self.prefetch_entries(order[turn + 1])
                self.count_word(order[turn], -1, with_stems=not forget)
                self.filter_forward(order[turn], &forward)
                self.sample_backward(order[turn], &forward)
                self.count_word(order[turn], 1, with_stems=True)

    def vote(self):
        """Add the present analyses to `votes`, which has room for 255 calls."""
        cdef int32_t word
        with nogil:
            for word in range(self.table.starts.shape[0] - 1):
                self.vote_on(word)

    cdef inline int draw(self, const double* weights, int size, double total) noexcept nogil:
        """An index, by weight. Rounding never picks one of no weight, unless all are."""
        cdef double left = uniform(&self.random) * total
        cdef int index, chosen = 0
        for index in range(size):
            if weights[index] > 0:
                chosen, left = index, left - weights[index]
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
        for id in range(1, self.table.sizes.shape[0]):
            if self.table.sizes[id] <= LONGEST_RUN and (
                self.entries[id].count[category_of(side)] or self.affixes[id].cuts[side]
            ):
                runs[count] = id
                count += 1
        return count

    cdef void resample_run(self, int32_t id, int side) noexcept nogil:
        cdef int32_t heads[LONGEST_RUN + 1]  # by length, the run's beginnings
        cdef double forward[LONGEST_RUN + 1]
        cdef double arcs[LONGEST_RUN + 1][LONGEST_AFFIX]
        cdef int size, stop, width = self.table.sizes[id]
        cdef uint8_t cuts = 0
        heads[width], forward[0] = id, 1
        for stop in range(width, 1, -1):
            heads[stop - 1] = self.table.parents[heads[stop]]
        self.count_run(heads, width, side, -1)
        if self.entries[id].count[category_of(side)]:
            for stop in range(1, width + 1):
                forward[stop] = 0
                for size in range(1, min(stop, LONGEST_AFFIX) + 1):
                    arcs[stop][size - 1] = forward[stop - size] * self.affix_probability(
                        self.table.ending(heads[stop], size), side
                    )
                    forward[stop] += arcs[stop][size - 1]
            stop = width
            while stop:
                stop -= 1 + self.draw(arcs[stop], min(stop, LONGEST_AFFIX), forward[stop])
                cuts |= 1 << stop
        self.affixes[id].cuts[side] = cuts
        self.count_run(heads, width, side, 1)

    cdef void count_run(self, const int32_t* heads, int width, int side, int step) noexcept nogil:
        """Add `step` to the count of each affix of a run."""
        cdef int start, stop = width
        for start in range(width - 1, -1, -1):
            if self.affixes[heads[width]].cuts[side] & (1 << start):
                self.affixes[self.table.ending(heads[stop], stop - start)].count[side] += step
                self.affix_tokens[side] += step
                stop = start

    cdef void spell_runs(self) noexcept nogil:
        """The base of a run is the sum over all ways to cut it into affixes."""
        cdef int32_t id, rest, affix
        cdef int size
        cdef double prefixes, suffixes
        self.entries[0].base[PRE] = self.entries[0].base[SUF] = 1
        for id in range(1, self.table.sizes.shape[0]):
            if self.table.sizes[id] > LONGEST_RUN:
                continue
            rest, prefixes, suffixes = id, 0, 0
            for size in range(1, min(self.table.sizes[id], LONGEST_AFFIX) + 1):
                rest, affix = self.table.parents[rest], self.table.ending(id, size)
                prefixes += self.entries[rest].base[PRE] * self.affix_probability(affix, PREFIXES)
                suffixes += self.entries[rest].base[SUF] * self.affix_probability(affix, SUFFIXES)
            self.entries[id].base[PRE], self.entries[id].base[SUF] = prefixes, suffixes

    # Words, as sequences of stems and runs

    cdef void refresh(self) noexcept nogil:
        cdef int old, new, category
        cdef double total, types
        for old in range(STATES):
            total = 0
            for new in range(STATES):
                total += self.transition_counts[old][new]
            for new in range(STATES):
                self.transitions[old][new] = self.transition_counts[old][new] / total
        for category in range(CATEGORIES):
            types = self.types[category]
            if category == STM:
                types = max(types, self.forgotten_stems)
            self.base_weights[category] = self.strengths[category] + DISCOUNT * types
            self.normalisers[category] = 1 / (self.tokens[category] + self.strengths[category])

    cdef inline double weight(self, const Entry* entry, int category) noexcept nogil:
        """The numerator of the Pitman-Yor predictive probability (Pitman and Yor 1997)."""
        cdef double seen = max(entry.count[category] - DISCOUNT, 0)
        return seen + self.base_weights[category] * entry.base[category]

    cdef inline void prefetch_entries(self, int32_t word) noexcept nogil:
        cdef int32_t cell
        for cell in range(self.table.triangles[word], self.table.triangles[word + 1]):
            prefetch(&self.entries[self.table.cells[cell]])

    cdef void count_word(self, int32_t word, int step, bint with_stems) noexcept nogil:
        """Add `step`, 1 or -1, to the counts of a word's parts and transitions."""
        cdef const int32_t* cells = &self.table.cells[self.table.triangles[word]]
        cdef const Part* parts = self.parts + self.table.starts[word]
        cdef int32_t* count
        cdef int at = 1, old = EDGE, new
        while parts[at].size:
            new = parts[at].category
            if with_stems or new != STM:
                count = &self.entries[cells[cell_of(at, at + parts[at].size)]].count[new]
                if count[0] == 0 or count[0] + step == 0:
                    self.types[new] += step
                count[0] += step
            self.tokens[new] += step
            self.transition_counts[old][new] += step
            at, old = at + parts[at].size, new
        if old != EDGE:
            self.transition_counts[old][EDGE] += step

    cdef void filter_forward(self, int32_t word, Forward* forward) noexcept nogil:
        """Sum over a word's analyses (Mochihashi, Yamada and Ueda 2009).

        No part reaches over a hyphen. A stem may be shorter than the shortest only if it is all
        that lies between hyphens or the ends of the word, or is itself a hyphen.
        """
        cdef int32_t first = self.table.starts[word]
        cdef const int32_t* cells = &self.table.cells[self.table.triangles[word]]
        cdef const uint8_t* hyphens = &self.hyphens[first]
        cdef int end = self.table.starts[word + 1] - first - 1
        cdef int start, stop, size, shortest, new, earliest = 1
        cdef double prefix, stem, suffix, arc
        cdef const Entry* entry
        for new in range(STATES):
            forward.entering[1][new] = self.transitions[EDGE][new]
        for stop in range(2, end + 1):
            if hyphens[stop - 1] or hyphens[stop - 2]:
                earliest = stop - 1
            forward.longest[stop] = stop - earliest
            shortest = self.shortest_stems[first + stop - 1]
            if stop == end or hyphens[stop] or hyphens[stop - 1]:
                shortest = min(shortest, stop - earliest)
            prefix = stem = suffix = 0
            for size in range(1, stop - earliest + 1):
                start = stop - size
                entry = &self.entries[cells[cell_of(start, stop)]]
                arc = 0
                if size >= shortest:
                    arc = forward.entering[start][STM] * self.weight(entry, STM)
                forward.arcs[stop][STM][size - 1] = arc
                stem += arc
                if size <= LONGEST_RUN:
                    arc = forward.entering[start][PRE] * self.weight(entry, PRE)
                    forward.arcs[stop][PRE][size - 1] = arc
                    prefix += arc
                    arc = forward.entering[start][SUF] * self.weight(entry, SUF)
                    forward.arcs[stop][SUF][size - 1] = arc
                    suffix += arc
            forward.leaving[stop][PRE] = prefix * self.normalisers[PRE]
            forward.leaving[stop][STM] = stem * self.normalisers[STM]
            forward.leaving[stop][SUF] = suffix * self.normalisers[SUF]
            for new in range(STATES):
                forward.entering[stop][new] = (
                    forward.leaving[stop][PRE] * self.transitions[PRE][new]
                    + forward.leaving[stop][STM] * self.transitions[STM][new]
                    + forward.leaving[stop][SUF] * self.transitions[SUF][new]
                )

    cdef void sample_backward(self, int32_t word, const Forward* forward) noexcept nogil:
        """Draw the word's parts from its forward sums, the last one first."""
        cdef int32_t first = self.table.starts[word]
        cdef int stop = self.table.starts[word + 1] - first - 1
        cdef int category, longest, size, following = EDGE
        cdef double weights[CATEGORIES]
        cdef double total
        while stop > 1:
            for category in range(CATEGORIES):
                weights[category] = (
                    forward.leaving[stop][category] * self.transitions[category][following]
                )
            category = self.draw(weights, CATEGORIES, forward.entering[stop][following])
            longest = forward.longest[stop]
            if category != STM:
                longest = min(longest, LONGEST_RUN)
            total = forward.leaving[stop][category] / self.normalisers[category]
            size = 1 + self.draw(forward.arcs[stop][category], longest, total)
            stop, following = stop - size, category
            self.parts[first + stop] = Part(size, category)

    cdef void vote_on(self, int32_t word) noexcept nogil:
        cdef const int32_t* cells = &self.table.cells[self.table.triangles[word]]
        cdef int32_t first = self.table.starts[word]
        cdef int at = 1, inside, side, previous = EDGE
        cdef uint8_t cuts
        cdef Part part = self.parts[first + at]
        while part.size:
            if part.category == SUF:
                self.votes[BEFORE_SUFFIXES, first + at] += 1
            elif previous == PRE:
                self.votes[AFTER_PREFIXES, first + at] += 1
            elif previous != EDGE:
                self.votes[IN_COMPOUND, first + at] += 1
            for inside in range(part.size):
                self.votes[KINDS + part.category, first + at + inside] += 1
            if part.category != STM:
                side = PREFIXES if part.category == PRE else SUFFIXES
                cuts = self.affixes[cells[cell_of(at, at + part.size)]].cuts[side]
                for inside in range(1, part.size):
                    if cuts & (1 << inside):
                        self.votes[AMONG_PREFIXES + side, first + at + inside] += 1
            at, previous = at + part.size, part.category
            part = self.parts[first + at]
