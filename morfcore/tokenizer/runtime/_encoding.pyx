"""Text to ids: splits passages into units, and looks each up in a cache or else asks the model.

Units wait in a queue, across texts, so that their slots are fetched side by side and the model gets
the new ones together. Added tokens and those of the template wait beside them, as insertions.
An encoder serves one thread at a time, and all encoders of a tokenizer share one cache.
"""

cimport cython
cimport numpy as np
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._cache cimport HEAD_BYTES, STRIDE, Cache, Lookup, Table, copy_value, has_text
from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._output cimport Output
from morfcore.tokenizer.runtime._passages cimport Passage, Passages
from morfcore.tokenizer.runtime._unit_models cimport MOST_UNITS, Unit, UnitModel
from morfcore.tokenizer.runtime._units cimport Pattern, UnitEnd, unit_end_of

np.import_array()

cdef enum:
    SHORT_TEXT = 1 << 10  # bytes; encoding it is quicker than handing over the GIL
    RECENT_BITS = 11  # of a hash, by which a new unit is known again before it is stored
    LONG_UNIT = 1 << 12  # bytes; such a unit does not wait for others, which bounds the memory
    LONGEST_UNIT = 1 << 26
    MOST_IDLE_BYTES = 1 << 24  # of buffers; usual batches stay below, and so reuse theirs
    LETTERS_PER_TEXT = 16  # cost about as much as handling one more text

cdef struct Insertion:
    int place  # the number of waiting units before it
    const int32_t* ids
    Py_ssize_t count
    bint ends_text


@cython.final
cdef class Template:
    """The ids that stand before and after each text."""

    cdef int32_t* opening
    cdef int32_t* closing
    cdef Py_ssize_t opening_count, closing_count
    cdef Buffer memory
    cdef readonly tuple sides  # the same two, for Python

    def __cinit__(self, opening, closing):
        self.sides = tuple(opening), tuple(closing)
        ids = [*opening, *closing]
        self.memory = Buffer()
        self.opening = <int32_t*>self.memory.reserve(len(ids) * sizeof(int32_t))
        for place, id in enumerate(ids):
            self.opening[place] = id
        self.opening_count, self.closing_count = len(opening), len(closing)
        self.closing = self.opening + self.opening_count


