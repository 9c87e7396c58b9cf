"""Best paths, sums over paths and random paths in a word's lattice. No model is known here.

A path leads from byte 0 to the word's end, and its cost is the sum of its edges' costs. Every
function relies on the edges being in rising order of start, and none changes their costs.
"""

cimport cython
from libc.math cimport INFINITY, exp, log
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memmove, memset

from morfcore.core._constants cimport STM
from morfcore.core._memory cimport Buffer
from morfcore.core._random cimport uniform
from morfcore.models._segmenter cimport Piece

from morfcore.errors import MorfcoreError

cdef enum:
    MOST_PARTIAL_PATHS = 1 << 26  # a gigabyte of them
    NEGLIGIBLE_GAP = 37  # nats; a path that much dearer than the best is lost in rounding


cdef Py_ssize_t best_path(
    const Edges* edges, Py_ssize_t size, Step* steps, Piece* pieces
) noexcept nogil:
    """Write its pieces and return their number. The longest last piece wins a tie."""
    cdef const Edge* edge
    cdef Py_ssize_t i
    steps[0].cost = 0
    for i in range(1, size + 1):
        steps[i].cost = INFINITY
    for i in range(edges.size):
        edge = &edges.items[i]
        if steps[edge.start].cost + edge.cost < steps[edge.end].cost:
            steps[edge.end] = Step(steps[edge.start].cost + edge.cost, edge.start, edge.id)
    return trace_back(steps, size, pieces)


cdef Py_ssize_t trace_back(const Step* steps, Py_ssize_t size, Piece* pieces) noexcept nogil:
    """Write the pieces of the path that ends in steps[size], and return their number."""
    cdef Py_ssize_t first = size, end = size
    while end:
        first -= 1
        pieces[first] = Piece(STM, end, steps[end].id)
        end = steps[end].start
    memmove(pieces, pieces + first, (size - first) * sizeof(Piece))
    return size - first


cdef double backward(Edges* edges, Py_ssize_t size, double* to_end, double power) noexcept nogil:
    """The backward pass, with path probabilities raised to `power`. Returns the word's cost.

    It sets each edge's probability, and for each byte the cost of all paths from there `to_end`.
    """
    cdef Edge* items = edges.items
    cdef Py_ssize_t i, stop, first = edges.size
    cdef double cost, lowest, total
    for i in range(size):
        to_end[i] = INFINITY
    to_end[size] = 0
    while first:
        # The edges from `first` to `stop` are those that share one start.
        stop = first
        lowest = INFINITY
        while first and items[first - 1].start == items[stop - 1].start:
            first -= 1
            lowest = min(lowest, power * items[first].cost + to_end[items[first].end])
        total = 0
        for i in range(first, stop):
            cost = power * items[i].cost + to_end[items[i].end]
            if cost - lowest < NEGLIGIBLE_GAP:  # exp is most of the work
                items[i].probability = exp(lowest - cost)
                total += items[i].probability
            else:
                items[i].probability = 0
        if total:
            to_end[items[first].start] = lowest - log(total)
            for i in range(first, stop):
                items[i].probability /= total
    return to_end[0]


cdef void forward(const Edges* edges, Py_ssize_t size, double* reached) noexcept nogil:
    """After `backward`: for each byte, the probability that a path has a boundary there.

    An edge's posterior probability is then `edge.probability * reached[edge.start]`.
    """
    cdef const Edge* edge
    cdef Py_ssize_t i
    reached[0] = 1
    for i in range(1, size + 1):
        reached[i] = 0
    for i in range(edges.size):
        edge = &edges.items[i]
        reached[edge.end] += edge.probability * reached[edge.start]


cdef Py_ssize_t random_path(const Edges* edges, Piece* pieces, uint64_t* state) noexcept nogil:
    """After `backward`: draw a path, write its pieces and return their number."""
    cdef const Edge* edge = edges.items
    cdef const Edge* end = edge + edges.size
    cdef const Edge* taken
    cdef Py_ssize_t count = 0
    cdef double draw
    while edge < end:
        draw = uniform(state)
        taken = edge
        while edge < end and edge.start == taken.start:
            if draw >= 0 and edge.probability:
                taken = edge
            draw -= edge.probability
            edge += 1
        pieces[count] = Piece(STM, taken.end, taken.id)
        count += 1
        while edge < end and edge.start < taken.end:
            edge += 1
    return count


@cython.final
cdef class NBest:
    """The cheapest paths in order. The edges must outlive it."""

    def __cinit__(self):
        self.memory, self.count_memory = Buffer(), Buffer()

    cdef int search(self, const Edges* edges, Py_ssize_t size, Py_ssize_t wanted) except -1 nogil:
        """Find the `wanted` cheapest paths to each byte, merging in one edge at a time."""
        cdef Py_ssize_t most = MOST_PARTIAL_PATHS // (size + 2)
        if not 0 < wanted <= most:
            with gil:
                raise MorfcoreError(f"n must be from 1 to {most:,} for this word")
        cdef int32_t* counts = <int32_t*>self.count_memory.reserve((size + 1) * sizeof(int32_t))
        self.edges = edges.items
        self.end = size
        self.wanted = wanted
        self.paths = <PartialPath*>self.memory.reserve((size + 1) * wanted * sizeof(PartialPath))
        cdef const PartialPath* sources
        cdef PartialPath* known
        cdef Py_ssize_t i, extended, kept
        cdef Edge edge
        memset(counts, 0, (size + 1) * sizeof(int32_t))
        counts[0] = 1
        self.paths[0].cost = 0  # the empty path
        for i in range(edges.size):
            edge = edges.items[i]
            sources = self.paths + edge.start * wanted
            known = self.paths + edge.end * wanted
            extended, kept = counts[edge.start], counts[edge.end]
            if kept == wanted and known[kept - 1].cost < sources[0].cost + edge.cost:
                continue
            # Leave out the dearest, and merge the rest in place, from the back. New paths win ties.
            while extended + kept > wanted:
                if sources[extended - 1].cost + edge.cost <= known[kept - 1].cost:
                    kept -= 1
                else:
                    extended -= 1
            counts[edge.end] = extended + kept
            while extended:
                if kept and sources[extended - 1].cost + edge.cost <= known[kept - 1].cost:
                    kept -= 1
                    known[extended + kept] = known[kept]
                else:
                    extended -= 1
                    known[extended + kept] = PartialPath(
                        sources[extended].cost + edge.cost, i, extended
                    )
        self.size = counts[size]
        return 0

    cdef Py_ssize_t path(self, Py_ssize_t rank, Piece* pieces) noexcept nogil:
        """Write the pieces of the path of this rank, as `best_path` does for the best."""
        cdef Py_ssize_t first = self.end, at = self.end
        cdef PartialPath path
        while at:
            path = self.paths[at * self.wanted + rank]
            first -= 1
            pieces[first] = Piece(STM, at, self.edges[path.edge].id)
            at, rank = self.edges[path.edge].start, path.rank
        memmove(pieces, pieces + first, (self.end - first) * sizeof(Piece))
        return self.end - first
