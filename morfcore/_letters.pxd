"""Letters are Unicode code points, stored as UTF-8. Kernels only ever see well-formed text."""

from libc.stdint cimport uint8_t, uint32_t

cdef enum:
    CODE_POINTS = 0x110000

cdef enum Trait:
    CLASSIFIED = 1
    SPACE = 2
    IN_WORD = 4    # a letter, mark or digit
    JOINER = 8     # punctuation that belongs to a word when it stands inside one
    COMPOSES = 16  # NFC may change a string that holds it
    UPPER = 32     # lower-casing changes it
    MARK = 64

# Both by code point, and filled in as letters are met: all of Unicode would delay start-up.
cdef uint8_t* trait_table
cdef uint8_t* extent_table

cdef uint8_t classify(uint32_t letter) noexcept nogil


cdef inline uint8_t traits(uint32_t letter) noexcept nogil:
    return trait_table[letter] or classify(letter)


cdef inline int extent(uint32_t letter) noexcept nogil:
    """A length whose sum over a word is the same before and after folding."""
    traits(letter)
    return extent_table[letter]


cdef inline bint starts_letter(uint8_t byte) noexcept nogil:
    return (byte & 0xC0) != 0x80


cdef inline int read_letter(const uint8_t* text, uint32_t* letter) noexcept nogil:
    """Decode one letter and return its width in bytes."""
    cdef uint32_t lead = text[0]
    if lead < 0x80:
        letter[0] = lead
        return 1
    if lead < 0xE0:
        letter[0] = (lead & 0x1F) << 6 | text[1] & 0x3F
        return 2
    if lead < 0xF0:
        letter[0] = (lead & 0x0F) << 12 | (text[1] & 0x3F) << 6 | text[2] & 0x3F
        return 3
    letter[0] = (lead & 7) << 18 | (text[1] & 0x3F) << 12 | (text[2] & 0x3F) << 6 | text[3] & 0x3F
    return 4


cdef inline Py_ssize_t count_letters(const uint8_t* text, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i, letters = 0
    for i in range(size):
        letters += starts_letter(text[i])
    return letters


cdef inline void mirror(const uint8_t* text, Py_ssize_t size, uint8_t* mirrored) noexcept nogil:
    """Write the letters in reverse order, which is still UTF-8."""
    cdef Py_ssize_t i, j, end = size
    for i in range(size - 1, -1, -1):
        if starts_letter(text[i]):
            for j in range(i, end):
                mirrored[size - end + j - i] = text[j]
            end = i


cdef inline const uint8_t* skip_spaces(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return skip_while(text, end, SPACE, SPACE)


cdef inline const uint8_t* skip_token(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return skip_while(text, end, SPACE, 0)


cdef inline const uint8_t* skip_while(
    const uint8_t* text, const uint8_t* end, uint8_t trait, uint8_t value
) noexcept nogil:
    cdef uint32_t letter
    cdef int width
    while text < end:
        width = read_letter(text, &letter)
        if traits(letter) & trait != value:
            break
        text += width
    return text
