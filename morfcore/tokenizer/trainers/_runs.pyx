"""Joins sorted runs of strings."""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp

from morfcore.core._strings cimport SLACK, Strings

import numpy as np


def unite(Strings first not None, Strings second not None):
    """The union of two runs in code point order, and the ids that the strings of each get there."""
    cdef Strings both = Strings()
    first_ids, second_ids = np.empty(first.size, np.int32), np.empty(second.size, np.int32)
    cdef int32_t[::1] from_first = first_ids, from_second = second_ids
    cdef int32_t i = 0, j = 0, id
    cdef int order
    both.letters = <uint8_t*>both.letter_memory.reserve(
        first.text_bytes + second.text_bytes + SLACK
    )
    with nogil:
        while i < first.size or j < second.size:
            order = compare(first, i, second, j)
            if order <= 0:
                id = both.append(first.text(i), first.width(i))
                from_first[i] = id
                i += 1
            else:
                id = both.append(second.text(j), second.width(j))
            if order >= 0:
                from_second[j] = id
                j += 1
    return both, first_ids, second_ids


cdef inline int compare(Strings first, int32_t i, Strings second, int32_t j) noexcept nogil:
    """Below 0 if string i comes before string j, and above if after. A run's end comes last."""
    if i == first.size or j == second.size:
        return 1 if i == first.size else -1
    cdef int order = memcmp(first.text(i), second.text(j), min(first.width(i), second.width(j)))
    return order or (first.width(i) > second.width(j)) - (first.width(i) < second.width(j))
