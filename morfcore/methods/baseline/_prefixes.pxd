"""One pass over a text, after which the hash and the spelling of either half of a cut are at hand.

A cut is given by the letters before it.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from morfcore.core._constants cimport LONGEST_WORD
from morfcore.core._index cimport extend_hash
from morfcore.core._letters cimport read_letter
from morfcore.methods._costs cimport Cost

cdef enum:  # the halves of a cut
    LEFT = 0
    RIGHT = 1


cdef struct Prefix:
    uint64_t hash
    uint64_t longer_half_hash  # of the prefix or of the rest; for the owner to fill in
    double letter_cost
    int end  # in bytes


cdef struct Prefixes:
    int length  # of the whole text, in letters
    Prefix of[LONGEST_WORD + 1]  # by their letters


cdef inline void scan_prefixes(
    Cost cost, const uint8_t* text, int size, Prefixes* prefixes
) noexcept nogil:
    cdef const double* letter_costs = cost.letter_costs
    cdef uint64_t hash = 0
    cdef uint32_t letter
    cdef double nats = 0
    cdef int i, width, length = 0, at = 0
    while at < size:
        width = read_letter(text + at, &letter)
        hash = extend_hash(hash, text[at])
        for i in range(1, width):
            hash = extend_hash(hash, text[at + i])
        at += width
        length += 1
        nats += letter_costs[letter]
        prefixes.of[length].hash = hash
        prefixes.of[length].letter_cost = nats
        prefixes.of[length].end = at
    prefixes.length = length


cdef inline int longer_half(const Prefixes* prefixes, int letters) noexcept nogil:
    return RIGHT if 2 * letters < prefixes.length else LEFT


cdef inline double half_spelling(
    Cost cost, const Prefixes* prefixes, int letters, int side
) noexcept nogil:
    """`Cost.spelling` of one half."""
    if side == LEFT:
        return prefixes.of[letters].letter_cost + cost.length_costs[letters]
    return (
        prefixes.of[prefixes.length].letter_cost - prefixes.of[letters].letter_cost
        + cost.length_costs[prefixes.length - letters]
    )
