"""Finds the substrings of units that may become tokens, by a radix sort of the units' suffixes.

The sort is depth first and follows only frequent branches, so strings come out in code point order.
Invariant: the suffixes of a branch share their first `depth` bytes.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t

from morfcore.core._letters cimport CODE_POINTS, NUMERIC, read_letter, starts_letter, traits
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport Strings

import numpy as np

cdef enum:
    BYTES = 256
    MOST_LETTERS = 32  # in a token
    MOST_BYTES = 4 * MOST_LETTERS
    MOST_DIGITS = 3

LONGEST_TOKEN = MOST_LETTERS

cdef struct Suffix:
    uint32_t start
    float weight
    float count   # of its unit
    uint8_t size  # the longest token that may start here
    uint8_t byte  # the one being sorted on

cdef struct Branch:
    double weight, count
    uint32_t size, end


cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte in b" \t\r\n"


cdef inline int reach(const uint8_t* text, Py_ssize_t size, const uint8_t* banned) noexcept nogil:
    """The bytes of the longest token that may start a text.

    A token is all white space, or has at most one letter of it, at its start. Only that letter may
    be followed by digits: since no token then has two digits of different groups, counted from the
    left, even a decoder without a pattern keeps the groups apart.
    """
    cdef int at = 0, letters, width
    cdef uint32_t letter
    while at < min(size, MOST_LETTERS) and is_blank(text[at]) and not banned[text[at]]:
        at += 1
    if at > 1:
        return at
    cdef int most_digits = MOST_DIGITS if at else 1, digits = 0
    letters = at
    while at < size and letters < MOST_LETTERS:
        width = read_letter(text + at, &letter)
        if banned[letter]:
            break
        if traits(letter) & NUMERIC:
            if digits == most_digits or letters > digits + is_blank(text[0]):
                break
            digits += 1
        elif digits:
            break
        at += width
        letters += 1
    return at


@cython.final
cdef class Search:
    cdef const uint8_t* letters
    cdef Suffix* spare
    cdef double least_weight, least_count
    cdef Strings found
    cdef double* found_weights
    cdef Buffer weight_memory
    cdef Branch branches[MOST_BYTES + 1][BYTES]  # by depth and byte; zero between uses

    cdef int visit(
        self, Suffix* suffixes, uint32_t size, int depth, int letters, double weight
    ) except -1 nogil:
        """Record a branch's string, which has `letters` letters, and go on to its branches."""
        cdef Branch* branches = self.branches[depth]
        cdef const uint8_t* text = self.letters + suffixes[0].start
        cdef uint8_t present[BYTES]
        cdef bint whole = depth > 0 and starts_letter(text[depth])
        # A string that always goes on in the same way is no better than the longer one.
        cdef bint is_wanted = whole and (
            letters == 1 or not self.least_weight or not self.go_on_alike(suffixes, size, depth)
        )
        cdef int i, kinds = self.sort(suffixes, size, depth, present)
        cdef Branch branch
        if is_wanted:
            self.record(text, depth, weight)
        for i in range(kinds):
            branch = branches[present[i]]
            branches[present[i]] = Branch(0, 0, 0, 0)
            if (letters <= 1 and not whole) or self.is_frequent(branch):
                self.visit(
                    suffixes + branch.end - branch.size,
                    branch.size,
                    depth + 1,
                    letters + starts_letter(present[i]),
                    branch.weight,
                )
        return 0

    cdef int record(self, const uint8_t* text, int size, double weight) except -1 nogil:
        cdef int32_t id = self.found.append(text, size)
        self.found_weights = <double*>self.weight_memory.reserve(self.found.size * sizeof(double))
        self.found_weights[id] = weight
        return 0

    cdef bint go_on_alike(self, const Suffix* suffixes, uint32_t size, int depth) noexcept nogil:
        """Whether all have the same next letter. In many scripts all letters share a first byte."""
        cdef uint32_t i, letter, first = 0
        for i in range(size):
            if suffixes[i].size <= depth:
                return False
            read_letter(self.letters + suffixes[i].start + depth, &letter)
            if i == 0:
                first = letter
            elif letter != first:
                return False
        return True

    cdef inline bint is_frequent(self, Branch branch) noexcept nogil:
        return branch.weight >= self.least_weight and branch.count >= self.least_count

    cdef int sort(
        self, Suffix* suffixes, uint32_t size, int depth, uint8_t* present
    ) noexcept nogil:
        """Put the suffixes that go on first, by their next byte; list and count those bytes."""
        cdef Branch* branches = self.branches[depth]
        cdef Branch* branch
        cdef uint32_t i, going = 0, end = 0
        cdef int at, kinds = 0
        cdef uint8_t byte
        for i in range(size):
            if suffixes[i].size > depth:
                byte = self.letters[suffixes[i].start + depth]
                self.spare[going] = suffixes[i]
                self.spare[going].byte = byte
                going += 1
                branch = &branches[byte]
                if not branch.size:
                    at = kinds
                    while at and present[at - 1] > byte:
                        present[at] = present[at - 1]
                        at -= 1
                    present[at] = byte
                    kinds += 1
                branch.size += 1
                branch.weight += suffixes[i].weight
                branch.count += suffixes[i].count
        for at in range(kinds):
            branches[present[at]].end = end
            end += branches[present[at]].size
        for i in range(going):
            branch = &branches[self.spare[i].byte]
            suffixes[branch.end] = self.spare[i]
            branch.end += 1
        return kinds


