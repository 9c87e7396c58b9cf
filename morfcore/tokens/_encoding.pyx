"""Text to ids: takes out added tokens, splits the rest into units, and looks each up in a cache.

Units wait in a queue, across texts, so that their slots are fetched side by side and the model gets
the new ones together. What is no unit waits beside them as an insertion. The bytes of a waiting
unit must stay where they are. An encoder serves one thread at a time.
"""

cimport cython
cimport numpy as np
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from morfcore.core._cache cimport VALUE_BYTES, Cache, Lookup, find_in, write_value
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, decode, encode
from morfcore.core._trie cimport ROOT, Trie
from morfcore.tokens._unit_models cimport BYTES, MOST_UNITS, Unit, UnitModel
from morfcore.tokens._units cimport Pattern, UnitEnd, unit_end_of

np.import_array()

cdef enum:
    LONG_UNIT = 1 << 12  # bytes; such a unit does not wait for others, which bounds the memory
    LONGEST_UNIT = 1 << 26
    LETTERS_PER_TEXT = 16  # cost about as much as handling one more text

cdef struct Insertion:
    int place  # the number of waiting units before it
    const int32_t* ids
    Py_ssize_t count
    bint ends_text


@cython.final
cdef class Template:
    """The ids that stand before and after each text."""

    cdef const int32_t[::1] opening, closing

    def __cinit__(self, opening, closing):
        self.opening, self.closing = opening, closing


