"""A word's lattice, as a list of edges, and what can be computed from one."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport realloc

from morfcore.core._memory cimport Buffer
from morfcore.models._segmenter cimport Piece


cdef struct Edge:  # a piece of the word that may be a morph
    double cost          # in nats
    double probability   # that a path which has come to `start` takes it; `backward` sets it
    uint32_t start, end  # in bytes
    int32_t id           # in the lexicon, or NONE


cdef struct Edges:  # in rising order of start; every start can be reached, and reaches the end
    Edge* items
    Py_ssize_t size, capacity


cdef inline int add_edge(
    Edges* edges, double cost, uint32_t start, uint32_t end, int32_t id
) except -1 nogil:
    """Append an edge. The list's owner must free `items`."""
    cdef Py_ssize_t capacity
    cdef void* moved
    if edges.size == edges.capacity:
        capacity = 2 * edges.size + 128
        moved = realloc(edges.items, capacity * sizeof(Edge))
        if moved == NULL:
            raise MemoryError
        edges.items = <Edge*>moved
        edges.capacity = capacity
    edges.items[edges.size] = Edge(cost, 0, start, end, id)
    edges.size += 1
    return 0


cdef struct Step:  # the last piece of the best path to some byte
    double cost  # of that whole path
    uint32_t start
    int32_t id


# `size` is the word's, in bytes. Each array has room for one more than that.
cdef Py_ssize_t best_path(
    const Edges* edges, Py_ssize_t size, Step* steps, Piece* pieces
) noexcept nogil
cdef Py_ssize_t trace_back(const Step* steps, Py_ssize_t size, Piece* pieces) noexcept nogil
cdef double backward(Edges* edges, Py_ssize_t size, double* to_end, double power) noexcept nogil
cdef void forward(const Edges* edges, Py_ssize_t size, double* reached) noexcept nogil
cdef Py_ssize_t random_path(const Edges* edges, Piece* pieces, uint64_t* state) noexcept nogil


cdef struct PartialPath:  # a path from the start of the word
    double cost
    int32_t edge  # its last
    int32_t rank  # of the rest, among the paths to that edge's start


@cython.final
cdef class NBest:
    cdef Py_ssize_t size  # the number of paths found
    cdef Py_ssize_t end   # the bytes of the word
    cdef Py_ssize_t wanted
    cdef const Edge* edges
    cdef PartialPath* paths  # for each byte, room for the `wanted` best paths to it
    cdef Buffer memory, count_memory

    cdef int search(self, const Edges* edges, Py_ssize_t size, Py_ssize_t wanted) except -1 nogil
    cdef Py_ssize_t path(self, Py_ssize_t rank, Piece* pieces) noexcept nogil

    cdef inline double cost(self, Py_ssize_t rank) noexcept nogil:
        return self.paths[self.end * self.wanted + rank].cost
