"""The ids of units under byte-pair encoding (Sennrich et al. 2016).

A unit is a linked list of symbols, at first one for each byte, between two that merge with nothing.
Each round applies to every unfinished unit its earliest merge, at the leftmost place.

That merge is found by a tournament. Its leaves hold the rank of each symbol's merge with the next,
and each other node the least rank among its WIDTH children. The low bits of a node tell its place
among its siblings, so the least of them names itself. Nearly every unit has only the top level.
Threads may share the model.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from morfcore.core._index cimport NONE, hash_text
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._strings cimport StringSet
from morfcore.tokenizer.runtime._merge_ranks cimport (
    NO_ID,
    NO_RANK,
    MergeRanks,
    MergeTable,
    Query,
    ask,
    rank_of,
)
from morfcore.tokenizer.runtime._unit_models cimport BYTES, MOST_UNITS, Unit, UnitModel

cdef enum:
    WIDTH_BITS = 5
    WIDTH = 1 << WIDTH_BITS
    SIBLING = WIDTH - 1  # the mask of a node's low bits

cdef struct Symbol:
    int32_t id
    int32_t previous, next

cdef struct Merging:  # the state of one unit
    Symbol* symbols  # each at its first byte, counted from 1
    int32_t* nodes  # the top level comes first, and node i's children start at WIDTH * (i + 1)
    int32_t first_leaf
    int32_t winner  # the least node of the top level
    int32_t merged  # the symbol that the last merge made
    Query before, after  # for its pairs with its neighbours


@cython.final
cdef class BpeUnits(UnitModel):
    """Applies merges until none applies."""

    cdef MergeRanks ranks
    cdef const int32_t[::1] joined_ids  # by rank
    cdef const int32_t[::1] byte_ids
    cdef int32_t byte_pair_ranks[BYTES][BYTES]  # a text uses few of them, which stay at hand

    def __cinit__(
        self, const int32_t[:, ::1] merges not None, const int32_t[::1] byte_ids not None
    ):
        """Each row of `merges` has the ids of the left, the right and the joined token."""
        cdef Py_ssize_t rank, column, left, right
        if merges.shape[1] != 3 or byte_ids.shape[0] != BYTES:
            raise ValueError("there must be three ids for each merge, and one for each byte")
        if merges.shape[0] >= NO_RANK or not 0 <= min(byte_ids) <= max(byte_ids) < NO_ID:
            raise OverflowError(f"BPE has a limit of {NO_ID:,} tokens and {NO_RANK - 1:,} merges")
        for rank in range(merges.shape[0]):
            for column in range(3):
                if not 0 <= merges[rank, column] < NO_ID:
                    raise OverflowError(f"BPE has a limit of {NO_ID:,} tokens")
        self.ranks, self.byte_ids = MergeRanks(merges), byte_ids
        self.joined_ids = merges[:, 2].copy()
        for left in range(BYTES):
            for right in range(BYTES):
                rank = rank_of(ask(&self.ranks.table, byte_ids[left], byte_ids[right]))
                self.byte_pair_ranks[left][right] = rank

    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil:
        cdef Merging states[MOST_UNITS]
        cdef Merging* unfinished[MOST_UNITS]
        cdef MergeTable table = self.ranks.table
        cdef int i, left
        lay_out(states, units, count, scratch)
        for i in range(count):
            self.start(&states[i], &units[i])
            unfinished[i] = &states[i]
        left = find_winners(unfinished, count)
        while left:
            for i in range(left):
                prefetch(&self.joined_ids[unfinished[i].winner >> WIDTH_BITS])
            for i in range(left):
                self.merge(unfinished[i])
            for i in range(left):
                ask_neighbours(unfinished[i], &table)
            for i in range(left):
                rank_neighbours(unfinished[i])
            left = find_winners(unfinished, left)
        for i in range(count):
            write_ids(states[i].symbols, &units[i])
        return 0

    cdef inline void start(self, Merging* state, const Unit* unit) noexcept nogil:
        cdef const int32_t* byte_ids = &self.byte_ids[0]
        cdef const uint8_t* text = unit.text
        cdef Merging own = state[0]  # a copy, which the compiler can keep in registers
        cdef int32_t at, size = unit.size
        for at in range(node_count(&own, size)):
            own.nodes[at] = NO_RANK << WIDTH_BITS
        own.symbols[0] = Symbol(NO_ID, 0, 1)
        own.symbols[1] = Symbol(byte_ids[text[0]], 0, 2)
        for at in range(1, size):
            own.symbols[at + 1] = Symbol(byte_ids[text[at]], at, at + 2)
            set_node(&own, own.first_leaf + at, self.byte_pair_ranks[text[at - 1]][text[at]])
        own.symbols[size + 1] = Symbol(NO_ID, size, 0)
        for at in range(node_count(&own, size) // WIDTH - 1, 0, -1):
            set_parent(&own, at * WIDTH)

    cdef inline void merge(self, Merging* state) noexcept nogil:
        """Join the winner's symbol with the next."""
        cdef Symbol* symbols = state.symbols
        cdef int32_t node = state.winner & SIBLING
        while node < state.first_leaf:
            node = WIDTH * (node + 1)
            node += least(state.nodes + node) & SIBLING
        cdef int32_t at = node - state.first_leaf
        cdef int32_t second = symbols[at].next, after = symbols[second].next
        symbols[at].id = self.joined_ids[state.winner >> WIDTH_BITS]
        symbols[at].next, symbols[after].previous, state.merged = after, at, at
        set_rank(state, second, NO_RANK)


