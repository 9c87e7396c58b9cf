"""A set of words with a count for each."""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t, uint64_t

from morfcore.core._index cimport hash_text
from morfcore.core._letters cimport skip_spaces, skip_token
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport StringSet

cdef enum:
    BATCH = 64

cdef struct Batch:  # words that wait to be counted together; their text must outlive the wait
    const uint8_t* texts[BATCH]
    Py_ssize_t sizes[BATCH]
    int64_t counts[BATCH]
    int size


@cython.final
cdef class WordCounts(StringSet):
    cdef int64_t* repeats  # count - 1, by id: so a list of types takes no memory for its counts
    cdef readonly int64_t total
    cdef Buffer count_memory

    cdef WordCounts first(self, int32_t size)
    cdef int add_new(self, const uint8_t* text, Py_ssize_t size, int64_t count) except -1 nogil
    cdef int tally_batch(self, Batch* batch) except -1 nogil

    cdef inline int tally_soon(
        self, Batch* batch, const uint8_t* text, Py_ssize_t size
    ) except -1 nogil:
        """Count one use of a word, faster than `tally` in a long text. End with `tally_batch`."""
        return self.tally_many_soon(batch, text, size, 1)

    cdef inline int tally_many_soon(
        self, Batch* batch, const uint8_t* text, Py_ssize_t size, int64_t count
    ) except -1 nogil:
        """Do as `tally_soon` for any count. `total` includes the count at once."""
        if not self.add_to_total(size, count):
            return 0
        batch.texts[batch.size], batch.sizes[batch.size] = text, size
        batch.counts[batch.size] = count
        batch.size += 1
        return self.tally_batch(batch) if batch.size == BATCH else 0

    cdef inline int64_t count(self, int32_t id) noexcept nogil:
        return self.repeats[id] + 1

    cdef inline int tally(
        self, const uint8_t* text, Py_ssize_t size, int64_t count
    ) except -1 nogil:
        """Add to a word's count."""
        if self.add_to_total(size, count):
            self.add_to_word(hash_text(text, size), text, size, count)
        return 0

    cdef inline int add_to_total(self, Py_ssize_t size, int64_t count) except -1 nogil:
        """Add a word's count to `total`, and tell whether there is anything to count."""
        if count == 0 or size == 0:
            return False
        if not 0 < count <= INT64_MAX - self.total:
            raise OverflowError("counts must be positive, and add up to less than 2^63")
        self.total += count
        return True

    cdef inline int add_to_word(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t size, int64_t count
    ) except -1 nogil:
        cdef int32_t size_before = self.size
        cdef int32_t id = self.intern_hashed(hash, text, size)
        cdef bint is_new = id == size_before
        self.repeats = <int64_t*>self.count_memory.reserve(self.size * sizeof(int64_t))
        self.repeats[id] += count - 1 if is_new else count
        return 0

    cdef inline int tally_each(
        self, Batch* batch, const uint8_t* text, const uint8_t* end, int64_t count
    ) except -1 nogil:
        """Each word of an entry such as "New York" gets its count. End with `tally_batch`."""
        cdef const uint8_t* stop
        while text < end:
            stop = skip_token(text, end)
            self.tally_many_soon(batch, text, stop - text, count)
            text = skip_spaces(stop, end)
        return 0
