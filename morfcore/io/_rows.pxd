from libc.stdint cimport int64_t, uint8_t

cdef enum:
    NOT_A_COUNT = -1

cdef struct Field:
    const uint8_t* start
    const uint8_t* end
    bint quoted

cdef const uint8_t* closing_quote(
    const uint8_t* text, const uint8_t* end, uint8_t separator
) noexcept nogil
cdef str field_text(Field field)
cdef int64_t parse_count(Field field) noexcept nogil
cdef str excerpt(Field field)
