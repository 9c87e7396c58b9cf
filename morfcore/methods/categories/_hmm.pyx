"""Cutting and tagging words: by the category HMM, or as a list has them.

The decoder finds the most probable path through a word's lattice of morphs and tags, then expands
morphs into their parts and removes non-morphemes. Any stretch may be a new stem, so every word has
a path. Both segmenters check their arrays, which may come from a file, and then never change.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp

from morfcore.core._constants cimport CATEGORIES, LONGEST_WORD, PRE, STM, SUF, WIDEST_LETTER, ZZZ
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport lowest_bit, prefetch
from morfcore.core._strings cimport Strings, StringSet
from morfcore.core._trie cimport ROOT, Cell, Trie
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.orthography._binding cimport Binding, next_place

from morfcore.core._constants import LABELS

cdef enum:
    STACK_BYTES = 128  # the search of a word of this size fits on the stack
    PREFETCHED_BYTES = 63  # morphs that start in these are prefetched; each has a bit in a mask


cdef struct Column:  # the best paths to one byte, by the tag of their last piece
    double cost[STATES]
    uint64_t last[CATEGORIES]   # that piece's id in the high 32 bits, and its start in the low


@cython.final
cdef class HmmDecoder(Segmenter):
    """Viterbi search over cuts and tags at once."""

    cdef Trie trie
    cdef Strings strings
    cdef Transitions transitions
    cdef const double[::1] emissions  # CATEGORIES costs for each morph
    cdef const int32_t[::1] parts     # two tagged ids for each morph, counted from 1; or empty
    cdef double new_stem              # the cost of a stem outside the lexicon
    cdef double new_letter            # the cost of each letter of such a stem
    cdef bint keep_nonmorphemes

    def __init__(
        self,
        Strings morphs not None,
        const double[::1] emissions not None,
        const double[::1] transitions not None,
        const int32_t[::1] parts not None,
        double new_stem,
        double new_letter,
        bint keep_nonmorphemes,
        Binding binding,
    ):
        cdef int before, after
        cdef double cost
        cdef Py_ssize_t i
        if (
            emissions.shape[0] != CATEGORIES * <Py_ssize_t>morphs.size
            or transitions.shape[0] != STATES * STATES
            or parts.shape[0] not in (0, 2 * morphs.size)
        ):
            raise ValueError("the arrays differ in length")
        self.trie = Trie(morphs)
        self.strings = morphs
        self.morphs = [None] * morphs.size
        self.emissions = emissions
        self.parts = parts
        self.keep_nonmorphemes = keep_nonmorphemes
        self.new_stem = checked(new_stem)
        self.new_letter = checked(new_letter)
        self.binding = binding
        self.labels = LABELS
        for before in range(STATES):
            for after in range(STATES):
                if allowed(before, after):
                    cost = checked(transitions[before * STATES + after])
                else:
                    cost = INFINITY
                self.transitions.cost[before][after] = cost
        for i in range(emissions.shape[0]):
            checked(emissions[i])
        for i in range(parts.shape[0] // 2):
            if parts[2 * i] and not self.parts_spell(i):
                raise ValueError("a morph's parts do not spell it")

    cdef bint parts_spell(self, Py_ssize_t id) noexcept:
        """Whether a morph's parts exist, have tags, and give its text."""
        cdef Strings morphs = self.strings
        cdef int32_t left = id_of(self.parts[2 * id]) - 1, right = id_of(self.parts[2 * id + 1]) - 1
        if not (0 <= left < morphs.size and 0 <= right < morphs.size):
            return False
        if max(tag_of(self.parts[2 * id]), tag_of(self.parts[2 * id + 1])) >= CATEGORIES:
            return False
        cdef Py_ssize_t cut = morphs.width(left), size = morphs.width(id)
        if cut + morphs.width(right) != size or size > WIDEST_LETTER * LONGEST_WORD:
            return False
        return (
            memcmp(morphs.text(left), morphs.text(id), cut) == 0
            and memcmp(morphs.text(right), morphs.text(id) + cut, size - cut) == 0
        )

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Column room[STACK_BYTES + 1]
        if not size:
            return 0
        cdef Column* columns = room
        if size > STACK_BYTES:
            columns = <Column*>malloc((size + 1) * sizeof(Column))
            if columns == NULL:
                raise MemoryError
        self.fetch_morphs(text, min(size, PREFETCHED_BYTES))
        self.search(text, size, columns)
        # The path goes to the back of `pieces`, where its expansion cannot catch up with it.
        cdef Py_ssize_t i, first = size + 1, end = size, count = 0
        cdef uint8_t tag
        best_predecessor(&self.transitions, columns[size].cost, BOUNDARY, &tag)
        while end:
            first -= 1
            pieces[first] = Piece(tag, end, <int32_t>(columns[end].last[tag] >> 32))
            if self.parts.shape[0]:
                prefetch(&self.parts[0] + 2 * pieces[first].id)
            end = <uint32_t>columns[end].last[tag]
            best_predecessor(&self.transitions, columns[end].cost, tag, &tag)
        if size > STACK_BYTES:
            free(columns)
        for i in range(first, size + 1):
            count += self.expand(pieces[i], pieces + count)
        if self.keep_nonmorphemes:
            return count
        return remove_nonmorphemes(text, pieces, count)

    cdef void fetch_morphs(self, const uint8_t* text, int size) noexcept nogil:
        """Bring into the cache what the search will read.

        The walks from all starts go down the trie together, without branches, so that their cache
        misses overlap.
        """
        cdef const Cell* cells = self.trie.cells
        cdef const double* emissions = &self.emissions[0] if self.strings.size else NULL
        cdef int32_t reached[PREFETCHED_BYTES]  # by start
        cdef uint64_t waiting, walking = (1ULL << size) - 1  # a bit for each start
        cdef int start, depth = 0
        cdef int32_t child
        for start in range(size):
            reached[start] = ROOT
        while walking:
            waiting, walking = walking, 0
            while waiting:
                start = lowest_bit(waiting)
                waiting &= waiting - 1
                child = cells[reached[start]].base + text[start + depth]
                walking |= <uint64_t>(cells[child].parent == reached[start]) << start
                reached[start] = child
                self.trie.fetch_below(child)
                prefetch(emissions + CATEGORIES * cells[child].id)
            depth += 1
            walking &= (1ULL << size - depth) - 1

    cdef void search(self, const uint8_t* text, Py_ssize_t size, Column* columns) noexcept nogil:
        """The forward pass: fill in a column for each byte of the word, and one for its end."""
        cdef double entering[CATEGORIES]
        cdef const double* emissions
        cdef double new_cost = INFINITY  # the cost of the best path that is inside a new stem
        cdef Py_ssize_t start, stop, following, new_start = 0
        cdef int32_t cell, id
        cdef int tag
        for stop in range(size + 1):
            for tag in range(STATES):
                columns[stop].cost[tag] = INFINITY
        columns[0].cost[BOUNDARY] = 0
        start = 0
        while start < size:
            following = next_place(text, size, start, self.binding)
            apply_transitions(&self.transitions, columns[start].cost, entering)
            # A new stem starts here if that is cheaper than going on, and never spans a hyphen.
            if (
                entering[STM] + self.new_stem < new_cost
                or text[start] == c"-" or text[new_start] == c"-"
            ):
                new_cost, new_start = entering[STM] + self.new_stem, start
            new_cost += self.new_letter
            relax(&columns[following], STM, new_cost, NONE, new_start)
            cell = ROOT
            for stop in range(start, size):
                cell = self.trie.step(cell, text[stop])
                if cell == NONE:
                    break
                id = self.trie.cells[cell].id
                if id != NONE:
                    emissions = &self.emissions[CATEGORIES * id]
                    for tag in range(CATEGORIES):
                        relax(&columns[stop + 1], tag, entering[tag] + emissions[tag], id, start)
            start = following

    cdef Py_ssize_t expand(self, Piece piece, Piece* pieces) noexcept nogil:
        """Write the finest parts of a piece that are not non-morphemes; return their number."""
        cdef int32_t left = 0, right = 0
        if self.parts.shape[0] and piece.id != NONE:
            left, right = self.parts[2 * piece.id], self.parts[2 * piece.id + 1]
        if (
            not left
            or piece.category == ZZZ
            or piece.category != composed_tag(tag_of(left), tag_of(right))
        ):
            pieces[0] = piece
            return 1
        cdef uint32_t middle = piece.end - self.strings.width(id_of(right) - 1)
        cdef Py_ssize_t count = self.expand(Piece(tag_of(left), middle, id_of(left) - 1), pieces)
        return count + self.expand(
            Piece(tag_of(right), piece.end, id_of(right) - 1), pieces + count
        )


