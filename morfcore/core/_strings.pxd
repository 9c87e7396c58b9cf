"""The one string store. Everything else holds its dense integer ids.

Strings are well-formed UTF-8. An id never changes, but a pointer from `text` holds only until the
next append. Any number of threads may read a store while none appends to it.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from morfcore.core._index cimport NONE, Index, Probe, hash_text
from morfcore.core._letters cimport count_letters, traits_of
from morfcore.core._memory cimport Buffer

cdef enum:
    SLACK = 8  # readable bytes after the last string, so that `same_text` may load whole words


cdef inline bint same_text(const uint8_t* a, const uint8_t* b, Py_ssize_t size) noexcept nogil:
    """Whether two strings are equal. Both need SLACK readable bytes after them."""
    cdef const char* masks = b"\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0"
    cdef uint64_t x, y, mask
    while True:
        memcpy(&x, a, 8)
        memcpy(&y, b, 8)
        if size <= 8:
            memcpy(&mask, masks + 8 - size, 8)
            return (x ^ y) & mask == 0
        if x != y:
            return False
        a, b, size = a + 8, b + 8, size - 8


cdef str decode(const uint8_t* text, Py_ssize_t size)
cdef bytes encode(object text)


cdef class Strings:
    cdef uint8_t* letters  # all strings end to end
    cdef uint32_t* starts  # string i is letters[starts[i]:starts[i + 1]]
    cdef int32_t size
    cdef Buffer letter_memory, start_memory
    cdef uint32_t seen_traits  # the traits of the first `surveyed` bytes
    cdef size_t surveyed

    cdef uint32_t all_traits(self) noexcept
    cdef int32_t append(self, const uint8_t* text, Py_ssize_t size) except -1 nogil

    @cython.final
    cdef inline const uint8_t* text(self, int32_t id) noexcept nogil:
        return self.letters + self.starts[id]

    @cython.final
    cdef inline Py_ssize_t width(self, int32_t id) noexcept nogil:
        """The size of a string in bytes."""
        return self.starts[id + 1] - self.starts[id]

    @cython.final
    cdef inline uint32_t traits(self, int32_t id) noexcept nogil:
        """The union of the traits of a string's letters."""
        return traits_of(self.text(id), self.text(id + 1))

    @cython.final
    cdef inline bint fits(self, int32_t id, Py_ssize_t letters) noexcept nogil:
        """Whether a string has at most so many letters."""
        return self.width(id) <= letters or count_letters(self.text(id), self.width(id)) <= letters


cdef class StringSet(Strings):
    cdef Index index  # holds all the strings, or is None until it is needed

    cdef int reindex(self) except -1 nogil
    cdef int ensure_index(self) except -1 with gil

    @cython.final
    cdef inline int32_t find(self, const uint8_t* text, Py_ssize_t size) except -2 nogil:
        """The id of a string, or NONE."""
        if self.index is None:
            self.ensure_index()
        return self.lookup(text, size)

    @cython.final
    cdef inline int32_t lookup(self, const uint8_t* text, Py_ssize_t size) noexcept nogil:
        """Do as `find`, in a set whose index is built already."""
        return self.find_hashed(hash_text(text, size), text, size)

    @cython.final
    cdef inline int32_t find_hashed(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t size
    ) noexcept nogil:
        cdef Probe probe = self.index.probe(hash)
        cdef int32_t id = self.index.next_id(&probe)
        while id != NONE:
            if self.width(id) == size and memcmp(self.text(id), text, size) == 0:
                break
            id = self.index.next_id(&probe)
        return id

    @cython.final
    cdef inline int32_t intern(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        """The id of a string, which is appended if it is new."""
        return self.intern_hashed(hash_text(text, size), text, size)

    @cython.final
    cdef inline int32_t intern_hashed(
        self, uint64_t hash, const uint8_t* text, Py_ssize_t size
    ) except -1 nogil:
        if self.index is None or self.size == self.index.capacity:
            self.reindex()
        cdef int32_t id = self.find_hashed(hash, text, size)
        if id == NONE:
            id = self.append(text, size)
            self.index.add(hash, id)
        return id
