"""Building the table: each bucket takes the first pilot under which its slots are free."""

cimport cython
from libc.stdint cimport UINT16_MAX, UINT64_MAX, int32_t, uint16_t, uint64_t
from libc.string cimport memset

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer

cdef enum:
    SLOTS_PER_MERGE = 2
    MERGES_PER_BUCKET = 2  # on average
    LARGEST_BUCKET = 32  # chance never fills one

cdef uint64_t FREE = UINT64_MAX  # the pair of NO_ID with itself, under NO_RANK


@cython.final
cdef class MergeRanks:
    def __cinit__(self, const int32_t[:, ::1] merges not None):
        """Each row of `merges` starts with a pair of ids below NO_ID, and no pair comes twice."""
        cdef MergeTable* table = &self.table
        cdef Py_ssize_t size, count = merges.shape[0]
        cdef uint64_t bucket, pilot
        cdef uint64_t entries[LARGEST_BUCKET]
        cdef int32_t rank
        table.slot_count = SLOTS_PER_MERGE * count + 1
        table.bucket_count = count // MERGES_PER_BUCKET + 1
        self.memory = Buffer()
        table.slots = <uint64_t*>self.memory.reserve(
            table.slot_count * sizeof(uint64_t) + table.bucket_count * sizeof(uint16_t)
        )
        table.pilots = <uint16_t*>(table.slots + table.slot_count)
        memset(table.slots, 0xFF, table.slot_count * sizeof(uint64_t))

        # The merges of each bucket, as a linked list.
        cdef Buffer links = Buffer()
        cdef int32_t* last = <int32_t*>links.reserve((table.bucket_count + count) * sizeof(int32_t))
        cdef int32_t* earlier = last + table.bucket_count
        memset(last, NONE, table.bucket_count * sizeof(int32_t))
        for rank in range(count):
            bucket = bucket_of(table, pack_pair(merges[rank, 0], merges[rank, 1]))
            earlier[rank], last[bucket] = last[bucket], rank

        for bucket in range(table.bucket_count):
            size, pilot, rank = 0, 0, last[bucket]
            while rank != NONE and size < LARGEST_BUCKET:
                entries[size] = pack_pair(merges[rank, 0], merges[rank, 1]) << RANK_BITS | rank
                size, rank = size + 1, earlier[rank]
            while pilot <= UINT16_MAX and not self.place(entries, size, pilot):
                pilot += 1
            if pilot > UINT16_MAX or rank != NONE:
                raise ValueError("a merge is listed twice")
            table.pilots[bucket] = pilot

    cdef bint place(self, const uint64_t* entries, Py_ssize_t count, uint64_t pilot) noexcept:
        """Put all entries into their slots, or else none."""
        cdef uint64_t* slots = self.table.slots
        cdef Py_ssize_t i, placed
        for placed in range(count):
            if slots[slot_of(&self.table, entries[placed] >> RANK_BITS, pilot)] != FREE:
                for i in range(placed):
                    slots[slot_of(&self.table, entries[i] >> RANK_BITS, pilot)] = FREE
                return False
            slots[slot_of(&self.table, entries[placed] >> RANK_BITS, pilot)] = entries[placed]
        return True
