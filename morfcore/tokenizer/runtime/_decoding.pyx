"""Ids to text: joins the tokens' bytes. Each id is checked before it is followed."""

cimport cython
cimport numpy as np
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings

import operator

np.import_array()

cdef enum:
    STRIDE = 16  # bytes that are copied at once, which takes one instruction

ctypedef fused id_t:
    uint16_t
    int32_t
    int64_t

cdef size_t MOST_IDLE_BYTES = 1 << 24  # larger buffers are released after their call


@cython.final
cdef class Scratch:
    """The memory of one call."""

    cdef Buffer text, ids

    def __cinit__(self):
        self.text, self.ids = Buffer(), Buffer()


@cython.final
cdef class Decoder:
    """Threads may share a decoder."""

    cdef Strings spellings  # by id, and then one of padding; any bytes, so never read as letters
    cdef int64_t id_count
    cdef bint has_prefix_space
    cdef bytes before_prefix  # a flag by id; None if no flag is set
    cdef Scratch idle  # None while a call has it: a buffer that grows lets other threads run

    def __cinit__(self, spellings, bint has_prefix_space, before_prefix):
        """Encoding may have put a space before the text, and after the ids `before_prefix`."""
        cdef bytes spelling
        self.spellings = Strings()
        for spelling in [*spellings, bytes(STRIDE)]:
            self.spellings.append(spelling, len(spelling))
        self.id_count, self.has_prefix_space = self.spellings.size - 1, has_prefix_space
        if before_prefix:
            self.before_prefix = bytes([id in before_prefix for id in range(self.id_count)])

    def decode(self, ids):
        """The text without prefix spaces, and with U+FFFD for bytes that spell no letter.

        A wrong id is an IndexError or an OverflowError, and what is no whole number a TypeError.
        """
        cdef Scratch scratch = self.take()
        cdef Py_ssize_t size = self.spell_any(ids, scratch, self.before_prefix)
        cdef const char* start = <const char*>scratch.text.reserve(1)
        cdef bint skipped = self.has_prefix_space and size > 0 and start[0] == c" "
        text = PyUnicode_DecodeUTF8(start + skipped, size - skipped, "replace")
        self.put_back(scratch)
        return text

    def decode_bytes(self, ids):
        """The tokens' bytes end to end. Errors are those of `decode`."""
        cdef Scratch scratch = self.take()
        cdef Py_ssize_t size = self.spell_any(ids, scratch, None)
        text = PyBytes_FromStringAndSize(<const char*>scratch.text.reserve(1), size)
        self.put_back(scratch)
        return text

    @cython.critical_section
    cdef inline Scratch take(self):
        cdef Scratch scratch = self.idle
        self.idle = None
        return Scratch() if scratch is None else scratch

    @cython.critical_section
    cdef inline void put_back(self, Scratch scratch) noexcept:
        if scratch.text.size + scratch.ids.size <= MOST_IDLE_BYTES:
            self.idle = scratch

    cdef Py_ssize_t spell_any(self, ids, Scratch scratch, bytes before_prefix) except -1:
        if type(ids) is list:
            return self.spell_list(ids, scratch, before_prefix)
        if np.PyArray_Check(ids) and np.PyArray_NDIM(ids) == 1 and np.PyArray_ISCARRAY_RO(ids):
            items, count = np.PyArray_DATA(ids), np.PyArray_DIM(ids, 0)
            if np.PyArray_TYPE(ids) in (np.NPY_INT32, np.NPY_UINT32):  # Too large turns negative.
                return spell(self, <int32_t*>items, count, scratch.text, before_prefix)
            if np.PyArray_TYPE(ids) == np.NPY_UINT16:
                return spell(self, <uint16_t*>items, count, scratch.text, before_prefix)
            if np.PyArray_TYPE(ids) == np.NPY_INT64:
                return spell(self, <int64_t*>items, count, scratch.text, before_prefix)
        listed = list(ids.tolist() if hasattr(ids, "tolist") else ids)
        return self.spell_list(listed, scratch, before_prefix)

    cdef Py_ssize_t spell_list(self, list ids, Scratch scratch, bytes before_prefix) except -1:
        cdef Py_ssize_t i = 0, count = len(ids)
        cdef int64_t* numbers = <int64_t*>scratch.ids.reserve(count * sizeof(int64_t))
        with cython.critical_section(ids):
            count = min(count, len(ids))  # Another thread may have changed the list meanwhile.
            while i < count and type(ids[i]) is int:
                numbers[i] = ids[i]
                i += 1
        if i < count:
            return self.spell_list([whole_number(id) for id in ids], scratch, before_prefix)
        return spell(self, numbers, count, scratch.text, before_prefix)


cdef object whole_number(id):
    if isinstance(id, bool):  # or a mask would pass for ids
        raise TypeError("a truth value is no id")
    return int(operator.index(id))


cdef Py_ssize_t spell(
    Decoder decoder, const id_t* ids, Py_ssize_t count, Buffer memory, bytes before_prefix
) except -1:
    """Write the tokens' bytes, and return their number."""
    cdef const uint8_t* flags = NULL
    cdef bint follows_flag = False
    cdef uint32_t start
    if before_prefix is not None:
        flags = before_prefix
    cdef const uint8_t* letters = decoder.spellings.letters
    cdef const uint32_t* starts = decoder.spellings.starts
    cdef Py_ssize_t i, width, size = 0
    cdef int64_t id, id_count = decoder.id_count
    cdef uint8_t* text = <uint8_t*>memory.reserve(count * STRIDE)
    for i in range(count):
        id = ids[i]
        if not 0 <= id < id_count:
            raise IndexError(id)
        start = starts[id]
        if flags != NULL:
            start += follows_flag and start < starts[id + 1] and letters[start] == c" "
            follows_flag = flags[id]
        width = starts[id + 1] - start
        if width <= STRIDE:
            memcpy(text + size, letters + start, STRIDE)
        else:
            text = <uint8_t*>memory.reserve(size + width + (count - i) * STRIDE)
            memcpy(text + size, letters + start, width)
        size += width
    return size
