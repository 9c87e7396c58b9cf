"""What a tokenizer's model does: turn units into ids.

It gets many units at once, and works on them in turns. Each step of one unit waits for memory or
hangs on a branch that is hard to guess; the steps of different units can overlap.

Invariant: a unit gets at most one id for each of its bytes. Ids are only copied, never followed.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from morfcore.core._memory cimport Buffer

cdef enum:
    BYTES = 256
    MOST_UNITS = 1024  # in one call

cdef struct Unit:
    const uint8_t* text
    int32_t size  # above 0
    int32_t count  # of its ids, once they are written
    int32_t* ids  # at first, room for `size` ids; the model may move this to a later part of it


cdef class UnitModel:
    cdef bint random  # whether the same unit may get other ids the next time

    cdef void start_text(self, uint64_t number) noexcept nogil
    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil


cdef int32_t write_bytes(
    const uint8_t* text, int32_t size, const int32_t* byte_ids, int32_t* ids, bint swaps
) noexcept nogil
