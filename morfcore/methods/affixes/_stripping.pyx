"""Cutting words by what is known of their beginnings and endings.

A word is read in both directions, so that one routine serves suffixes and prefixes: a prefix is a
suffix of the mirrored word. Positions count letters. The tables may come from a file; they are
checked once and never change.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from morfcore.core._constants cimport LONGEST_AFFIXED_WORD, PRE, STM, SUF, WIDEST_LETTER
from morfcore.core._index cimport NONE, extend_hash
from morfcore.core._letters cimport count_letters, mirror, starts_letter
from morfcore.core._trie cimport ROOT
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.methods.affixes._tables cimport AffixTable, StemSlot, StemTable
from morfcore.orthography._binding cimport Binding, may_cut

from morfcore.core._constants import LABELS

cdef enum:  # the evidence for a cut, from weak to strong
    NO_EVIDENCE = 0
    KNOWN_AFFIX = 1
    KNOWN_STEM = 2  # the stem and the affix are both known
    PAIRED = 3      # they also share a paradigm

MODES = {"strict": PAIRED, "weaker": KNOWN_STEM, "weakest": KNOWN_AFFIX}

cdef struct Oriented:  # a word, read in one direction
    int size  # in letters
    int starts[LONGEST_AFFIXED_WORD + 1]  # the byte of each letter
    uint8_t text[WIDEST_LETTER * LONGEST_AFFIXED_WORD]
    uint8_t cuts[LONGEST_AFFIXED_WORD + 1]  # whether to cut after so many letters
    uint8_t forbidden[LONGEST_AFFIXED_WORD + 1]  # whether no cut may be made there
    uint64_t hashes[LONGEST_AFFIXED_WORD + 1]  # hashes[n] is the hash of n letters

cdef struct Affix:
    int32_t id
    int letters


cdef bint read_both_ways(
    const uint8_t* text, Py_ssize_t size, Binding binding, Oriented* forward, Oriented* backward
) noexcept nogil:
    """Fill in the word in both directions, without cuts. Return False if the word is too long."""
    cdef int i, letters = 0
    if size > LONGEST_AFFIXED_WORD and count_letters(text, size) > LONGEST_AFFIXED_WORD:
        return False
    for i in range(size):  # no branch: a letter's first byte is the last to be written to its slot
        forward.starts[letters] = i
        letters += starts_letter(text[i])
    forward.starts[letters] = size
    for i in range(letters + 1):
        backward.starts[i] = size - forward.starts[letters - i]
    for i in range(1, letters):
        forward.forbidden[i] = not may_cut(text, text + forward.starts[i], binding)
        backward.forbidden[letters - i] = forward.forbidden[i]
    memcpy(forward.text, text, size)
    mirror(text, size, backward.text)
    forward.size = backward.size = letters
    memset(forward.cuts, 0, letters + 1)
    memset(backward.cuts, 0, letters + 1)
    return True


cdef Py_ssize_t write_pieces(const Oriented* word, Piece* pieces) noexcept nogil:
    """Write a word's pieces, all as stems, and return their number."""
    cdef int i, count = 0
    for i in range(1, word.size + 1):
        if word.cuts[i] or i == word.size:
            pieces[count] = Piece(STM, word.starts[i], NONE)
            count += 1
    return count


cdef inline void fetch_stems(StemTable stems, Oriented* word, int shortest) noexcept nogil:
    """Hash each beginning of a word, and start fetching the slots of those that may be needed."""
    cdef uint64_t hash = 0
    cdef int at, letters = 0
    for at in range(word.starts[word.size]):
        hash = extend_hash(hash, word.text[at])
        letters += starts_letter(word.text[at])
        word.hashes[letters] = hash
    for at in range(shortest, word.size + 1):
        stems.fetch(word.hashes[at])


cdef inline int find_affixes(
    AffixTable affixes, const Oriented* word, int start, Affix* found
) noexcept nogil:
    """Write the affixes that start at a letter, the shortest first, and return their number."""
    cdef int32_t cell = ROOT
    cdef int at, letters = 0, count = 0
    for at in range(word.starts[start], word.starts[word.size]):
        cell = affixes.trie.step(cell, word.text[at])
        if cell == NONE:
            break
        letters += starts_letter(word.text[at])
        found[count] = Affix(affixes.trie.cells[cell].id, letters)
        count += found[count].id != NONE
    return count


