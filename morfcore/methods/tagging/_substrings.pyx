"""Gives every substring an id once, so that training never hashes.

The words' suffixes are sorted. Each then begins with some strings that the one before it begins
with too, and its longer beginnings are new. Suffixes with different first letters share nothing,
so threads take ranges of first letters.
"""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._letters cimport count_letters, read_letter
from morfcore.core._memory cimport prefetch
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings

cdef enum:
    PARTS = 32  # at most; the ids do not depend on it
    AHEAD = 8  # suffixes between a fetch from memory and its use


@cython.final
cdef class Substrings:
    """The table for some words. _substrings.pxd explains its fields.

    `spread` is like `map`, but gives a list and may use threads.
    """

    def __cinit__(self, Strings words not None, spread):
        cdef Suffixes part
        cdef int32_t kind, size = 1, rank = 0
        lay_out(self, words)
        some = np.sort(self.letters[::len(self.letters) // (PARTS * PARTS) + 1])
        bounds = sorted({0, *some[::len(some) // PARTS + 1].tolist(), INT32_MAX})
        parts = spread(lambda pair: Suffixes(self, *pair), list(zip(bounds, bounds[1:])))
        for kind in range(2 * ROOM):
            self.firsts[kind] = size
            for part in parts:
                part.next_ids[kind], size = size, size + part.new_strings[kind]
        self.firsts[2 * ROOM] = size
        for part in parts:
            part.first_rank, rank = rank, rank + len(part.places)
        self.ranks = np.empty(len(self.letters), np.int32)
        self.cells = np.empty(self.rows[len(self.letters)], np.int32)
        self.parents, self.counts, self.places = np.zeros((3, size), np.int32)
        self.sizes = np.zeros(size, np.uint8)
        spread(Suffixes.enter, parts)
        self.endings = np.zeros(self.inner(LONGEST_TAGGED_WORD), np.int32)
        spread(self.find_endings, range(1, LONGEST_TAGGED_WORD + 1))

    def find_endings(self, int size):
        """Fill in `endings` for the strings of one size."""
        cdef int32_t id, kept = min(size, SHORT)
        with nogil:
            for id in range(self.inner(size - 1), self.inner(size)):
                self.endings[id] = self.id_at(self.places[id] + size - kept, kept)

    def strings(self, const int32_t[::1] ids not None):
        """The substrings that have these ids."""
        cdef Strings found = Strings()
        cdef Py_ssize_t at
        with nogil:
            for at in range(ids.shape[0]):
                append(self, self.places[ids[at]], self.sizes[ids[at]], found)
        return found


cdef inline int append(Substrings table, int32_t place, int size, Strings strings) except -1 nogil:
    """Add the `size` letters from a place on to `strings`."""
    cdef uint32_t start = table.offsets[place]
    return strings.append(&table.text[start], table.offsets[place + size] - start)


cdef int lay_out(Substrings table, Strings words) except -1:
    """Fill in what does not depend on the ids."""
    cdef int64_t cells = 0
    cdef int32_t word, place = 0, stop
    cdef uint32_t offset = 0
    cdef Py_ssize_t width
    table.starts = np.zeros(words.size + 1, np.int32)
    for word in range(words.size):
        width = count_letters(words.text(word), words.width(word)) + 2
        cells += width * (width + 1) // 2
        if not 2 < width < ROOM or cells >= INT32_MAX:
            raise ValueError("the words are too long or too many")
        table.starts[word + 1] = table.starts[word] + width
    table.text = np.full(words.text_bytes + 2 * words.size, PAD, np.uint8)
    table.letters = np.empty(table.starts[words.size], np.uint32)
    table.offsets = np.zeros(len(table.letters) + 1, np.uint32)
    table.rows = np.zeros(len(table.letters) + 1, np.int32)
    for word in range(words.size):
        memcpy(&table.text[offset + 1], words.text(word), words.width(word))
        stop = table.starts[word + 1]
        for place in range(table.starts[word], stop):
            offset += read_letter(&table.text[offset], &table.letters[place])
            table.offsets[place + 1] = offset
            table.rows[place + 1] = table.rows[place] + stop - place
    if not words.size or np.count_nonzero(np.equal(table.letters, PAD)) != 2 * words.size:
        raise ValueError("there must be words, and none may hold a space")
    return 0


@cython.final
cdef class Suffixes:
    """The suffixes whose first letter is from `lowest` up to `limit`, in code point order."""

    cdef Substrings table
    cdef int32_t[::1] places
    cdef uint8_t[::1] shared  # the letters that each has in common with the one before it
    cdef int32_t first_rank
    # By kind of string, as in the table's `firsts`
    cdef int32_t new_strings[2 * ROOM]
    cdef int32_t next_ids[2 * ROOM]

    def __cinit__(self, Substrings table not None, uint32_t lowest, uint32_t limit):
        cdef Strings suffixes = Strings()
        cdef int32_t[::1] places
        cdef Py_ssize_t at
        letters = np.asarray(table.letters)
        places = np.flatnonzero((letters >= lowest) & (letters < limit)).astype(np.int32)
        self.table = table
        with nogil:
            for at in range(places.shape[0]):
                append(table, places[at], self.size_at(places[at]), suffixes)
        self.places = np.take(places, sorted_ids(suffixes, NULL))
        self.shared = np.zeros(len(places), np.uint8)
        with nogil:
            self.count_new_strings()

    cdef inline int size_at(self, int32_t place) noexcept nogil:
        return self.table.rows[place + 1] - self.table.rows[place]

    cdef inline int kind_at(self, int32_t place, int size) noexcept nogil:
        cdef bint padded = (self.table.letters[place] == PAD) | (size == self.size_at(place))
        return size + ROOM * padded

    cdef inline void fetch_ahead(self, Py_ssize_t at) noexcept nogil:
        cdef int32_t place = self.places[min(at, self.places.shape[0] - 1)]
        prefetch(&self.table.rows[place])
        prefetch(&self.table.letters[place])

    cdef void count_new_strings(self) noexcept nogil:
        cdef const uint32_t* letters = &self.table.letters[0]
        cdef int32_t place, last = 0
        cdef int size, shared, whole, last_whole = 0
        cdef Py_ssize_t at
        for at in range(self.places.shape[0]):
            self.fetch_ahead(at + AHEAD)
            place = self.places[at]
            whole, shared = self.size_at(place), 0
            while shared < min(whole, last_whole) and (
                letters[place + shared] == letters[last + shared]
            ):
                shared += 1
            for size in range(shared + 1, whole + 1):
                self.new_strings[self.kind_at(place, size)] += 1
            self.shared[at], last, last_whole = shared, place, whole

    def enter(self):
        """Give ids to the strings that begin these suffixes, and fill in their cells."""
        cdef Substrings table = self.table
        cdef int32_t path[ROOM]  # by size, the beginnings of the present suffix
        cdef int32_t place, id
        cdef int size, kind
        cdef Py_ssize_t at, last = self.places.shape[0] - 1
        with nogil:
            path[0] = 0
            for at in range(last + 1):
                self.fetch_ahead(at + 2 * AHEAD)
                prefetch(&table.cells[table.rows[self.places[min(at + AHEAD, last)]]])
                place = self.places[at]
                table.ranks[place] = self.first_rank + at
                for size in range(self.shared[at] + 1, self.size_at(place) + 1):
                    kind = self.kind_at(place, size)
                    id = path[size] = self.next_ids[kind]
                    self.next_ids[kind] += 1
                    table.parents[id] = path[size - 1]
                    table.places[id], table.sizes[id] = place, size
                for size in range(1, self.size_at(place) + 1):
                    table.cells[table.rows[place] + size - 1] = path[size]
                    table.counts[path[size]] += 1