cdef inline int find_winners(Merging** states, int count) noexcept nogil:
    """Keep the states that have a merge left, and return their number."""
    cdef Merging* state
    cdef int i, kept = 0
    for i in range(count):
        state = states[i]
        state.winner = least(state.nodes)
        states[kept] = state
        kept += state.winner >> WIDTH_BITS != NO_RANK
    return kept


cdef inline void ask_neighbours(Merging* state, const MergeTable* table) noexcept nogil:
    cdef Symbol merged = state.symbols[state.merged]
    state.before = ask(table, state.symbols[merged.previous].id, merged.id)
    state.after = ask(table, merged.id, state.symbols[merged.next].id)


cdef inline void rank_neighbours(Merging* state) noexcept nogil:
    """Rank the two pairs that the last merge changed."""
    set_rank(state, state.symbols[state.merged].previous, rank_of(state.before))
    set_rank(state, state.merged, rank_of(state.after))


cdef int lay_out(Merging* states, const Unit* units, int count, Buffer scratch) except -1 nogil:
    """Give each unit its memory."""
    cdef size_t nodes = 0, symbols = 0
    cdef int32_t leaves
    cdef int i
    for i in range(count):
        states[i].first_leaf, leaves = 0, WIDTH
        while leaves <= units[i].size:
            states[i].first_leaf += leaves
            leaves *= WIDTH
        nodes += node_count(&states[i], units[i].size)
        symbols += units[i].size + 2
    cdef size_t size = nodes * sizeof(int32_t) + symbols * sizeof(Symbol)
    cdef int32_t* node = <int32_t*>scratch.reserve(size)
    cdef Symbol* symbol = <Symbol*>(node + nodes)
    for i in range(count):
        states[i].nodes, states[i].symbols = node, symbol
        node += node_count(&states[i], units[i].size)
        symbol += units[i].size + 2
    return 0


cdef inline int32_t node_count(const Merging* state, int32_t size) noexcept nogil:
    """There is a leaf for each symbol but the last, and siblings come in full sets."""
    return state.first_leaf + (size | SIBLING) + 1


cdef inline int32_t least(const int32_t* siblings) noexcept nogil:
    cdef int32_t result = siblings[0]
    cdef int i
    for i in range(WIDTH):
        result = min(result, siblings[i])
    return result


cdef inline void set_node(Merging* state, int32_t node, int32_t rank) noexcept nogil:
    state.nodes[node] = rank << WIDTH_BITS | node & SIBLING


cdef inline int32_t set_parent(Merging* state, int32_t node) noexcept nogil:
    """Give the parent of a node the least rank among its children, and return that parent."""
    cdef int32_t parent = node // WIDTH - 1
    set_node(state, parent, least(state.nodes + (node & ~SIBLING)) >> WIDTH_BITS)
    return parent


cdef inline void set_rank(Merging* state, int32_t at, int32_t rank) noexcept nogil:
    """Set the leaf of a symbol, and the nodes above it."""
    cdef int32_t node = state.first_leaf + at
    set_node(state, node, rank)
    while node >= WIDTH:
        node = set_parent(state, node)


cdef inline void write_ids(const Symbol* symbols, Unit* unit) noexcept nogil:
    cdef int32_t at = 1, count = 0
    while at <= unit.size:
        unit.ids[count] = symbols[at].id
        at, count = symbols[at].next, count + 1
    unit.count = count


@cython.final
cdef class ScreenedUnits(UnitModel):
    """BPE with two rules of published tokenizers, which come before the merges.

    A unit that is among the whole tokens is that token. A byte that has no token is left out.
    """

    cdef BpeUnits model
    cdef StringSet whole
    cdef const int32_t[::1] whole_ids
    cdef bint is_missing[BYTES]
    cdef bint lacks_bytes

    def __cinit__(
        self,
        BpeUnits model not None,
        StringSet whole not None,
        const int32_t[::1] whole_ids not None,
        bytes missing not None,
    ):
        if whole_ids.shape[0] != whole.size:
            raise ValueError("there must be one id for each whole token")
        whole.ensure_index()
        self.model, self.whole, self.whole_ids = model, whole, whole_ids
        self.lacks_bytes = len(missing) > 0
        for byte in missing:
            self.is_missing[byte] = True

    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil:
        cdef Unit rest[MOST_UNITS]
        cdef Unit* origins[MOST_UNITS]
        cdef uint64_t hashes[MOST_UNITS]
        cdef int32_t found
        cdef int i, left = 0
        for i in range(count):
            hashes[i] = hash_text(units[i].text, units[i].size)
            prefetch(self.whole.index.group(hashes[i]))
        for i in range(count):
            found = self.whole.find_hashed(hashes[i], units[i].text, units[i].size)
            if found != NONE:
                units[i].ids[0], units[i].count = self.whole_ids[found], 1
                continue
            units[i].count = 0
            rest[left], origins[left] = units[i], &units[i]
            if self.lacks_bytes:
                self.drop_missing(&rest[left])
            left += rest[left].size > 0
        self.model.encode(rest, left, scratch)
        for i in range(left):
            origins[i].count = rest[i].count
        return 0

    cdef inline void drop_missing(self, Unit* unit) noexcept nogil:
        """The other bytes go to the room for the ids, since BPE reads all before it writes any."""
        cdef uint8_t* kept = <uint8_t*>unit.ids
        cdef int32_t at, size = 0
        for at in range(unit.size):
            kept[size] = unit.text[at]
            size += not self.is_missing[unit.text[at]]
        unit.text, unit.size = kept, size
