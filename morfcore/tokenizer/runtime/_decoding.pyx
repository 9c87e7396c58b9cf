"""Ids to text: joins the tokens' bytes. Each id is checked before it is followed."""

cimport cython
cimport numpy as np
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
    cdef Scratch idle  # None while a call has it: a buffer that grows lets other threads run

    def __cinit__(self, spellings):
        cdef bytes spelling
        self.spellings = Strings()
        for spelling in [*spellings, bytes(STRIDE)]:
            self.spellings.append(spelling, len(spelling))
        self.id_count = self.spellings.size - 1

    def decode(self, ids):
        """The text, with U+FFFD for bytes that spell no letter.

        A wrong id is an IndexError or an OverflowError, and what is no whole number a TypeError.
        """
        cdef Scratch scratch = Scratch() if self.idle is None else self.idle
        self.idle = None
        text = self.decode_any(ids, scratch)
        if scratch.text.size + scratch.ids.size <= MOST_IDLE_BYTES:
            self.idle = scratch
        return text

    cdef str decode_any(self, ids, Scratch scratch):
        if type(ids) is list:
            return self.decode_list(ids, scratch)
        if not np.PyArray_Check(ids):
            return self.decode_list(list(ids.tolist() if hasattr(ids, "tolist") else ids), scratch)
        cdef void* items = np.PyArray_DATA(ids)
        if np.PyArray_NDIM(ids) == 1 and np.PyArray_ISCARRAY_RO(ids):
            if np.PyArray_TYPE(ids) in (np.NPY_INT32, np.NPY_UINT32):  # too large turns negative
                return spell(self, <int32_t*>items, np.PyArray_DIM(ids, 0), scratch.text)
            if np.PyArray_TYPE(ids) == np.NPY_UINT16:
                return spell(self, <uint16_t*>items, np.PyArray_DIM(ids, 0), scratch.text)
            if np.PyArray_TYPE(ids) == np.NPY_INT64:
                return spell(self, <int64_t*>items, np.PyArray_DIM(ids, 0), scratch.text)
        return self.decode_list(list(ids.tolist()), scratch)

    cdef str decode_list(self, list ids, Scratch scratch):
        cdef Py_ssize_t i, count = len(ids)
        cdef int64_t* numbers = <int64_t*>scratch.ids.reserve(count * sizeof(int64_t))
        count = min(count, len(ids))  # another thread may have changed the list meanwhile
        for i in range(count):
            if type(ids[i]) is not int:
                return self.decode_list([whole_number(id) for id in ids], scratch)
            numbers[i] = ids[i]
        return spell(self, numbers, count, scratch.text)


cdef object whole_number(id):
    if isinstance(id, bool):  # or a mask would pass for ids
        raise TypeError("a truth value is no id")
    return int(operator.index(id))


cdef str spell(Decoder decoder, const id_t* ids, Py_ssize_t count, Buffer memory):
    cdef const uint8_t* letters = decoder.spellings.letters
    cdef const uint32_t* starts = decoder.spellings.starts
    cdef Py_ssize_t i, width, size = 0
    cdef int64_t id, id_count = decoder.id_count
    cdef uint8_t* text = <uint8_t*>memory.reserve(count * STRIDE)
    for i in range(count):
        id = ids[i]
        if not 0 <= id < id_count:
            raise IndexError(id)
        width = starts[id + 1] - starts[id]
        if width <= STRIDE:
            memcpy(text + size, letters + starts[id], STRIDE)
        else:
            text = <uint8_t*>memory.reserve(size + width + (count - i) * STRIDE)
            memcpy(text + size, letters + starts[id], width)
        size += width
    return PyUnicode_DecodeUTF8(<const char*>text, size, "replace")