@cython.final
cdef class Encoder:
    """Turns strings into ids for one thread at a time."""

    cdef Passages passages
    cdef UnitEnd unit_end
    cdef UnitModel model
    cdef Cache cache
    cdef Table table  # the cache's; None in an idle encoder, so that a spent one is freed

    cdef Lookup waiting[MOST_UNITS]
    cdef Insertion insertions[MOST_UNITS]
    cdef int waiting_count, insertion_count
    cdef uint16_t recent[1 << RECENT_BITS]  # by hash, a place among the new units; only a hint

    cdef Output ids  # of all texts end to end, as 32-bit numbers
    cdef Output ends  # where each text's ids end, as 64-bit numbers
    cdef Buffer new_id_memory, scratch

    def __cinit__(self, Passages passages not None, Pattern pattern, UnitModel model not None):
        self.passages, self.unit_end, self.model = passages, unit_end_of(pattern), model
        self.renew_buffers()

    cdef int renew_buffers(self) except -1:
        self.passages.copy, self.passages.items = Output(), Output()
        self.ids, self.ends = Output(), Output()
        self.new_id_memory, self.scratch = Buffer(), Buffer()
        return 0

    cdef inline size_t buffer_bytes(self) noexcept:
        return (
            self.passages.copy.memory.size + self.passages.items.memory.size
            + self.ids.memory.size + self.ends.memory.size
            + self.new_id_memory.size + self.scratch.size
        )

    cdef inline int run(self, Template template, uint64_t first_number) except -1:
        """Encode the passages that were added."""
        if self.passages.copy.size < SHORT_TEXT:
            return self.encode_passages(template, first_number)
        with nogil:
            return self.encode_passages(template, first_number)

    cdef int encode_passages(self, Template template, uint64_t number) except -1 nogil:
        self.passages.copy.room(HEAD_BYTES)  # so that the head of any unit can be read
        cdef const uint8_t* copy = self.passages.copy.data
        cdef const Passage* passages = <const Passage*>self.passages.items.data
        cdef size_t i, start = 0
        self.ids.size = self.ends.size = self.waiting_count = self.insertion_count = 0
        for i in range(self.passages.items.size // sizeof(Passage)):
            if i == 0 or passages[i - 1].token == NONE:
                self.start_text(template, number)
                number += 1
            self.add_units(copy + start, copy + passages[i].stop)
            if passages[i].token == NONE:
                self.insert(template.closing, template.closing_count, True)
            else:
                self.insert(&passages[i].token, 1, False)
            start = passages[i].stop
        return self.flush()

    cdef inline int start_text(self, Template template, uint64_t number) except -1 nogil:
        if self.model.random:
            self.flush()
            self.model.start_text(number)
        if template.opening_count:
            self.insert(template.opening, template.opening_count, False)
        return 0

    cdef int add_units(self, const uint8_t* text, const uint8_t* end) except -1 nogil:
        cdef Py_ssize_t size
        while text < end:
            size = self.unit_end(text, end) - text
            if size > LONGEST_UNIT:
                raise OverflowError("a word passes the limit of 64 MB")
            self.waiting[self.waiting_count].text = text
            self.waiting[self.waiting_count].size = size
            self.waiting_count += 1
            if self.waiting_count == MOST_UNITS or size >= LONG_UNIT:
                self.flush()
            text += size
        return 0

    cdef int insert(self, const int32_t* ids, Py_ssize_t count, bint ends_text) except -1 nogil:
        self.insertions[self.insertion_count] = Insertion(self.waiting_count, ids, count, ends_text)
        self.insertion_count += 1
        return self.flush() if self.insertion_count == MOST_UNITS else 0

    cdef int flush(self) except -1 nogil:
        """Write the ids of all that waits."""
        cdef Lookup* missed[MOST_UNITS]
        cdef int i, count = 0
        for i in range(self.waiting_count):
            self.table.prepare(&self.waiting[i], self.waiting[i].text + HEAD_BYTES)
        for i in range(self.waiting_count):
            self.table.fetch(&self.waiting[i])
        for i in range(self.waiting_count):
            if not self.table.find(&self.waiting[i]):
                missed[count] = &self.waiting[i]
                count += 1
        if count and self.model.random:
            self.encode_new(missed, count)
        elif count:
            self.encode_and_store(missed, count)
        self.write_waiting()
        if self.table.is_spent():
            with gil:
                self.table = self.cache.current_table()
        return 0

    cdef int encode_and_store(self, Lookup** missed, int count) except -1 nogil:
        """A new word often comes again at once, and then takes the value of its first lookup."""
        cdef Lookup* new[MOST_UNITS]
        cdef Lookup* firsts[MOST_UNITS]
        cdef uint16_t* place
        cdef int i, new_count = 0
        for i in range(count):
            place = &self.recent[missed[i].hash >> 64 - RECENT_BITS]
            if place[0] >= new_count or not same_unit(missed[i], new[place[0]]):
                new[new_count], place[0] = missed[i], new_count
                new_count += 1
            firsts[i] = new[place[0]]
        self.encode_new(new, new_count)
        self.table.store(new, new_count)
        for i in range(count):
            missed[i].value, missed[i].value_size = firsts[i].value, firsts[i].value_size
        return 0

    cdef int encode_new(self, Lookup** lookups, int count) except -1 nogil:
        """Let the model give the lookups their values."""
        cdef Unit units[MOST_UNITS]
        cdef size_t size = STRIDE
        cdef int i
        for i in range(count):
            size += lookups[i].size * sizeof(int32_t)
        cdef int32_t* ids = <int32_t*>self.new_id_memory.reserve(size)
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
        if start == stop:
            return 0
        cdef const Lookup* lookup = &self.waiting[start]
        cdef const Lookup* last = &self.waiting[stop - 1]
        cdef size_t most_ids = last.text + last.size - lookup.text
        cdef uint8_t* at = self.ids.room(most_ids * sizeof(int32_t) + STRIDE)
        while lookup <= last:
            at = copy_value(lookup, at)
            lookup += 1
        self.ids.size = at - self.ids.data
        return 0


cdef inline bint same_unit(const Lookup* a, const Lookup* b) noexcept nogil:
    return a.hash == b.hash and a.size == b.size and has_text(a, b.text)


@cython.final
cdef class Encoders:
    """Gives each call an encoder of its own, and keeps it for a later call.

    A text's number decides any random draws.
    """

    cdef object new_encoder
    cdef list idle
    cdef Cache cache

    def __cinit__(self, new_encoder, int64_t cache_bytes):
        self.new_encoder, self.idle, self.cache = new_encoder, [], Cache(cache_bytes)

    @cython.critical_section
    cdef inline Encoder take(self):
        cdef Encoder encoder = self.idle.pop() if self.idle else self.new_encoder()
        encoder.passages.clear()
        encoder.cache, encoder.table = self.cache, self.cache.current_table()
        return encoder

    @cython.critical_section
    cdef inline int put_back(self, Encoder encoder) except -1:
        if encoder.buffer_bytes() > MOST_IDLE_BYTES:
            encoder.renew_buffers()
        encoder.table = None
        self.idle.append(encoder)
        return 0

    def encode(self, text, Template template not None, uint64_t number):
        """The ids of a text."""
        cdef Encoder encoder = self.take()
        encoder.passages.add_string(text)
        encoder.run(template, number)
        ids = as_array(encoder.ids, np.NPY_INT32, sizeof(int32_t))
        self.put_back(encoder)
        return ids

    def encode_many(self, texts, Template template not None, uint64_t first_number):
        """The ids of strings, or of the lines of well-formed UTF-8, and where each one's end."""
        cdef Encoder encoder = self.take()
        if isinstance(texts, bytes):
            encoder.passages.add_lines(texts)
        else:
            for text in texts:
                encoder.passages.add_string(text)
        encoder.run(template, first_number)
        ids = as_array(encoder.ids, np.NPY_INT32, sizeof(int32_t))
        ends = as_array(encoder.ends, np.NPY_INT64, sizeof(int64_t))
        self.put_back(encoder)
        return ids, ends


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
