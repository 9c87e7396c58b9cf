"""Letters are Unicode code points, stored as UTF-8. Kernels only ever see well-formed text."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memchr

cdef enum:
    CODE_POINTS = 0x110000

# setup.py reads the pattern beside each trait, and asks the regex package which letters match it.
# A pattern goes on in a comment whose text is indented.
cdef enum Trait:
    CLASSIFIED = 1 << 0  # [\s\S]
    SPACE = 1 << 1  # [\p{White_Space}\x1c-\x1f\ufeff]
    IN_WORD = 1 << 2  # [\p{L}\p{M}\p{N}\p{Co}\p{Cs}\p{GCB=Extend}\p{GCB=ZWJ}]
    # Signs that belong to a word only between two of its letters, as in EU:n and col·legi. Wide
    # ones are left out, since they part the clauses of text without spaces.
    JOINER = 1 << 3  # [[\p{WB=MidLetter}\p{WB=ALetter}\p{Hyphen}]&&\p{P}
    #     --[\p{ea=W}\p{ea=F}\p{ea=H}\u0387]||['\u2018\u2019_\p{Cf}--[\ufeff\u200b]]]
    APOSTROPHE = 1 << 4  # ['\u2018\u2019]
    IN_TAG = 1 << 5  # [\-_/|:.=+*#~'\u2581\uff5c]
    # What folding may change:
    UPPER = 1 << 6  # \p{Changes_When_Lowercased}
    COMPOSES = 1 << 7  # \P{NFC_QC=Y}
    COMBINING = 1 << 8  # \P{ccc=0}
    VARIANT = 1 << 9  # [ßς'’şșţț\u05f3\u05f4]
    # What binds letters:
    MARK = 1 << 10  # [\p{M}\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]
    BOUND = 1 << 11  # [\p{M}\p{GCB=Extend}\p{GCB=ZWJ}--\p{InSC=Vowel_Dependent}]
    PICTOGRAPHIC = 1 << 12  # \p{Extended_Pictographic}
    REGIONAL = 1 << 13  # \p{GCB=Regional_Indicator}
    PREPEND = 1 << 14  # \p{GCB=Prepend}
    CONJUNCT_CONSONANT = 1 << 15  # \p{InCB=Consonant}
    CONJUNCT_LINKER = 1 << 16  # \p{InCB=Linker}
    CONJUNCT_EXTEND = 1 << 17  # \p{InCB=Extend}
    JAMO_L = 1 << 18  # \p{GCB=L}
    JAMO_V = 1 << 19  # \p{GCB=V}
    JAMO_T = 1 << 20  # \p{GCB=T}
    SYLLABLE_LV = 1 << 21  # \p{GCB=LV}
    SYLLABLE_LVT = 1 << 22  # \p{GCB=LVT}
    # The classes of tokenizers' split patterns:
    WHITE = 1 << 23  # \p{White_Space}
    LINE_END = 1 << 24  # [\r\n]
    INDENT = 1 << 25  # [ \t]
    NUMERIC = 1 << 26  # \p{N}
    ALPHABETIC = 1 << 27  # \p{L}
    WORD_HEAD = 1 << 28  # [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]
    WORD_TAIL = 1 << 29  # [\p{Ll}\p{Lm}\p{Lo}\p{M}]
    # Marks that a writer may leave out, and letters that decompose and so may hold one. The marks
    # are accents and points but not Indic vowel signs; invisible characters, such as the soft
    # hyphen; tatweel; and the signs of intonation that Armenian writes inside a word.
    MARKED = 1 << 30  # [[\p{Mn}&&[\p{InSC=Other}\p{InSC=Cantillation_Mark}]]\p{DI}\p{jt=C}
    #     [\p{WB=ALetter}&&\p{Po}&&\p{Armenian}][\p{L}&&\p{dt=Canonical}--\p{Hangul}]]

cdef enum:  # a string with none of these may be cut anywhere
    BINDING_TRAITS = MARK | REGIONAL | PREPEND | CONJUNCT_LINKER | JAMO_L | JAMO_V | JAMO_T

# Each code point's traits are filled in when it is first met: all at once would delay start-up.
cdef uint32_t* trait_table

cdef uint32_t classify(uint32_t letter) noexcept nogil


cdef inline uint32_t traits(uint32_t letter) noexcept nogil:
    return trait_table[letter] or classify(letter)


cdef inline bint starts_letter(uint8_t byte) noexcept nogil:
    """Whether a byte is the first of its letter."""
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


cdef inline int read_previous(const uint8_t* at, uint32_t* letter) noexcept nogil:
    """Decode the letter that ends at `at`, and return its width in bytes."""
    at -= 1
    while not starts_letter(at[0]):
        at -= 1
    return read_letter(at, letter)


cdef inline uint32_t traits_of(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The union of the traits of a text's letters."""
    cdef uint32_t letter, seen = 0
    while text < end:
        text += read_letter(text, &letter)
        seen |= traits(letter)
    return seen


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


cdef inline const uint8_t* find_byte(
    const uint8_t* text, const uint8_t* end, int byte
) noexcept nogil:
    """The next place of a byte, or `end`."""
    cdef const uint8_t* found = <const uint8_t*>memchr(text, byte, end - text)
    return end if found == NULL else found


cdef inline const uint8_t* end_of_line(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The next line feed, or `end`."""
    return find_byte(text, end, c"\n")


cdef inline const uint8_t* skip_spaces(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The end of the white space that the text starts with."""
    return skip_while(text, end, SPACE, SPACE)


cdef inline const uint8_t* skip_token(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The next white space, or `end`."""
    return skip_while(text, end, SPACE, 0)


cdef inline const uint8_t* skip_while(
    const uint8_t* text, const uint8_t* end, uint32_t trait, uint32_t value
) noexcept nogil:
    cdef uint32_t letter
    cdef int width
    while text < end:
        width = read_letter(text, &letter)
        if traits(letter) & trait != value:
            break
        text += width
    return text
