"""What Unicode says of each letter."""

from unicodedata import category, normalize

from libc.stdint cimport uint8_t, uint32_t

cdef uint8_t trait_storage[CODE_POINTS]
cdef uint8_t extent_storage[CODE_POINTS]
trait_table = trait_storage
extent_table = extent_storage

# Hyphens, apostrophes, the colon of "EU:n", the dot of "col·legi", geresh and gershayim.
JOINERS = "-\u2010\u2011'\u2019:_\xb7\u05f3\u05f4"
BYTE_ORDER_MARK = "\ufeff"
ZERO_WIDTH_SPACE = "\u200b"


cdef uint8_t classify(uint32_t letter) noexcept nogil:
    with gil:
        return describe(chr(letter))


cdef uint8_t describe(str letter) noexcept:
    cdef uint8_t found = CLASSIFIED
    kind = category(letter)
    if letter.isspace() or letter == BYTE_ORDER_MARK:
        found |= SPACE
    elif letter in JOINERS:
        found |= JOINER
    elif kind[0] in "LMNC" and kind != "Cc" and letter != ZERO_WIDTH_SPACE:
        found |= IN_WORD
    if kind[0] == "M":
        found |= MARK | COMPOSES
    # Hangul jamo and one Kirat Rai vowel compose although they are not marks.
    if "\u1161" <= letter <= "\u11c2" or letter == "\U00016d67":
        found |= COMPOSES
    if normalize("NFC", letter) != letter:
        found |= COMPOSES
    if letter.lower() != letter:
        found |= UPPER
    # Dots above do not count, because lower-casing drops the one on İ.
    extent_table[ord(letter)] = len(normalize("NFD", letter).replace("\u0307", ""))
    trait_table[ord(letter)] = found
    return found
