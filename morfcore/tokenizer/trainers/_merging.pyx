"""The state of byte-pair training (Sennrich et al. 2016), with pairs weighed by given cuts.

A place is an offset into the units' text, and some places are cuts. An occurrence of a pair scores
its unit's weight. If its tokens meet at a cut, and do not also start and end at cuts, it loses
`penalty` times that weight. So tokens join within pieces first, and then as whole pieces.

Invariants: a pair's score is the sum over its present occurrences, in whole numbers, so it does not
drift. Each pair that occurs often enough has a heap entry with at least its score.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t

from morfcore.core._heap cimport Heap, HeapEntry, heap_pop, heap_push
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._pairs cimport Pairs
from morfcore.core._strings cimport Strings

cdef enum:
    SCORE_SCALE = 256  # steps of a score in a weight of 1
    BYTES = 256
    MOST_LINKS_PER_PLACE = 3  # one at the start, and two for each of the joins

cdef struct Place:  # only a place where a token starts is kept up to date
    int32_t token
    int32_t pair    # of this token and the next, or NONE
    int32_t unit
    uint8_t width   # of this token
    uint8_t behind  # the width of the token before it in the unit, or 0

cdef struct Link:  # in a pair's list of the places where it has occurred, from left to right
    int32_t place, next

cdef struct Tally:
    int64_t score
    int64_t count        # of its occurrences in the text
    int32_t first, last  # links; 0 is none
    bint risen           # whether it waits for a new heap entry


@cython.final
cdef class Merger:
    """Units as sequences of tokens."""

    cdef Strings units
    cdef const double[::1] weights, counts
    cdef const uint8_t[::1] cuts
    cdef double penalty
    cdef int64_t least_count
    cdef readonly double saved  # the weight of the tokens that merges have removed
    cdef const float[::1] bonuses
    cdef Pairs pairs
    cdef Place* places
    cdef Link* links
    cdef Tally* tallies  # by pair
    cdef int32_t* risen
    cdef int32_t link_count, risen_count
    cdef Heap heap       # of pairs, by negated score
    cdef Buffer place_memory, link_memory, tally_memory, risen_memory, heap_memory

    def __cinit__(
        self,
        Strings units not None,
        const double[::1] weights not None,
        const double[::1] counts not None,
        const uint8_t[::1] cuts not None,
        double penalty,
        int64_t least_count,
        const int32_t[::1] tokens not None,
        const float[::1] bonuses,
    ):
        """`cuts` has a flag for each place, and for the end. `tokens` has the token that starts at
        each place at first, or NONE. A pair that meets at a place gains its bonus, if any."""
        cdef Py_ssize_t size = units.starts[units.size]
        cdef int32_t unit, at, start, stop, last
        if not weights.shape[0] == counts.shape[0] == units.size:
            raise ValueError("there must be one weight for each unit")
        if cuts.shape[0] != size + 1 or tokens.shape[0] != size:
            raise ValueError("there must be a flag and a token for each place")
        if bonuses is not None and bonuses.shape[0] < size:
            raise ValueError("there must be a bonus for each place, or none")
        if size >= INT32_MAX // MOST_LINKS_PER_PLACE:
            raise OverflowError("the distinct units pass the limit of 700 MB")
        self.units, self.weights, self.cuts, self.penalty = units, weights, cuts, penalty
        self.counts, self.least_count = counts, max(least_count, 1)
        self.pairs, self.bonuses = Pairs(), bonuses
        self.place_memory, self.link_memory, self.tally_memory = Buffer(), Buffer(), Buffer()
        self.risen_memory, self.heap_memory = Buffer(), Buffer()
        self.places = <Place*>self.place_memory.reserve(size * sizeof(Place))
        self.links = <Link*>self.link_memory.reserve(
            (MOST_LINKS_PER_PLACE * size + 1) * sizeof(Link)
        )
        for unit in range(units.size):
            start, stop = units.starts[unit], units.starts[unit + 1]
            if stop - start >= BYTES:
                raise ValueError("a unit is too long")
            last = start
            for at in range(start, stop):
                self.places[at] = Place(tokens[at], NONE, unit, 1, at - last)
                if at > start and tokens[at] == NONE:
                    self.places[last].width += 1
                else:
                    last = at
            at = start
            while at < last:
                self.enter(at)
                at += self.places[at].width

    def best(self):
        """Take the ids of the pair with the highest score, or None if no frequent pair is left."""
        cdef HeapEntry entry
        cdef Tally* tally
        cdef int32_t i
        for i in range(self.risen_count):
            self.tallies[self.risen[i]].risen = False
            self.offer(self.risen[i])
        self.risen_count = 0
        while self.heap.size:
            entry = heap_pop(&self.heap)
            tally = &self.tallies[entry.item]
            if tally.count >= self.least_count and tally.score == -entry.key:
                return self.pairs.items[entry.item].first, self.pairs.items[entry.item].second
            self.offer(entry.item)
        return None

    def merge(self, int32_t left, int32_t right, int32_t token):
        """Replace each occurrence of a pair by `token`."""
        cdef int32_t at, pair = self.pairs.find(left, right)
        cdef int32_t link = 0 if pair == NONE else self.tallies[pair].first
        while link:
            at, link = self.links[link].place, self.links[link].next
            if self.places[at].pair == pair:
                self.join(at, token)

    cdef int join(self, int32_t at, int32_t token) except -1:
        cdef Place* place = &self.places[at]
        cdef int32_t second = at + place.width
        cdef bint followed = self.places[second].pair != NONE
        if place.behind:
            self.leave(at - place.behind)
        self.leave(at)
        if followed:
            self.leave(second)
        place.token = token
        self.saved += self.weights[place.unit]
        place.width += self.places[second].width
        if place.behind:
            self.enter(at - place.behind)
        if followed:
            self.places[at + place.width].behind = place.width
            self.enter(at)
        return 0

    cdef inline int64_t score(self, int32_t at) noexcept:
        cdef int32_t unit = self.places[at].unit, middle = at + self.places[at].width
        cdef int32_t stop = middle + self.places[middle].width
        cdef double weight = SCORE_SCALE * self.weights[unit]
        if self.cuts[middle] and not (self.cuts[at] and self.cuts[stop]):
            weight *= 1 - self.penalty
        if self.bonuses is not None:
            weight += SCORE_SCALE * self.bonuses[middle]
        return <int64_t>weight

    cdef int enter(self, int32_t at) except -1:
        """Count the pair that starts at a place."""
        cdef Place* place = &self.places[at]
        place.pair = self.pairs.intern(place.token, self.places[at + place.width].token)
        self.tallies = <Tally*>self.tally_memory.reserve(self.pairs.size * sizeof(Tally))
        cdef Tally* tally = &self.tallies[place.pair]
        self.link_count += 1
        self.links[self.link_count] = Link(at, 0)
        if tally.last:
            self.links[tally.last].next = self.link_count
        else:
            tally.first = self.link_count
        tally.last = self.link_count
        tally.count += <int64_t>self.counts[place.unit]
        tally.score += self.score(at)
        return self.note_rise(place.pair)

    cdef int leave(self, int32_t at) except -1:
        """Undo `enter`; the link stays, and `merge` passes over it."""
        cdef int32_t pair = self.places[at].pair
        cdef int64_t score = self.score(at)
        self.places[at].pair = NONE
        self.tallies[pair].count -= <int64_t>self.counts[self.places[at].unit]
        self.tallies[pair].score -= score
        return self.note_rise(pair) if score < 0 else 0

    cdef inline int note_rise(self, int32_t pair) except -1:
        if not self.tallies[pair].risen:
            self.tallies[pair].risen = True
            self.risen = <int32_t*>self.risen_memory.reserve(self.pairs.size * sizeof(int32_t))
            self.risen[self.risen_count] = pair
            self.risen_count += 1
        return 0

    cdef int offer(self, int32_t pair) except -1:
        if self.tallies[pair].count >= self.least_count:
            self.heap.entries = <HeapEntry*>self.heap_memory.reserve(
                (self.heap.size + 1) * sizeof(HeapEntry)
            )
            heap_push(&self.heap, -self.tallies[pair].score, pair)
        return 0