@cython.final
cdef class Encoder:
    """One thread's way from strings to ids. A text's number decides any random draws."""

    cdef UnitModel model
    cdef UnitEnd unit_end
    cdef object normalize
    cdef bint prefix_space

    cdef Trie added
    cdef const int32_t[::1] added_ids
    cdef bint opens_added[BYTES]
    cdef int only_opener  # the byte that starts all added tokens, or NONE

    cdef Cache cache
    cdef Lookup waiting[MOST_UNITS]
    cdef Insertion insertions[MOST_UNITS]
    cdef int waiting_count, insertion_count

    cdef Output ids  # of all texts end to end, as 32-bit numbers
    cdef Output ends  # where each text's ids end, as 64-bit numbers
    cdef Buffer new_id_memory, text_memory, scratch

    def __cinit__(
        self,
        UnitModel model not None,
        Pattern pattern,
        Strings added not None,
        const int32_t[::1] added_ids not None,
        normalize,
        bint prefix_space,
    ):
        """`added` are in code point order. The text between them goes through `normalize`, if any,
        and then gets the prefix space."""
        if added_ids.shape[0] != added.size:
            raise ValueError("there must be one id for each added token")
        self.model, self.unit_end = model, unit_end_of(pattern)
        self.normalize, self.prefix_space = normalize, prefix_space
        self.added, self.added_ids = Trie(added), added_ids
        openers = [byte for byte in range(BYTES) if self.added.step(ROOT, byte) != NONE]
        for byte in openers:
            self.opens_added[byte] = True
        self.only_opener = openers[0] if len(openers) == 1 else NONE
        self.cache, self.ids, self.ends = Cache(), Output(), Output()
        self.new_id_memory, self.text_memory, self.scratch = Buffer(), Buffer(), Buffer()

    def encode(self, text, Template template not None, uint64_t number):
        """The ids of a text."""
        cdef bytes encoded = encode(text)
        cdef const uint8_t* start = encoded
        cdef const uint8_t* end = start + len(encoded)
        self.clear()
        with nogil:
            self.add_text(start, end, template, number)
            self.flush()
        return as_array(self.ids, np.NPY_INT32, sizeof(int32_t))

    def encode_texts(self, texts, Template template not None, uint64_t first_number):
        """The ids of all texts end to end, and where each text's end."""
        cdef list encoded = [encode(text) for text in texts]
        cdef Py_ssize_t i, count = len(encoded)
        cdef Buffer memory = Buffer()
        cdef const uint8_t** bounds = <const uint8_t**>memory.reserve(2 * count * sizeof(void*))
        for i in range(count):
            bounds[2 * i] = <bytes>encoded[i]
            bounds[2 * i + 1] = bounds[2 * i] + len(<bytes>encoded[i])
        self.clear()
        with nogil:
            for i in range(count):
                self.add_text(bounds[2 * i], bounds[2 * i + 1], template, first_number + i)
            self.flush()
        return self.results()

    def encode_lines(self, bytes lines not None, Template template not None, uint64_t first_number):
        """As `encode_texts`, for each line of well-formed UTF-8 without its line feed."""
        cdef const uint8_t* text = lines
        cdef const uint8_t* end = text + len(lines)
        cdef const uint8_t* stop
        cdef uint64_t number = first_number
        self.clear()
        with nogil:
            while text < end:
                stop = find_byte(text, end, c"\n")
                self.add_text(text, stop, template, number)
                text, number = stop + 1, number + 1
            self.flush()
        return self.results()

    cdef inline int clear(self) except -1:
        """Drop the last call's results, and whatever an error has left."""
        self.ids.size = self.ends.size = self.waiting_count = self.insertion_count = 0
        return self.cache.tidy()

    cdef tuple results(self):
        return (
            as_array(self.ids, np.NPY_INT32, sizeof(int32_t)),
            as_array(self.ends, np.NPY_INT64, sizeof(int64_t)),
        )

    cdef int add_text(
        self, const uint8_t* text, const uint8_t* end, Template template, uint64_t number
    ) except -1 nogil:
        if self.model.random:
            self.flush()
            self.model.start_text(number)
        if template.opening.shape[0]:
            self.insert(&template.opening[0], template.opening.shape[0], False)
        self.add_with_tokens(text, end)
        if template.closing.shape[0]:
            return self.insert(&template.closing[0], template.closing.shape[0], True)
        return self.insert(NULL, 0, True)

    cdef int add_with_tokens(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        """Of added tokens that overlap, the leftmost counts, and then the longest."""
        cdef const uint8_t* start = self.find_opener(text, end)
        cdef const uint8_t* at
        cdef const uint8_t* stop
        cdef int32_t cell, token
        while start < end:
            at, stop, cell, token = start, start + 1, ROOT, NONE
            while at < end and cell != NONE:
                cell = self.added.step(cell, at[0])
                at += 1
                if cell != NONE and self.added.cells[cell].id != NONE:
                    stop, token = at, self.added.cells[cell].id
            if token != NONE:
                self.add_plain(text, start)
                self.insert(&self.added_ids[token], 1, False)
                text = stop
            start = self.find_opener(stop, end)
        return self.add_plain(text, end)

    cdef inline const uint8_t* find_opener(
        self, const uint8_t* text, const uint8_t* end
    ) noexcept nogil:
        """The next place where an added token may start, or `end`."""
        if self.only_opener != NONE:
            return find_byte(text, end, self.only_opener)
        while text < end and not self.opens_added[text[0]]:
            text += 1
        return text

    cdef int add_plain(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        if text == end:
            return 0
        if self.normalize is None:
            return self.add_prefixed(text, end)
        with gil:
            return self.add_normalized(encode(self.normalize(decode(text, end - text))))

    cdef int add_normalized(self, bytes normalized) except -1:
        cdef const uint8_t* text = normalized
        self.add_prefixed(text, text + len(normalized))
        return self.flush()

    cdef int add_prefixed(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        if not self.prefix_space:
            return self.add_units(text, end)
        cdef uint8_t* spaced = <uint8_t*>self.text_memory.reserve(end - text + 1)
        spaced[0] = c" "
        memcpy(spaced + 1, text, end - text)
        self.add_units(spaced, spaced + 1 + (end - text))
        return self.flush()

    cdef int add_units(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        cdef Py_ssize_t size
        while text < end:
            size = self.unit_end(text, end) - text
            if size > LONGEST_UNIT:
                raise OverflowError("a word passes the limit of 64 MB")
            self.cache.prepare(&self.waiting[self.waiting_count], text, size, end)
            self.waiting_count += 1
            if self.waiting_count == MOST_UNITS or size >= LONG_UNIT:
                self.flush()
            text += size
        return 0

    cdef inline int insert(self, const int32_t* ids, Py_ssize_t count, bint ends_text) except -1 nogil:
        self.insertions[self.insertion_count] = Insertion(self.waiting_count, ids, count, ends_text)
        self.insertion_count += 1
        return self.flush() if self.insertion_count == MOST_UNITS else 0

    cdef int flush(self) except -1 nogil:
        """Write the ids of all that waits. The cache changes only after that."""
        cdef Lookup* missed[MOST_UNITS]  # those that are not in their first slot
        cdef Lookup* new[MOST_UNITS]
        cdef int i, missed_count = 0, new_count = 0
        for i in range(self.waiting_count):
            missed[missed_count] = &self.waiting[i]
            missed_count += not find_in(&self.waiting[i], self.waiting[i].slots)
        for i in range(missed_count):
            prefetch(missed[i].slots + 1)
        for i in range(missed_count):
            new[new_count] = missed[i]
            new_count += not self.cache.find_elsewhere(missed[i])
        if new_count:
            self.encode_new(new, new_count)
        self.write_waiting()
        for i in range(missed_count):
            self.cache.promote(missed[i])
        if not self.model.random:
            for i in range(new_count):
                self.cache.store(new[i])
        return self.cache.tidy()

    cdef int encode_new(self, Lookup** lookups, int count) except -1 nogil:
        """Let the model give the lookups their values."""
        cdef Unit units[MOST_UNITS]
        cdef size_t size = 0
        cdef int i
        for i in range(count):
            size += lookups[i].size
        cdef int32_t* ids = <int32_t*>self.new_id_memory.reserve(size * sizeof(int32_t) + VALUE_BYTES)
        for i in range(count):
            units[i] = Unit(lookups[i].text, lookups[i].size, 0, ids)
            ids += lookups[i].size
        self.model.encode(units, count, self.scratch)
        for i in range(count):
            lookups[i].value = <uint8_t*>units[i].ids
            lookups[i].value_size = units[i].count * sizeof(int32_t)
        return 0

    cdef int write_waiting(self) except -1 nogil:
        cdef const Insertion* insertion
        cdef int64_t end
        cdef int i, written = 0
        for i in range(self.insertion_count):
            insertion = &self.insertions[i]
            self.write_units(written, insertion.place)
            written = insertion.place
            if insertion.count:
                self.ids.write(insertion.ids, insertion.count * sizeof(int32_t))
            if insertion.ends_text:
                end = self.ids.size // sizeof(int32_t)
                self.ends.write(&end, sizeof(end))
        self.write_units(written, self.waiting_count)
        self.waiting_count = self.insertion_count = 0
        return 0

    cdef inline int write_units(self, int start, int stop) except -1 nogil:
        cdef int i
        for i in range(start, stop):
            write_value(&self.waiting[i], self.ids)
        return 0


cdef inline const uint8_t* find_byte(const uint8_t* text, const uint8_t* end, int byte) noexcept nogil:
    """The next place of a byte, or `end`."""
    cdef const uint8_t* found = <const uint8_t*>memchr(text, byte, end - text)
    return end if found == NULL else found


cdef np.ndarray as_array(Output numbers, int type, size_t item_size):
    cdef np.npy_intp count = numbers.size // item_size
    cdef np.ndarray array = np.PyArray_EMPTY(1, &count, type, 0)
    memcpy(np.PyArray_DATA(array), numbers.data, numbers.size)
    return array


def split_ids(np.ndarray[int32_t, mode="c"] ids not None, const int64_t[::1] ends not None):
    """The part of `ids` up to each end, as a view. Slicing in Python takes twice as long."""
    cdef int32_t* items = <int32_t*>np.PyArray_DATA(ids)
    cdef np.npy_intp count, start = 0
    cdef Py_ssize_t i
    parts = []
    for i in range(ends.shape[0]):
        if not start <= ends[i] <= ids.shape[0]:
            raise ValueError("the ends must rise within the ids")
        count = ends[i] - start
        part = np.PyArray_SimpleNewFromData(1, &count, np.NPY_INT32, items + start)
        np.set_array_base(part, ids)
        parts.append(part)
        start = ends[i]
    return parts


def take_texts(texts, Py_ssize_t letters):
    """The next texts of an iterator, until they have so many letters; each counts a few more."""
    taken = []
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a string, not {type(text).__name__}")
        taken.append(text)
        letters -= len(<str>text) + LETTERS_PER_TEXT
        if letters <= 0:
            break
    return taken
