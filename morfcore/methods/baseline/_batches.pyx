"""The batched search: threads price nodes against a frozen model, and one then makes the moves.

Both steps mostly wait for memory, so each is a pipeline that fetches for several nodes ahead.
The threads hand over the nodes that they have found, which leaves little to do in order.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport free, malloc
from libc.string cimport memmove

from morfcore.core._index cimport NONE, Probe, hash_text
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.methods.baseline._prefetching cimport (
    prefetch_children,
    prefetch_grandchildren,
    prefetch_node,
    prefetch_text_and_children,
)
from morfcore.methods.baseline._prefixes cimport LEFT, RIGHT
from morfcore.methods.baseline._pricing cimport (
    Visit,
    choose_candidates,
    finish_visit,
    shortlist_cuts,
    start_visit,
)
from morfcore.methods.baseline._trees cimport Node, SplitTrees

cdef enum:  # how many nodes ahead of the one being priced each stage of `best_moves` works
    NODE_LEAD = 16
    CHILDREN_LEAD = 12
    GRANDCHILDREN_LEAD = 9
    VISITS_IN_FLIGHT = 8
    START_LEAD = 7
    SHORTLIST_LEAD = 6
    LIST_LEAD = 5
    GUESS_LEAD = 3
    HALVES_LEAD = 1

cdef enum:  # how many moves ahead of the present one each kind of data is prefetched
    MOVE_LEAD = 12
    MOVE_CHILDREN_LEAD = 8
    MOVE_GRANDCHILDREN_LEAD = 4


cdef struct NodeSnapshot:  # a node as it was priced; its id may since have been reused
    int32_t id
    uint32_t start


cdef struct Move:  # a new cut for a node
    NodeSnapshot node
    NodeSnapshot halves[2]  # with the id NONE where there was no node
    uint16_t width
    uint16_t cut


@cython.final
cdef class MoveBatch:
    """Nodes that are priced together, on any number of threads, and then changed in order.

    No price sees a change made in its own batch, so the result does not depend on the threads.
    The recursion of Algorithm 1 becomes a queue: the new parts of one batch open the next.
    """

    cdef SplitTrees trees
    cdef int32_t* ids  # the nodes to price
    cdef Move* moves   # those of a share start at the place of its first node
    cdef dict move_counts  # the number of moves, by that place
    cdef Py_ssize_t size
    cdef Buffer id_memory, move_memory

    def __cinit__(self, SplitTrees trees not None):
        self.trees = trees
        self.move_counts = {}
        self.id_memory = Buffer()
        self.move_memory = Buffer()

    def __len__(self):
        return self.size

    def extend(self, const int32_t[::1] ids not None):
        """Add nodes to the batch."""
        cdef Py_ssize_t i, size = self.size
        self.trees.check_ids(ids)
        self.resize(size + ids.shape[0])
        for i in range(ids.shape[0]):
            self.ids[size + i] = ids[i]

    cdef int resize(self, Py_ssize_t size) except -1:
        """Make room, and bring the slopes up to date while no thread is pricing."""
        self.ids = <int32_t*>self.id_memory.reserve(2 * size * sizeof(int32_t))  # two parts each
        self.moves = <Move*>self.move_memory.reserve(size * sizeof(Move))
        self.size = size
        self.trees.cost.refresh_slopes()
        return 0

    def price(self, Py_ssize_t part, Py_ssize_t parts):
        """Find the best cuts of one of `parts` shares."""
        cdef Py_ssize_t start = share_start(self.size, part, parts)
        cdef Py_ssize_t found, size = share_start(self.size, part + 1, parts) - start
        cdef Visit* visits = <Visit*>malloc(VISITS_IN_FLIGHT * sizeof(Visit))  # stacks may be small
        if visits == NULL:
            raise MemoryError
        with nogil:
            found = best_moves(self.trees, visits, self.ids + start, size, self.moves + start)
        free(visits)
        if found:
            self.move_counts[start] = found

    def commit(self):
        """Make the cuts that `price` found, and queue the parts that hardly anything else uses."""
        cdef Py_ssize_t i, start, found, size = 0
        for start, found in sorted(self.move_counts.items()):
            memmove(self.moves + size, self.moves + start, found * sizeof(Move))
            size += found
        self.move_counts.clear()
        self.size = 0
        with nogil:
            for i in range(-<Py_ssize_t>MOVE_LEAD, size):
                if i + MOVE_LEAD < size:
                    self.fetch_nodes(&self.moves[i + MOVE_LEAD])
                if 0 <= i + MOVE_CHILDREN_LEAD < size:
                    self.fetch_children(&self.moves[i + MOVE_CHILDREN_LEAD])
                if 0 <= i + MOVE_GRANDCHILDREN_LEAD < size:
                    self.fetch_grandchildren(&self.moves[i + MOVE_GRANDCHILDREN_LEAD])
                if i >= 0:
                    self.apply(&self.moves[i])
        self.resize(self.size)

    cdef inline void fetch_nodes(self, const Move* move) noexcept nogil:
        prefetch(self.trees.letters + move.node.start)
        prefetch_node(self.trees.nodes, move.node.id)
        prefetch_node(self.trees.nodes, move.halves[LEFT].id)
        prefetch_node(self.trees.nodes, move.halves[RIGHT].id)

    cdef inline void fetch_children(self, const Move* move) noexcept nogil:
        """Prefetch the halves' children, or the index slot of a half that has no node."""
        cdef const uint8_t* text = self.trees.letters + move.node.start
        prefetch_text_and_children(self.trees, move.node.id)
        prefetch_children(self.trees.nodes, move.halves[LEFT].id)
        prefetch_children(self.trees.nodes, move.halves[RIGHT].id)
        if move.halves[LEFT].id == NONE:
            self.trees.index.warm(hash_text(text, move.cut))
        if move.halves[RIGHT].id == NONE:
            self.trees.index.warm(hash_text(text + move.cut, move.width - move.cut))

    cdef inline void fetch_grandchildren(self, const Move* move) noexcept nogil:
        prefetch_grandchildren(self.trees.nodes, move.node.id)
        prefetch_grandchildren(self.trees.nodes, move.halves[LEFT].id)
        prefetch_grandchildren(self.trees.nodes, move.halves[RIGHT].id)

    cdef inline int apply(self, const Move* move) except -1 nogil:
        """Make a move, unless an earlier one has removed its node or made it already."""
        cdef int32_t id = self.surviving(move.node, move.width)
        if id == NONE or self.trees.nodes[id].cut == move.cut:
            return 0
        cdef int32_t left = self.surviving(move.halves[LEFT], move.cut)
        cdef int32_t right = self.surviving(move.halves[RIGHT], move.width - move.cut)
        self.trees.set_children(id, move.cut, left, right, False)
        cdef const Node* node = &self.trees.nodes[id]
        if move.cut:
            self.queue_if_rare(node.left, node.count)
            self.queue_if_rare(node.right, node.count)
        return 0

    cdef inline int32_t surviving(self, NodeSnapshot seen, int width) noexcept nogil:
        """The id of a node that still holds the string that it was seen with, or NONE."""
        cdef const Node* node = &self.trees.nodes[max(seen.id, 0)]
        return seen.id if node.count and node.start == seen.start and node.width == width else NONE

    cdef inline void queue_if_rare(self, int32_t id, int64_t parent_count) noexcept nogil:
        """Queue a part, unless its other parents together use it more than this one."""
        if self.trees.nodes[id].count - parent_count <= parent_count:
            self.ids[self.size] = id
            self.size += 1


