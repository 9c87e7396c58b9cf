"""Viterbi decoding under a unigram model of morphs (section 2.2 of the Morfessor 1.0 report)."""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memmove

from morfcore._folding cimport Folding
from morfcore._index cimport NONE
from morfcore._letters cimport count_letters, read_letter
from morfcore._memory cimport Buffer
from morfcore._segmenter cimport Piece, Segmenter
from morfcore._strings cimport Strings
from morfcore._trie cimport ROOT, Trie


@cython.final
cdef class Lattice(Segmenter):
    cdef Trie trie
    cdef double* costs   # by id
    cdef double highest  # no morph costs more
    cdef Buffer memory

    def __init__(self, Strings morphs not None, const double[::1] counts, Folding folding):
        cdef double tokens = 0
        cdef int32_t id
        if counts.shape[0] != morphs.size:
            raise ValueError("there must be one count for each morph")
        self.trie, self.folding, self.memory = Trie(morphs), folding, Buffer()
        self.morphs = [None] * morphs.size
        self.costs = <double*>self.memory.reserve(morphs.size * sizeof(double))
        for id in range(morphs.size):
            tokens += counts[id]
            if not (counts[id] > 1e-100 and tokens < 1e100):
                raise ValueError("a count is out of range")
        self.highest = 1
        for id in range(morphs.size):
            self.costs[id] = log(tokens) - log(counts[id])  # eq. 5
            self.highest = max(self.highest, log(tokens), self.costs[id])

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        # While searching, pieces[i] is the last piece of the best path to byte i, with the cost
        # of the path as its note, and its start in place of its end.
        cdef double unknown = (count_letters(text, size) + 1) * self.highest  # dearer than any path
        cdef double so_far
        cdef Py_ssize_t start = 0, stop
        cdef uint32_t letter
        cdef int32_t cell, id
        cdef int width
        pieces[0].note = 0
        for stop in range(1, size + 1):
            pieces[stop].note = INFINITY
        while start < size:
            width = read_letter(text + start, &letter)
            so_far = pieces[start].note
            relax(&pieces[start + width], so_far + unknown, start, NONE)
            cell = ROOT
            for stop in range(start, size):
                cell = self.trie.step(cell, text[stop])
                if cell == NONE:
                    break
                id = self.trie.cells[cell].id
                if id != NONE:
                    relax(&pieces[stop + 1], so_far + self.costs[id], start, id)
            start += width
        return trace_back(pieces, size)


cdef inline void relax(Piece* best, double cost, uint32_t start, int32_t id) noexcept nogil:
    if cost <= best.note:  # the shortest last piece wins a tie
        best[0] = Piece(cost, start, id)


cdef Py_ssize_t trace_back(Piece* pieces, Py_ssize_t size) noexcept nogil:
    """Gather the best path at the front. It is built from the back, over cells already read."""
    cdef Py_ssize_t count = 0, end = size
    cdef Piece last
    while end:
        last = pieces[end]
        pieces[size - count] = Piece(last.note, end, last.id)
        count, end = count + 1, last.end
    memmove(pieces, pieces + size - count + 1, count * sizeof(Piece))
    return count
