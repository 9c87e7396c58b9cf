"""Storing entries and growing; the usual lookup is inline in _cache.pxd."""

cimport cython
from libc.stdint cimport UINT16_MAX, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from morfcore.core._memory cimport Buffer, prefetch

cdef enum:
    GROWTH = 8
    FIRST_SHARE = GROWTH * GROWTH * GROWTH  # the first table is small, for the sake of small jobs
    BYTES_PER_SLOT = 20  # under half of a usual entry, so that most slots stay free
    LONGEST_TEXT = 1024  # a longer one hardly recurs
    SLACK = 4 * STRIDE  # readable bytes after the last entry
    AHEAD = 32  # slots between the fetching of an entry and its use

memset(head_masks, 0xFF, HEAD_BYTES)


cdef inline size_t entry_size(const Lookup* lookup) noexcept nogil:
    """The bytes that a lookup takes as an entry, or 0 if it is not to be kept."""
    if lookup.size > LONGEST_TEXT or lookup.value_size > UINT16_MAX:
        return 0
    cdef size_t size = sizeof(Entry) + lookup.size + lookup.value_size
    return size + -size % PLACE_BYTES


@cython.final
cdef class Table:
    def __cinit__(self, int64_t capacity):
        if not PLACE_BYTES <= capacity <= PLACE_BYTES << PLACE_BITS:
            raise ValueError("a slot cannot lead to all places of such a table")
        self.capacity, self.lifetime, self.used = capacity, capacity, PLACE_BYTES
        self.home_count = capacity // BYTES_PER_SLOT
        cdef size_t slot_bytes = (self.home_count + MOST_PROBES) * sizeof(uint32_t)
        self.memory = Buffer()
        self.slots = <uint32_t*>self.memory.reserve(slot_bytes + capacity + SLACK)
        self.entries = <uint8_t*>self.slots + slot_bytes

    cdef bint search(self, Lookup* lookup) noexcept nogil:
        """Do as `find`, through all slots that may lead to the lookup's entry."""
        cdef const uint32_t* home = self.home(lookup.hash)
        cdef uint32_t slot
        cdef int i
        for i in range(MOST_PROBES):
            slot = load_acquire(home + i)
            if slot == FREE:
                break
            if tag_in(slot) == tag_in(lookup.hash) and find_in(lookup, self.entry_in(slot)):
                return True
        return False

    cdef void store(self, Lookup** lookups, int count) noexcept nogil:
        """Keep the values that the caller has put in prepared lookups, if there is room."""
        cdef int64_t size = 0
        cdef int i
        for i in range(count):
            size += entry_size(lookups[i])
        cdef int64_t start = fetch_add(&self.used, size)
        if start + size > self.capacity:
            return
        cdef uint8_t* at = self.entries + start
        cdef const Lookup* lookup
        for i in range(count):
            lookup = lookups[i]
            if entry_size(lookup):
                (<Entry*>at)[0] = Entry(lookup.size, lookup.value_size)
                memcpy(at + sizeof(Entry), lookup.text, lookup.size)
                memcpy(at + sizeof(Entry) + lookup.size, lookup.value, lookup.value_size)
                self.link(lookup.hash, (at - self.entries) // PLACE_BYTES)
                at += entry_size(lookup)

    cdef void link(self, uint64_t hash, uint32_t place) noexcept nogil:
        """Let a free slot lead to the entry at a place."""
        cdef uint32_t* home = self.home(hash)
        cdef int i
        for i in range(MOST_PROBES):
            if load_acquire(home + i) == FREE:
                store_release(home + i, tag_in(hash) << PLACE_BITS | place)
                return

    cdef void copy_from(self, Table smaller) noexcept nogil:
        """Fill a new table. Entries are copied last, since a thread may still be adding some."""
        cdef Lookup lookup
        cdef const Entry* entry
        cdef size_t i, count = smaller.home_count + MOST_PROBES
        for i in range(count):
            prefetch(smaller.entry_in(load_acquire(smaller.slots + min(i + AHEAD, count - 1))))
            entry = smaller.entry_in(load_acquire(smaller.slots + i))
            if entry.text_size:
                lookup.text, lookup.size = text_of(entry), entry.text_size
                self.prepare(&lookup, lookup.text + HEAD_BYTES)
                self.link(lookup.hash, (<const uint8_t*>entry - smaller.entries) // PLACE_BYTES)
        memcpy(self.entries, smaller.entries, smaller.capacity)
        self.used = smaller.capacity


@cython.final
cdef class Cache:
    """Holds the table in use. Its entries take up to `most_bytes`, and its slots a fifth more."""

    def __cinit__(self, int64_t most_bytes):
        self.most_bytes = most_bytes
        self.table = Table(most_bytes // (FIRST_SHARE * PLACE_BYTES) * PLACE_BYTES)

    @cython.critical_section
    cdef Table current_table(self):
        """A spent table gives way to a larger copy, and the largest to an empty one.

        The largest serves on when it is full, until what it lacks has cost as much as filling it
        anew would. A thread must hold on to the table that it uses.
        """
        cdef Table old = self.table
        if not old.is_spent():
            return old
        cdef bint grows = old.capacity * GROWTH <= self.most_bytes
        cdef Table table = Table(old.capacity * GROWTH if grows else old.capacity)
        if self.table is not old:  # mapping memory releases the GIL, and another thread was quicker
            return self.table
        if grows:
            table.copy_from(old)
        if table.capacity * GROWTH > self.most_bytes:
            table.lifetime = 2 * table.capacity
        self.table = table
        return table
