"""Distinct strings with their counts: a word list, or a lexicon of morphs.

Every count is at least 1, and `total`, their sum, is below 2^63.
"""

cimport cython
from libc.math cimport llround, log, log2
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from morfcore.core._index cimport NONE, Probe, hash_text
from morfcore.core._letters cimport CODE_POINTS, read_letter
from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._output cimport Output
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings, StringSet, encode

from array import array

cdef enum:  # how many words ahead `select` fetches a word's start, and then its letters
    START_LEAD = 16
    TEXT_LEAD = 8


@cython.final
cdef class WordCounts(StringSet):
    """Strings in the order in which they were first counted."""

    def __init__(self, items=()):
        """Start with (word, count) pairs, taken as they are."""
        cdef bytes text
        for word, count in items:
            text = encode(word)
            self.tally(text, len(text), count)

    def __cinit__(self):
        self.count_memory = Buffer()
        self.repeats = <int64_t*>self.count_memory.reserve(0)

    def add_entries(self, entries, int64_t count):
        """Give each of the words in a string this count."""
        cdef bytes encoded = encode(entries)
        cdef const uint8_t* text = encoded
        cdef Batch batch
        batch.size = 0
        self.tally_each(&batch, text, text + len(encoded), count)
        self.tally_batch(&batch)

    def __reduce__(self):
        return unpickle, (*self.pack(), self.count_array())

    def merge(self, WordCounts other not None):
        """Add the words and counts of another list."""
        cdef int32_t id
        cdef Batch batch
        batch.size = 0
        with nogil:
            for id in range(other.size):
                self.tally_many_soon(&batch, other.text(id), other.width(id), other.count(id))
            self.tally_batch(&batch)

    def items(self):
        """Each word with its count."""
        return zip(self, self.count_array())

    def count_array(self):
        """The counts, by id."""
        counts = array("q", [0]) * self.size
        cdef int64_t[::1] view = counts
        cdef int32_t id
        for id in range(self.size):
            view[id] = self.count(id)
        return counts

    def flatten_counts(self):
        """Count every word once."""
        self.count_memory = Buffer()
        self.repeats = <int64_t*>self.count_memory.reserve(self.size * sizeof(int64_t))
        self.total = self.size

    def dampen_counts(self, bint natural=False):
        """Replace each count c by log2(c + 1), rounded; or if `natural`, by int(ln c) + 1."""
        cdef int32_t id
        self.total = 0
        for id in range(self.size):
            if natural:
                self.repeats[id] = <int64_t>log(self.count(id))
            else:
                self.repeats[id] = llround(log2(self.count(id) + 1.0)) - 1
            self.total += self.count(id)

    def sorted(self, bint by_count):
        """A copy in code point order, or with the most frequent first."""
        return self.select(sorted_ids(self, self.repeats if by_count else NULL))

    def select(self, const int32_t[::1] ids not None, const int64_t[::1] counts=None):
        """A list of the words with these distinct ids, with their own counts or with new ones."""
        cdef WordCounts copy = WordCounts()
        cdef Py_ssize_t i, size = ids.shape[0]
        cdef bint has_counts = counts is not None
        if has_counts and counts.shape[0] != size:
            raise ValueError("there must be one count for each id")
        for i in range(size):
            if not 0 <= ids[i] < self.size or (has_counts and counts[i] < 1):
                raise ValueError("an id or a count is out of range")
        cdef int32_t id
        copy.repeats = <int64_t*>copy.count_memory.reserve(size * sizeof(int64_t))
        with nogil:
            for i in range(size):
                if i + START_LEAD < size:
                    prefetch(&self.starts[ids[i + START_LEAD]])
                    prefetch(&self.repeats[ids[i + START_LEAD]])
                    prefetch(self.text(ids[i + TEXT_LEAD]))
                id = ids[i]
                copy.add_new(
                    self.text(id), self.width(id), counts[i] if has_counts else self.count(id)
                )
        return copy

    cdef WordCounts first(self, int32_t size):
        """A list of the first words."""
        cdef WordCounts copy = WordCounts()
        cdef int32_t id
        for id in range(size):
            copy.add_new(self.text(id), self.width(id), self.count(id))
        return copy

    cdef int add_new(self, const uint8_t* text, Py_ssize_t size, int64_t count) except -1 nogil:
        """Count a word that the list lacks, while the list has no index."""
        cdef int32_t id = self.append(text, size)
        self.repeats = <int64_t*>self.count_memory.reserve(self.size * sizeof(int64_t))
        self.repeats[id] = count - 1
        self.total += count
        return 0

    cdef int tally_batch(self, Batch* batch) except -1 nogil:
        """Count the words of a batch, and empty it.

        A lookup is a chain of reads that each may miss the cache. Taking every word one link at a
        time lets their misses overlap.
        """
        cdef uint64_t hashes[BATCH]
        cdef int32_t guesses[BATCH]
        cdef Probe probe
        cdef int i
        if batch.size and self.index is None:
            self.reindex()
        for i in range(batch.size):
            hashes[i] = hash_text(batch.texts[i], batch.sizes[i])
            self.index.warm(hashes[i])
        for i in range(batch.size):
            probe = self.index.probe(hashes[i])
            guesses[i] = max(self.index.next_id(&probe), 0)
            prefetch(&self.starts[guesses[i]])
            prefetch(&self.repeats[guesses[i]])
        for i in range(batch.size):
            prefetch(self.text(guesses[i]))
        for i in range(batch.size):
            self.add_to_word(hashes[i], batch.texts[i], batch.sizes[i], batch.counts[i])
        batch.size = 0
        return 0

    def frequent(self, int64_t least):
        """The words that occur at least so often."""
        cdef int32_t id
        return self.select(array("i", [id for id in range(self.size) if self.count(id) >= least]))

    def get(self, word):
        """A word's count, or 0."""
        cdef bytes text = encode(word)
        cdef int32_t id = self.find(text, len(text))
        return 0 if id == NONE else self.count(id)

    def counts_of(self, Strings stems not None, before="", after=""):
        """The count of each stem between two affixes, or 0."""
        cdef bytes prefix = encode(before), suffix = encode(after)
        cdef const char* head = prefix
        cdef const char* tail = suffix
        cdef Py_ssize_t head_size = len(prefix), tail_size = len(suffix)
        cdef Output word = Output()
        counts = array("q", [0]) * stems.size
        cdef int64_t[::1] view = counts
        cdef int32_t stem, id
        with nogil:
            for stem in range(stems.size):
                word.size = 0
                word.write(head, head_size)
                word.write(stems.text(stem), stems.width(stem))
                word.write(tail, tail_size)
                id = self.find(word.data, word.size)
                view[stem] = 0 if id == NONE else self.count(id)
        return counts

    def letter_counts(self, Py_ssize_t longest, bint by_types=False):
        """The letter counts, the tokens and the types of the words of at most `longest` letters.

        With `by_types`, each word's letters count once, whatever the word's count.
        """
        cdef Buffer memory = Buffer()
        cdef double* counts = <double*>memory.reserve(CODE_POINTS * sizeof(double))
        cdef const uint8_t* text
        cdef const uint8_t* end
        cdef uint32_t letter, highest = 0
        cdef int32_t first = 0, stop, types = 0
        cdef int64_t count, tokens = 0
        cdef double weight
        with nogil:
            while first < self.size:
                # Neighbours of one count are read as one text, since a loop's end costs most.
                count, stop = self.count(first), first
                while stop < self.size and self.count(stop) == count and self.fits(stop, longest):
                    stop += 1
                types += stop - first
                tokens += (stop - first) * count
                text, end, weight = self.text(first), self.text(stop), 1 if by_types else count
                while text < end:
                    text += read_letter(text, &letter)
                    counts[letter] += weight
                    highest = max(highest, letter)
                first = max(stop, first + 1)
        letters = {chr(letter): counts[letter] for letter in range(highest + 1) if counts[letter]}
        return letters, tokens, types


def unpickle(letters, ends, const int64_t[::1] counts):
    """The inverse of `WordCounts.__reduce__`."""
    cdef Strings strings = Strings.unpack(letters, ends)
    cdef WordCounts words = WordCounts()
    cdef int32_t id
    for id in range(min(strings.size, counts.shape[0])):
        words.tally(strings.text(id), strings.width(id), counts[id])
    return words
