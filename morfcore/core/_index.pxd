"""The one hash table: from a string's hash to the ids that may have it. Owners compare letters.

Entries lie in groups of SLOTS. A group is one machine word: a byte for each slot, which is 0 if the
slot is free and else a tag made from the hash, and above them a byte that counts the entries that
found the group full and moved on to the next. A search therefore ends at the first group whose
count is 0. Tags lie apart from ids, so most misses stay within the cache.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore.core._memory cimport Buffer, lowest_bit, prefetch

cdef enum:
    NONE = -1
    SLOTS = 7  # the entries in a group
    QUEUE = 16  # entries that wait for their memory to arrive
    OVERFLOW_SHIFT = 8 * SLOTS  # the shift that gives a group's overflow count
    SATURATED = 255  # an overflow count that reaches this never changes again


cdef inline uint64_t in_every_slot(uint64_t byte) noexcept nogil:
    return byte * 0x0001010101010101ULL


cdef inline uint64_t free_slots(uint64_t group) noexcept nogil:
    """The top bit of each free slot."""
    return ~group & in_every_slot(0x80)


cdef inline uint64_t extend_hash(uint64_t hash, uint8_t byte) noexcept nogil:
    """The hash is a polynomial, so one pass over a word hashes every prefix and suffix."""
    return (hash + byte + 1) * 0x9E3779B97F4A7C15ULL


cdef inline uint64_t hash_text(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef uint64_t hash = 0
    cdef Py_ssize_t i
    for i in range(size):
        hash = extend_hash(hash, text[i])
    return hash


cdef inline uint64_t tag_of(uint64_t hash) noexcept nogil:
    """Seven bits of the hash, under a bit that marks the slot as taken."""
    return hash >> 25 & 0x7F | 0x80


cdef inline uint64_t slots_with(uint64_t group, uint64_t tag) noexcept nogil:
    """The top bit of each slot that holds `tag`; above the lowest, some may be false hits."""
    cdef uint64_t difference = group ^ in_every_slot(tag)
    return (difference - in_every_slot(1)) & ~difference & in_every_slot(0x80)


cdef struct Probe:  # the state of one search
    uint64_t tag
    uint64_t slots  # those of `group` that are still to be offered
    size_t group


@cython.final
cdef class Index:
    cdef uint64_t* groups
    cdef int32_t* ids
    cdef size_t group_count
    cdef Py_ssize_t capacity  # the owner builds a larger index before it passes this
    cdef Buffer memory
    cdef uint64_t queued_hashes[QUEUE]
    cdef int32_t queued_ids[QUEUE]
    cdef size_t waiting  # entries queued since the last flush

    cdef void flush(self) noexcept nogil
    cdef void remove(self, uint64_t hash, int32_t id) noexcept nogil

    cdef inline size_t home(self, uint64_t hash) noexcept nogil:
        """The group in which the search for a hash starts."""
        return (hash >> 32) * self.group_count >> 32

    cdef inline size_t after(self, size_t group) noexcept nogil:
        return group + 1 if group + 1 < self.group_count else 0

    cdef inline const uint64_t* group(self, uint64_t hash) noexcept nogil:
        return &self.groups[self.home(hash)]

    cdef inline bint may_hold(self, uint64_t hash) noexcept nogil:
        """Whether an entry may have this hash. False positives are possible."""
        cdef uint64_t group = self.group(hash)[0]
        return (slots_with(group, tag_of(hash)) | group >> OVERFLOW_SHIFT) != 0

    cdef inline bint holds_tag(self, uint64_t hash) noexcept nogil:
        """Do as `may_hold`, with half the false positives, at the price of a branch."""
        cdef Probe probe = self.probe(hash)
        while (self.groups[probe.group] >> OVERFLOW_SHIFT != 0) & (probe.slots == 0):
            probe.group = self.after(probe.group)
            probe.slots = slots_with(self.groups[probe.group], probe.tag)
        return probe.slots != 0

    cdef inline void warm(self, uint64_t hash) noexcept nogil:
        """Start fetching the memory that a search for this hash will read."""
        prefetch(self.group(hash))
        prefetch(&self.ids[self.home(hash) * SLOTS + SLOTS // 2])

    cdef inline Probe probe(self, uint64_t hash) noexcept nogil:
        cdef Probe probe
        probe.tag = tag_of(hash)
        probe.group = self.home(hash)
        probe.slots = slots_with(self.groups[probe.group], probe.tag)
        return probe

    cdef inline int32_t next_id(self, Probe* probe) noexcept nogil:
        """The next id that may have the probed hash, or NONE."""
        while probe.slots == 0:
            if self.groups[probe.group] >> OVERFLOW_SHIFT == 0:
                return NONE
            probe.group = self.after(probe.group)
            probe.slots = slots_with(self.groups[probe.group], probe.tag)
        cdef int slot = lowest_bit(probe.slots) >> 3
        probe.slots &= probe.slots - 1
        return self.ids[probe.group * SLOTS + slot]

    cdef inline void add_soon(self, uint64_t hash, int32_t id) noexcept nogil:
        """Queue an entry, to be added once its memory has been fetched. End with `flush`."""
        cdef int slot = self.waiting % QUEUE
        if self.waiting >= QUEUE:
            self.add(self.queued_hashes[slot], self.queued_ids[slot])
        self.queued_hashes[slot], self.queued_ids[slot] = hash, id
        self.waiting += 1
        self.warm(hash)

    cdef inline void add(self, uint64_t hash, int32_t id) noexcept nogil:
        cdef size_t group = self.home(hash)
        while not free_slots(self.groups[group]):
            if self.groups[group] >> OVERFLOW_SHIFT < SATURATED:
                self.groups[group] += 1ULL << OVERFLOW_SHIFT
            group = self.after(group)
        cdef int slot = lowest_bit(free_slots(self.groups[group])) >> 3
        self.groups[group] |= tag_of(hash) << 8 * slot
        self.ids[group * SLOTS + slot] = id
