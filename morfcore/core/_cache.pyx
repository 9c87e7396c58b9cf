"""Storing entries and growing; the usual lookup is inline in _cache.pxd."""

cimport cython
from libc.stdint cimport int32_t, uintptr_t
from libc.string cimport memcpy, memset

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings, StringSet

cdef enum:
    FIRST_PAIR_BITS = 10  # the table starts small, so that a small job stays small
    GROWTH_BITS = 4
    MOST_PAIR_BITS = 18  # 32 MB
    LONGEST_TEXT = 1024  # a longer one hardly recurs
    MOST_LARGE_ENTRIES = 1 << 18
    MOST_LARGE_BYTES = 1 << 24

memset(key_masks, 0xFF, KEY_BYTES)


cdef inline bint is_free(const Slot* slot) noexcept nogil:
    return slot.key[KEY_WORDS - 1] == 0


cdef inline Slot* slot_for_newcomer(Slot* pair) noexcept nogil:
    return pair + (not is_free(pair))


@cython.final
cdef class Cache:
    def __cinit__(self):
        self.resize(FIRST_PAIR_BITS)
        self.forget_large()

    cdef bint find_elsewhere(self, Lookup* lookup) noexcept nogil:
        """Find an entry that is not in the first slot of its pair."""
        if find_in(lookup, lookup.slots + 1):
            return True
        if lookup.size > LONGEST_TEXT:
            return False
        cdef int32_t id = self.large_texts.lookup(lookup.text, lookup.size)
        if id == NONE:
            return False
        lookup.value, lookup.value_size = self.large_values.text(id), self.large_values.width(id)
        return True

    cdef int store(self, const Lookup* lookup) except -1 nogil:
        """Keep the value that the caller has put in the lookup; readable as for `write_value`."""
        cdef Slot* slot
        if fits_slot(lookup):
            slot = slot_for_newcomer(lookup.slots)
            memcpy(slot.key, lookup.key, KEY_BYTES)
            memcpy(slot.value, lookup.value, VALUE_BYTES)
            slot.value_size = lookup.value_size
            self.stores += 1
        elif lookup.size <= LONGEST_TEXT:
            if self.large_texts.intern(lookup.text, lookup.size) == self.large_values.size:
                self.large_values.append(lookup.value, lookup.value_size)
        return 0

    cdef void promote(self, const Lookup* lookup) noexcept nogil:
        """An entry that was found in the second slot of its pair moves to the first."""
        cdef Slot* pair = lookup.slots
        if same_key(lookup.key, pair[1].key):
            pair[0], pair[1] = pair[1], pair[0]

    cdef int tidy(self) except -1 nogil:
        """Grow a crowded table, and empty a full string store. No lookup may be under way."""
        if self.pair_bits < MOST_PAIR_BITS and self.stores >> self.pair_bits:
            with gil:
                self.resize(self.pair_bits + GROWTH_BITS)
        if (
            self.large_texts.size != self.large_values.size  # memory ran out in `store`
            or self.large_texts.index is None  # likewise
            or self.large_texts.size > MOST_LARGE_ENTRIES
            or self.large_texts.starts[self.large_texts.size] > MOST_LARGE_BYTES
            or self.large_values.starts[self.large_values.size] > MOST_LARGE_BYTES
        ):
            with gil:
                self.forget_large()
        return 0

    cdef int resize(self, int pair_bits) except -1:
        cdef size_t i, pair_size = 2 * sizeof(Slot)
        cdef Buffer memory = Buffer()
        cdef char* start = <char*>memory.reserve((pair_size << pair_bits) + pair_size)
        cdef const Slot* old_slots = self.slots
        cdef size_t old_count = 0 if old_slots == NULL else 2 << self.pair_bits
        self.slots = <Slot*>(start + -<uintptr_t>start % pair_size)
        self.pair_bits, self.stores = pair_bits, 0
        with nogil:
            for i in range(old_count):
                if not is_free(&old_slots[i]):
                    slot_for_newcomer(self.pair_of(old_slots[i].key))[0] = old_slots[i]
        self.memory = memory
        return 0

    cdef int forget_large(self) except -1:
        cdef StringSet texts = StringSet()
        texts.reindex()
        self.large_texts, self.large_values = texts, Strings()
        return 0
