"""Ranks the cuts of a token as the user wrote it.

The lattices of the token's folded words lie end to end, with a free edge for each other unit. So
only words have a choice of cuts, and only they add to the log probability. The morphs of a cut
spell the token, and none ends inside a written letter or where the binding forbids it.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport free

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.core._strings cimport decode, encode
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edge, NBest, add_edge
from morfcore.words._binding cimport Binding, may_cut
from morfcore.words._orthography cimport WORD, Alignment, Orthography, Unit, unfolded_place

cdef enum:
    NO_PLACE = 0


@cython.final
cdef class Ranker:
    """It holds buffers, so each thread needs its own."""

    def __init__(
        self, Lattice lattice not None, Orthography orthography not None, Py_ssize_t wanted
    ):
        self.lattice, self.orthography, self.wanted = lattice, orthography, wanted
        self.nbest, self.folded = NBest(), Output()
        self.cut_memory, self.end_memory = Buffer(), Buffer()
        self.place_memory, self.piece_memory = Buffer(), Buffer()

    def __dealloc__(self):
        free(self.edges.items)
        free(self.word_edges.items)

    def __call__(self, token):
        """The morphs and the log probability of each cut, the best first."""
        cdef bytes encoded = encode(token)
        cdef const uint8_t* text = encoded
        cdef Py_ssize_t rank, i, start
        ranking = []
        for rank in range(self.rank(text, len(encoded))):
            morphs, start = [], 0
            for i in range(self.cuts[rank].first, self.cuts[rank].stop):
                morphs.append(decode(text + start, self.ends[i] - start))
                start = self.ends[i]
            ranking.append((morphs, self.cuts[rank].log_probability))
        return ranking

    cdef Py_ssize_t rank(self, const uint8_t* token, Py_ssize_t size) except -1 nogil:
        """Set `cuts` and `ends`, and return the number of cuts."""
        cdef Py_ssize_t rank, i, count, first, start = 0, stop = 0
        cdef bint may_repeat = False
        cdef Unit unit
        self.edges.size = self.folded_size = 0
        while start < size:
            self.orthography.read_unit(token + start, token + size, &unit)
            self.add_unit(token, start, unit)
            start += unit.size
        self.nbest.search(&self.edges, self.folded_size, self.wanted)
        self.cuts = <Cut*>self.cut_memory.reserve(self.nbest.size * sizeof(Cut))
        cdef Piece* pieces = <Piece*>self.piece_memory.reserve(self.folded_size * sizeof(Piece))
        for rank in range(self.nbest.size):
            first, count = stop, self.nbest.path(rank, pieces)
            self.ends = <uint32_t*>self.end_memory.reserve((first + count) * sizeof(uint32_t))
            for i in range(count):
                self.ends[stop] = self.places[pieces[i].end]
                stop += self.ends[stop] != NO_PLACE
            may_repeat |= stop - first < count
            self.cuts[rank] = Cut(0 - self.nbest.cost(rank), first, stop)  # never -0
        if may_repeat:
            with gil:
                return self.drop_repeats(self.nbest.size)
        return self.nbest.size

    cdef int add_unit(self, const uint8_t* token, Py_ssize_t start, Unit unit) except -1 nogil:
        """Append the edges and the places of the unit that starts at this byte of the token."""
        cdef const uint8_t* text = token + start
        cdef Py_ssize_t i, size = unit.size, offset = self.folded_size
        cdef Edge edge
        cdef bint is_changed = (
            unit.kind == WORD
            and unit.traits & self.orthography.triggers
            and self.orthography.fold_into(text, size, self.folded)
        )
        if is_changed:
            text, size = self.folded.data, self.folded.size
        self.folded_size += size
        self.places = <uint32_t*>self.place_memory.reserve((offset + size + 1) * sizeof(uint32_t))
        if is_changed:
            unfold(token, start, unit, self.folded, self.orthography.binding, self.places + offset)
        else:
            for i in range(1, size + 1):
                self.places[offset + i] = start + i
        if unit.kind != WORD:
            return add_edge(&self.edges, 0, offset, offset + size, NONE)
        if offset == 0:
            return self.lattice.list_edges(text, size, &self.edges)
        self.lattice.list_edges(text, size, &self.word_edges)
        for i in range(self.word_edges.size):
            edge = self.word_edges.items[i]
            add_edge(&self.edges, edge.cost, offset + edge.start, offset + edge.end, edge.id)
        return 0

    cdef Py_ssize_t drop_repeats(self, Py_ssize_t count) except -1:
        """Cuts that differ only inside one of the user's letters are one; the best speaks."""
        cdef Py_ssize_t rank
        cdef Cut cut
        seen = set()
        for rank in range(count):
            cut = self.cuts[rank]
            self.cuts[len(seen)] = cut
            seen.add((<char*>(self.ends + cut.first))[: (cut.stop - cut.first) * sizeof(uint32_t)])
        return len(seen)


cdef void unfold(
    const uint8_t* token, Py_ssize_t start, Unit word, Output folded, Binding binding,
    uint32_t* places,
) noexcept nogil:
    """For each place of a folded word after its start, write the same place in the token."""
    cdef const uint8_t* text = token + start
    cdef Alignment walk = Alignment(text, folded.data, word.size, 0, 0, 0)
    cdef Py_ssize_t at, place, last = 0
    for at in range(1, <Py_ssize_t>folded.size):
        places[at] = NO_PLACE
        if starts_letter(folded.data[at]):
            place = unfolded_place(&walk, at)
            if last < place < word.size and may_cut(text, text + place, binding):
                places[at] = start + place
                last = place
    places[folded.size] = start + word.size
