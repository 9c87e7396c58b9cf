"""An Arrow column of strings as lines, without a Python object for each cell."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

ctypedef fused offset_t:
    int32_t
    int64_t


def join_cells(const uint8_t[::1] letters not None, const offset_t[::1] offsets not None):
    """The bytes between each two offsets, with a line feed after them."""
    cdef Py_ssize_t i, width, cells = offsets.shape[0] - 1
    if cells < 1:
        return b""
    for i in range(cells):
        if not 0 <= offsets[i] <= offsets[i + 1] <= letters.shape[0]:
            raise ValueError("an offset is out of range")
    cdef bytes lines = PyBytes_FromStringAndSize(NULL, offsets[cells] - offsets[0] + cells)
    cdef char* at = PyBytes_AS_STRING(lines)
    with nogil:
        for i in range(cells):
            width = offsets[i + 1] - offsets[i]
            if width:
                memcpy(at, &letters[offsets[i]], width)
            at[width] = c"\n"
            at += width + 1
    return lines