cdef inline Py_ssize_t share_start(Py_ssize_t size, Py_ssize_t part, Py_ssize_t parts) noexcept:
    """The shares grow ever smaller, so that the threads end a batch at about the same time."""
    return size - size * (parts - part) * (parts - part) // (parts * parts)


cdef Py_ssize_t best_moves(
    SplitTrees trees, Visit* visits, const int32_t* ids, Py_ssize_t size, Move* moves
) noexcept nogil:
    """List the nodes whose best cut is not their present one, and return how many there are.

    The visits are staggered, so that each stage's memory arrives before its turn.
    """
    cdef const Node* nodes = trees.nodes
    cdef Visit* visit
    cdef Py_ssize_t i, k, found = 0
    for i in range(-<Py_ssize_t>NODE_LEAD, size):
        if i + NODE_LEAD < size:
            prefetch_node(nodes, ids[i + NODE_LEAD])
        if 0 <= i + CHILDREN_LEAD < size:
            prefetch_text_and_children(trees, ids[i + CHILDREN_LEAD])
        if 0 <= i + GRANDCHILDREN_LEAD < size:
            prefetch_grandchildren(nodes, ids[i + GRANDCHILDREN_LEAD])
        if 0 <= i + START_LEAD < size:
            visit = &visits[(i + START_LEAD) % VISITS_IN_FLIGHT]
            start_visit(trees, visit, ids[i + START_LEAD], False)
        if 0 <= i + SHORTLIST_LEAD < size:
            shortlist_cuts(trees, &visits[(i + SHORTLIST_LEAD) % VISITS_IN_FLIGHT])
        if 0 <= i + LIST_LEAD < size:
            choose_candidates(trees, &visits[(i + LIST_LEAD) % VISITS_IN_FLIGHT])
        if 0 <= i + GUESS_LEAD < size:
            guess_halves(trees, &visits[(i + GUESS_LEAD) % VISITS_IN_FLIGHT])
        if 0 <= i + HALVES_LEAD < size:
            visit = &visits[(i + HALVES_LEAD) % VISITS_IN_FLIGHT]
            for k in range(visit.prefetched_count):
                prefetch_text_and_children(trees, visit.candidates[k].halves[LEFT])
                prefetch_text_and_children(trees, visit.candidates[k].halves[RIGHT])
        if i >= 0:
            visit = &visits[i % VISITS_IN_FLIGHT]
            finish_visit(trees, visit)
            if visit.count and visit.best_cut != nodes[visit.id].cut:
                write_move(nodes, visit, &moves[found])
                found += 1
    return found


cdef inline void write_move(const Node* nodes, const Visit* visit, Move* move) noexcept nogil:
    cdef int side
    cdef int32_t half
    move.node = NodeSnapshot(visit.id, nodes[visit.id].start)
    move.width = nodes[visit.id].width
    move.cut = visit.best_cut
    for side in range(2):
        half = visit.best_halves[side]
        move.halves[side] = NodeSnapshot(half, nodes[max(half, 0)].start)


cdef inline void guess_halves(SplitTrees trees, Visit* visit) noexcept nogil:
    """Prefetch the first node that the index offers for each half of the best candidates."""
    cdef Probe probe
    cdef int i, side
    for i in range(visit.prefetched_count):
        for side in range(2):
            probe = trees.index.probe(visit.candidates[i].hashes[side])
            visit.candidates[i].halves[side] = trees.index.next_id(&probe)
            prefetch_node(trees.nodes, visit.candidates[i].halves[side])
