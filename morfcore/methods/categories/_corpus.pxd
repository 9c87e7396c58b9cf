cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from morfcore.core._counter cimport WordCounts
from morfcore.core._memory cimport Buffer
from morfcore.methods.categories._hmm cimport TransitionCounts, is_hyphen
from morfcore.methods.categories._lexicon cimport Lexicon

cdef enum Neighbour:  # a morph's place relative to the start of an occurrence
    PRECEDING
    FOLLOWING
    FOLLOWING_PAIR  # the morph after the next


cdef struct Occurrence:  # one use of a morph, or of two in a row
    uint32_t cell   # where it starts in the corpus
    int32_t word
    int32_t group   # sorting by this brings together the uses that one move treats alike
    int32_t second  # the tagged id of a pair's second morph; 0 for a single morph


@cython.final
cdef class Occurrences:
    cdef Occurrence* items
    cdef Py_ssize_t size
    cdef Buffer memory, spare, bucket_memory

    cdef uint32_t* sort(self, const int32_t* key, Py_ssize_t keys) except NULL nogil

    cdef inline int add(self, Occurrence use) except -1 nogil:
        self.items = <Occurrence*>self.memory.reserve((self.size + 1) * sizeof(Occurrence))
        self.items[self.size] = use
        self.size += 1
        return 0


cdef inline uint32_t* counting_sort(
    const void* records, Py_ssize_t count, size_t width, const int32_t* key, Py_ssize_t keys,
    void* ordered, Buffer buckets,
) except NULL nogil:
    """Copy structs of `width` bytes to `ordered`, sorted stably by a field that is below `keys`.

    `key` points to that field of the first. Key k then lies from result[k] up to result[k + 1].
    """
    cdef uint32_t* starts = <uint32_t*>buckets.reserve((keys + 2) * sizeof(uint32_t))
    cdef Py_ssize_t i, stride = width // sizeof(int32_t)
    cdef uint32_t* slot
    memset(starts, 0, (keys + 2) * sizeof(uint32_t))
    for i in range(count):
        starts[key[i * stride] + 2] += 1
    for i in range(keys):
        starts[i + 2] += starts[i + 1]
    for i in range(count):
        slot = &starts[key[i * stride] + 1]
        memcpy(<char*>ordered + slot[0] * width, <const char*>records + i * width, width)
        slot[0] += 1
    return starts


@cython.final
cdef class TaggedCorpus:
    cdef readonly WordCounts words
    cdef readonly Lexicon lexicon
    cdef int32_t* cells      # tagged ids, one cell for each byte of the words
    cdef double* weights     # by word; 0 for one that is left out
    cdef uint8_t* annotated  # by word: whether its cuts are given, so that no move may change them
    cdef double* neighbour_counts     # by id; all 0 between calls of `perplexity`
    cdef Occurrences uses           # the uses of morphs or of pairs, whichever were listed last
    cdef Buffer cell_memory, weight_memory, annotated_memory, neighbour_memory, seen_memory

    cdef uint32_t* sort_uses(self) except NULL nogil
    cdef double perplexity(
        self, const Occurrence* uses, Py_ssize_t count, Neighbour neighbour
    ) except -1 nogil
    cdef int put(self, int32_t word, uint32_t start, uint32_t end, int tag) except -1 nogil
    cdef double retag_word(self, int32_t word, Py_ssize_t* changed) noexcept nogil
    cdef void count_tags(self, TransitionCounts* pairs) noexcept nogil
    cdef int join_nonmorpheme(self, int32_t word) except -1 nogil
    cdef void expand_left(self, uint32_t at, bint everything) noexcept nogil

    cdef inline uint32_t first_cell(self, int32_t word) noexcept nogil:
        return self.words.starts[word] + word + 1

    cdef inline const uint8_t* text(self, int32_t word, uint32_t at) noexcept nogil:
        """The bytes of a word from the cell `at` on."""
        return self.words.letters + (at - word - 1)

    cdef inline uint32_t after(self, uint32_t at) noexcept nogil:
        """The cell of the next morph, or of the word boundary."""
        at += 1
        while not self.cells[at]:
            at += 1
        return at

    cdef inline uint32_t before(self, uint32_t at) noexcept nogil:
        """The cell of the previous morph, or of the word boundary."""
        at -= 1
        while not self.cells[at]:
            at -= 1
        return at

    cdef inline bint has_hyphen(
        self, int32_t word, uint32_t at, uint32_t middle, uint32_t end
    ) noexcept nogil:
        """Whether either morph of a pair is a hyphen, which is never joined."""
        return (
            is_hyphen(self.text(word, at), middle - at)
            or is_hyphen(self.text(word, middle), end - middle)
        )
