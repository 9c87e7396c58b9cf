"""The one lattice: the ways to spell a word in morphs, under a unigram model.

Its edges are the morphs of the lexicon that occur in the word between two allowed cuts. Where no
morph leads to the next allowed cut, an unknown piece does, so every word has a path. Such a piece
costs more than any path without one. A lattice keeps no state between words, so threads share it.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport count_letters, starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings, encode
from morfcore.core._trie cimport ROOT, Cell, Trie
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.models.unigram._paths cimport (
    Edges,
    NBest,
    Step,
    add_edge,
    backward,
    forward,
    random_path,
    trace_back,
)
from morfcore.models.unigram._rules cimport CutRules

cdef enum:
    SHORT_WORD = 256  # bytes; the search of such a word fits on the stack

cdef double LOWEST_COUNT = 1e-100, HIGHEST_TOTAL = 1e100  # between them no sum of costs overflows
cdef uint64_t LINE_STRIDE = 0xD1342543DE82EF95ULL  # sets the random states of lines far apart


cdef class Lattice(Segmenter):
    """Section 2.2 of the Morfessor 1.0 report. `morphs` must be in code point order."""

    def __init__(
        self, Strings morphs not None, const double[::1] counts, CutRules rules=None, double total=0
    ):
        """A morph's probability is its share of `total`, by default the sum of the counts."""
        cdef int32_t id
        if counts.shape[0] != morphs.size:
            raise ValueError("there must be one count for each morph")
        self.lexicon = morphs
        self.trie = Trie(morphs)
        self.memory = Buffer()
        if rules is not None:
            self.binding = rules.binding
            if rules.pattern is not None:
                self.rules = rules
        self.morphs = [None] * morphs.size
        self.costs = <double*>self.memory.reserve(morphs.size * sizeof(double))
        self.tokens = 0
        self.highest_cost = 1
        for id in range(morphs.size):
            self.tokens += counts[id]
            if not (counts[id] > LOWEST_COUNT and self.tokens < HIGHEST_TOTAL):
                raise ValueError("a count is out of range")
        cdef double log_total = log(total or self.tokens)
        for id in range(morphs.size):
            self.costs[id] = log_total - log(counts[id])  # eq. 5
            self.highest_cost = max(self.highest_cost, log_total, self.costs[id])
        for cell in range(self.trie.size):
            id = self.trie.cells[cell].id if self.trie.cells[cell].parent else NONE
            self.trie.cells[cell].cost = INFINITY if id == NONE else self.costs[id]

    def best(self, word):
        """The best cut of a word, and its cost."""
        cdef Workspace work = Workspace(self, word)
        cdef Py_ssize_t count = self.viterbi(work.text, len(work.text), work.steps, work.pieces)
        return self.piece_list(work.text, work.pieces, count), work.steps[len(work.text)].cost

    def nbest(self, word, Py_ssize_t wanted):
        """The best cuts of a word with their costs, in order."""
        cdef Workspace work = Workspace(self, word)
        cdef NBest nbest = NBest()
        cdef Py_ssize_t rank, count
        self.list_edges(work.text, len(work.text), &work.edges)
        nbest.search(&work.edges, len(work.text), wanted)
        ranking = []
        for rank in range(nbest.size):
            count = nbest.path(rank, work.pieces)
            ranking.append((self.piece_list(work.text, work.pieces, count), nbest.cost(rank)))
        return ranking

    def total_cost(self, word):
        """The cost of all cuts into known morphs together; infinite if there is none."""
        cdef Workspace work = Workspace(self, word)
        cdef Py_ssize_t i
        self.list_edges(work.text, len(work.text), &work.edges)
        for i in range(work.edges.size):
            if work.edges.items[i].id == NONE:
                work.edges.items[i].cost = INFINITY
        return backward(&work.edges, len(work.text), work.by_byte, 1)

    def boundary_probabilities(self, word):
        """The posterior probability of a cut after each letter but the last."""
        cdef Workspace work = Workspace(self, word)
        cdef Py_ssize_t i, size = len(work.text)
        cdef const uint8_t* text = work.text
        self.list_edges(text, size, &work.edges)
        backward(&work.edges, size, work.by_byte, 1)
        forward(&work.edges, size, work.by_byte)
        return [min(work.by_byte[i], 1.0) for i in range(1, size) if starts_letter(text[i])]

    cdef int list_edges(self, const uint8_t* text, Py_ssize_t size, Edges* edges) except -1 nogil:
        """Replace the edges by those of a word."""
        cdef double unknown = unknown_cost(self, text, size)
        cdef Py_ssize_t start = 0, following, stop
        cdef int32_t cell, id
        cdef bint covered
        edges.size = 0
        while start < size:
            following = self.next_end(text, size, start)
            cell = ROOT
            covered = False  # by a morph that ends at `following`
            for stop in range(start + 1, size + 1):
                cell = self.trie.step(cell, text[stop - 1])
                if cell == NONE:
                    break
                id = self.trie.cells[cell].id
                if id != NONE and (stop == size or self.may_end(text, stop)):
                    add_edge(edges, self.costs[id], start, stop, id)
                    if stop == following:
                        covered = True
            if not covered:
                add_edge(edges, unknown, start, following, NONE)
            start = following
        return 0

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Step on_stack[SHORT_WORD + 1]
        if size <= SHORT_WORD:
            return self.viterbi(text, size, on_stack, pieces)
        cdef Step* steps = <Step*>malloc((size + 1) * sizeof(Step))
        if steps == NULL:
            raise MemoryError
        try:
            return self.viterbi(text, size, steps, pieces)
        finally:
            free(steps)

    cdef Py_ssize_t viterbi(
        self, const uint8_t* text, Py_ssize_t size, Step* steps, Piece* pieces
    ) except -1 nogil:
        """`list_edges` and a best path in one pass. The shortest last piece wins a tie."""
        cdef const Cell* cells = self.trie.cells
        cdef double so_far, unknown = unknown_cost(self, text, size)
        cdef Py_ssize_t start = 0, following, stop
        cdef int32_t cell, child
        steps[0].cost = 0
        for stop in range(1, size + 1):
            steps[stop].cost = INFINITY
        # No piece starts at a forbidden place, so those that end at one lead nowhere.
        while start < size:
            following = self.next_end(text, size, start)
            so_far = steps[start].cost
            cell = ROOT
            relax(&steps[following], so_far + unknown, start, NONE)
            for stop in range(start, size):
                child = cells[cell].base + text[stop]
                if cells[child].parent != cell:
                    break
                relax(&steps[stop + 1], so_far + cells[child].cost, start, cells[child].id)
                cell = child
            start = following
        return trace_back(steps, size, pieces)


