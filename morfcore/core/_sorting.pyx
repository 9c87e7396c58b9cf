"""Orders of ids: sorted by their strings, or shuffled.

Strings are sorted KEY_BYTES at a time: a merge sort orders a run by integer keys, and the items
whose keys are equal form a new run, one key deeper.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._memory cimport Buffer, prefetch
from morfcore.core._random cimport next_random
from morfcore.core._strings cimport Strings, same_text

from array import array

cdef enum:
    KEY_BYTES = 7
    BY_COUNT = -KEY_BYTES  # the depth before the first letter
    START_LEAD = 16  # how many items ahead a string's start is fetched, and then its letters
    TEXT_LEAD = 8

cdef struct Item:
    uint64_t key
    int32_t id

cdef struct Run:  # items that agree on all keys before `depth`
    Py_ssize_t start, stop, depth


def shuffled_ids(int32_t size, uint64_t seed):
    """0 to size - 1 in a random order that is the same on every platform."""
    order = array("i", [0]) * size
    cdef int32_t[::1] ids = order
    cdef int32_t i, other
    with nogil:
        for i in range(size):
            other = (next_random(&seed) >> 32) * (i + 1) >> 32
            ids[i] = ids[other]
            ids[other] = i
    return order


def stratified_ids(int32_t size, int32_t part, int32_t parts, uint64_t seed):
    """One part of a random partition of the ids below `size`: one of every `parts` consecutive ids.

    A part is in rising order, which helps the cache. Neighbours, which in a sorted list are
    related words, fall into different parts.
    """
    chosen = array("i", [0]) * (size // parts + 1)
    cdef int32_t[::1] ids = chosen
    cdef int32_t count = 0, first = 0
    cdef uint64_t bits
    if parts & (parts - 1):
        raise ValueError("the number of parts must be a power of two")
    while first < size:
        bits = next_random(&seed)
        # An odd multiplier permutes the parts, so each neighbour goes to exactly one.
        ids[count] = first + ((part * (bits >> 32 | 1) + bits) & (parts - 1))
        if ids[count] < size:
            count += 1
        first += parts
    return chosen[:count]


def alphabetical(Strings strings not None):
    """The ids in code point order."""
    return sorted_ids(strings, NULL)


def grouped(Strings strings not None, const int32_t[::1] numbers not None):
    """Group numbers by their strings. Return the sorted strings, row offsets, and the numbers."""
    if numbers.shape[0] != strings.size:
        raise ValueError("there must be one number for each string")
    cdef Strings distinct = Strings()
    items, starts = sorted_ids(strings, NULL), array("i", [0]) * (strings.size + 1)
    cdef int32_t[::1] ids = items, firsts = starts
    cdef int32_t i, id
    with nogil:
        for i in range(strings.size):
            id = ids[i]
            ids[i] = numbers[id]
            if i == 0 or not (
                strings.width(id) == distinct.width(distinct.size - 1)
                and same_text(strings.text(id), distinct.text(distinct.size - 1), strings.width(id))
            ):
                distinct.append(strings.text(id), strings.width(id))
            firsts[distinct.size] = i + 1
    return distinct, starts[:distinct.size + 1], items


cdef object sorted_ids(Strings strings, const int64_t* counts):
    """Ids by falling count, if counts are given, and then in code point order."""
    cdef Buffer item_memory = Buffer(), run_memory = Buffer()
    cdef Item* items = <Item*>item_memory.reserve(2 * sizeof(Item) * strings.size)
    cdef Run* runs = <Run*>run_memory.reserve(sizeof(Run) * (strings.size // 2 + 1))
    cdef Py_ssize_t i, start, waiting = 1
    cdef Run run
    order = array("i", [0]) * strings.size
    cdef int32_t[::1] ids = order
    with nogil:
        for i in range(strings.size):
            items[i].id = i
        runs[0] = Run(0, strings.size, BY_COUNT if counts else 0)
        while waiting:
            waiting -= 1
            run = runs[waiting]
            for i in range(run.start, run.stop):
                if run.depth == BY_COUNT:
                    items[i].key = ~<uint64_t>counts[items[i].id]
                else:
                    prefetch(&strings.starts[items[min(i + START_LEAD, strings.size - 1)].id])
                    prefetch(strings.text(items[min(i + TEXT_LEAD, strings.size - 1)].id))
                    items[i].key = key_at(strings, items[i].id, run.depth)
            merge_sort(items + run.start, items + strings.size, run.stop - run.start)
            start = run.start
            for i in range(run.start + 1, run.stop + 1):
                if i == run.stop or items[i].key != items[start].key:
                    if i - start > 1 and strings.width(items[start].id) > run.depth:
                        runs[waiting] = Run(start, i, run.depth + KEY_BYTES)
                        waiting += 1
                    start = i
        for i in range(strings.size):
            ids[i] = items[i].id
    return order


cdef inline uint64_t key_at(Strings strings, int32_t id, Py_ssize_t depth) noexcept nogil:
    """The next bytes of a string, and below them how many there were."""
    cdef const uint8_t* text = strings.text(id)
    cdef Py_ssize_t i, size = max(0, min(strings.width(id) - depth, KEY_BYTES))
    cdef uint64_t key = size
    for i in range(size):
        key |= <uint64_t>text[depth + i] << 56 - 8 * i
    return key


cdef void merge_sort(Item* items, Item* spare, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t half = size // 2, left = 0, right = half
    cdef bint from_right
    if size < 2:
        return
    merge_sort(items, spare, half)
    merge_sort(items + half, spare, size - half)
    if items[half - 1].key <= items[half].key:
        return
    memcpy(spare, items, half * sizeof(Item))
    while left < half and right < size:  # without a branch, which would be mispredicted often
        from_right = items[right].key < spare[left].key
        items[left + right - half] = (items + right if from_right else spare + left)[0]
        right += from_right
        left += not from_right
    memcpy(items + left + right - half, spare + left, (half - left) * sizeof(Item))
