"""What the annotations hold, as counts under 64-bit keys, and the edits that they show."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from morfcore.core._index cimport NONE, Index, Probe, extend_hash
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings

cdef enum:
    MOST_BYTES = 240  # no word that is restored, and no morpheme, is longer
    # An example is `morph TAB morpheme LF` for each morph of a word.
    AFTER_MORPH = 9
    AFTER_MORPHEME = 10

cpdef enum:  # the first letter of an edit's source says what of a morph it must be
    WHOLE = 87  # W
    ENDING = 69  # E
    BEGINNING = 66  # B

cpdef enum:  # the first letter of its target says what it may give
    ANYTHING = 42  # *
    KNOWN_ONLY = 33  # !

cdef enum:  # what a key counts
    MORPHEME = 1
    SPELLING = 2  # a morph with its morpheme
    SEQUENCE = 3  # two morphemes in a row
    HEAD = 4      # a morpheme, with the word up to its end
    TAIL = 5      # a morpheme, with the word from its start

cdef enum:
    LISTED = 1 << 30  # is added to a MORPHEME's count if the word list has it, to save a search


cdef struct Pair:  # a morph of an example, with its morpheme
    int start, end  # the morph's span, in the word's bytes
    uint64_t morpheme


cdef struct Example:
    uint8_t word[MOST_BYTES]
    int size, count
    Pair pairs[MOST_BYTES]


cdef inline uint64_t mix(uint64_t a, uint64_t b) noexcept nogil:
    """One key from two. Its high bits are the best."""
    a = (a + 1) * 0x9E3779B97F4A7C15ULL
    return ((a ^ a >> 32) + b) * 0xBF58476D1CE4E5B9ULL


cdef inline uint64_t extend(uint64_t hash, const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(size):
        hash = extend_hash(hash, text[at])
    return hash


cdef int read_example(Strings examples, int32_t id, Example* example) except -1 nogil


@cython.final
cdef class Statistics:
    cdef Strings examples
    cdef Strings sources, targets  # edits that share a source are neighbours
    cdef int32_t[::1] run_ends     # for each edit, the first that has another source
    cdef Index index
    cdef uint64_t* keys
    cdef int32_t* values  # a count; for an edit's source, 1 + its first place in `sources`
    cdef int32_t size
    cdef Buffer key_memory, value_memory

    cdef void add(self, uint64_t key, int32_t amount) noexcept nogil
    cdef void count_example(self, const Example* example, int32_t amount) noexcept nogil

    cdef inline int32_t find(self, uint64_t key) noexcept nogil:
        cdef Probe probe = self.index.probe(key)
        cdef int32_t id = self.index.next_id(&probe)
        while id != NONE and self.keys[id] != key:
            id = self.index.next_id(&probe)
        return id

    cdef inline int32_t get(self, uint64_t key) noexcept nogil:
        cdef int32_t id = self.find(key)
        return 0 if id == NONE else self.values[id]