cdef inline double unknown_cost(
    Lattice lattice, const uint8_t* text, Py_ssize_t size
) noexcept nogil:
    """The cost of a letter that is no morph: more than any path without one."""
    return (count_letters(text, size) + 1) * lattice.highest_cost


cdef inline void relax(Step* best, double cost, uint32_t start, int32_t id) noexcept nogil:
    """Keep the cheaper step, without a branch, which would be mispredicted half of the time."""
    cdef uint32_t take = -<uint32_t>(cost <= best.cost)
    best.cost = min(cost, best.cost)
    best.start ^= (best.start ^ start) & take
    best.id ^= (best.id ^ id) & take


@cython.final
cdef class Workspace:
    """One word, with room for its lattice."""

    cdef Lattice lattice
    cdef bytes text
    cdef Edges edges
    cdef Step* steps  # these three have room for each byte, and one more
    cdef double* by_byte
    cdef Piece* pieces
    cdef Buffer memory

    def __cinit__(self, Lattice lattice, word):
        self.lattice = lattice
        self.memory = Buffer()
        self.text = encode(word)
        cdef Py_ssize_t room = len(self.text) + 1
        self.steps = <Step*>self.memory.reserve(
            room * (sizeof(Step) + sizeof(double) + sizeof(Piece))
        )
        self.by_byte = <double*>(self.steps + room)
        self.pieces = <Piece*>(self.by_byte + room)

    def __dealloc__(self):
        free(self.edges.items)


@cython.final
cdef class Sampler(Segmenter):
    """Draws cuts in proportion to their probability to a power. Each thread needs its own."""

    cdef Lattice lattice
    cdef double power
    cdef uint64_t seed, state
    cdef Buffer memory
    cdef Edges edges

    def __init__(self, Lattice lattice not None, double power, uint64_t seed):
        self.lattice = lattice
        self.binding = lattice.binding
        self.morphs = lattice.morphs
        self.memory = Buffer()
        self.power = power
        self.seed = seed
        self.state = seed
        self.random = True

    def __dealloc__(self):
        free(self.edges.items)

    cdef void start_line(self, uint64_t number) noexcept nogil:
        self.state = self.seed + number * LINE_STRIDE

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Py_ssize_t i
        self.lattice.list_edges(text, size, &self.edges)
        if not self.lattice.proposes_morphs:
            for i in range(self.edges.size):
                if self.edges.items[i].id == NONE:  # a last resort at any power
                    self.edges.items[i].cost /= min(self.power, 1.0)
        cdef double* to_end = <double*>self.memory.reserve((size + 1) * sizeof(double))
        backward(&self.edges, size, to_end, self.power)
        return random_path(&self.edges, pieces, &self.state)
