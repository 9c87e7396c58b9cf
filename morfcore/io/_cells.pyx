"""The cells of one column: of a CSV file as strings, and of an Arrow table as lines."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from morfcore.core._letters cimport end_of_line, find_byte, skip_spaces
from morfcore.io._rows cimport Field, closing_quote, field_text

from morfcore.io._rows import RowError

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


def column_cells(bytes block not None, uint8_t separator, bint quotes, int column, int width):
    """One column of a block of whole lines, in a table with `width` columns.

    Returns the line on which each record starts, from 0; the record's cell, or None for a comment;
    and the number of bytes that were read. A record whose quoted cell does not end is left unread.
    """
    cdef const uint8_t* start = block
    cdef const uint8_t* end = start + len(block)
    cdef const uint8_t* text = start
    cdef const uint8_t* after
    cdef Py_ssize_t line = 0
    cdef int size, filled
    cdef Field field, cell
    if not 0 <= column < width:
        raise ValueError("the column is out of range")
    lines, cells = [], []
    while text < end:
        size = filled = 0
        after = text
        while size == 0 or (after <= end and (after - 1)[0] == separator):
            after = read_field(after, end, separator, quotes, &field)
            if after == NULL:
                if is_open(field.start, end):
                    return lines, cells, text - start
                raise RowError(line, "a quotation mark is out of place")
            if size == column:
                cell = field
            size += 1
            if skip_spaces(field.start, field.end) < field.end:
                filled = size
        after = min(after, end)
        if size == width or (column < size and 0 < filled <= width):
            if filled or size > 1 or cell.quoted:
                lines.append(line)
                cells.append(field_text(cell))
        elif text[0] == c"#":
            lines.append(line)
            cells.append(None)
        elif filled:
            raise RowError(line, f"expected {width} columns, found {size}")
        while text < after:
            text = end_of_line(text, after) + 1
            line += 1
    return lines, cells, len(block)


cdef const uint8_t* read_field(
    const uint8_t* text, const uint8_t* end, uint8_t separator, bint quotes, Field* field
) noexcept:
    """Read a cell as it is written, and return the place after the separator or the line's end.

    NULL means that the cell opens with a quotation mark, and does not close with one.
    """
    cdef const uint8_t* stop = text
    while quotes and stop < end and stop[0] == c" ":
        stop += 1
    if quotes and stop < end and stop[0] == c'"':
        field[0] = Field(stop + 1, closing_quote(stop, end, separator), True)
        if field.end == NULL:
            return NULL
        stop = field.end + 1
        return (stop if stop == end or stop[0] == separator else end_of_line(stop, end)) + 1
    while stop < end and stop[0] != separator and stop[0] != c"\n":
        stop += 1
    field[0] = Field(text, stop, False)
    if text < stop and (stop - 1)[0] == c"\r" and (stop == end or stop[0] == c"\n"):
        field.end -= 1
    return stop + 1


cdef bint is_open(const uint8_t* text, const uint8_t* end) noexcept:
    """Whether the inside of a quoted cell goes on to the end, with only doubled quotation marks."""
    text = find_byte(text, end, c'"')
    while text + 1 < end and text[1] == c'"':
        text = find_byte(text + 2, end, c'"')
    return text == end
