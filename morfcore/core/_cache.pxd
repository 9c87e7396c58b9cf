"""A cache of the bytes that short texts were turned into, since most words of a text recur.

It holds whole texts, so it changes the speed and never a result. Its table has entries, which lie
end to end and never change, and slots, which lead to them by linear probing. A slot is written only
once its entry is whole, so threads share a table without a lock. If two take the same slot at once,
one entry is lost. A table never moves: when it is spent, the cache makes another.

A lookup waits for memory twice. To hide that, `prepare` many, then `fetch` them, then `find` them.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from morfcore.core._memory cimport Buffer, prefetch

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define morf_load_acquire(at) (*(const volatile uint32_t*)(at))
    #define morf_store_release(at, value) _InterlockedExchange((volatile long*)(at), value)
    #define morf_fetch_add(at, value) _InterlockedExchangeAdd64(at, value)
    #else
    #define morf_load_acquire(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
    #define morf_store_release(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
    #define morf_fetch_add(at, value) __atomic_fetch_add(at, value, __ATOMIC_RELAXED)
    #endif
    """
    uint32_t load_acquire "morf_load_acquire" (const uint32_t* at) noexcept nogil
    void store_release "morf_store_release" (uint32_t* at, uint32_t value) noexcept nogil
    int64_t fetch_add "morf_fetch_add" (int64_t* at, int64_t value) noexcept nogil

cdef enum:
    HEAD_BYTES = 16  # of a text, which are hashed and compared without a loop
    STRIDE = 32  # bytes of a value that are copied at once
    FREE = 0  # a slot that leads to no entry; an empty entry lies at that place
    PLACE_BITS = 25  # a slot has seven bits of the hash above its entry's place
    PLACE_BYTES = 8  # the step from one place to the next
    MOST_PROBES = 32  # a text that finds no free slot among so many is not kept

cdef struct Entry:  # the text follows, and then the value
    uint16_t text_size, value_size

cdef struct Lookup:
    const uint8_t* text  # not empty; the caller sets this and its size
    Py_ssize_t size
    uint64_t head[2]  # the text's first bytes, and then zeros
    uint64_t hash
    const Entry* entry  # the first that may be the text's
    const uint8_t* value  # once found, valid for as long as the table lives
    size_t value_size

cdef uint8_t head_masks[2 * HEAD_BYTES]  # the mask for n bytes starts at HEAD_BYTES - n


cdef inline uint64_t load_word(const uint8_t* bytes) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, bytes, sizeof(word))
    return word


cdef inline uint64_t head_word(const uint8_t* text, Py_ssize_t size, int at) noexcept nogil:
    """The word at an offset into a text's head, with zeros past the text's end."""
    return load_word(text + at) & load_word(&head_masks[HEAD_BYTES - min(size, HEAD_BYTES) + at])