cdef double checked(double cost) except? -1:
    if not -1e15 < cost < 1e15:
        raise ValueError("a cost is out of range")
    return cost


cdef inline void apply_transitions(
    const Transitions* transitions, const double* costs, double* entering
) noexcept nogil:
    """The costs that `best_predecessor` gives, for all tags. Only one path needs its states."""
    cdef int state, tag
    for tag in range(CATEGORIES):
        entering[tag] = costs[0] + transitions.cost[0][tag]
    for state in range(1, STATES):
        for tag in range(CATEGORIES):
            entering[tag] = min(entering[tag], costs[state] + transitions.cost[state][tag])


cdef inline void relax(
    Column* column, int tag, double cost, uint32_t id, uint32_t start
) noexcept nogil:
    """Keep a path if it is the column's cheapest for its tag.

    A mask stands in for the branch, which would be mispredicted at every other step.
    """
    cdef uint64_t take = -<uint64_t>(cost < column.cost[tag])
    column.cost[tag] = min(cost, column.cost[tag])
    column.last[tag] ^= (column.last[tag] ^ (<uint64_t>id << 32 | start)) & take


cdef Py_ssize_t remove_nonmorphemes(
    const uint8_t* text, Piece* pieces, Py_ssize_t count
) noexcept nogil:
    """Make each run of non-morphemes a stem, and a hyphen an affix where the grammar allows."""
    cdef Py_ssize_t i, kept = 0
    cdef uint32_t start = 0
    cdef bint in_run = False
    cdef Piece piece
    for i in range(count):
        piece = pieces[i]
        if is_hyphen(text + start, piece.end - start) and piece.category in (STM, ZZZ):
            if kept and pieces[kept - 1].category != PRE:
                piece.category = SUF
            elif i + 1 < count and pieces[i + 1].category != SUF:
                piece.category = PRE
            else:
                piece.category = STM
        if in_run and piece.category == ZZZ:  # it takes in the piece before
            kept -= 1
            piece.id = NONE
        in_run = piece.category == ZZZ
        if in_run:
            piece.category = STM
        pieces[kept] = piece
        kept += 1
        start = piece.end
    return kept


