"""Which of a word's phones each of its letters stands for, learned from a lexicon by EM.

Each letter gives a run of phones, possibly empty, with the probability P(run | letter). The runs
spell the pronunciation (Jiampojamarn, Kondrak and Sherif 2007, with one letter at a time). A
graphone is a letter with a run. Graphones form a trie, whose roots are the letters with no phones.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._pairs cimport Pairs

from array import array

cdef enum:
    LONGEST = 200  # letters or phones in an entry

LONGEST_ENTRY = LONGEST

cdef double UNEVEN = 0.1   # before training, each phone more or fewer than one costs this factor
cdef double LEAST = 1e-12  # this floor on a graphone's probability lets every entry be aligned

cdef struct Graphone:
    double probability, expected_count
    int32_t root

cdef struct Entry:
    const int32_t* letters
    const int32_t* phones
    int letter_count, phone_count
    int longest_run


@cython.final
cdef class Aligner:
    """The entries of a lexicon, and the probabilities of their graphones."""

    cdef Pairs trie           # a graphone's parent and last phone; or NONE and a letter
    cdef Graphone* graphones  # by id in `trie`
    cdef Entry* entries
    cdef Py_ssize_t size
    cdef int32_t[::1] letters, phones  # the ids of all entries, end to end
    cdef Buffer graphone_memory, entry_memory
    # By the numbers of letters and of phones that have been read:
    cdef double forward[LONGEST + 1][LONGEST + 1]
    cdef double backward[LONGEST + 1][LONGEST + 1]

    def __cinit__(self, list words not None, list pronunciations not None):
        """Both are strings. A pronunciation has one character for each phone."""
        cdef Py_ssize_t i = 0, letters = 0, phones = 0
        cdef Entry* entry
        self.trie, self.graphone_memory, self.entry_memory = Pairs(), Buffer(), Buffer()
        self.letters = array("i", map(ord, "".join(words)))
        self.phones = array("i", map(ord, "".join(pronunciations)))
        self.entries = <Entry*>self.entry_memory.reserve((len(words) + 1) * sizeof(Entry))
        for word, pronunciation in zip(words, pronunciations, strict=True):
            if not (0 < len(word) <= LONGEST and 0 < len(pronunciation) <= LONGEST):
                raise ValueError(f"an entry must have 1 to {LONGEST} letters and phones")
            entry = self.entries + i
            entry.letters, entry.letter_count = &self.letters[letters], len(word)
            entry.phones, entry.phone_count = &self.phones[phones], len(pronunciation)
            entry.longest_run = 2 + (entry.phone_count - 1) // entry.letter_count
            i, letters, phones = i + 1, letters + entry.letter_count, phones + entry.phone_count
        self.size = i

    def improve(self):
        """One round of expectation maximisation."""
        cdef Buffer total_memory = Buffer()
        cdef Graphone* graphone
        cdef double* totals
        cdef Py_ssize_t i
        with nogil:
            for i in range(self.size):
                self.expect(self.entries + i)
            totals = <double*>total_memory.reserve((self.trie.size + 1) * sizeof(double))
            for i in range(self.trie.size):
                totals[self.graphones[i].root] += self.graphones[i].expected_count
            for i in range(self.trie.size):
                graphone = self.graphones + i
                graphone.probability = LEAST
                if totals[graphone.root] > 0:
                    graphone.probability += graphone.expected_count / totals[graphone.root]
                graphone.expected_count = 0

    def run_lengths(self):
        """The number of phones of each letter of each entry, in its most probable alignment."""
        lengths = array("i", [0]) * self.letters.shape[0]
        cdef int32_t[::1] view = lengths
        cdef Py_ssize_t i, at = 0
        with nogil:
            for i in range(self.size):
                self.trace(self.entries + i, &view[at])
                at += self.entries[i].letter_count
        return lengths

    cdef int find_runs(self, const Entry* entry, int i, int j, int32_t* ids) except -1 nogil:
        """List the graphones of letter i whose runs start at phone j, and return their number."""
        cdef int length, count = 1 + min(entry.longest_run, entry.phone_count - j)
        cdef int32_t id, symbol, parent = NONE
        for length in range(count):
            symbol = entry.phones[j + length - 1] if length else entry.letters[i]
            id = self.trie.find(parent, symbol)
            if id == NONE:
                id = self.trie.append(parent, symbol)
                self.graphones = <Graphone*>self.graphone_memory.reserve(
                    (id + 1) * sizeof(Graphone)
                )
                self.graphones[id].root = ids[0] if length else id
                self.graphones[id].probability = UNEVEN ** <double>(length - 1 if length else 1)
            ids[length] = parent = id
        return count

    cdef int fill_backward(self, const Entry* entry, bint best_only) except -1 nogil:
        """The probability of the rest of the entry: of all alignments, or of the best."""
        cdef int32_t ids[LONGEST + 1]
        cdef int i, j, length
        cdef double one, total
        memset(self.backward[entry.letter_count], 0, entry.phone_count * sizeof(double))
        self.backward[entry.letter_count][entry.phone_count] = 1
        for i in range(entry.letter_count - 1, -1, -1):
            for j in range(entry.phone_count + 1):
                total = 0
                for length in range(self.find_runs(entry, i, j, ids)):
                    one = self.graphones[ids[length]].probability * self.backward[i + 1][j + length]
                    total = max(total, one) if best_only else total + one
                self.backward[i][j] = total
        return 0

    cdef int expect(self, const Entry* entry) except -1 nogil:
        """Add an entry's expected counts, by the forward-backward algorithm."""
        cdef int32_t ids[LONGEST + 1]
        cdef int i, j, length
        cdef double reach
        self.fill_backward(entry, False)
        if self.backward[0][0] < 1e-290:  # too small to divide by
            return 0
        for i in range(entry.letter_count + 1):
            memset(self.forward[i], 0, (entry.phone_count + 1) * sizeof(double))
        self.forward[0][0] = 1 / self.backward[0][0]
        for i in range(entry.letter_count):
            for j in range(entry.phone_count + 1):
                if self.forward[i][j] > 0 and self.backward[i][j] > 0:
                    for length in range(self.find_runs(entry, i, j, ids)):
                        reach = self.forward[i][j] * self.graphones[ids[length]].probability
                        self.forward[i + 1][j + length] += reach
                        self.graphones[ids[length]].expected_count += (
                            reach * self.backward[i + 1][j + length]
                        )
        return 0

    cdef int trace(self, const Entry* entry, int32_t* lengths) except -1 nogil:
        """Write an entry's best alignment. Of two equal letters, the first takes the phone."""
        cdef int32_t ids[LONGEST + 1]
        cdef int i, length, j = 0
        cdef double one, best
        self.fill_backward(entry, True)
        for i in range(entry.letter_count - 1):
            best = 0
            for length in range(self.find_runs(entry, i, j, ids)):
                one = self.graphones[ids[length]].probability * self.backward[i + 1][j + length]
                if one >= best * (1 - 1e-9):  # a tie, but for rounding
                    best, lengths[i] = one, length
            j += lengths[i]
        lengths[entry.letter_count - 1] = entry.phone_count - j
        return 0
