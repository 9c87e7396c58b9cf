"""Tables of strings, each with a row of numbers: packed for a file, and ready for look-up."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore.core._memory cimport Buffer, lowest_bit, prefetch
from morfcore.core._trie cimport Trie

cdef enum:
    BUCKET = 4  # the slots in a bucket, which fill a cache line


cdef struct Cursor:  # a place in a packed table
    const uint8_t* at
    const uint8_t* end


cdef struct StemSlot:
    uint64_t key   # its hash, with the lowest bit set; 0 in a free slot
    int32_t first  # the first number in its row
    uint32_t row   # the row's offset in the packed table; 0 if it has no other numbers


@cython.final
cdef class Table:
    cdef readonly bytes packed
    cdef const uint8_t* data    # the bytes of `packed`
    cdef int32_t size, entries  # the strings, and the numbers in all rows
    cdef Cursor first           # at the first string


@cython.final
cdef class AffixTable:
    cdef Trie trie
    cdef const int32_t[::1] starts, items

    cdef bint holds(self, int32_t id, int32_t number) noexcept nogil


@cython.final
cdef class StemTable:
    cdef Table table
    cdef StemSlot* slots
    cdef size_t buckets  # about half of their slots are free
    cdef Buffer memory

    cdef void add(self, StemSlot stem) noexcept nogil
    cdef bint pairs(self, const StemSlot* stem, AffixTable affixes, int32_t affix) except -1 nogil

    cdef inline StemSlot* home(self, uint64_t hash) noexcept nogil:
        """The bucket at which the search for a hash starts."""
        return self.slots + BUCKET * ((hash >> 32) * self.buckets >> 32)

    cdef inline void fetch(self, uint64_t hash) noexcept nogil:
        """Start fetching for `find`. One bucket in seven is full, and sends it on to the next."""
        prefetch(self.home(hash))
        prefetch(self.home(hash) + BUCKET)

    cdef inline StemSlot* find(self, uint64_t hash) noexcept nogil:
        """The slot of the stem with this hash, or else a free one."""
        cdef StemSlot* bucket = self.home(hash)
        cdef int i, fitting = 0  # a bit for each slot, as a branch would be mispredicted
        while True:
            for i in range(BUCKET):
                fitting |= ((bucket[i].key == 0) | (bucket[i].key == hash | 1)) << i
            if fitting:
                return bucket + lowest_bit(fitting)
            bucket += BUCKET
            if bucket == self.slots + BUCKET * self.buckets:
                bucket = self.slots