@cython.final
cdef class ListSegmenter(Segmenter):
    """Gives listed words their stored analyses. Others go to `fallback`, or else stay whole."""

    cdef StringSet words
    cdef const uint8_t[::1] marks  # for each byte of the words: 1 + a tag if a morph ends, else 0
    cdef Segmenter fallback

    def __init__(self, Strings words not None, bytes marks not None, Segmenter fallback):
        cdef Py_ssize_t i
        self.words = StringSet()
        self.marks = marks
        self.fallback = fallback
        self.labels = LABELS
        if fallback is not None:
            self.binding = fallback.binding
            self.morphs = fallback.morphs
            self.labels = fallback.labels
        if len(marks) != words.starts[words.size]:
            raise ValueError("there must be one mark for each byte")
        self.words.reindex()
        for i in range(words.size):
            if self.words.intern(words.text(i), words.width(i)) != i or not words.width(i):
                raise ValueError("a word is empty or listed twice")
            if not self.marks[words.starts[i + 1] - 1]:
                raise ValueError("a word's last morph has no tag")
        for i in range(len(marks)):
            if not self.marks[i]:
                continue
            if self.marks[i] > CATEGORIES or not starts_letter(words.letters[i + 1]):
                raise ValueError("a mark is wrong")

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef int32_t id = self.words.lookup(text, size)
        cdef Py_ssize_t i, count = 0
        if id == NONE:
            if self.fallback is not None:
                return self.fallback.cut(text, size, pieces)
            pieces[0] = Piece(STM, size, NONE)
            return 1 if size else 0
        cdef const uint8_t* marks = &self.marks[self.words.starts[id]]
        for i in range(size):
            if marks[i]:
                pieces[count] = Piece(marks[i] - 1, i + 1, NONE)
                count += 1
        return count
