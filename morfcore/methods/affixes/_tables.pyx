"""Tables of strings in code point order, each with a row of numbers that is not empty.

A table stays packed as in a model file, by front coding (Witten, Moffat and Bell 1999), which
docs/developers/formats.md spells out. A file may be forged, so every reader checks the bytes.
"""

cimport cython
from libc.stdint cimport INT32_MAX, UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._index cimport QUEUE, extend_hash
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, decode
from morfcore.core._trie cimport Trie

from array import array

from morfcore.core._sorting import grouped

cdef enum:
    MOST_SHARED = 127  # this limit on shared bytes bounds how much a file can grow in memory
    DIGIT_BITS = 7
    MORE = 1 << DIGIT_BITS  # marks a byte that is not the last of its number
    MOST_DIGITS = 5

cdef struct FrontCoding:  # how a packed table stores one string
    Py_ssize_t shared, width  # the bytes that it shares with the string before, and its size
    const uint8_t* rest


@cython.final
cdef class Table:
    """A front-coded table. Its length is the number of its strings."""

    def __cinit__(self, bytes packed not None):
        if len(packed) > UINT32_MAX:
            raise OverflowError("a table passes the limit of 4 GB")
        self.packed, self.data = packed, packed
        self.first = Cursor(self.data, self.data + len(packed))
        self.size = read_count(&self.first)
        self.entries = read_count(&self.first)

    def __len__(self):
        return self.size

    @classmethod
    def of_rows(
        cls, Strings strings not None, const int32_t[::1] starts not None,
        const int32_t[::1] items not None,
    ):
        """String i has the numbers items[starts[i]:starts[i + 1]]."""
        cdef Output packed = Output()
        cdef Py_ssize_t shared, most
        cdef int32_t id, i
        if starts.shape[0] != strings.size + 1 or starts[0] or starts[strings.size] != len(items):
            raise ValueError("there must be one row for each string")
        with nogil:
            write_number(packed, strings.size)
            write_number(packed, items.shape[0])
            for id in range(strings.size):
                if not starts[id] < starts[id + 1] <= items.shape[0]:
                    raise ValueError("a row's offset is wrong")
                shared = 0
                most = min(strings.width(id), strings.width(id - 1), MOST_SHARED) if id else 0
                while shared < most and strings.text(id)[shared] == strings.text(id - 1)[shared]:
                    shared += 1
                write_number(packed, shared)
                write_number(packed, strings.width(id) - shared)
                packed.write(strings.text(id) + shared, strings.width(id) - shared)
                write_number(packed, starts[id + 1] - starts[id])
                for i in range(starts[id], starts[id + 1]):
                    write_number(packed, items[i])
        return cls(packed.take())

    @classmethod
    def of_groups(cls, groups):
        """Each string, but for the empty one, with the numbers of the groups that hold it."""
        strings, numbers = [], array("i")
        for number, group in enumerate(groups):
            members = [string for string in group if string]
            strings += members
            numbers += array("i", [number]) * len(members)
        return cls.of_rows(*grouped(Strings(strings), numbers))

    @classmethod
    def of_values(cls, strings, values):
        """Strings that are in order already, each with one number."""
        return cls.of_rows(strings, array("i", range(len(strings) + 1)), array("i", values))

    def rows(self):
        """The inverse of `of_rows`."""
        cdef Strings strings = Strings()
        cdef int32_t[::1] starts = array("i", [0]) * (self.size + 1)
        cdef int32_t[::1] items = array("i", [0]) * self.entries
        cdef Buffer memory = Buffer()  # this holds the latest string
        cdef Cursor cursor = self.first
        cdef FrontCoding coding = FrontCoding(0, 0, NULL)
        cdef uint8_t* text
        cdef int32_t id, i
        with nogil:
            for id in range(self.size):
                read_coding(&cursor, &coding)
                text = <uint8_t*>memory.reserve(coding.width)
                memcpy(text + coding.shared, coding.rest, coding.width - coding.shared)
                if not starts_letter(text[0]):
                    raise ValueError("a string starts inside a letter")
                strings.append(text, coding.width)
                starts[id + 1] = starts[id] + read_number(&cursor, 1, self.entries - starts[id])
                for i in range(starts[id], starts[id + 1]):
                    items[i] = read_number(&cursor, 0, INT32_MAX)
        if cursor.at != cursor.end or starts[self.size] != self.entries:
            raise ValueError("a table's size is wrong")
        decode(strings.letters, strings.starts[self.size])  # refuses what is not UTF-8
        return strings, starts.base, items.base


