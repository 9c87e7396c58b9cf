"""The category HMM (Creutz and Lagus 2004): its states, its grammar and a step of Viterbi search.

A morph's tag is the category that it has in one word. The states are the four categories and the
word boundary, and P(word) is the product of P(tag | previous tag) P(morph | tag) over its morphs,
times P(boundary | last tag). Every cost is -ln of a probability.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from morfcore.core._constants cimport CATEGORIES, PRE, STM, SUF, ZZZ
from morfcore.core._index cimport NONE

cdef enum:
    BOUNDARY = CATEGORIES  # the state of the word boundary, which emits nothing
    STATES = CATEGORIES + 1
    TAG_BITS = 3
    IMPOSSIBLE = 1000000  # probability 0 costs so many nats, so that sums can be compared


cdef struct Transitions:
    double cost[STATES][STATES]  # from the first state to the second


cdef struct TransitionCounts:
    double count[STATES][STATES]


# A tagged id holds a morph's id and a tag. No morph has the id 0, so 0 can stand for none.
cdef inline int32_t with_tag(int32_t id, int tag) noexcept nogil:
    return id << TAG_BITS | tag


cdef inline int32_t id_of(int32_t tagged_id) noexcept nogil:
    return tagged_id >> TAG_BITS


cdef inline int tag_of(int32_t tagged_id) noexcept nogil:
    return tagged_id & ((1 << TAG_BITS) - 1)


cdef inline bint allowed(int before, int after) noexcept nogil:
    """The grammar: no word is empty, starts with a suffix, or has a prefix without a stem."""
    if before == BOUNDARY or before == PRE:
        return after != BOUNDARY and after != SUF
    return True


cdef inline int composed_tag(int left, int right) noexcept nogil:
    """The tag of a morph whose parts have these tags; NONE if no morph may have such parts."""
    if left == ZZZ or right == ZZZ:
        return ZZZ
    if left == right:
        return left
    if (left == PRE and right == STM) or (left == STM and right == SUF):
        return STM
    return NONE


cdef inline double best_predecessor(
    const Transitions* transitions, const double* costs, int state, uint8_t* before
) noexcept nogil:
    """The cost of the cheapest way into a state, given that of being in each state before it.

    The state that it comes from is written to `before`.
    """
    cdef double cost, best = INFINITY
    cdef int other, chosen = BOUNDARY
    for other in range(STATES):
        cost = costs[other] + transitions.cost[other][state]
        # Selections, not a branch, which would often be mispredicted.
        chosen = other if cost < best else chosen
        best = cost if cost < best else best
    before[0] = chosen
    return best


cdef inline bint is_hyphen(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    return size == 1 and text[0] == c"-"