cdef inline uint64_t mix(uint64_t hash, uint64_t word) noexcept nogil:
    return (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15ULL


cdef inline uint32_t tag_in(uint32_t bits) noexcept nogil:
    """The tag of a slot, or that of a hash."""
    return bits >> PLACE_BITS


cdef inline const uint8_t* text_of(const Entry* entry) noexcept nogil:
    return <const uint8_t*>(entry + 1)


cdef inline bint has_text(const Lookup* lookup, const uint8_t* text) noexcept nogil:
    """Whether a text of the lookup's size, with a readable head, is the lookup's."""
    cdef Py_ssize_t at = lookup.size
    cdef uint64_t difference = head_word(text, lookup.size, 0) ^ lookup.head[0]
    difference |= head_word(text, lookup.size, 8) ^ lookup.head[1]
    while at > HEAD_BYTES:
        at -= 8
        difference |= load_word(text + at) ^ load_word(lookup.text + at)
    return difference == 0


cdef inline bint find_in(Lookup* lookup, const Entry* entry) noexcept nogil:
    """Take the entry's value, if it is the right one."""
    if entry.text_size != lookup.size or not has_text(lookup, text_of(entry)):
        return False
    lookup.value, lookup.value_size = text_of(entry) + lookup.size, entry.value_size
    return True


cdef inline uint8_t* copy_value(const Lookup* lookup, uint8_t* target) noexcept nogil:
    """Return the end of the copy. Both it and the value need STRIDE spare bytes after them."""
    cdef const uint8_t* value = lookup.value
    cdef size_t at = STRIDE, size = lookup.value_size
    memcpy(target, value, STRIDE)  # a copy of a fixed size is much faster
    while at < size:
        memcpy(target + at, value + at, STRIDE)
        at += STRIDE
    return target + size


@cython.final
cdef class Table:
    cdef uint32_t* slots  # MOST_PROBES more than `home_count`
    cdef uint64_t home_count
    cdef uint8_t* entries
    cdef int64_t capacity  # of the entries, in bytes
    cdef int64_t lifetime  # the bytes to be asked for before another table takes over
    cdef Buffer memory
    cdef uint8_t padding[64]  # so that a store does not take the fields above from other cores
    cdef int64_t used  # the bytes that threads have asked for, which may pass the capacity

    cdef bint search(self, Lookup* lookup) noexcept nogil
    cdef void store(self, Lookup** lookups, int count) noexcept nogil
    cdef void link(self, uint64_t hash, uint32_t place) noexcept nogil
    cdef void copy_from(self, Table smaller) noexcept nogil

    cdef inline bint is_spent(self) noexcept nogil:
        return self.used > self.lifetime

    cdef inline uint32_t* home(self, uint64_t hash) noexcept nogil:
        """The slot at which the search for a hash starts."""
        return self.slots + ((hash >> 32) * self.home_count >> 32)

    cdef inline const Entry* entry_in(self, uint32_t slot) noexcept nogil:
        return <const Entry*>(self.entries + <size_t>(slot & (1 << PLACE_BITS) - 1) * PLACE_BYTES)

    cdef inline void prepare(self, Lookup* lookup, const uint8_t* readable_end) noexcept nogil:
        """Hash the lookup's text, and start fetching its slot."""
        cdef uint8_t padded[HEAD_BYTES]
        cdef const uint8_t* head = lookup.text
        cdef Py_ssize_t size = lookup.size
        if readable_end - head < HEAD_BYTES:
            head = <uint8_t*>memcpy(memset(padded, 0, HEAD_BYTES), head, size)
        lookup.head[0], lookup.head[1] = head_word(head, size, 0), head_word(head, size, 8)
        cdef uint64_t hash = mix(mix(0, lookup.head[0]) + size, lookup.head[1])
        while size > HEAD_BYTES:
            size -= 8
            hash = mix(hash, load_word(lookup.text + size))
        lookup.hash = hash
        prefetch(self.home(hash))

    cdef inline void fetch(self, Lookup* lookup) noexcept nogil:
        """Start fetching the entry that is most likely the lookup's."""
        cdef const uint32_t* at = self.home(lookup.hash)
        cdef const uint32_t* last = at + MOST_PROBES - 1
        cdef uint32_t slot = load_acquire(at)
        while tag_in(slot) != tag_in(lookup.hash) and slot != FREE and at < last:
            at += 1
            slot = load_acquire(at)
        lookup.entry = self.entry_in(slot)
        prefetch(lookup.entry)
        prefetch(text_of(lookup.entry) + STRIDE + min(lookup.size, STRIDE))

    cdef inline bint find(self, Lookup* lookup) noexcept nogil:
        """Give a fetched lookup its value, if the table has it."""
        return find_in(lookup, lookup.entry) or (lookup.entry.text_size and self.search(lookup))


@cython.final
cdef class Cache:
    cdef Table table
    cdef int64_t most_bytes

    cdef Table current_table(self)
