"""What Unicode says of each letter. setup.py writes the table, so every Python gives the same.

The classes of split patterns are those of Unicode 16.
"""

from libc.stdint cimport uint32_t

cdef extern from "unicode_traits.h":
    # All code points, in runs that have the same traits.
    enum: RUNS
    const uint32_t run_starts[]
    const uint32_t run_traits[]

cdef uint32_t trait_storage[CODE_POINTS]
trait_table = trait_storage


cdef uint32_t classify(uint32_t letter) noexcept nogil:
    cdef int middle, low = 0, high = RUNS
    while high - low > 1:
        middle = (low + high) // 2
        if run_starts[middle] <= letter:
            low = middle
        else:
            high = middle
    trait_table[letter] = run_traits[low]
    return run_traits[low]