@cython.final
cdef class Stripper(Segmenter):
    """Strips known affixes. A stem and an affix are paired if their rows share a number.

    The cut with most evidence wins; then the affix whose row starts lowest; then the longest.
    """

    cdef StemTable suffix_stems, prefix_stems
    cdef AffixTable suffixes, prefixes
    cdef int least_evidence  # a cut needs at least this evidence
    cdef int min_stem    # in letters
    cdef int productive  # an unknown stem takes the affixes whose rows start below this
    cdef bint repeats    # whether what is left is stripped again
    cdef bint takes_all  # whether every cut at a known stem is made, and not just the best

    def __init__(self, tables, Binding binding, *, mode, strip, int min_stem, int productive):
        """Stems are spelled towards their affixes, and affixes towards their stems."""
        self.suffix_stems, self.prefix_stems = map(StemTable, tables[0::2])
        self.suffixes, self.prefixes = map(AffixTable, tables[1::2])
        if min_stem < 1 or strip not in ("once", "repeat", "all"):
            raise ValueError("the rule of cutting is wrong")
        self.least_evidence = MODES[mode]
        self.min_stem = min_stem
        self.productive = productive
        self.repeats = strip == "repeat"
        self.takes_all = strip == "all"
        self.binding = binding
        self.longest = LONGEST_AFFIXED_WORD
        self.labels = LABELS

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Oriented forward, backward
        if not read_both_ways(text, size, self.binding, &forward, &backward):
            pieces[0] = Piece(STM, size, NONE)
            return 1
        cdef int i, letters = forward.size, prefixes = 0
        fetch_stems(self.suffix_stems, &forward, self.min_stem)
        fetch_stems(self.prefix_stems, &backward, self.min_stem)
        cdef int end = self.strip(self.suffix_stems, self.suffixes, &forward, &backward, 0)
        self.strip(self.prefix_stems, self.prefixes, &backward, &forward, letters - end)
        for i in range(1, end):
            forward.cuts[i] = backward.cuts[letters - i]
            if forward.cuts[i]:
                prefixes += 1
        cdef Py_ssize_t count = write_pieces(&forward, pieces)
        for i in range(count):
            if i < prefixes:
                pieces[i].category = PRE
            elif i > prefixes:
                pieces[i].category = SUF
        return count

    cdef int strip(
        self, StemTable stems, AffixTable affixes, Oriented* word, const Oriented* mirrored,
        int taken,
    ) except -1 nogil:
        """Mark cuts at the end of a word whose first letters are `taken`; return the leftmost."""
        cdef Affix found[LONGEST_AFFIXED_WORD + 1]
        cdef Affix affix
        cdef const StemSlot* stem
        cdef int count, at, evidence, strongest, best, end = word.size
        cdef int32_t rank, lowest
        while True:
            best = end
            strongest = self.least_evidence
            lowest = INT32_MAX
            count = find_affixes(affixes, mirrored, word.size - end, found)
            for affix in found[:count]:
                at = end - affix.letters
                if at - taken < self.min_stem or word.forbidden[at]:
                    continue
                rank = affixes.items[affixes.starts[affix.id]]
                evidence = KNOWN_AFFIX if rank < self.productive else NO_EVIDENCE
                stem = stems.find(word.hashes[at])
                if stem.key:
                    evidence = PAIRED if stems.pairs(stem, affixes, affix.id) else KNOWN_STEM
                    word.cuts[at] = self.takes_all and evidence >= self.least_evidence
                if evidence > strongest or (evidence == strongest and rank <= lowest):
                    best, strongest, lowest = at, evidence, rank
            word.cuts[best] = True
            if best == end or not self.repeats:
                return first_cut(word)
            end = best


cdef inline int first_cut(const Oriented* word) noexcept nogil:
    cdef int at = 0
    while not word.cuts[at]:
        at += 1
    return at


@cython.final
cdef class VarietyCutter(Segmenter):
    """Cuts where many letters may follow a word's beginning, or precede its ending."""

    cdef StemTable beginnings, endings  # these hold each string whose variety is above 1
    cdef int successors, predecessors   # the cutoffs of variety in the two directions
    cdef int min_letters                # a direction reads so many letters before it may cut
    cdef bint peaks                     # whether variety must also have a peak or a plateau
    cdef bint rises                     # whether it must rise; then only successors count
    cdef bint needs_both                # whether both directions must call for a cut

    def __init__(
        self, tables, Binding binding, *, rule, agree, int successors, int predecessors,
        int min_edge,
    ):
        self.beginnings, self.endings = map(StemTable, tables)
        if rule not in ("peak", "cutoff", "rise") or agree not in ("either", "both"):
            raise ValueError("the rule of cutting is wrong")
        self.successors = successors
        self.predecessors = predecessors
        self.min_letters = max(1, min_edge)
        self.peaks = rule == "peak"
        self.rises = rule == "rise"
        self.needs_both = agree == "both"
        self.binding = binding
        self.longest = LONGEST_AFFIXED_WORD

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Oriented forward, backward
        cdef int i
        if not read_both_ways(text, size, self.binding, &forward, &backward):
            pieces[0] = Piece(STM, size, NONE)
            return 1
        fetch_stems(self.beginnings, &forward, 1)
        fetch_stems(self.endings, &backward, 1)
        self.mark_cuts(self.beginnings, &forward, self.successors)
        if self.rises:
            return write_pieces(&forward, pieces)
        self.mark_cuts(self.endings, &backward, self.predecessors)
        for i in range(1, forward.size):
            if self.needs_both:
                forward.cuts[i] &= backward.cuts[forward.size - i]
            else:
                forward.cuts[i] |= backward.cuts[forward.size - i]
        return write_pieces(&forward, pieces)

    cdef void mark_cuts(self, StemTable table, Oriented* word, int cutoff) noexcept nogil:
        """Mark the cuts that one direction calls for."""
        cdef int32_t variety[LONGEST_AFFIXED_WORD + 1]
        cdef int i
        variety[0] = INT32_MAX  # so that nothing peaks or rises after the first letter
        for i in range(1, word.size + 1):
            variety[i] = max(table.find(word.hashes[i]).first, 1)
        for i in range(self.min_letters, word.size):  # no branches, as none could be predicted
            word.cuts[i] = (variety[i] >= cutoff) & (not word.forbidden[i])
            if self.peaks:
                word.cuts[i] &= variety[i] >= max(variety[i - 1], variety[i + 1])
            if self.rises:
                word.cuts[i] &= variety[i] > variety[i - 1]
