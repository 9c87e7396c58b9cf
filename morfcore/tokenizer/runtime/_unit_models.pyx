"""The models' common ground, and the model that takes its cuts from a segmenter."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport read_letter
from morfcore.core._memory cimport Buffer
from morfcore.models._segmenter cimport Pieces, Segmenter

cdef enum:
    SPACE_SIGN = 0x2581


cdef class UnitModel:
    cdef void start_text(self, uint64_t number) noexcept nogil:
        """Random ids depend on the text's number, and never on the thread."""

    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil:
        """Write the ids of each unit, and their count. Each thread brings its own scratch."""
        raise NotImplementedError


cdef int32_t write_bytes(
    const uint8_t* text, int32_t size, const int32_t* byte_ids, int32_t* ids, bint swaps
) noexcept nogil:
    """Write the byte tokens of whole letters, and return their number.

    The files swap the space sign with the space, whose byte then stands for the sign.
    """
    cdef int32_t i, width, at = 0, count = 0
    cdef uint32_t letter
    while at < size:
        width = read_letter(text + at, &letter)
        if swaps and letter == SPACE_SIGN:
            ids[count] = byte_ids[<int>c" "]
            count += 1
        else:
            for i in range(width):
                ids[count + i] = byte_ids[text[at + i]]
            count += width
        at += width
    return count


@cython.final
cdef class SegmentedUnits(UnitModel):
    """Takes the cuts of a segmenter, such as one that draws them at random. For one thread."""

    cdef Segmenter segmenter
    cdef Pieces pieces
    cdef const int32_t[::1] ids, byte_ids
    cdef int32_t unknown_id
    cdef bint swaps_sign

    def __cinit__(
        self,
        Segmenter segmenter not None,
        const int32_t[::1] ids not None,
        const int32_t[::1] byte_ids not None,
        int32_t unknown_id,
        bint swaps_sign,
    ):
        """`ids` has the token of each of the segmenter's morphs."""
        if ids.shape[0] != len(segmenter.morphs) or byte_ids.shape[0] not in (0, BYTES):
            raise ValueError("there must be one id for each morph, and for each byte or none")
        self.segmenter, self.pieces, self.random = segmenter, Pieces(), segmenter.random
        self.ids, self.byte_ids, self.unknown_id = ids, byte_ids, unknown_id
        self.swaps_sign = swaps_sign

    cdef void start_text(self, uint64_t number) noexcept nogil:
        self.segmenter.start_line(number)

    cdef int encode(self, Unit* units, int count, Buffer scratch) except -1 nogil:
        cdef int i
        for i in range(count):
            self.segmenter.split(units[i].text, units[i].size, self.pieces)
            units[i].count = self.write_ids(units[i].text, units[i].ids)
        return 0

    cdef int32_t write_ids(self, const uint8_t* text, int32_t* ids) noexcept nogil:
        cdef int32_t morph, stop, start = 0, count = 0
        cdef Py_ssize_t i
        for i in range(self.pieces.size):
            morph, stop = self.pieces.items[i].id, self.pieces.items[i].end
            if morph != NONE:
                ids[count] = self.ids[morph]
                count += 1
            elif self.byte_ids.shape[0]:
                count += write_bytes(
                    text + start, stop - start, &self.byte_ids[0], ids + count, self.swaps_sign
                )
            elif i == 0 or self.pieces.items[i - 1].id != NONE:
                ids[count] = self.unknown_id
                count += 1
            start = stop
        return count
