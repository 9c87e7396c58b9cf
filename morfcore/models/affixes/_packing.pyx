"""A table as one section of a model file: front coding (Witten, Moffat and Bell 1999).

Each string gives the bytes that it shares with the one before, the number of its other bytes, those
bytes, the length of its row, and the row. Numbers are LEB128. Unpacking trusts nothing.
"""

from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, decode

from array import array

cdef enum:
    MOST_SHARED = 127  # bytes, which bounds how much a file can grow in memory
    DIGIT_BITS = 7
    MORE = 1 << DIGIT_BITS  # marks a byte that is not the last of its number
    MOST_DIGITS = 5

cdef struct Cursor:
    const uint8_t* at
    const uint8_t* end


def pack_table(
    Strings strings not None, const int32_t[::1] starts not None, const int32_t[::1] items not None
):
    """The section for the fields of a `Table`."""
    cdef Output section = Output()
    cdef Py_ssize_t shared, most
    cdef int32_t id, i
    with nogil:
        write_number(section, strings.size)
        write_number(section, items.shape[0])
        for id in range(strings.size):
            shared = 0
            most = min(strings.width(id), strings.width(id - 1), MOST_SHARED) if id else 0
            while shared < most and strings.text(id)[shared] == strings.text(id - 1)[shared]:
                shared += 1
            write_number(section, shared)
            write_number(section, strings.width(id) - shared)
            section.write(strings.text(id) + shared, strings.width(id) - shared)
            write_number(section, starts[id + 1] - starts[id])
            for i in range(starts[id], starts[id + 1]):
                write_number(section, items[i])
    return section.data[:section.size]


def unpack_table(bytes section not None):
    """The inverse of `pack_table`."""
    cdef const uint8_t* data = section
    cdef Cursor cursor = Cursor(data, data + len(section))
    cdef int32_t size = read_count(&cursor), entries = read_count(&cursor)
    cdef Strings strings = Strings()
    cdef Buffer memory = Buffer()  # for the latest string
    cdef int32_t[::1] starts = array("i", [0]) * (size + 1), items = array("i", [0]) * entries
    cdef uint8_t* text
    cdef int32_t id, i
    cdef Py_ssize_t shared, rest, width = 0
    with nogil:
        for id in range(size):
            shared = read_number(&cursor, min(width, MOST_SHARED))
            rest = read_count(&cursor)
            width = shared + rest
            text = <uint8_t*>memory.reserve(width)
            memcpy(text + shared, cursor.at, rest)
            cursor.at += rest
            if not rest or not starts_letter(text[0]):
                raise ValueError("a string is wrong")
            strings.append(text, width)
            starts[id + 1] = starts[id] + read_number(&cursor, entries - starts[id])
            for i in range(starts[id], starts[id + 1]):
                items[i] = read_number(&cursor, INT32_MAX)
    if cursor.at != cursor.end or starts[size] != entries:
        raise ValueError("a table's size is wrong")
    decode(strings.letters, strings.starts[size])  # refuses what is not UTF-8
    return strings, starts.base, items.base


cdef inline int write_number(Output section, uint32_t number) except -1 nogil:
    cdef uint8_t digits[MOST_DIGITS]
    cdef int size = 0
    while number >= MORE:
        digits[size] = number % MORE | MORE
        number >>= DIGIT_BITS
        size += 1
    digits[size] = number
    return section.write(digits, size + 1)


cdef inline int32_t read_number(Cursor* cursor, int32_t most) except -1 nogil:
    cdef uint64_t number = 0
    cdef int i
    for i in range(min(MOST_DIGITS, cursor.end - cursor.at)):
        number |= <uint64_t>(cursor.at[i] % MORE) << DIGIT_BITS * i
        if cursor.at[i] < MORE and number <= <uint64_t>most:
            cursor.at += i + 1
            return number
        if cursor.at[i] < MORE:
            break
    raise ValueError("a number is out of range")


cdef inline int32_t read_count(Cursor* cursor) except -1 nogil:
    """A number of things that follow, each of which takes a byte or more."""
    cdef int32_t count = read_number(cursor, INT32_MAX - 1)
    if count > cursor.end - cursor.at:
        raise ValueError("a table is cut short")
    return count
