"""The kernels of EM+Prune (Grönroos, Virpioja and Kurimo 2020): seed, expectation and pruning.

The seed lexicon comes from the sorted suffixes of the words. The E step is forward-backward over
each word's lattice. Pruning prices a morph by the change in code length if its best other
segmentation took its place. Words of more than LONGEST_WORD letters take no part.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free

from morfcore.core._constants cimport LONGEST_WORD, WIDEST_LETTER
from morfcore.core._counter cimport WordCounts
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport read_letter, starts_letter
from morfcore.core._strings cimport Strings
from morfcore.methods._costs cimport Cost
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edge, Edges, Step, backward, best_path, forward

from array import array

cdef double BARRED = 1e200  # the cost of an edge that must not be taken; sums of it stay finite
cdef double NEGLIGIBLE_POSTERIOR = 1e-7

cdef enum:
    LONGEST_SEED = 30  # letters
    WIDEST_WORD = WIDEST_LETTER * LONGEST_WORD  # bytes
    DEEPEST_STACK = WIDEST_LETTER * LONGEST_SEED + 2


def add_suffixes(WordCounts suffixes not None, WordCounts words not None, ids):
    """Count the ends of the given words, each cut off after LONGEST_SEED letters."""
    cdef const uint8_t* text
    cdef const uint8_t* stop
    cdef const uint8_t* end
    cdef uint32_t letter
    cdef int32_t id
    for id in ids:
        if not (0 <= id < words.size and words.fits(id, LONGEST_WORD)):
            continue
        text = words.text(id)
        end = words.text(id + 1)
        stop = text
        for _ in range(LONGEST_SEED):
            if stop < end:
                stop += read_letter(stop, &letter)
        while text < end:
            suffixes.tally(text, stop - text, words.count(id))
            text += read_letter(text, &letter)
            if stop < end:
                stop += read_letter(stop, &letter)


def maximal_substrings(WordCounts suffixes not None):
    """From sorted suffixes, the substrings that are no start or end of one with the same count."""
    return without_redundant_ends(right_maximal_substrings(suffixes))


cdef WordCounts right_maximal_substrings(WordCounts suffixes):
    """The substrings that every further letter makes rarer: the nodes of the suffix tree."""
    cdef WordCounts found = WordCounts()
    # A stack of the nodes above the current suffix, with the counts gathered below each so far.
    cdef int widths[DEEPEST_STACK]
    cdef int64_t counts[DEEPEST_STACK]
    cdef int shared, top = 0
    cdef int32_t id
    widths[0] = 0
    counts[0] = 0
    with nogil:
        for id in range(suffixes.size):
            top += 1
            widths[top] = suffixes.width(id)
            counts[top] = suffixes.count(id)
            shared = bytes_shared_with_next(suffixes, id)
            while widths[top] > shared:
                found.tally(suffixes.text(id), widths[top], counts[top])
                if widths[top - 1] < shared:
                    widths[top] = shared
                else:
                    top -= 1
                    counts[top] += counts[top + 1]
    return found


cdef inline int bytes_shared_with_next(Strings strings, int32_t id) noexcept nogil:
    """The width of the whole letters that a string and the next one both start with."""
    if id + 1 == strings.size:
        return 0
    cdef const uint8_t* text = strings.text(id)
    cdef const uint8_t* following = strings.text(id + 1)
    cdef int shared = 0, limit = min(strings.width(id), strings.width(id + 1))
    while shared < limit and text[shared] == following[shared]:
        shared += 1
    while shared < limit and not starts_letter(text[shared]):
        shared -= 1
    return shared


cdef WordCounts without_redundant_ends(WordCounts substrings):
    """Leave out each substring that is as frequent with one more letter before it."""
    cdef WordCounts kept = WordCounts()
    cdef uint8_t[::1] is_redundant = bytearray(substrings.size)
    cdef int32_t id, rest
    cdef uint32_t letter
    cdef int width
    with nogil:
        for id in range(substrings.size):
            width = read_letter(substrings.text(id), &letter)
            rest = substrings.find(substrings.text(id) + width, substrings.width(id) - width)
            if rest != NONE and substrings.count(rest) == substrings.count(id):
                is_redundant[rest] = True
        for id in range(substrings.size):
            if not is_redundant[id]:
                kept.tally(substrings.text(id), substrings.width(id), substrings.count(id))
    return kept


def add_expected_counts(
    Lattice lattice not None, WordCounts words not None, Py_ssize_t start, Py_ssize_t stop,
    int64_t[::1] sums not None, double scale,
):
    """The E step over some words. Sums are fixed-point, so that any order gives the same."""
    cdef Edges edges = Edges(NULL, 0, 0)
    cdef double to_end[WIDEST_WORD + 1]
    cdef double reached[WIDEST_WORD + 1]
    cdef const Edge* edge
    cdef double posterior
    cdef Py_ssize_t id, i
    if sums.shape[0] != lattice.lexicon.size:
        raise ValueError("there must be one sum for each morph")
    try:
        with nogil:
            for id in range(max(start, 0), min(stop, words.size)):
                if words.fits(id, LONGEST_WORD):
                    lattice.list_edges(words.text(id), words.width(id), &edges)
                    backward(&edges, words.width(id), to_end, 1)
                    forward(&edges, words.width(id), reached)
                    for i in range(edges.size):
                        edge = &edges.items[i]
                        posterior = edge.probability * reached[edge.start]
                        if edge.id != NONE and posterior > NEGLIGIBLE_POSTERIOR:
                            sums[edge.id] += <int64_t>(posterior * scale * words.count(id))
    finally:
        free(edges.items)


@cython.final
cdef class MorphRemover:
    """Removes morphs by handing each one's count to its best pieces.

    It changes the lattice, counts and cost that it is given, which must describe one lexicon.
    """

    cdef Lattice lattice
    cdef int64_t[::1] counts  # a removed morph has the count 0
    cdef Cost cost
    cdef Edges edges
    cdef Step steps[WIDEST_WORD + 1]
    cdef Piece pieces[WIDEST_WORD + 1]  # the best pieces of the morph that was priced last
    cdef Py_ssize_t piece_count

    def __cinit__(self, Lattice lattice not None, int64_t[::1] counts not None, Cost cost not None):
        self.lattice = lattice
        self.counts = counts
        self.cost = cost
        if counts.shape[0] != lattice.lexicon.size:
            raise ValueError("there must be one count for each morph")

    def __dealloc__(self):
        free(self.edges.items)

    def prices(self):
        """What each removal alone would add to the cost; infinite if there are no pieces."""
        return array("d", [self.price(id) for id in range(self.counts.shape[0])])

    def remove(self, ids, Py_ssize_t most, double highest_price):
        """Remove up to `most` of these morphs, in turn, and return how many went.

        Each is priced anew and must cost less than `highest_price`, so a family of morphs that
        stand in for each other never goes at once.
        """
        cdef Strings morphs = self.lattice.lexicon
        cdef Py_ssize_t i, removed = 0
        cdef int32_t id, piece
        for id in ids:
            if removed < most and 0 <= id < morphs.size and self.price(id) < highest_price:
                for i in range(self.piece_count):
                    piece = self.pieces[i].id
                    growth = 1 + <double>self.counts[id] / self.counts[piece]
                    self.lattice.costs[piece] -= log(growth)
                    self.recount(piece, self.counts[id])
                self.recount(id, -self.counts[id])
                removed += 1
        return removed

    cdef void recount(self, int32_t id, int64_t step) noexcept:
        cdef Strings morphs = self.lattice.lexicon
        self.cost.recount(morphs.text(id), morphs.width(id), self.counts[id], step)
        self.counts[id] += step

    cdef double price(self, int32_t id) except? -1:
        """What removing a morph would add to the cost. Its pieces are left in `pieces`."""
        cdef const uint8_t* text = self.lattice.lexicon.text(id)
        cdef Py_ssize_t i, k, width = self.lattice.lexicon.width(id)
        cdef int64_t before, count = self.counts[id]
        cdef int32_t piece
        if width > WIDEST_WORD or count < 1:
            return INFINITY
        self.lattice.list_edges(text, width, &self.edges)
        for i in range(self.edges.size):
            piece = self.edges.items[i].id
            if piece == id or piece == NONE or not self.counts[piece]:
                self.edges.items[i].cost = BARRED
        self.piece_count = best_path(&self.edges, width, self.steps, self.pieces)
        if self.steps[width].cost >= BARRED:
            return INFINITY
        cdef double price = self.cost.exact_size_step((self.piece_count - 1) * count, -1)
        price -= self.cost.count_step(0, count) + self.cost.spelling(text, width)
        for i in range(self.piece_count):
            before = self.counts[self.pieces[i].id]
            for k in range(i):
                if self.pieces[k].id == self.pieces[i].id:
                    before += count
            price += self.cost.count_step(before, count)
        return price
