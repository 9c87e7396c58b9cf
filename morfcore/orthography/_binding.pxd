"""Which neighbouring code points belong together, so that no cut may part them."""

from libc.stdint cimport uint8_t, uint32_t

from morfcore.core._letters cimport BOUND, REGIONAL, read_letter, traits

cpdef enum Binding:
    NOTHING = 0   # any two may be parted, as in Morfessor
    MARKS = 1     # accents, tone marks, viramas and emoji sequences hold; vowel signs do not
    CLUSTERS = 2  # the grapheme clusters of Unicode Annex 29 hold too

cdef enum:
    ZERO_WIDTH_JOINER = 0x200D
    JOINER_LAST_BYTE = 0x8D

cdef bint are_bound(const uint8_t* text, const uint8_t* at, Binding binding) noexcept nogil


cdef inline bint may_cut(const uint8_t* text, const uint8_t* at, Binding binding) noexcept nogil:
    """Whether a cut may fall at `at`, between two code points of the string at `text`."""
    cdef uint32_t after
    if binding == NOTHING or (at[0] | at[-1]) < 0x80:
        return True
    if binding == MARKS and at[-1] != JOINER_LAST_BYTE:
        read_letter(at, &after)
        if not traits(after) & (BOUND | REGIONAL):
            return True
    return not are_bound(text, at, binding)


cdef inline Py_ssize_t next_place(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t at, Binding binding
) noexcept nogil:
    """The first place after `at` where a morph may end."""
    cdef uint32_t letter
    cdef const uint8_t* start = text + at
    at += read_letter(start, &letter)
    while at < size and not may_cut(start, text + at, binding):
        at += read_letter(text + at, &letter)
    return at


cdef Py_ssize_t first_part(
    const uint8_t* text, Py_ssize_t size, Py_ssize_t longest, Binding binding
) noexcept nogil