def tally_letters(Strings units not None, const double[::1] weights not None):
    """By code point: how often a letter stands in the units, and with what weight in all."""
    cdef const uint8_t* text
    cdef uint32_t letter
    cdef int32_t unit
    if weights.shape[0] != units.size:
        raise ValueError("there must be one weight for each unit")
    tallies = np.zeros((2, CODE_POINTS))
    cdef double[:, ::1] view = tallies
    with nogil:
        for unit in range(units.size):
            text = units.text(unit)
            while text < units.text(unit + 1):
                text += read_letter(text, &letter)
                view[0, letter] += 1
                view[1, letter] += weights[unit]
    return tallies


def find_candidates(
    Strings units not None,
    const double[::1] weights not None,
    const double[::1] counts not None,
    double least_weight,
    double least_count,
    const uint8_t[::1] banned not None,
    uint32_t first_letter,
    uint32_t stop_letter,
):
    """Every letter, and each substring that weighs and occurs enough; and their weights.

    With a `least_weight` of 0, also those that always go on in the same way. They start with a code
    point in the given range, and hold none that is flagged as `banned`.
    """
    cdef Buffer memory = Buffer(), spare_memory = Buffer()
    cdef Suffix* suffixes = NULL
    cdef Search search = Search()
    cdef uint32_t at, stop, letter, width, size = 0
    cdef int32_t unit
    if not weights.shape[0] == counts.shape[0] == units.size or banned.shape[0] != CODE_POINTS:
        raise ValueError("there must be one weight for each unit, and a flag for each code point")
    search.letters = units.letters
    search.least_weight, search.least_count = least_weight, least_count
    search.found, search.weight_memory = Strings(), Buffer()
    with nogil:
        for unit in range(units.size):
            at, stop = units.starts[unit], units.starts[unit + 1]
            suffixes = <Suffix*>memory.reserve((size + stop - at) * sizeof(Suffix))
            while at < stop:
                width = read_letter(units.letters + at, &letter)
                if first_letter <= letter < stop_letter:
                    suffixes[size] = Suffix(at, weights[unit], counts[unit], 0, 0)
                    suffixes[size].size = reach(units.letters + at, stop - at, &banned[0])
                    size += 1
                at += width
        if size:
            search.spare = <Suffix*>spare_memory.reserve(size * sizeof(Suffix))
            search.visit(suffixes, size, 0, 0, 0)
    found_weights = (<char*>search.weight_memory.reserve(0))[:search.found.size * sizeof(double)]
    return search.found, np.frombuffer(found_weights)
