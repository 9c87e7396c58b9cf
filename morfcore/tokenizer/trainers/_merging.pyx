"""Byte-pair training (Sennrich et al. 2016), with pairs weighed by given cuts.

An occurrence of a pair scores its unit's weight. If its tokens meet at a cut, and do not also start
and end at cuts, it loses `penalty` times that weight. So tokens join within pieces first, and then
as whole pieces.

All occurrences of a pair arise at once, when the newer of its tokens is made. So a pair that is too
rare then is never recorded, and the places of the others lie side by side, from left to right.

Invariants: a token's first and last cell hold its id, and a cell where a token once started never
holds that id again. A pair's score is the sum over its present occurrences, in whole numbers, so it
does not drift. Each pair that occurs often enough has a heap entry with at least its score.
"""

cimport cython
from libc.math cimport fabs, frexp, ldexp
from libc.stdint cimport INT32_MAX, UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy, memmove

from morfcore.core._heap cimport Heap, HeapEntry, heap_pop, heap_push
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._output cimport Output
from morfcore.core._pairs cimport Pair, Pairs, hash_pair
from morfcore.core._strings cimport Strings, StringSet

from morfcore.tokenizer.trainers._candidates import LONGEST_TOKEN

cdef enum:
    SCORE_BITS = 60    # hold the largest score that the units allow
    LOOK_AHEAD = 12    # so many places on, the cells are fetched in advance
    MOST_PAIRS_PER_CELL = 3  # occurrences: one at the start, and two for each join
    SLACK_SHARE = 8          # places may grow by one in so many before they are compacted
    CELLS_PER_PAIR = 4       # for each frequent pair, in all but the smallest texts

# A unit is a header, a cell for each byte, and a cell with the token END. From its lowest bit on, a
# cell has its offset in the unit, a flag for a cut before it, and a token.
cdef enum:
    HEADER_CELLS = 2
    OFFSET = 0xFF
    CUT = 0x100
    TOKEN_SHIFT = 9
    END = (1 << 23) - 1

cdef enum Side:  # of a neighbour
    LEFT, RIGHT

cdef struct Header:
    float weight
    uint32_t count  # of the unit in the text, as far as it matters

cdef struct Size:  # of a token
    uint8_t width, letters

cdef struct Tally:  # of some occurrences of a pair
    int64_t score
    int64_t count         # in the text
    uint32_t first, size  # their run in `places`, where those that are gone stay listed

cdef struct Change:  # what a merge does to the pairs with one neighbour on one side
    Tally gained
    int64_t lost_score, lost_count
    bint is_listed

cdef struct Occurrence:  # of a new pair
    uint32_t place
    int32_t change


