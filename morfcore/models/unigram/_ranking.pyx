"""Ranks the cuts of a token as the user wrote it.

The lattices of the token's words lie end to end, with a free edge for each other span. So only
words have a choice of cuts, and only they add to the log probability. No edge ends inside a written
letter or where the binding forbids it, and no two span the same bytes, so all cuts differ.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.core._strings cimport decode, encode
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edge, NBest, add_edge
from morfcore.orthography._binding cimport may_cut
from morfcore.orthography._orthography cimport (
    WORD, Alignment, Orthography, TokenSpan, unfolded_place
)

cdef enum:
    LONGEST_JOINED = 256  # bytes; without a limit, a run of ß would have a square number of edges


@cython.final
cdef class Ranker:
    """It holds buffers, so each thread needs its own."""

    def __init__(
        self, Lattice lattice not None, Orthography orthography not None, Py_ssize_t wanted
    ):
        self.lattice, self.orthography, self.wanted = lattice, orthography, wanted
        self.nbest, self.folded = NBest(), Output()
        self.piece_memory, self.place_memory, self.cost_memory = Buffer(), Buffer(), Buffer()

    def __dealloc__(self):
        free(self.edges.items)
        free(self.word_edges.items)

    def __call__(self, token):
        """The morphs and the log probability of each cut, the best first."""
        cdef bytes encoded = encode(token)
        cdef const uint8_t* text = encoded
        cdef Py_ssize_t rank, i, start
        ranking = []
        for rank in range(self.search(text, len(encoded))):
            morphs, start = [], 0
            for i in range(self.nbest.path(rank, self.pieces)):
                morphs.append(decode(text + start, self.pieces[i].end - start))
                start = self.pieces[i].end
            ranking.append((morphs, 0 - self.nbest.cost(rank)))  # never -0
        return ranking

    cdef Py_ssize_t search(self, const uint8_t* token, Py_ssize_t size) except -1 nogil:
        """Fill `nbest`, and return the number of cuts."""
        cdef Py_ssize_t start = 0
        cdef TokenSpan span
        self.edges.size = 0
        while start < size:
            self.orthography.read_span(token + start, token + size, &span)
            if span.kind == WORD:
                self.add_word(token, start, span)
            else:
                add_edge(&self.edges, 0, start, start + span.size, NONE)
            start += span.size
        self.nbest.search(&self.edges, size, self.wanted)
        self.pieces = <Piece*>self.piece_memory.reserve(size * sizeof(Piece))
        return self.nbest.size

    cdef int add_word(self, const uint8_t* token, Py_ssize_t start, TokenSpan word) except -1 nogil:
        """Append the edges of the word that starts at this byte of the token."""
        cdef const uint8_t* text = token + start
        cdef const Edge* edge
        cdef Py_ssize_t i
        if word.traits & self.orthography.triggers and self.orthography.fold_into(
            text, word.size, self.folded
        ):
            self.lattice.list_edges(self.folded.data, self.folded.size, &self.word_edges)
            self.find_places(token, start, word)
            self.costs = <double*>self.cost_memory.reserve((self.folded.size + 1) * sizeof(double))
            for i in range(self.word_edges.size):
                edge = self.word_edges.items + i
                if (i == 0 or edge.start != edge[-1].start) and self.places[edge.start] != NONE:
                    self.add_edges_from(i)
        elif start == 0:
            self.lattice.list_edges(text, word.size, &self.edges)
        else:
            self.lattice.list_edges(text, word.size, &self.word_edges)
            for i in range(self.word_edges.size):
                edge = self.word_edges.items + i
                add_edge(&self.edges, edge.cost, start + edge.start, start + edge.end, NONE)
        return 0

    cdef int find_places(
        self, const uint8_t* token, Py_ssize_t start, TokenSpan word
    ) except -1 nogil:
        cdef const uint8_t* text = token + start
        cdef Alignment walk = Alignment(text, self.folded.data, word.size, 0, 0, 0)
        cdef Py_ssize_t at, place, last = 0, size = self.folded.size
        self.places = <int32_t*>self.place_memory.reserve((size + 1) * sizeof(int32_t))
        self.places[0], self.places[size] = start, start + word.size
        for at in range(1, size):
            self.places[at] = NONE
            place = unfolded_place(&walk, at) if starts_letter(self.folded.data[at]) else 0
            if last < place < word.size and may_cut(text, text + place, self.orthography.binding):
                self.places[at] = start + place
                last = place
        return 0

    cdef int add_edges_from(self, Py_ssize_t first) except -1 nogil:
        """Append the folded word's edges that start where its `first` does.

        One that ends at no place of the token, as inside ß, is joined to those that follow it. Of
        all that then span the same bytes, the cheapest stays.
        """
        cdef double* costs = self.costs
        cdef Py_ssize_t i, origin = self.word_edges.items[first].start, reach = origin
        cdef bint has_arrived = False
        cdef Edge edge
        costs[origin] = 0
        for i in range(first, self.word_edges.size):
            edge = self.word_edges.items[i]
            if edge.start > reach or (has_arrived and edge.start > origin + LONGEST_JOINED):
                break
            if edge.start == origin or self.places[edge.start] == NONE:
                while reach < edge.end:
                    reach += 1
                    costs[reach] = INFINITY
                costs[edge.end] = min(costs[edge.end], costs[edge.start] + edge.cost)
                has_arrived |= self.places[edge.end] != NONE and costs[edge.end] < INFINITY
        for i in range(origin + 1, reach + 1):
            if self.places[i] != NONE and costs[i] < INFINITY:
                add_edge(&self.edges, costs[i], self.places[origin], self.places[i], NONE)
        return 0
