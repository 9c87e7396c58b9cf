"""Counts the morphemes of the annotations, alone and in their surroundings.

A key is a hash, and two things with one key would share a count; at 64 bits that does not happen.
The index has room for every key of every example, so counting one again never makes it grow.
"""

from array import array

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from morfcore.core._index cimport NONE, Index, hash_text
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings

cdef enum:
    KEYS_PER_PAIR = 5

LONGEST_RESTORED = MOST_BYTES


def is_target(text):
    return text.startswith((chr(ANYTHING), chr(KNOWN_ONLY)))


cdef int read_example(Strings examples, int32_t id, Example* example) except -1 nogil:
    cdef const uint8_t* text = examples.text(id)
    cdef const uint8_t* end = examples.text(id + 1)
    cdef const uint8_t* middle
    cdef const uint8_t* stop
    example.size = example.count = 0
    while text < end:
        middle = <const uint8_t*>memchr(text, AFTER_MORPH, end - text)
        stop = <const uint8_t*>memchr(text, AFTER_MORPHEME, end - text)
        if not middle or not stop or not text < middle < stop:
            raise ValueError("an example must be morphs with their morphemes")
        if middle - text > MOST_BYTES - example.size:
            raise ValueError("an example is too long")
        memcpy(example.word + example.size, text, middle - text)
        example.pairs[example.count] = Pair(
            example.size, example.size + (middle - text), hash_text(middle + 1, stop - middle - 1)
        )
        example.size, example.count = example.size + (middle - text), example.count + 1
        text = stop + 1
    return 0


@cython.final
cdef class Statistics:
    """A hash table of what the examples, the word list and the edits hold."""

    def __cinit__(
        self, Strings examples not None, Strings words not None, Strings sources not None,
        Strings targets not None,
    ):
        cdef Example example
        cdef Py_ssize_t room = words.size + sources.size + 1
        cdef int32_t id
        cdef uint64_t key
        if sources.size != targets.size or not all(sources) or not all(map(is_target, targets)):
            raise ValueError("each edit must have a source and a target")
        for id in range(examples.size):
            read_example(examples, id, &example)
            room += KEYS_PER_PAIR * example.count
        self.examples, self.sources, self.targets = examples, sources, targets
        self.index, self.key_memory, self.value_memory = Index(room), Buffer(), Buffer()
        self.keys = <uint64_t*>self.key_memory.reserve(room * sizeof(uint64_t))
        self.values = <int32_t*>self.value_memory.reserve(room * sizeof(int32_t))
        self.run_ends = array("i", range(1, sources.size + 2))
        for id in range(sources.size - 2, -1, -1):
            if sources[id] == sources[id + 1]:
                self.run_ends[id] = self.run_ends[id + 1]
        for id in range(sources.size):
            key = mix(sources.text(id)[0], hash_text(sources.text(id) + 1, sources.width(id) - 1))
            if not self.get(key):
                self.add(key, id + 1)
        for id in range(words.size):
            key = mix(MORPHEME, hash_text(words.text(id), words.width(id)))
            if not self.get(key):
                self.add(key, LISTED)
        for id in range(examples.size):
            read_example(examples, id, &example)
            self.count_example(&example, 1)

    cdef void add(self, uint64_t key, int32_t amount) noexcept nogil:
        cdef int32_t id = self.find(key)
        if id == NONE:
            id, self.size = self.size, self.size + 1
            self.keys[id] = key
            self.index.add(key, id)
        self.values[id] += amount

    cdef void count_example(self, const Example* example, int32_t amount) noexcept nogil:
        """With the amount -1, it is as if the example had not been annotated."""
        cdef const uint8_t* word = example.word
        cdef uint64_t morph, head, tail, previous = 0
        cdef Pair pair
        cdef int at
        for at in range(example.count):
            pair = example.pairs[at]
            morph = hash_text(word + pair.start, pair.end - pair.start)
            head = hash_text(word, pair.end)
            tail = hash_text(word + pair.start, example.size - pair.start)
            self.add(mix(MORPHEME, pair.morpheme), amount)
            self.add(mix(mix(SPELLING, morph), pair.morpheme), amount)
            self.add(mix(mix(SEQUENCE, previous), pair.morpheme), amount)
            self.add(mix(mix(HEAD, head), pair.morpheme), amount)
            self.add(mix(mix(TAIL, tail), pair.morpheme), amount)
            previous = pair.morpheme
