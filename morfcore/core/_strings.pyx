"""Packed sequences and sets of strings."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.unicode cimport PyUnicode_AsEncodedString, PyUnicode_DecodeUTF8
from libc.stdint cimport UINT32_MAX, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from morfcore.core._index cimport Index, hash_text
from morfcore.core._letters cimport mirror, starts_letter, traits_of
from morfcore.core._memory cimport Buffer

from array import array

cdef enum:
    GROWTH = 3  # a new index has room for so many times the strings that there are
    MOST_STRINGS = (1 << 29) - 1
    STRINGS_PER_SIGNAL_CHECK = 1 << 18


# Lone surrogates pass: they carry undecodable bytes through for callers who ask for that.
cdef str decode(const uint8_t* text, Py_ssize_t size):
    return PyUnicode_DecodeUTF8(<const char*>text, size, "surrogatepass")


cdef bytes encode(object text):
    if not isinstance(text, str):
        raise TypeError(f"a word must be a string, not {type(text).__name__}")
    return PyUnicode_AsEncodedString(text, NULL, "surrogatepass")


def count_lines(bytes text not None):
    """The number of line feeds, ten times as fast as `bytes.count` gives it."""
    cdef const uint8_t* letters = text
    cdef Py_ssize_t start, at, count = 0, size = len(text)
    cdef uint8_t in_stretch  # one byte, so that the processor adds many side by side
    for start in range(0, size, 240):
        in_stretch = 0
        for at in range(start, min(start + 240, size)):
            in_stretch += letters[at] == c"\n"
        count += in_stretch
    return count


cdef class Strings:
    """A sequence of strings, packed end to end."""

    def __cinit__(self):
        self.letter_memory, self.start_memory = Buffer(), Buffer()
        self.letters = <uint8_t*>self.letter_memory.reserve(SLACK)
        self.starts = <uint32_t*>self.start_memory.reserve(sizeof(uint32_t))

    def __init__(self, strings=()):
        cdef bytes text
        for string in strings:
            text = encode(string)
            self.append(text, len(text))

    def __len__(self):
        return self.size

    def __getitem__(self, Py_ssize_t id):
        if not 0 <= id < self.size:
            raise IndexError(f"no string has the id {id}")
        return decode(self.text(id), self.width(id))

    @property
    def text_bytes(self):
        """The size of all strings together."""
        return self.starts[self.size]

    def take(self, const int32_t[::1] ids not None):
        """The strings with these ids, in this order."""
        cdef Strings taken = Strings()
        cdef Py_ssize_t i
        with nogil:
            for i in range(ids.shape[0]):
                if not 0 <= ids[i] < self.size:
                    raise IndexError("no string has that id")
                taken.append(self.text(ids[i]), self.width(ids[i]))
        return taken

    def mirrored(self):
        """Each string with its letters in reverse order."""
        cdef Strings turned = Strings()
        cdef int32_t id
        with nogil:
            for id in range(self.size):
                turned.append(self.text(id), self.width(id))
                mirror(self.text(id), self.width(id), turned.letters + turned.starts[id])
        return turned

    def pack(self):
        """All strings as one run of UTF-8, and the offset at which each ends."""
        ends = array("I", (<char*>(self.starts + 1))[:self.size * sizeof(uint32_t)])
        return self.letters[:self.starts[self.size]], ends

    @staticmethod
    def unpack(bytes letters not None, const uint32_t[::1] ends not None):
        """The inverse of `pack`, for strings that are not empty. It trusts nothing."""
        cdef Strings strings = Strings()
        cdef const uint8_t* text = letters
        cdef Py_ssize_t i, start = 0
        decode(text, len(letters))
        for i in range(ends.shape[0]):
            if not (start < ends[i] <= len(letters) and starts_letter(text[ends[i]])):
                raise ValueError("a string's offset is wrong")
            strings.append(text + start, ends[i] - start)
            start = ends[i]
        return strings

    @cython.critical_section
    cdef uint32_t all_traits(self) noexcept:
        """The union of all letters' traits. Only the first call after an append reads any."""
        self.seen_traits |= traits_of(self.letters + self.surveyed, self.text(self.size))
        self.surveyed = self.starts[self.size]
        return self.seen_traits

    cdef int32_t append(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        """Add a string, and return its id."""
        cdef size_t start = self.starts[self.size]
        if start + size > UINT32_MAX or self.size == MOST_STRINGS:
            raise OverflowError("the distinct words pass the limit of 4 GB or 500 million")
        self.letters = <uint8_t*>self.letter_memory.reserve(start + size + SLACK)
        self.starts = <uint32_t*>self.start_memory.reserve((self.size + 2) * sizeof(uint32_t))
        memcpy(self.letters + start, text, size)
        self.size += 1
        self.starts[self.size] = start + size
        return self.size - 1


cdef class StringSet(Strings):
    """Distinct strings, which can be found by their text."""

    def absorb(self, Strings strings not None):
        """Append the strings that are new, and return the id that each of them all has here."""
        ids = array("i", [0]) * strings.size
        cdef int32_t[::1] view = ids
        cdef int32_t id
        with nogil:
            for id in range(strings.size):
                view[id] = self.intern(strings.text(id), strings.width(id))
                if id % STRINGS_PER_SIGNAL_CHECK == 0:
                    with gil:
                        PyErr_CheckSignals()
        return ids

    def drop_index(self):
        """Free the hash table until the next insertion."""
        self.index = None

    cdef int reindex(self) except -1 nogil:
        """Build an index with room to grow. Only for the one thread that may change the set."""
        with gil:
            self.index = None  # first, so that both never take memory at once
            self.ensure_index()
        return 0

    cdef int ensure_index(self) except -1 with gil:
        """Readers may race here: each builds its own, and the first to finish shares it."""
        cdef Index index = Index(GROWTH * <Py_ssize_t>self.size)
        cdef int32_t id
        with nogil:
            for id in range(self.size):
                index.add_soon(hash_text(self.text(id), self.width(id)), id)
            index.flush()
        with cython.critical_section(self):
            if self.index is None:
                self.index = index
        return 0
