"""All ways to spell each unit with candidate tokens, and two sums over them.

A path costs its tokens' costs times the unit's weight, plus its cuts' costs times the unit's morph
weight. `appraise` finds what each token saves on the cheapest paths. `add_gradient` finds how the
expected cost changes with each token's score, when paths are drawn by their scores.

Invariants: a unit's arcs are in the order of their starts. A letter that is not `required` also has
a fallback arc, so each unit has a path. Tokens 0 to FALLBACKS - 1 are those arcs, by the letter's
width; the candidates follow. Each sum runs over one part of the units, in a fixed order.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport read_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport ROOT, Trie

cdef enum:
    ROOM = 256  # places in a unit, with its end
    RUN = 32    # neighbouring units that go to the same part
    FALLBACK_TOKENS = 4

cdef double SMALLEST_SUM = 1e-250

FALLBACKS = FALLBACK_TOKENS

cpdef enum Column:  # of an appraisal
    USES     # the weight of the token's uses on the cheapest paths
    SAVING   # what those would lose without it, or for an absent token, gain with it
    LARGEST  # the most that one occurrence in the text adds to that
    COLUMNS

cdef struct Arc:
    int32_t token
    uint8_t start, stop


@cython.final
cdef class UnitLattices:
    """The arcs of all units. Threads may share the sums, but no other method."""

    cdef Strings units
    cdef const double[::1] weights, morph_weights, occurrence_shares
    cdef const float[::1] cut_costs
    cdef Arc* arcs
    cdef int64_t* firsts  # unit i has arcs[firsts[i]:firsts[i + 1]]
    cdef Py_ssize_t token_count
    cdef uint8_t* lengths  # by unit
    cdef Buffer arc_memory, first_memory, length_memory

    def __cinit__(
        self,
        Strings units not None,
        const double[::1] weights not None,
        const double[::1] morph_weights not None,
        const double[::1] occurrence_shares not None,
        const float[::1] cut_costs not None,
        Strings candidates not None,
        const uint8_t[::1] required not None,
    ):
        """`candidates` are in code point order. `cut_costs` has an item for each place.

        A unit's occurrence share is the part of its count that one occurrence makes.
        """
        cdef Trie trie = Trie(candidates)
        cdef Py_ssize_t size = units.starts[units.size]
        cdef int32_t unit
        if {len(weights), len(morph_weights), len(occurrence_shares)} != {units.size}:
            raise ValueError("there must be one weight for each unit")
        if cut_costs.shape[0] != size + 1 or required.shape[0] != candidates.size:
            raise ValueError("there must be a cost for each place, and a flag for each candidate")
        self.units, self.weights, self.morph_weights = units, weights, morph_weights
        self.occurrence_shares, self.cut_costs = occurrence_shares, cut_costs
        self.token_count = FALLBACK_TOKENS + candidates.size
        self.arc_memory, self.first_memory, self.length_memory = Buffer(), Buffer(), Buffer()
        self.lengths = <uint8_t*>self.length_memory.reserve(units.size + 1)
        self.firsts = <int64_t*>self.first_memory.reserve((units.size + 1) * sizeof(int64_t))
        self.arc_memory.reserve(8 * size * sizeof(Arc))  # seldom passed, and free until touched
        for unit in range(units.size):
            if units.width(unit) >= ROOM:
                raise ValueError("a unit is too long")
            self.add_arcs(unit, trie, required)

    cdef int add_arcs(self, int32_t unit, Trie trie, const uint8_t[::1] required) except -1:
        cdef const uint8_t* text = self.units.text(unit)
        cdef int start = 0, at, width, size = self.units.width(unit)
        cdef int64_t count = self.firsts[unit]
        cdef int32_t cell, id
        cdef uint32_t letter
        cdef bint covered
        self.arcs = <Arc*>self.arc_memory.reserve((count + size * (size + 1)) * sizeof(Arc))
        while start < size:
            width = read_letter(text + start, &letter)
            cell, covered = ROOT, False
            for at in range(start, size):
                cell = trie.step(cell, text[at])
                if cell == NONE:
                    break
                id = trie.cells[cell].id
                if id != NONE:
                    self.arcs[count] = Arc(FALLBACK_TOKENS + id, start, at + 1)
                    count += 1
                    covered |= at + 1 == start + width and required[id]
            if not covered:
                self.arcs[count] = Arc(width - 1, start, start + width)
                count += 1
            start += width
        self.firsts[unit + 1] = count
        return 0

    def weigh_morphs(self, const double[::1] morph_weights not None):
        """Give each unit another morph weight."""
        if morph_weights.shape[0] != self.units.size:
            raise ValueError("there must be one weight for each unit")
        self.morph_weights = morph_weights

    def path_lengths(self):
        """A byte for each unit: the tokens on its cheapest path at the last appraisal."""
        return self.lengths[:self.units.size]

    def renumber(self, const uint8_t[::1] kept not None):
        """Drop the other tokens' arcs, and number the kept tokens from 0."""
        cdef Buffer memory = Buffer()
        cdef int32_t* numbers = <int32_t*>memory.reserve(self.token_count * sizeof(int32_t))
        cdef int64_t i, first = 0, count = 0
        cdef int32_t unit
        self.check(kept.shape[0], 0, 1)
        self.token_count = 0
        for i in range(kept.shape[0]):
            numbers[i] = self.token_count if kept[i] else NONE
            self.token_count += kept[i] != 0
        for unit in range(self.units.size):
            for i in range(first, self.firsts[unit + 1]):
                self.arcs[count] = self.arcs[i]
                self.arcs[count].token = numbers[self.arcs[i].token]
                count += self.arcs[count].token != NONE
            first, self.firsts[unit + 1] = self.firsts[unit + 1], count

    def appraise(
        self,
        const float[::1] costs not None,
        const uint8_t[::1] present not None,
        double[:, ::1] table not None,
        int part,
        int parts,
    ):
        """Add one part of the units to `table`, which has a row for each token."""
        cdef int32_t unit
        self.check(costs.shape[0], part, parts)
        if not present.shape[0] == table.shape[0] == self.token_count or table.shape[1] != COLUMNS:
            raise ValueError("there must be one row for each token")
        with nogil:
            for unit in range(self.units.size):
                if unit // RUN % parts == part:
                    self.appraise_unit(unit, &costs[0], &present[0], &table[0, 0])

    def add_gradient(
        self,
        const double[::1] factors not None,
        const float[::1] costs not None,
        double[::1] gradient not None,
        int part,
        int parts,
    ):
        """Add one part of the units to `gradient`. A token's factor is exp(its score)."""
        cdef int32_t unit
        self.check(factors.shape[0], part, parts)
        if not costs.shape[0] == gradient.shape[0] == self.token_count:
            raise ValueError("there must be one item for each token")
        with nogil:
            for unit in range(self.units.size):
                if unit // RUN % parts == part:
                    self.add_unit_gradient(unit, &factors[0], &costs[0], &gradient[0])

    cdef int check(self, Py_ssize_t token_count, int part, int parts) except -1:
        if token_count != self.token_count or not 0 <= part < parts:
            raise ValueError("there must be one item for each token, and the part must exist")
        return 0

    cdef inline int price_cuts(self, int32_t unit, float* cuts) noexcept nogil:
        """Write the cost of a cut at each place, for a weight of 1; return the unit's width."""
        cdef int at, size = self.units.width(unit)
        cdef float ratio = self.morph_weights[unit] / self.weights[unit]
        for at in range(size + 1):
            cuts[at] = ratio * self.cut_costs[self.units.starts[unit] + at]
        return size

    cdef void appraise_unit(
        self, int32_t unit, const float* costs, const uint8_t* present, double* table
    ) noexcept nogil:
        cdef const Arc* arcs = self.arcs + self.firsts[unit]
        cdef int i, at, count = self.firsts[unit + 1] - self.firsts[unit]
        cdef float cuts[ROOM]
        cdef float before[ROOM]   # the cheapest way to a place, with the cut there
        cdef float after[ROOM]    # the cheapest way on from it, with the cut there
        cdef float detours[ROOM]  # at a cut of the best path: the best path without its next arc
        cdef int choices[ROOM]    # the first arc of the way on
        cdef int next_cuts[ROOM]  # the best path's first cut at or after a place
        cdef int size = self.price_cuts(unit, cuts)
        cdef float cost
        cdef Arc arc
        for at in range(size + 1):
            before[at] = after[at] = detours[at] = INFINITY
        before[0] = after[size] = 0
        for i in range(count - 1, -1, -1):
            arc = arcs[i]
            if present[arc.token]:
                cost = cuts[arc.start] + costs[arc.token] + after[arc.stop]
                if cost < after[arc.start]:
                    after[arc.start], choices[arc.start] = cost, i
        if not after[0] < INFINITY:
            return
        next_cuts[0] = at = 0
        while at < size:
            arc = arcs[choices[at]]
            for at in range(arc.start + 1, arc.stop + 1):
                next_cuts[at] = arc.stop
            at = arc.stop
        for i in range(count):
            arc = arcs[i]
            cost = before[arc.start] + costs[arc.token]
            if present[arc.token]:
                before[arc.stop] = min(before[arc.stop], cost + cuts[arc.stop])
                # Any path without an arc has another that spans the first byte of it.
                at = next_cuts[arc.start]
                while at < arc.stop:
                    if choices[at] != i:
                        detours[at] = min(detours[at], cost + after[arc.stop])
                    at = next_cuts[at + 1]
            elif cost + after[arc.stop] < after[0]:
                cost += after[arc.stop]
                self.credit(unit, table + <int>COLUMNS * arc.token, after[0] - cost)
        at = self.lengths[unit] = 0
        while at < size:
            arc = arcs[choices[at]]
            self.lengths[unit] += arc.token + 1 if arc.token < FALLBACK_TOKENS else 1
            table[<int>COLUMNS * arc.token + <int>USES] += self.weights[unit]
            if detours[at] < INFINITY:
                self.credit(unit, table + <int>COLUMNS * arc.token, detours[at] - after[0])
            at = arc.stop

    cdef inline void credit(self, int32_t unit, double* row, double saving) noexcept nogil:
        saving *= self.weights[unit]
        row[<int>SAVING] += saving
        row[<int>LARGEST] = max(row[<int>LARGEST], saving * self.occurrence_shares[unit])

    cdef void add_unit_gradient(
        self, int32_t unit, const double* factors, const float* costs, double* gradient
    ) noexcept nogil:
        """Forward and backward in the expectation semiring (Li and Eisner 2009)."""
        cdef const Arc* arcs = self.arcs + self.firsts[unit]
        cdef int i, at, count = self.firsts[unit + 1] - self.firsts[unit]
        cdef float cuts[ROOM]
        # Sums over partial paths of their factors, and of their factors times their costs.
        cdef double before[ROOM]
        cdef double before_costs[ROOM]
        cdef double after[ROOM]
        cdef double after_costs[ROOM]
        cdef int size = self.price_cuts(unit, cuts)
        cdef double factor, onward, expected, scale
        cdef Arc arc
        for at in range(size + 1):
            before[at] = before_costs[at] = after[at] = after_costs[at] = 0
        before[0] = after[size] = 1
        for i in range(count):
            arc = arcs[i]
            factor = factors[arc.token]
            before[arc.stop] += factor * before[arc.start]
            before_costs[arc.stop] += factor * (
                before_costs[arc.start] + before[arc.start] * (costs[arc.token] + cuts[arc.stop])
            )
        if not before[size] > SMALLEST_SUM:  # too long a unit for these sums
            return
        expected, scale = before_costs[size] / before[size], self.weights[unit] / before[size]
        for i in range(count - 1, -1, -1):
            arc = arcs[i]
            factor = factors[arc.token]
            onward = after_costs[arc.stop] + after[arc.stop] * (costs[arc.token] + cuts[arc.stop])
            after[arc.start] += factor * after[arc.stop]
            after_costs[arc.start] += factor * onward
            gradient[arc.token] += scale * factor * (
                before[arc.start] * (onward - expected * after[arc.stop])
                + before_costs[arc.start] * after[arc.stop]
            )
