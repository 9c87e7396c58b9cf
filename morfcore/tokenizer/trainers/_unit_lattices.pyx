"""All ways to spell each unit with candidate tokens, and two sums over them.

A path costs its tokens' costs times the unit's weight, plus its cuts' costs times the unit's morph
weight. `appraise` finds what each token saves on the cheapest paths. `add_gradient` finds how the
expected cost changes with each token's score, when paths are drawn by their scores.

Invariants: a unit's arcs are in the order of their starts. A letter that is not `required` also has
a fallback arc, so each unit has a path. Tokens 0 to FALLBACKS - 1 are those arcs, by the letter's
width; the candidates follow. Each sum runs over the units in a fixed order.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport read_letter
from morfcore.core._memory cimport Buffer, choose
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport ROOT, Trie

cdef enum:
    ROOM = 256  # places in a unit, with its end
    RUN = 32    # neighbouring units that go to the same part, and to the same batch
    FALLBACK_TOKENS = 4
    USUAL_ARCS = 8  # for each place; seldom passed, and room is free until it is touched

cdef double SMALLEST_SUM = 1e-250

FALLBACKS = FALLBACK_TOKENS

cpdef enum Column:  # of an appraisal
    USES     # the weight of the token's uses on the cheapest paths
    SAVING   # what those would lose without it, or for an absent token, gain with it
    LARGEST  # the most that one occurrence in the text adds to that
    COLUMNS

cdef packed struct Arc:
    int32_t token
    uint8_t start, stop


@cython.final
cdef class CandidateTrie:
    """The candidates, ready for any number of threads to make lattices with."""

    cdef Trie trie
    cdef const uint8_t[::1] required

    def __cinit__(self, Strings candidates not None, const uint8_t[::1] required not None):
        """`candidates` are in code point order."""
        if required.shape[0] != candidates.size:
            raise ValueError("there must be a flag for each candidate")
        self.trie, self.required = Trie(candidates), required

    def lattices(
        self,
        Strings units not None,
        const double[::1] weights not None,
        const double[::1] counts not None,
        const float[::1] cut_costs not None,
        int part,
        int parts,
    ):
        """Those of one part of the units. `cut_costs` has an item for each place."""
        cdef UnitLattices new = UnitLattices.__new__(UnitLattices)
        cdef int32_t unit
        if not weights.shape[0] == counts.shape[0] == units.size:
            raise ValueError("there must be one weight for each unit")
        if cut_costs.shape[0] != units.starts[units.size] + 1 or not 0 <= part < parts:
            raise ValueError("there must be a cost for each place, and the part must exist")
        new.units, new.weights, new.counts, new.cut_costs = units, weights, counts, cut_costs
        new.token_count = FALLBACK_TOKENS + self.required.shape[0]
        new.make_room(units.size // parts + RUN, USUAL_ARCS * cut_costs.shape[0] // parts)
        with nogil:
            for unit in range(units.size):
                if unit // RUN % parts == part:
                    self.add_lattice(new, unit)
        return new

    cdef int add_lattice(self, UnitLattices lattices, int32_t unit) except -1 nogil:
        cdef const uint8_t* text = lattices.units.text(unit)
        cdef int start = 0, at, width, size = lattices.units.width(unit)
        cdef int64_t count = lattices.firsts[lattices.size]
        cdef int32_t cell, id
        cdef uint32_t letter
        cdef bint covered
        if lattices.units.width(unit) >= ROOM:
            raise ValueError("a unit is too long")
        cdef Arc* arcs = <Arc*>lattices.arc_memory.reserve(
            (count + size * (size + 1)) * sizeof(Arc)
        )
        while start < size:
            width = read_letter(text + start, &letter)
            cell, covered = ROOT, False
            for at in range(start, size):
                cell = self.trie.step(cell, text[at])
                if cell == NONE:
                    break
                id = self.trie.cells[cell].id
                arcs[count] = Arc(FALLBACK_TOKENS + id, start, at + 1)
                count += id != NONE
                if at + 1 == start + width:
                    covered = id != NONE and self.required[id]
            if not covered:
                arcs[count] = Arc(width - 1, start, start + width)
                count += 1
            start += width
        lattices.arcs, lattices.ids[lattices.size] = arcs, unit
        lattices.size += 1
        lattices.firsts[lattices.size] = count
        return 0


@cython.final
cdef class UnitLattices:
    """The arcs of some units. One thread at a time may use them."""

    cdef Strings units
    cdef const double[::1] weights, counts
    cdef const float[::1] cut_costs
    cdef Py_ssize_t size, token_count
    cdef int32_t* ids     # the unit of each lattice
    cdef int64_t* firsts  # lattice i has arcs[firsts[i]:firsts[i + 1]]
    cdef Arc* arcs
    cdef Buffer id_memory, first_memory, arc_memory

    def __init__(self):
        raise TypeError("lattices come from a CandidateTrie")

    cdef int make_room(self, size_t lattices, size_t arcs) except -1:
        self.id_memory, self.first_memory, self.arc_memory = Buffer(), Buffer(), Buffer()
        self.ids = <int32_t*>self.id_memory.reserve(lattices * sizeof(int32_t))
        self.firsts = <int64_t*>self.first_memory.reserve((lattices + 1) * sizeof(int64_t))
        self.arcs = <Arc*>self.arc_memory.reserve(arcs * sizeof(Arc))
        return 0

    def copy(self):
        """Lattices that can be narrowed apart from these."""
        cdef UnitLattices new = UnitLattices.__new__(UnitLattices)
        new.units, new.weights, new.counts = self.units, self.weights, self.counts
        new.cut_costs, new.size, new.token_count = self.cut_costs, self.size, self.token_count
        new.make_room(self.size, self.firsts[self.size])
        with nogil:
            memcpy(new.ids, self.ids, self.size * sizeof(int32_t))
            memcpy(new.firsts, self.firsts, (self.size + 1) * sizeof(int64_t))
            memcpy(new.arcs, self.arcs, self.firsts[self.size] * sizeof(Arc))
        return new

    def narrow(self, const uint8_t[::1] kept not None):
        """Drop the other tokens' arcs, and number the kept tokens from 0."""
        cdef Buffer memory = Buffer()
        cdef int32_t* numbers = <int32_t*>memory.reserve(self.token_count * sizeof(int32_t))
        cdef int64_t i, lattice, first = 0, count = 0
        cdef Arc* arcs = self.arcs
        cdef Arc arc
        if kept.shape[0] != self.token_count or not all(kept[:FALLBACK_TOKENS]):
            raise ValueError("there must be a flag for each token, and the fallbacks must stay")
        with nogil:
            self.token_count = 0
            for i in range(kept.shape[0]):
                numbers[i] = self.token_count if kept[i] else NONE
                self.token_count += kept[i] != 0
            for lattice in range(self.size):
                for i in range(first, self.firsts[lattice + 1]):
                    arc = arcs[i]
                    arc.token = numbers[arc.token]
                    arcs[count] = arc
                    count += arc.token != NONE
                first, self.firsts[lattice + 1] = self.firsts[lattice + 1], count

    def appraise(
        self,
        const double[::1] morph_weights not None,
        const float[::1] costs not None,
        const uint8_t[::1] present not None,
        double[:, ::1] table not None,
        uint8_t[::1] lengths not None,
    ):
        """Add to `table`, which has a row for each token; write the tokens of each unit's path."""
        cdef Py_ssize_t i
        self.check(morph_weights.shape[0], costs.shape[0])
        self.check(lengths.shape[0], present.shape[0])
        if table.shape[0] != self.token_count or table.shape[1] != COLUMNS:
            raise ValueError("there must be one row for each token")
        with nogil:
            for i in range(self.size):
                lengths[self.ids[i]] = self.appraise_unit(
                    i, morph_weights[self.ids[i]], &costs[0], &present[0], &table[0, 0]
                )

    def add_gradient(
        self,
        const double[::1] morph_weights not None,
        const double[::1] factors not None,
        const float[::1] costs not None,
        double[::1] gradient not None,
        int batch,
        int batches,
    ):
        """Add one batch of the units to `gradient`. A token's factor is exp(its score)."""
        cdef Py_ssize_t i
        self.check(morph_weights.shape[0], factors.shape[0])
        if not costs.shape[0] == gradient.shape[0] == self.token_count or not 0 <= batch < batches:
            raise ValueError("there must be one item for each token, and the batch must exist")
        with nogil:
            for i in range(self.size):
                if i // RUN % batches == batch:
                    self.add_unit_gradient(
                        i, morph_weights[self.ids[i]], &factors[0], &costs[0], &gradient[0]
                    )

    cdef int check(self, Py_ssize_t unit_count, Py_ssize_t token_count) except -1:
        if unit_count != self.units.size or token_count != self.token_count:
            raise ValueError("there must be one item for each unit, and one for each token")
        return 0

    cdef inline int price_cuts(self, int32_t unit, double morph_weight, float* cuts) noexcept nogil:
        """Write the cost of a cut at each place, for a weight of 1; return the unit's width."""
        cdef int at, size = self.units.width(unit)
        cdef float ratio = morph_weight / self.weights[unit]
        for at in range(size + 1):
            cuts[at] = ratio * self.cut_costs[self.units.starts[unit] + at]
        return size

    cdef int appraise_unit(
        self,
        Py_ssize_t lattice,
        double morph_weight,
        const float* costs,
        const uint8_t* present,
        double* table,
    ) noexcept nogil:
        """Return the number of tokens on the cheapest path."""
        cdef int32_t unit = self.ids[lattice]
        cdef const Arc* arcs = self.arcs + self.firsts[lattice]
        cdef int i, at, count = self.firsts[lattice + 1] - self.firsts[lattice]
        cdef float cuts[ROOM]
        cdef float before[ROOM]   # the cheapest way to a place, with the cut there
        cdef float after[ROOM]    # the cheapest way on from it, with the cut there
        cdef float detours[ROOM]  # at a cut of the best path: the best path without its next arc
        cdef int choices[ROOM]    # the first arc of the way on
        cdef int next_cuts[ROOM]  # the best path's first cut at or after a place
        cdef int size = self.price_cuts(unit, morph_weight, cuts)
        cdef int length
        cdef float cost
        cdef Arc arc
        for at in range(size + 1):
            before[at] = after[at] = detours[at] = INFINITY
            choices[at] = NONE
        before[0] = after[size] = 0
        for i in range(count - 1, -1, -1):
            arc = arcs[i]
            if present[arc.token]:
                cost = cuts[arc.start] + costs[arc.token] + after[arc.stop]
                choices[arc.start] = choose(cost < after[arc.start], i, choices[arc.start])
                after[arc.start] = min(after[arc.start], cost)
        if not after[0] < INFINITY:
            return 0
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
        at = length = 0
        while at < size:
            arc = arcs[choices[at]]
            length += arc.token + 1 if arc.token < FALLBACK_TOKENS else 1
            table[<int>COLUMNS * arc.token + <int>USES] += self.weights[unit]
            if detours[at] < INFINITY:
                self.credit(unit, table + <int>COLUMNS * arc.token, detours[at] - after[0])
            at = arc.stop
        return length

    cdef inline void credit(self, int32_t unit, double* row, double saving) noexcept nogil:
        saving *= self.weights[unit]
        row[<int>SAVING] += saving
        row[<int>LARGEST] = max(row[<int>LARGEST], saving / self.counts[unit])

    cdef void add_unit_gradient(
        self,
        Py_ssize_t lattice,
        double morph_weight,
        const double* factors,
        const float* costs,
        double* gradient,
    ) noexcept nogil:
        """Forward and backward in the expectation semiring (Li and Eisner 2009)."""
        cdef int32_t unit = self.ids[lattice]
        cdef const Arc* arcs = self.arcs + self.firsts[lattice]
        cdef int i, at, count = self.firsts[lattice + 1] - self.firsts[lattice]
        cdef float cuts[ROOM]
        # Sums over partial paths of their factors, and of their factors times their costs.
        cdef double before[ROOM]
        cdef double before_costs[ROOM]
        cdef double after[ROOM]
        cdef double after_costs[ROOM]
        cdef int size = self.price_cuts(unit, morph_weight, cuts)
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
