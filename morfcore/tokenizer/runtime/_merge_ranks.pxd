"""From a pair of ids to the rank of its merge, in two reads and without a branch.

The hash is perfect (Pibiri and Trani 2021, "PTHash"): the pairs fall into small buckets, and each
bucket has a pilot, a number that sends its pairs to slots of their own.
"""

cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t

from morfcore.core._memory cimport Buffer, choose, prefetch

cdef enum:
    ID_BITS = 21
    RANK_BITS = 64 - 2 * ID_BITS
    NO_ID = (1 << ID_BITS) - 1  # is in no pair
    NO_RANK = (1 << RANK_BITS) - 1  # comes after all others

cdef struct MergeTable:
    uint64_t* slots  # a pair above its rank
    uint16_t* pilots  # by bucket
    uint64_t slot_count, bucket_count

cdef struct Query:  # for the rank of a pair
    uint64_t pair
    const uint64_t* slot


cdef inline uint64_t pack_pair(int32_t left, int32_t right) noexcept nogil:
    return <uint64_t>left << ID_BITS | <uint64_t>right


cdef inline uint64_t scramble(uint64_t number) noexcept nogil:
    return number * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t bucket_of(const MergeTable* table, uint64_t pair) noexcept nogil:
    return (scramble(pair) >> 32) * table.bucket_count >> 32


cdef inline uint64_t slot_of(const MergeTable* table, uint64_t pair, uint64_t pilot) noexcept nogil:
    return (scramble(scramble(pair) ^ pilot << 16) >> 32) * table.slot_count >> 32


cdef inline Query ask(const MergeTable* table, int32_t left, int32_t right) noexcept nogil:
    """Start fetching the slot of a pair."""
    cdef uint64_t pair = pack_pair(left, right)
    cdef uint64_t* slot = table.slots + slot_of(table, pair, table.pilots[bucket_of(table, pair)])
    prefetch(slot)
    return Query(pair, slot)


cdef inline int32_t rank_of(Query query) noexcept nogil:
    """The rank of the pair's merge, or NO_RANK."""
    return choose(query.slot[0] >> RANK_BITS == query.pair, query.slot[0] & NO_RANK, NO_RANK)


@cython.final
cdef class MergeRanks:
    cdef MergeTable table
    cdef Buffer memory

    cdef bint place(self, const uint64_t* entries, Py_ssize_t count, uint64_t pilot) noexcept
