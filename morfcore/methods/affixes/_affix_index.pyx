"""The stem-by-affix index: which stems form a word with which affixes.

Every cut of a word is an item of a sparse table, in the row of its stem and the column of its
affix. The table is held both by rows and by columns, and never changes. Rows are in code point
order and none is empty. Methods take and return stems as rows, and affixes as columns.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memset

from morfcore.core._constants cimport LONGEST_AFFIXED_WORD
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport prefetch
from morfcore.core._strings cimport StringSet
from morfcore.methods.affixes._letter_trie cimport LetterTrie, zeros
from morfcore.orthography._binding cimport NOTHING

from array import array

cdef enum:
    STEPS_PER_CHECK = 1 << 24  # steps between two checks for Ctrl-C
    LOOK_AHEAD = 8  # the number of words that are prefetched

cdef struct Cut:  # the nodes of the two parts of a word
    int32_t stem, affix


@cython.final
cdef class AffixIndex:
    """A sparse table with a row for each stem and a column for each affix. It serves one thread."""

    cdef LetterTrie stem_trie, affix_trie
    cdef int min_stem, max_affix, min_variety
    cdef readonly int32_t[::1] stem_nodes, affix_nodes  # the trie node of each row and column
    # Stem s has the affixes items[starts[s]:starts[s + 1]], in the order of their words.
    cdef readonly int32_t[::1] starts, items
    # Affix a has the stems column_items[column_starts[a]:column_starts[a + 1]], in rising order.
    cdef readonly int32_t[::1] column_starts
    cdef int32_t[::1] column_items
    cdef int32_t[::1] hits  # the stems counted for each affix; all are 0 between calls
    cdef int64_t steps  # the work done since the last check for Ctrl-C

    def __cinit__(
        self,
        LetterTrie stems not None,
        LetterTrie affixes not None,
        *,
        int min_stem=1,
        int max_affix=LONGEST_AFFIXED_WORD,
        int min_variety=1,
        int min_stems=1,
        among=None,
    ):
        """Index the cuts of one list of words, given its tries in opposite directions.

        Stems need `min_stem` letters and `min_variety`. Affixes, the empty one too, may have
        `max_affix` letters and need `min_stems` stems; or they are the nodes `among`.
        """
        if stems.words is not affixes.words:
            raise ValueError("the tries hold different words")
        self.stem_trie, self.affix_trie = stems, affixes
        self.min_stem, self.max_affix, self.min_variety = max(min_stem, 1), max_affix, min_variety
        self.affix_nodes = array("i", self.common_affixes(min_stems) if among is None else among)
        self.fill_rows()
        self.fill_columns()

    cdef int find_cuts(self, int32_t rank, Cut* cuts) except -1 nogil:
        """Write the allowed cuts of the word with this rank among stems; return their number."""
        cdef int32_t stems[LONGEST_AFFIXED_WORD + 1]
        cdef int32_t affixes[LONGEST_AFFIXED_WORD + 1]
        cdef uint8_t forbidden[LONGEST_AFFIXED_WORD + 1]
        cdef const int32_t* order = &self.stem_trie.order[0]
        cdef const int32_t* ranks = &self.affix_trie.ranks[0]
        cdef int at, count = 0, letters = self.stem_trie.trace(rank, stems)
        if rank + 2 * LOOK_AHEAD < self.stem_trie.words.size:
            prefetch(ranks + order[rank + 2 * LOOK_AHEAD])
            prefetch(self.affix_trie.tails + ranks[order[rank + LOOK_AHEAD]])
        self.affix_trie.trace(ranks[order[rank]], affixes)
        memset(forbidden, False, letters + 1)
        if self.stem_trie.binding != NOTHING:
            self.stem_trie.find_forbidden(rank, forbidden)
        for at in range(max(self.min_stem, letters - self.max_affix), letters + 1):
            cuts[count] = Cut(stems[at], affixes[letters - at])
            count += (self.stem_trie.variety[stems[at]] >= self.min_variety) & (not forbidden[at])
        self.check_interrupt(letters)
        return count

    cdef common_affixes(self, int min_stems):
        """The nodes of the affixes that have so many stems."""
        cdef int32_t[::1] counts = zeros(self.affix_trie.size)
        cdef Cut cuts[LONGEST_AFFIXED_WORD]
        cdef int32_t rank, i, node, found = 0
        with nogil:
            for rank in range(self.stem_trie.words.size):
                for i in range(self.find_cuts(rank, cuts)):
                    counts[cuts[i].affix] += 1
            for node in range(counts.shape[0]):
                if counts[node] >= min_stems:
                    counts[found] = node  # to spare an array as large as the trie
                    found += 1
        return counts.base[:found]

    cdef int fill_rows(self) except -1:
        """Sweep the words once to measure the rows, and once to fill them."""
        cdef int32_t[::1] column_of = zeros(self.affix_trie.size)  # by node
        cdef int32_t[::1] ends = zeros(self.stem_trie.size)  # where each node's row ends so far
        cdef Cut cuts[LONGEST_AFFIXED_WORD]
        cdef int32_t rank, i
        column_of[:] = NONE
        for i in range(self.affix_nodes.shape[0]):
            column_of[checked(self.affix_nodes[i], column_of.shape[0])] = i
        with nogil:
            for rank in range(self.stem_trie.words.size):
                for i in range(self.find_cuts(rank, cuts)):
                    ends[cuts[i].stem] += column_of[cuts[i].affix] != NONE
        self.lay_out_rows(ends)
        with nogil:
            for rank in range(self.stem_trie.words.size):
                for i in range(self.find_cuts(rank, cuts)):
                    if column_of[cuts[i].affix] != NONE:
                        self.items[ends[cuts[i].stem]] = column_of[cuts[i].affix]
                        ends[cuts[i].stem] += 1
        return 0

    cdef int lay_out_rows(self, int32_t[::1] sizes) except -1:
        """Make room for the rows, given their sizes by node. Those turn into their starts."""
        cdef int32_t node, row = 0, rows = 0
        for node in range(sizes.shape[0]):
            rows += sizes[node] > 0
        self.stem_nodes, self.starts = zeros(rows), zeros(rows + 1)
        for node in range(sizes.shape[0]):
            if sizes[node]:
                self.stem_nodes[row] = node
                self.starts[row + 1] = self.starts[row] + sizes[node]
                sizes[node] = self.starts[row]
                row += 1
        self.items = zeros(self.starts[rows])
        return 0

    cdef int fill_columns(self) except -1:
        """Transpose the rows."""
        cdef int32_t stem, i, columns = self.affix_nodes.shape[0]
        self.column_starts, self.hits = zeros(columns + 1), zeros(columns)
        self.column_items = zeros(self.items.shape[0])
        with nogil:
            for i in range(self.items.shape[0]):
                self.column_starts[self.items[i]] += 1
            for i in range(columns):
                self.column_starts[i + 1] += self.column_starts[i]
            for stem in range(self.stem_nodes.shape[0] - 1, -1, -1):  # each column from its end
                for i in range(self.starts[stem], self.starts[stem + 1]):
                    self.column_starts[self.items[i]] -= 1
                    self.column_items[self.column_starts[self.items[i]]] = stem
        return 0

    cdef inline int check_interrupt(self, Py_ssize_t steps) except -1 nogil:
        self.steps += steps
        if self.steps > STEPS_PER_CHECK:
            self.steps = 0
            with gil:
                PyErr_CheckSignals()
        return 0

    cdef int count_affixes(self, const int32_t* stems, Py_ssize_t size, int step) except -1 nogil:
        """Add `step` to the count of each affix of each stem."""
        cdef const int32_t* items = &self.items[0]
        cdef int32_t* hits = &self.hits[0]
        cdef Py_ssize_t s, i
        for s in range(size):
            for i in range(self.starts[stems[s]], self.starts[stems[s] + 1]):
                hits[items[i]] += step
            self.check_interrupt(self.starts[stems[s] + 1] - self.starts[stems[s]])
        return 0

    cdef inline int count_partners(self, int32_t affix, int step) except -1 nogil:
        """Count how many stems each affix shares with this one."""
        cdef int32_t start = self.column_starts[affix], stop = self.column_starts[affix + 1]
        return self.count_affixes(&self.column_items[start], stop - start, step)

    def stems_of(self, int32_t affix):
        """The stems that take an affix."""
        checked(affix, self.affix_nodes.shape[0])
        return self.column_items.base[self.column_starts[affix]:self.column_starts[affix + 1]]

    def partners(self, int32_t affix):
        """The affixes that share a stem with this one, as the bits of an integer."""
        flags = bytearray(self.affix_nodes.shape[0] // 8 + 1)
        cdef uint8_t[::1] bits = flags
        cdef int32_t stem, i
        for stem in self.stems_of(affix):
            for i in range(self.starts[stem], self.starts[stem + 1]):
                bits[self.items[i] >> 3] |= 1 << (self.items[i] & 7)
        return int.from_bytes(flags, "little")

    def best_extension(self, const int32_t[::1] stems not None, affixes):
        """The affix outside `affixes` that most of these stems take, or NONE; and those stems.

        The lowest column wins a tie.
        """
        cdef int32_t affix, i, best = NONE, most = 0
        cdef Py_ssize_t s
        for s in range(stems.shape[0]):
            checked(stems[s], self.stem_nodes.shape[0])
        self.count_affixes(&stems[0], stems.shape[0], 1)
        for affix in affixes:
            self.hits[checked(affix, self.affix_nodes.shape[0])] = 0
        for s in range(stems.shape[0]):
            for i in range(self.starts[stems[s]], self.starts[stems[s] + 1]):
                affix = self.items[i]
                if self.hits[affix] > most or (self.hits[affix] == most and affix < best):
                    best, most = affix, self.hits[affix]
                self.hits[affix] = 0
        kept = array("i")
        for s in range(stems.shape[0]):
            for i in range(self.starts[stems[s]], self.starts[stems[s] + 1]):
                if self.items[i] == best:
                    kept.append(stems[s])
                    break
        return best, kept

    def squares(self, int32_t affix):
        """Count Greenberg's squares: two stems that both take this affix and another one."""
        cdef int32_t other, s, i, stem
        cdef int64_t total = 0
        self.count_partners(checked(affix, self.affix_nodes.shape[0]), 1)
        for s in range(self.column_starts[affix], self.column_starts[affix + 1]):
            stem = self.column_items[s]
            for i in range(self.starts[stem], self.starts[stem + 1]):
                other = self.items[i]
                if self.hits[other] and other != affix:
                    total += <int64_t>self.hits[other] * (self.hits[other] - 1)
                self.hits[other] = 0
        return total

    def contrasting(self, int min_stems):
        """Flag the items that Linguistica keeps, as bytes.

        The stem must have a second affix with another first letter, and `min_stems` stems both.
        """
        flags = bytearray(self.items.shape[0])
        cdef uint8_t[::1] kept = flags
        cdef int32_t affix, other, s, i, stem, own = 0
        cdef int32_t[::1] first_letters = self.first_letters()
        cdef bint contrasts
        with nogil:
            for affix in range(self.affix_nodes.shape[0]):
                self.count_partners(affix, 1)
                for s in range(self.column_starts[affix], self.column_starts[affix + 1]):
                    stem = self.column_items[s]
                    contrasts = False
                    for i in range(self.starts[stem], self.starts[stem + 1]):
                        other = self.items[i]
                        if other == affix:
                            own = i
                        elif not contrasts and self.hits[other] >= min_stems:
                            contrasts = first_letters[other] != first_letters[affix]
                    kept[own] = contrasts
                self.count_partners(affix, -1)
        return flags

    cdef first_letters(self):
        """By affix, the letter next to the stem; NONE for the empty affix."""
        spelled = self.affix_trie.spell(self.affix_nodes)
        return array("i", (ord(text[len(text) - 1]) if text else NONE for text in spelled))

    def groups(self, int min_stems, double ratio=0, const uint8_t[::1] kept=None):
        """Pairs of two or more affixes and the stems that have just those, among the `kept` items.

        A group needs `min_stems` stems, and `ratio` stems for each affix.
        """
        cdef StringSet rows = StringSet()  # a row's bytes name its group
        cdef int32_t stem, i, size, group, count = self.stem_nodes.shape[0]
        cdef int32_t[::1] row = zeros(self.affix_nodes.shape[0])
        cdef int32_t[::1] group_of = zeros(count), group_stems = zeros(count)
        if kept is not None and kept.shape[0] != self.items.shape[0]:
            raise ValueError("there must be one flag for each item")
        with nogil:
            for stem in range(count):
                size = 0
                group_of[stem] = NONE
                for i in range(self.starts[stem], self.starts[stem + 1]):
                    if kept is None or kept[i]:
                        row[size] = self.items[i]
                        size += 1
                if size > 1:
                    group_of[stem] = rows.intern(<uint8_t*>&row[0], size * sizeof(int32_t))
                    group_stems[group_of[stem]] += 1
        found = {}
        for stem in range(count):
            group = group_of[stem]
            if group == NONE:
                continue
            size = rows.width(group) // sizeof(int32_t)
            if group_stems[group] >= max(min_stems, ratio * size):
                if group not in found:
                    found[group] = array("i", rows.text(group)[:rows.width(group)]), array("i")
                found[group][1].append(stem)
        return list(found.values())


cdef inline int32_t checked(int32_t id, Py_ssize_t size) except -1:
    if not 0 <= id < size:
        raise IndexError(f"the index has no id {id}")
    return id
