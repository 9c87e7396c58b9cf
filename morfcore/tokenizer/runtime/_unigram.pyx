"""The ids of units under a unigram model: Viterbi's best path, with ties as in Hugging Face.

The units are copied end to end, and a place is an offset into that copy. Each round moves all of
them on by one letter. From every letter a walk goes down the trie, and offers each token that it
meets as a step to the place where the token ends. Threads may share the model.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport read_letter, starts_letter
from morfcore.core._memory cimport Buffer, choose, prefetch
from morfcore.core._strings cimport Strings
from morfcore.core._trie cimport ROOT, Trie
from morfcore.tokenizer.runtime._unit_models cimport BYTES, MOST_UNITS, Unit, UnitModel, write_bytes

cdef enum:
    UNIT_END = 0xFF  # a byte that no text holds, so it ends every walk
    NO_CELL = 0  # where no token ends

cdef struct Cell:  # as the trie's own, with a score at full precision in the same cache line
    int32_t parent, base
    double score  # minus infinity where no token ends

cdef struct Step:  # the last step of the best path to a place
    double score  # of the whole path
    int32_t start
    int32_t cell  # of its token, or NO_CELL for an unknown letter

cdef struct Walk:
    int32_t start, place
    int32_t cell  # that the bytes between them lead to

cdef struct Search:
    uint8_t* text
    Step* steps  # by place
    Walk* walks  # those of one unit are in the order of their starts
    int32_t walk_count
    int32_t fronts[MOST_UNITS]  # the place that each unfinished unit has reached
    int32_t front_count


@cython.final
cdef class UnigramUnits(UnitModel):
    """Takes the path with the highest score."""

    cdef Cell* cells
    cdef int32_t* ids  # by cell
    cdef Buffer memory
    cdef const int32_t[::1] byte_ids
    cdef double unknown_score
    cdef int32_t unknown_id

    def __cinit__(
        self,
        Strings tokens not None,
        const int32_t[::1] ids not None,
        const double[::1] scores not None,
        const int32_t[::1] byte_ids not None,
        int32_t unknown_id,
        double unknown_score,
    ):
        """`tokens` are in code point order, and all score above `unknown_score`. Without
        `byte_ids`, unknown letters in a row share an id."""
        if not ids.shape[0] == scores.shape[0] == tokens.size:
            raise ValueError("there must be one id and one score for each token")
        if byte_ids.shape[0] not in (0, BYTES):
            raise ValueError("there must be one id for each byte, or none")
        self.byte_ids, self.unknown_id, self.unknown_score = byte_ids, unknown_id, unknown_score
        cdef Trie trie = Trie(tokens)
        cdef Py_ssize_t cell, token, size = trie.size + BYTES
        self.memory = Buffer()
        self.cells = <Cell*>self.memory.reserve(size * (sizeof(Cell) + sizeof(int32_t)))
        self.ids = <int32_t*>(self.cells + size)
        for cell in range(size):
            self.cells[cell] = Cell(trie.cells[cell].parent, trie.cells[cell].base, -INFINITY)
            token = trie.cells[cell].id
            if trie.cells[cell].parent and token != NONE:
                self.cells[cell].score, self.ids[cell] = scores[token], ids[token]

    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil:
        cdef Search search
        cdef int32_t start = 0
        cdef int i
        lay_out(&search, units, count, scratch)
        while search.front_count:
            start_walks(&search)
            self.advance_walks(&search)
            self.advance_fronts(&search)
        for i in range(count):
            self.trace(&search, start, &units[i])
            start += units[i].size + 1
        return 0

    cdef inline void advance_walks(self, Search* search) noexcept nogil:
        """Move each walk over a letter. Of equal paths, that with the longest last token stays."""
        cdef const Cell* cells = self.cells
        cdef const uint8_t* text = search.text
        cdef Step* steps = search.steps
        cdef Walk* walks = search.walks
        cdef Walk walk
        cdef Step* step
        cdef int32_t i, kept = 0
        cdef double score
        cdef bint is_better
        for i in range(search.walk_count):
            prefetch(cells + cells[walks[i].cell].base + text[walks[i].place])
        for i in range(search.walk_count):
            walk = walks[i]
            pass_letter(&walk, cells, text)
            step = &steps[walk.place]
            score = steps[walk.start].score + cells[walk.cell].score
            is_better = score > step.score
            step.start = choose(is_better, walk.start, step.start)
            step.cell = choose(is_better, walk.cell, step.cell)
            step.score = max(step.score, score)
            walks[kept] = walk
            kept += walk.cell != NO_CELL
        search.walk_count = kept

    cdef inline void advance_fronts(self, Search* search) noexcept nogil:
        """Move each unit over a letter, which counts as unknown if nothing is better."""
        cdef int32_t i, start, stop, kept = 0
        cdef uint32_t letter
        cdef double score
        for i in range(search.front_count):
            start = search.fronts[i]
            stop = start + read_letter(search.text + start, &letter)
            score = search.steps[start].score + self.unknown_score
            if score > search.steps[stop].score or search.steps[stop].cell == NO_CELL:
                search.steps[stop] = Step(score, start, NO_CELL)
            search.fronts[kept] = stop
            kept += search.text[stop] != UNIT_END
        search.front_count = kept

    cdef inline void trace(self, const Search* search, int32_t first, Unit* unit) noexcept nogil:
        """Write the ids of the best path, backwards from the end of their room."""
        cdef int32_t* end = unit.ids + unit.size
        cdef int32_t* ids = end
        cdef int32_t count, stop = first + unit.size
        cdef int32_t letter_ids[4]
        cdef const Step* step
        cdef bint before_unknown = False
        while stop > first:
            step = &search.steps[stop]
            if step.cell != NO_CELL:
                ids -= 1
                ids[0] = self.ids[step.cell]
            elif self.byte_ids.shape[0]:
                count = write_bytes(
                    search.text + step.start, stop - step.start, &self.byte_ids[0], letter_ids, True
                )
                ids -= count
                memcpy(ids, letter_ids, count * sizeof(int32_t))
            elif not before_unknown:
                ids -= 1
                ids[0] = self.unknown_id
            before_unknown, stop = step.cell == NO_CELL, step.start
        unit.ids, unit.count = ids, end - ids


cdef int lay_out(Search* search, const Unit* units, int count, Buffer scratch) except -1 nogil:
    """Copy the units, and put a front at the start of each."""
    cdef Py_ssize_t place, places = count + 1
    cdef int i
    for i in range(count):
        places += units[i].size
    search.steps = <Step*>scratch.reserve(places * (sizeof(Step) + sizeof(Walk) + 1))
    search.walks = <Walk*>(search.steps + places)
    search.text = <uint8_t*>(search.walks + places)
    search.walk_count, search.front_count = 0, count
    for place in range(places):
        search.steps[place] = Step(-INFINITY, 0, NO_CELL)
    place = 0
    for i in range(count):
        search.fronts[i], search.steps[place].score = place, 0
        memcpy(search.text + place, units[i].text, units[i].size)
        place += units[i].size + 1
        search.text[place - 1] = UNIT_END
    search.text[place] = UNIT_END
    return 0


cdef inline void start_walks(Search* search) noexcept nogil:
    cdef int32_t i
    for i in range(search.front_count):
        search.walks[search.walk_count + i] = Walk(search.fronts[i], search.fronts[i], ROOT)
    search.walk_count += search.front_count


cdef inline void pass_letter(Walk* walk, const Cell* cells, const uint8_t* text) noexcept nogil:
    """A walk that leaves the trie gets NO_CELL."""
    cdef int32_t child
    while True:
        child = cells[walk.cell].base + text[walk.place]
        walk.cell = choose(cells[child].parent == walk.cell, child, NO_CELL)
        walk.place += 1
        if starts_letter(text[walk.place]) or walk.cell == NO_CELL:
            return
