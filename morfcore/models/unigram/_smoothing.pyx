"""Morfessor 2.0's lattice, in which any string may be a new morph, at a price.

Sums are taken in that program's order, because rounding decides between equally good cuts.
"""

cimport cython
from libc.math cimport log
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport CODE_POINTS, count_letters, read_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport ROOT
from morfcore.models._segmenter cimport Piece
from morfcore.models.unigram._lattice cimport Lattice
from morfcore.models.unigram._paths cimport Edges, Step, add_edge, best_path
from morfcore.models.unigram._rules cimport CutRules
from morfcore.orthography._binding cimport CLUSTERS

cdef enum:
    TABULATED_LENGTHS = 64


@cython.final
cdef class SmoothedLattice(Lattice):
    """Viterbi search with additive smoothing (Virpioja et al. 2013). 0 gives no new morphs."""

    cdef double smoothing         # added to each morph's count
    cdef double weight            # the corpus weight
    cdef double log_total         # the log of morph tokens plus word ends plus smoothing
    cdef double letters           # the number of letters in the lexicon
    cdef double new_corpus_cost   # the cost of a new morph's token
    cdef double new_lexicon_cost  # the cost of one more entry, without its spelling
    cdef Py_ssize_t longest_morph  # in letters
    cdef double* log_letter_counts  # by code point, over the lexicon
    cdef double length_costs[TABULATED_LENGTHS]
    cdef Buffer letter_memory

    def __init__(
        self, Strings morphs not None, const double[::1] counts, CutRules rules,
        double words, double weight, double smoothing, Py_ssize_t longest,
    ):
        """`words` is the number of word tokens in training, and `weight` the corpus weight."""
        cdef Py_ssize_t i, at = 0
        cdef uint32_t letter, highest = 0
        cdef double m = morphs.size
        if not (0 <= smoothing < 1e100 and 1e-100 < weight < 1e100 and 0 <= words < 1e100):
            raise ValueError("the smoothing or the corpus weight is out of range")
        Lattice.__init__(self, morphs, counts, rules)
        self.proposes_morphs = True
        self.smoothing = smoothing
        self.weight = weight
        self.longest_morph = longest
        self.log_total = log(max(self.tokens + words + smoothing, 1.0))
        for i in range(morphs.size):
            self.costs[i] = self.log_total - log(counts[i] + smoothing)
        if not smoothing:
            return
        self.letter_memory = Buffer()
        self.log_letter_counts = <double*>self.letter_memory.reserve(CODE_POINTS * sizeof(double))
        while at < morphs.starts[morphs.size]:
            at += read_letter(morphs.letters + at, &letter)
            self.log_letter_counts[letter] += 1
            self.letters += 1
            highest = max(highest, letter)
        for letter in range(highest + 1):
            if self.log_letter_counts[letter]:
                self.log_letter_counts[letter] = log(self.log_letter_counts[letter])
        self.new_corpus_cost = self.log_total - log(smoothing)
        self.new_lexicon_cost = (m + smoothing) * log(m + smoothing)
        if m:
            self.new_lexicon_cost -= m * log(m)
        for i in range(TABULATED_LENGTHS):
            self.length_costs[i] = self.length_cost(i)

    cdef inline double length_cost(self, Py_ssize_t length) noexcept nogil:
        """The part of a new morph's spelling that depends only on its number of letters."""
        return (length + 1) * log(self.letters + length + 1) - log(self.lexicon.size + 1)

    cdef double new_morph_cost(self, const uint8_t* text, Py_ssize_t length) noexcept nogil:
        """The cost of using a string of so many letters, and of adding it to the lexicon."""
        cdef double cost = (
            self.length_costs[length] if length < TABULATED_LENGTHS else self.length_cost(length)
        )
        cdef uint32_t letter
        for _ in range(length):
            text += read_letter(text, &letter)
            cost -= self.log_letter_counts[letter]
        return self.new_corpus_cost + (self.new_lexicon_cost + cost) / self.weight

    cdef int list_edges(self, const uint8_t* text, Py_ssize_t size, Edges* edges) except -1 nogil:
        """Replace the edges by those of a word, with unknown strings as Morfessor 2.0 has them."""
        cdef double unknown = count_letters(text, size) * self.log_total + 1
        cdef bint any_length = self.smoothing or self.rules is not None or self.binding == CLUSTERS
        cdef Py_ssize_t start = 0, stop, place, length, following, i
        cdef int32_t cell, id
        edges.size = 0
        while start < size:
            stop = start
            length = 0
            cell = ROOT
            following = self.next_end(text, size, start)
            while stop < size and (cell != NONE or any_length):
                place = self.next_end(text, size, stop)
                length += count_letters(text + stop, place - stop)
                if length > self.longest_morph and stop > start:
                    break
                for i in range(stop, place):
                    if cell != NONE:
                        cell = self.trie.step(cell, text[i])
                stop = place
                id = NONE if cell == NONE else self.trie.cells[cell].id
                if id != NONE:
                    add_edge(edges, self.costs[id], start, stop, id)
                elif self.smoothing:
                    add_edge(edges, self.new_morph_cost(text + start, length), start, stop, NONE)
                elif stop == following or any_length:
                    add_edge(edges, length * unknown, start, stop, NONE)
            start = following
        return 0

    cdef Py_ssize_t viterbi(
        self, const uint8_t* text, Py_ssize_t size, Step* steps, Piece* pieces
    ) except -1 nogil:
        """Ties go as in Morfessor 2.0."""
        cdef Edges edges = Edges(NULL, 0, 0)
        try:
            self.list_edges(text, size, &edges)
            return best_path(&edges, size, steps, pieces)
        finally:
            free(edges.items)
