"""The rules that bind code points. Their numbers are those of Unicode Annex 29."""

from libc.stdint cimport uint8_t, uint32_t

from morfcore.core._letters cimport (
    BOUND,
    CONJUNCT_CONSONANT,
    CONJUNCT_EXTEND,
    CONJUNCT_LINKER,
    IN_WORD,
    JAMO_L,
    JAMO_T,
    JAMO_V,
    MARK,
    PICTOGRAPHIC,
    PREPEND,
    REGIONAL,
    SYLLABLE_LV,
    SYLLABLE_LVT,
    read_letter,
    read_previous,
    traits,
)

cdef enum:
    LOOK_BACK = 256  # bytes; it keeps the time linear on a heap of marks


def is_bound_mark(Py_UCS4 letter):
    """Whether no morph may start with this code point."""
    return traits(letter) & BOUND != 0


cdef bint are_bound(const uint8_t* text, const uint8_t* at, Binding binding) noexcept nogil:
    cdef uint32_t previous, following
    read_previous(at, &previous)
    read_letter(at, &following)
    cdef uint32_t before = traits(previous), after = traits(following)
    if at - text > LOOK_BACK:
        text = at - LOOK_BACK
    if after & BOUND:
        return True
    if previous == ZERO_WIDTH_JOINER:
        if after & IN_WORD or (after & PICTOGRAPHIC and follows_pictograph(text, at)):  # GB11
            return True
    if before & after & REGIONAL:
        return ends_in_half_flag(text, at)  # GB12, GB13
    if binding != CLUSTERS:
        return False
    if after & MARK or before & PREPEND:  # GB9, GB9a, GB9b
        return True
    if after & CONJUNCT_CONSONANT:
        return follows_linker(text, at)  # GB9c
    if before & JAMO_L:
        return after & (JAMO_L | JAMO_V | SYLLABLE_LV | SYLLABLE_LVT) != 0  # GB6
    if before & (SYLLABLE_LV | JAMO_V):
        return after & (JAMO_V | JAMO_T) != 0  # GB7
    return before & (SYLLABLE_LVT | JAMO_T) and after & JAMO_T  # GB8


cdef bint follows_pictograph(const uint8_t* text, const uint8_t* at) noexcept nogil:
    cdef uint32_t letter = 0
    while at > text:
        at -= read_previous(at, &letter)
        if not traits(letter) & MARK:
            break
    return traits(letter) & PICTOGRAPHIC != 0


cdef bint ends_in_half_flag(const uint8_t* text, const uint8_t* at) noexcept nogil:
    cdef uint32_t letter
    cdef bint odd = False
    while at > text:
        at -= read_previous(at, &letter)
        if not traits(letter) & REGIONAL:
            break
        odd = not odd
    return odd


cdef bint follows_linker(const uint8_t* text, const uint8_t* at) noexcept nogil:
    cdef uint32_t letter
    while at > text:
        at -= read_previous(at, &letter)
        if traits(letter) & CONJUNCT_LINKER:
            return True
        if not traits(letter) & CONJUNCT_EXTEND:
            break
    return False


cdef Py_ssize_t first_part(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t longest, Binding binding
) noexcept nogil:
    """The bytes in the start of a run, of at most `longest` letters; it ends at a cut if it can."""
    cdef Py_ssize_t end = 0, place
    cdef uint32_t letter
    if size <= longest:
        return size
    for _ in range(longest):
        end += read_letter(text + end, &letter)
        if end == size:
            return size
    place = end
    while place and not may_cut(text, text + place, binding):
        place -= read_previous(text + place, &letter)
    return place or end