@cython.final
cdef class Merger:
    """Units as sequences of tokens, and the merges that have made them so."""

    cdef readonly double saved  # the weight of the tokens that merges have removed
    cdef double penalty
    cdef double scale  # steps of a score in a weight of 1
    cdef int64_t least_count
    cdef int longest
    cdef Strings barred_starts
    cdef object may_join
    cdef StringSet tokens
    cdef Output spelling  # of a token that might be made
    cdef Size* sizes      # by token
    cdef Pair* merges     # by token
    cdef uint32_t* cells
    cdef float* bonuses   # by cell, or NULL
    cdef Pairs pairs
    cdef Tally* tallies   # by pair
    cdef uint32_t* places
    cdef size_t place_count, most_places  # past the second, `compact` is due
    cdef Heap heap        # of pairs, by negated score
    # Of the merge under way:
    cdef Change* changes  # at 2 * neighbour + side
    cdef int32_t* changed
    cdef Occurrence* occurrences
    cdef size_t changed_count, occurrence_count
    cdef Buffer size_memory, merge_memory, cell_memory, bonus_memory, tally_memory, place_memory
    cdef Buffer heap_memory, change_memory, changed_memory, occurrence_memory

    def __cinit__(
        self,
        Strings units not None,
        const double[::1] weights not None,
        const double[::1] counts not None,
        known,
        *,
        double least_count,
        barred_starts,
        const uint8_t[::1] cuts=None,
        double penalty=0,
        const int32_t[::1] first=None,
        const float[::1] bonuses=None,
        may_join=None,
    ):
        """A merge makes a token that is not among the `known` ones yet, and is not too long. Its
        left token has none of the `barred_starts`, and `may_join` accepts both.

        The arrays go by offset into the units' text. `cuts` has a flag for each, and for the end.
        `first` has the known token that starts there, or NONE; without it, a byte is its own token.
        A pair that meets at an offset gains its bonus.
        """
        cdef Py_ssize_t size = units.starts[units.size]
        cdef Py_ssize_t cell_count = size + (HEADER_CELLS + 1) * <Py_ssize_t>units.size
        cdef const uint8_t* cut_flags = NULL
        cdef const int32_t* first_tokens = NULL
        cdef int32_t unit
        if not weights.shape[0] == counts.shape[0] == units.size:
            raise ValueError("there must be one weight for each unit")
        if cuts is not None and cuts.shape[0] != size + 1:
            raise ValueError("there must be a flag for each offset, or none")
        if first is not None and len(first) != size or bonuses is not None and len(bonuses) != size:
            raise ValueError("there must be a token and a bonus for each offset, or none")
        if cell_count > UINT32_MAX // MOST_PAIRS_PER_CELL:
            raise OverflowError("the distinct units pass the limit of 1 GB")
        self.penalty, self.least_count = penalty, <int64_t>min(max(least_count, 1), INT32_MAX)
        self.scale = score_scale(units, weights, penalty, bonuses)
        self.longest, self.barred_starts = LONGEST_TOKEN, Strings(barred_starts)
        self.tokens, self.may_join = StringSet(known), may_join
        self.spelling, self.pairs = Output(), Pairs()
        self.size_memory, self.merge_memory, self.cell_memory = Buffer(), Buffer(), Buffer()
        self.bonus_memory, self.tally_memory, self.place_memory = Buffer(), Buffer(), Buffer()
        self.heap_memory, self.change_memory, self.changed_memory = Buffer(), Buffer(), Buffer()
        self.occurrence_memory = Buffer()
        self.cells = <uint32_t*>self.cell_memory.reserve(cell_count * sizeof(uint32_t))
        # Room is free until it is touched, and this is seldom outgrown.
        self.tally_memory.reserve(size // CELLS_PER_PAIR * sizeof(Tally))
        self.heap_memory.reserve(size // CELLS_PER_PAIR * sizeof(HeapEntry))
        self.places = <uint32_t*>self.place_memory.reserve(
            MOST_PAIRS_PER_CELL * size * sizeof(uint32_t)
        )
        if bonuses is not None:
            self.bonuses = <float*>self.bonus_memory.reserve(cell_count * sizeof(float))
        if cuts is not None:
            cut_flags = &cuts[0]
        if first is not None and size:
            first_tokens = &first[0]
        with nogil:
            self.make_room(self.tokens.size)
            for unit in range(units.size):
                self.lay_out(units, unit, cut_flags, first_tokens)
                self.header(first_cell(units, unit))[0] = Header(
                    weights[unit], <uint32_t>min(counts[unit], self.least_count)
                )
                if self.bonuses and units.width(unit):
                    memcpy(
                        self.bonuses + first_cell(units, unit),
                        &bonuses[units.starts[unit]],
                        units.width(unit) * sizeof(float),
                    )
            self.list_first_pairs(units)

    def learn(self, Py_ssize_t count):
        """Make so many more merges, if frequent pairs are left; return each one's two tokens."""
        cdef int32_t pair, token, start = self.tokens.size
        with nogil:
            while self.tokens.size - start < count:
                pair = self.take_best()
                if pair == NONE:
                    break
                if self.add_token(self.pairs.items[pair]):
                    self.merge(pair, self.tokens.size - 1)
                if self.place_count > self.most_places:
                    self.compact()
        return [
            (self.tokens[self.merges[token].first], self.tokens[self.merges[token].second])
            for token in range(start, self.tokens.size)
        ]

    cdef int make_room(self, size_t tokens) except -1 nogil:
        if tokens >= END:
            raise OverflowError("the tokens pass the limit of 8 million")
        self.sizes = <Size*>self.size_memory.reserve(tokens * sizeof(Size))
        self.merges = <Pair*>self.merge_memory.reserve(tokens * sizeof(Pair))
        self.changes = <Change*>self.change_memory.reserve(2 * tokens * sizeof(Change))
        self.changed = <int32_t*>self.changed_memory.reserve(2 * tokens * sizeof(int32_t))
        return 0

    cdef int lay_out(
        self, Strings units, int32_t unit, const uint8_t* cuts, const int32_t* first
    ) except -1 nogil:
        """Write a unit's cells, and the sizes of its tokens."""
        cdef uint32_t* cells = self.cells + first_cell(units, unit)
        cdef const uint8_t* text = units.text(unit)
        cdef size_t base = units.starts[unit]
        cdef int at, start = 0, letters = 0, size = units.width(unit)
        cdef int32_t token
        if units.width(unit) > OFFSET:
            raise ValueError("a unit is too long")
        for at in range(size + 1):
            cells[at] = at | (CUT if cuts and cuts[base + at] else 0)
        set_token(cells + size, END)
        for at in range(size):
            token = first[base + start] if first else text[at]
            if not 0 <= token < self.tokens.size:
                raise ValueError("a token is not known")
            set_token(cells + at, token)
            letters += starts_letter(text[at])
            if not first or at + 1 == size or first[base + at + 1] != NONE:
                if self.sizes[token].width not in (0, at + 1 - start):
                    raise ValueError("a token has two widths")
                self.sizes[token] = Size(at + 1 - start, letters)
                start, letters = at + 1, 0
        return 0

    cdef int list_first_pairs(self, Strings units) except -1 nogil:
        """One pass counts the pairs, and a second lists their places."""
        cdef int32_t unit, pair, left, right
        cdef uint32_t start, middle, stop
        cdef Tally* tally
        cdef Header header
        cdef int is_listing
        for is_listing in range(2):
            for unit in range(units.size):
                start = first_cell(units, unit)
                header, left = self.header(start)[0], self.token(start)
                while left != END:
                    middle = start + self.sizes[left].width
                    right = self.token(middle)
                    if right == END:
                        break
                    pair = self.intern(left, right)
                    tally = &self.tallies[pair]
                    if is_listing:
                        self.list_place(tally, start)
                    else:
                        stop = middle + self.sizes[right].width
                        add(tally, self.score(header, start, middle, stop), header.count)
                    start, left = middle, right
            for pair in range(0 if is_listing else self.pairs.size):
                self.allot(&self.tallies[pair])
                self.offer(pair)
        return 0

    cdef void compact(self) noexcept nogil:
        """Free the places of the pairs that are merged, or have become rare."""
        cdef int32_t pair
        cdef Tally* tally
        self.place_count = 0
        for pair in range(self.pairs.size):
            tally = &self.tallies[pair]
            if tally.count >= self.least_count:
                memmove(
                    self.places + self.place_count,
                    self.places + tally.first,
                    tally.size * sizeof(uint32_t),
                )
                tally.first = self.place_count
                self.place_count += tally.size
        self.most_places = self.place_count + self.place_count // SLACK_SHARE + self.pairs.size

    cdef int32_t take_best(self) except -2 nogil:
        """The frequent pair with the highest score, which is never offered again; or NONE."""
        cdef HeapEntry entry
        cdef Tally* tally
        while self.heap.size:
            entry = heap_pop(&self.heap)
            tally = &self.tallies[entry.item]
            if tally.count >= self.least_count and tally.score == -entry.key:
                tally.count = 0
                return entry.item
            self.offer(entry.item)
        return NONE

    cdef int add_token(self, Pair pair) except -1 nogil:
        """Make the token of a pair, and tell whether that was allowed."""
        cdef Size left = self.sizes[pair.first], right = self.sizes[pair.second]
        cdef int32_t token = self.tokens.size
        if left.letters + right.letters > self.longest or self.is_barred(pair.first):
            return False
        if self.may_join is not None:
            with gil:
                if not self.may_join(self.tokens[pair.first], self.tokens[pair.second]):
                    return False
        self.spelling.size = 0
        self.spelling.write(self.tokens.text(pair.first), self.tokens.width(pair.first))
        self.spelling.write(self.tokens.text(pair.second), self.tokens.width(pair.second))
        if self.tokens.intern(self.spelling.data, self.spelling.size) != token:
            return False
        self.make_room(self.tokens.size)
        self.sizes[token] = Size(left.width + right.width, left.letters + right.letters)
        self.merges[token] = pair
        return True

    cdef inline bint is_barred(self, int32_t token) noexcept nogil:
        cdef int32_t id
        for id in range(self.barred_starts.size):
            if self.tokens.width(token) >= self.barred_starts.width(id) and not memcmp(
                self.tokens.text(token), self.barred_starts.text(id), self.barred_starts.width(id)
            ):
                return True
        return False

    cdef int merge(self, int32_t pair, int32_t token) except -1 nogil:
        """Replace each occurrence of a pair by `token`."""
        cdef Pair joined = self.pairs.items[pair]
        cdef const uint32_t* places = self.places + self.tallies[pair].first
        cdef size_t i, size = self.tallies[pair].size
        cdef Tally* gained
        self.occurrences = <Occurrence*>self.occurrence_memory.reserve(
            2 * size * sizeof(Occurrence)
        )
        self.changed_count = self.occurrence_count = 0
        for i in range(size + LOOK_AHEAD):
            if i < size:
                prefetch(self.cells + places[i] - HEADER_CELLS)
                prefetch(self.cells + places[i] + self.sizes[token].width)
            if i >= LOOK_AHEAD and self.starts_pair(places[i - LOOK_AHEAD], joined):
                self.join(places[i - LOOK_AHEAD], joined, token)
        for i in range(self.changed_count):
            self.subtract_lost(self.changed[i], joined)
            self.add_gained(self.changed[i], token)
        for i in range(self.occurrence_count):
            gained = &self.changes[self.occurrences[i].change].gained
            if gained.count >= self.least_count:
                self.list_place(gained, self.occurrences[i].place)
        for i in range(self.changed_count):
            self.changes[self.changed[i]] = Change(Tally(0, 0, 0, 0), 0, 0, False)
        return 0

    cdef inline void join(self, uint32_t start, Pair pair, int32_t token) noexcept nogil:
        """Merge one occurrence. Of two in a row, the second gains the pair between them."""
        cdef Header header = self.header(start)[0]
        cdef uint32_t middle = start + self.sizes[pair.first].width, outer
        cdef uint32_t stop = start + self.sizes[token].width
        cdef int32_t neighbour
        cdef Change* change
        if self.cells[start] & OFFSET:
            neighbour = self.token(start - 1)
            outer = start - self.sizes[neighbour].width
            change = self.change(neighbour, LEFT, pair)
            if neighbour != token:
                change.lost_score += self.score(header, outer, start, middle)
                change.lost_count += header.count
            self.gain(change, header, outer, start, stop)
        neighbour = self.token(stop)
        if neighbour != END:
            outer = stop + self.sizes[neighbour].width
            change = self.change(neighbour, RIGHT, pair)
            change.lost_score += self.score(header, middle, stop, outer)
            change.lost_count += header.count
            if not self.starts_pair(stop, pair):
                self.gain(change, header, start, stop, outer)
        set_token(self.cells + start, token)
        set_token(self.cells + middle, token)
        set_token(self.cells + stop - 1, token)
        self.saved += header.weight

    cdef inline Change* change(self, int32_t neighbour, Side side, Pair joined) noexcept nogil:
        cdef int32_t number = 2 * neighbour + side
        cdef Pair lost
        if not self.changes[number].is_listed:
            self.changes[number].is_listed = True
            self.changed[self.changed_count] = number
            self.changed_count += 1
            lost = beside(number, joined)
            self.pairs.index.warm(hash_pair(lost.first, lost.second))
        return &self.changes[number]

    cdef inline void gain(
        self, Change* change, Header header, uint32_t start, uint32_t middle, uint32_t stop
    ) noexcept nogil:
        add(&change.gained, self.score(header, start, middle, stop), header.count)
        self.occurrences[self.occurrence_count] = Occurrence(start, change - self.changes)
        self.occurrence_count += 1

    cdef inline int subtract_lost(self, int32_t number, Pair joined) except -1 nogil:
        cdef Change* change = &self.changes[number]
        cdef Pair lost = beside(number, joined)
        cdef int32_t pair = self.pairs.find(lost.first, lost.second)
        if pair != NONE:
            self.tallies[pair].count -= change.lost_count
            self.tallies[pair].score -= change.lost_score
            if change.lost_score < 0:
                self.offer(pair)
        return 0

    cdef inline int add_gained(self, int32_t number, int32_t token) except -1 nogil:
        cdef Tally* gained = &self.changes[number].gained
        cdef Pair new = beside(number, Pair(token, token))
        cdef int32_t pair
        if gained.count >= self.least_count:
            pair = self.intern(new.first, new.second)
            self.tallies[pair] = gained[0]
            self.tallies[pair].first = self.place_count
            self.allot(gained)
            self.offer(pair)
        return 0

    cdef inline int32_t intern(self, int32_t left, int32_t right) except -1 nogil:
        cdef int32_t pair = self.pairs.intern(left, right)
        self.tallies = <Tally*>self.tally_memory.reserve(self.pairs.size * sizeof(Tally))
        return pair

    cdef inline void allot(self, Tally* tally) noexcept nogil:
        """Give a tally room for its places, which `list_place` then counts again."""
        tally.first = self.place_count
        self.place_count += tally.size
        tally.size = 0

    cdef inline void list_place(self, Tally* tally, uint32_t place) noexcept nogil:
        self.places[tally.first + tally.size] = place
        tally.size += 1

    cdef int offer(self, int32_t pair) except -1 nogil:
        if self.tallies[pair].count >= self.least_count:
            self.heap.entries = <HeapEntry*>self.heap_memory.reserve(
                (self.heap.size + 1) * sizeof(HeapEntry)
            )
            heap_push(&self.heap, -self.tallies[pair].score, pair)
        return 0

    cdef inline int64_t score(
        self, Header header, uint32_t start, uint32_t middle, uint32_t stop
    ) noexcept nogil:
        cdef bint crosses = (
            self.cells[middle] & ~(self.cells[start] & self.cells[stop]) & CUT
        ) != 0
        cdef double weight = header.weight * (1 - crosses * self.penalty)
        if self.bonuses:
            weight += self.bonuses[middle]
        return <int64_t>(self.scale * weight)

    cdef inline bint starts_pair(self, uint32_t place, Pair pair) noexcept nogil:
        return self.token(place) == pair.first and (
            self.token(place + self.sizes[pair.first].width) == pair.second
        )

    cdef inline int32_t token(self, uint32_t place) noexcept nogil:
        return self.cells[place] >> TOKEN_SHIFT

    cdef inline Header* header(self, uint32_t place) noexcept nogil:
        return <Header*>(self.cells + place - (self.cells[place] & OFFSET) - HEADER_CELLS)


cdef double score_scale(
    Strings units, const double[::1] weights, double penalty, const float[::1] bonuses
) except -1:
    """The highest power of two at which no score overflows, so that light units still count."""
    cdef double most = 1
    cdef Py_ssize_t i
    cdef int bits
    for i in range(units.size):
        most += (1 + fabs(penalty)) * weights[i] * units.width(i)
    for i in range(0 if bonuses is None else bonuses.shape[0]):
        most += fabs(bonuses[i])
    frexp(most, &bits)
    return ldexp(1, SCORE_BITS - bits)


cdef inline uint32_t first_cell(Strings units, int32_t unit) noexcept nogil:
    return units.starts[unit] + (HEADER_CELLS + 1) * unit + HEADER_CELLS


cdef inline void set_token(uint32_t* cell, uint32_t token) noexcept nogil:
    cell[0] = cell[0] & (OFFSET | CUT) | token << TOKEN_SHIFT


cdef inline void add(Tally* tally, int64_t score, int64_t count) noexcept nogil:
    tally.score += score
    tally.count += count
    tally.size += 1


cdef inline Pair beside(int32_t change, Pair pair) noexcept nogil:
    """The pair that the neighbour of a change makes with the nearer token of another pair."""
    return Pair(change // 2, pair.first) if change % 2 == LEFT else Pair(pair.second, change // 2)