@cython.final
cdef class AffixTable:
    """A table in a trie, which finds all the affixes of a word in one walk."""

    def __cinit__(self, Table table not None):
        strings, self.starts, self.items = table.rows()
        self.trie = Trie(strings)

    cdef bint holds(self, int32_t id, int32_t number) noexcept nogil:
        """Whether a string's row, which must rise, has this number."""
        cdef int32_t half, at = self.starts[id], left = self.starts[id + 1] - at
        while left > 1:
            half = left // 2
            at += half * (self.items[at + half] <= number)
            left -= half
        return self.items[at] == number


@cython.final
cdef class StemTable:
    """A table by the hashes of its strings.

    Stems are too many for the cache. A trie would wait for memory at each letter, but the slots of
    all beginnings of a word can be fetched at once. Letters are not compared, which would take a
    fifth more time and a third more memory: among five million stems, a string is taken for another
    once in a million million searches.
    """

    def __cinit__(self, Table table not None):
        cdef uint64_t hashes[MOST_SHARED + 1]  # one for each beginning of the latest string
        cdef StemSlot waiting[QUEUE]  # these wait for their slots to be fetched
        cdef Cursor cursor = table.first
        cdef FrontCoding coding = FrontCoding(0, 0, NULL)
        cdef StemSlot stem
        cdef Py_ssize_t id, at
        self.table, self.buckets, self.memory = table, table.size // (BUCKET // 2) + 1, Buffer()
        self.slots = <StemSlot*>self.memory.reserve(self.buckets * BUCKET * sizeof(StemSlot))
        hashes[0] = 0
        with nogil:
            for id in range(table.size):
                read_coding(&cursor, &coding)
                stem.key = hashes[coding.shared]
                for at in range(coding.shared, coding.width):
                    stem.key = extend_hash(stem.key, coding.rest[at - coding.shared])
                    if at < MOST_SHARED:
                        hashes[at + 1] = stem.key
                read_row(&cursor, table.data, &stem)
                self.fetch(stem.key)
                if id >= QUEUE:
                    self.add(waiting[id % QUEUE])
                waiting[id % QUEUE] = stem
            for id in range(min(table.size, QUEUE)):
                self.add(waiting[id])
        if cursor.at != cursor.end:
            raise ValueError("a table's size is wrong")

    cdef void add(self, StemSlot stem) noexcept nogil:
        self.find(stem.key)[0] = StemSlot(stem.key | 1, stem.first, stem.row)

    cdef bint pairs(self, const StemSlot* stem, AffixTable affixes, int32_t affix) except -1 nogil:
        """Whether the rows of a stem and an affix share a number."""
        cdef bint shares = affixes.holds(affix, stem.first)
        if shares or not stem.row:
            return shares
        cdef Cursor cursor = Cursor(self.table.data + stem.row, self.table.first.end)
        for _ in range(read_count(&cursor)):
            if affixes.holds(affix, read_number(&cursor, 0, INT32_MAX)):
                return True
        return False


cdef inline int read_coding(Cursor* cursor, FrontCoding* coding) except -1 nogil:
    """Replace the front coding of one string by that of the next."""
    coding.shared = read_number(cursor, 0, min(coding.width, MOST_SHARED))
    coding.width = coding.shared + read_count(cursor)
    if coding.width == coding.shared:
        raise ValueError("the strings are out of order")
    coding.rest = cursor.at
    cursor.at += coding.width - coding.shared
    return 0


cdef inline int read_row(Cursor* cursor, const uint8_t* packed, StemSlot* stem) except -1 nogil:
    """Pass over a row, and note it in its stem."""
    cdef uint32_t row = cursor.at - packed
    cdef int32_t size = read_number(cursor, 1, INT32_MAX)
    stem.row = row if size > 1 else 0
    stem.first = read_number(cursor, 0, INT32_MAX)
    for _ in range(size - 1):
        read_number(cursor, 0, INT32_MAX)
    return 0


cdef inline int write_number(Output packed, uint32_t number) except -1 nogil:
    cdef uint8_t digits[MOST_DIGITS]
    cdef int size = 0
    while number >= MORE:
        digits[size] = number % MORE | MORE
        number >>= DIGIT_BITS
        size += 1
    digits[size] = number
    return packed.write(digits, size + 1)


cdef inline int32_t read_number(Cursor* cursor, int32_t least, int32_t most) except -1 nogil:
    cdef int64_t number = 0
    cdef int i
    for i in range(min(MOST_DIGITS, cursor.end - cursor.at)):
        number |= <int64_t>(cursor.at[i] % MORE) << DIGIT_BITS * i
        if cursor.at[i] < MORE:
            if not least <= number <= most:
                break
            cursor.at += i + 1
            return number
    raise ValueError("a number is out of range")


cdef inline int32_t read_count(Cursor* cursor) except -1 nogil:
    """A number of things that follow, each of which takes a byte or more."""
    cdef int32_t count = read_number(cursor, 0, INT32_MAX - 1)
    if count > cursor.end - cursor.at:
        raise ValueError("a table is cut short")
    return count
