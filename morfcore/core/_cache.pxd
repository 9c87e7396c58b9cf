"""A cache of the bytes that short texts were turned into, since most words of a text recur.

It holds whole keys, so it changes the speed and never a result. An entry that fits takes one slot,
which is one line of the processor's cache, and its hash picks a pair of slots. The first of the
pair holds an entry that has proved useful, and newcomers replace each other in the second. Larger
entries lie in a string store. A cache serves one thread at a time.

To hide the wait for memory, `prepare` many lookups before finding the first.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, StringSet

cdef enum:
    KEY_WORDS = 4
    KEY_BYTES = 8 * KEY_WORDS  # a text, zeros, and in the last byte the text's size
    VALUE_BYTES = 28

cdef struct Slot:
    uint64_t key[KEY_WORDS]  # all zeros in a free slot
    uint8_t value[VALUE_BYTES]
    uint32_t value_size

cdef struct Lookup:
    const uint8_t* text  # not empty; the caller sets this and its size
    Py_ssize_t size
    uint64_t key[KEY_WORDS]
    Slot* slots  # the pair of slots that the key's hash picks
    const uint8_t* value  # valid from when it is found until the cache next changes
    size_t value_size

cdef uint8_t key_masks[2 * KEY_BYTES]  # the mask for n bytes starts at KEY_BYTES - n


cdef inline uint64_t load_word(const uint8_t* bytes) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, bytes, sizeof(word))
    return word


cdef inline uint64_t hash_key(const uint64_t* key) noexcept nogil:
    cdef uint64_t hash = 0
    cdef int i
    for i in range(KEY_WORDS):
        hash = (hash ^ hash >> 32 ^ key[i]) * 0x9E3779B97F4A7C15ULL
    return hash


cdef inline bint same_key(const uint64_t* a, const uint64_t* b) noexcept nogil:
    cdef uint64_t difference = 0
    cdef int i
    for i in range(KEY_WORDS):
        difference |= a[i] ^ b[i]
    return difference == 0


cdef inline bint fits_slot(const Lookup* lookup) noexcept nogil:
    return lookup.size < KEY_BYTES and lookup.value_size <= VALUE_BYTES


cdef inline bint find_in(Lookup* lookup, const Slot* slot) noexcept nogil:
    """Take the slot's value, and tell whether it is the right one. There is no branch to guess."""
    lookup.value = &slot.value[0]
    lookup.value_size = slot.value_size
    return same_key(lookup.key, slot.key)


cdef inline int write_value(const Lookup* lookup, Output output) except -1 nogil:
    """Append the value, which must have VALUE_BYTES readable bytes if it fits a slot."""
    if not fits_slot(lookup):
        return output.write(lookup.value, lookup.value_size)
    output.write(lookup.value, VALUE_BYTES)  # a copy of a fixed size is much faster
    output.size -= VALUE_BYTES - lookup.value_size
    return 0


@cython.final
cdef class Cache:
    cdef Slot* slots
    cdef int pair_bits  # there are 2 ** pair_bits pairs
    cdef size_t stores  # the number of entries stored since the table last grew
    cdef Buffer memory
    cdef StringSet large_texts
    cdef Strings large_values  # by the ids of `large_texts`

    cdef bint find_elsewhere(self, Lookup* lookup) noexcept nogil
    cdef int store(self, const Lookup* lookup) except -1 nogil
    cdef void promote(self, const Lookup* lookup) noexcept nogil
    cdef int tidy(self) except -1 nogil
    cdef int resize(self, int pair_bits) except -1
    cdef int forget_large(self) except -1

    cdef inline Slot* pair_of(self, const uint64_t* key) noexcept nogil:
        return self.slots + 2 * (hash_key(key) >> 64 - self.pair_bits)

    cdef inline void prepare(self, Lookup* lookup, const uint8_t* readable_end) noexcept nogil:
        """Make the key of the lookup's text, and start fetching its slot."""
        cdef uint8_t padded[KEY_BYTES]
        cdef const uint8_t* text = lookup.text
        cdef Py_ssize_t size = min(lookup.size, KEY_BYTES)  # no slot holds a key of the full size
        cdef const uint8_t* mask = &key_masks[KEY_BYTES - min(size, KEY_BYTES - 1)]
        cdef uint64_t size_word = 0
        cdef int i
        if readable_end - text < KEY_BYTES:
            text = <uint8_t*>memcpy(memset(padded, 0, KEY_BYTES), text, size)
        for i in range(KEY_WORDS):
            lookup.key[i] = load_word(text + 8 * i) & load_word(mask + 8 * i)
        (<uint8_t*>&size_word)[7] = size
        lookup.key[KEY_WORDS - 1] |= size_word
        lookup.slots = self.pair_of(lookup.key)
        prefetch(lookup.slots)
