"""Splits text into units, which no token crosses, and counts them.

The units of a text join to that text. No byte at or past the end of the text is read.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp, memcpy

from morfcore.core._counter cimport Batch, WordCounts
from morfcore.core._letters cimport (
    ALPHABETIC,
    INDENT,
    LINE_END,
    NUMERIC,
    WHITE,
    WORD_HEAD,
    WORD_TAIL,
    read_letter,
    read_previous,
    skip_while,
    starts_letter,
    traits,
)
from morfcore.core._memory cimport lowest_bit
from morfcore.core._strings cimport Strings, decode, encode

cdef enum:
    LETTER_OR_MARK = WORD_HEAD | WORD_TAIL
    BLANK = INDENT | LINE_END
    LOWER_CASE_BIT = 0x20  # in ASCII
    LONGEST_COUNTED = 128  # bytes; training sees a longer unit in parts
    STRIDE = 12  # bytes of a word that are looked at together

# By two bytes: 0 if the first is part of a small or caseless letter of one or two bytes, else 1.
cdef uint8_t ends_small_letters[1 << 16]


cdef inline uint16_t byte_pair(const uint8_t* text) noexcept nogil:
    cdef uint16_t pair
    memcpy(&pair, text, 2)
    return pair


cdef void tabulate_small_letters() noexcept:
    cdef uint32_t letter, small = WORD_TAIL | ALPHABETIC
    cdef uint8_t text[4]  # the compiler cannot tell that `read_letter` reads only two here
    cdef int first, second
    text[2] = text[3] = 0
    for first in range(256):
        for second in range(256):
            text[0], text[1] = first, second
            if first < 0x80 or (0xC2 <= first < 0xE0 and not starts_letter(second)):
                read_letter(text, &letter)
                ends_small_letters[byte_pair(text)] = traits(letter) & small != small
            else:
                ends_small_letters[byte_pair(text)] = starts_letter(first)


tabulate_small_letters()


cdef inline uint32_t traits_at(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Those of the next letter; none at the end."""
    cdef uint32_t letter
    if text == end:
        return 0
    read_letter(text, &letter)
    return traits(letter)


cdef inline const uint8_t* skip_any(
    const uint8_t* text, const uint8_t* end, uint32_t wanted, Py_ssize_t most=-1
) noexcept nogil:
    """Pass the letters that have any of these traits; only `most` of them, if that is given."""
    cdef uint32_t letter
    cdef int width
    while text < end and most != 0:
        width = read_letter(text, &letter)
        if not traits(letter) & wanted:
            break
        text += width
        most -= 1
    return text


cdef inline bint is_spaced_small_word(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Whether a space and a small or caseless letter come next, as in most units."""
    return end - text > 2 and text[0] == c" " and not ends_small_letters[byte_pair(text + 1)]


cdef inline const uint8_t* skip_word(
    const uint8_t* text, const uint8_t* end, uint32_t wanted
) noexcept nogil:
    """`skip_any` from a wanted letter on, where all small letters are wanted.

    It passes those by a mask, since a loop over them would guess wrong at the end of each word.
    """
    cdef uint32_t letter, stops = 0
    cdef int i
    text += read_letter(text, &letter)
    while not stops and end - text > STRIDE:
        for i in range(STRIDE):
            stops |= <uint32_t>ends_small_letters[byte_pair(text + i)] << i
        text += lowest_bit(stops | 1 << STRIDE)
    while text < end and not starts_letter(text[0]):
        text += 1
    return skip_any(text, end, wanted)


cdef inline const uint8_t* skip_contraction(
    const uint8_t* text, const uint8_t* end, bint any_case
) noexcept nogil:
    """Pass one of 's, 't, 'm, 'd, 're, 've and 'll."""
    cdef uint8_t first, second, folding = LOWER_CASE_BIT if any_case else 0
    if end - text < 2 or text[0] != c"'":
        return text
    first = text[1] | folding
    if first in b"stmd":
        return text + 2
    if end - text < 3:
        return text
    second = text[2] | folding
    if (first in b"rv" and second == c"e") or (first == c"l" and second == c"l"):
        return text + 3
    if any_case and memcmp(text + 1, b"\xc5\xbf", 2) == 0:  # the long s folds to s
        return text + 3
    return text


cdef inline const uint8_t* spare_last_space(
    const uint8_t* text, const uint8_t* stop, const uint8_t* end
) noexcept nogil:
    """A run of white space, from `text` to `stop`, leaves its last letter to what follows."""
    cdef uint32_t letter
    cdef const uint8_t* last = stop - read_previous(stop, &letter)
    return last if text < last and stop < end else stop


cdef inline const uint8_t* blanks_and_word(
    const uint8_t* text, const uint8_t* end, bint single_digits
) noexcept nogil:
    if is_spaced_small_word(text, end):
        return skip_word(text + 1, end, LETTER_OR_MARK)
    cdef const uint8_t* body = skip_any(text, end, BLANK)
    if body > text and traits((body - 1)[0]) & LINE_END:
        return body
    if traits_at(body, end) & NUMERIC:
        if not single_digits:
            return skip_any(body, end, NUMERIC)
        return body if body > text else skip_any(body, end, NUMERIC, 1)
    body = skip_while(body, end, BLANK | NUMERIC | LETTER_OR_MARK, 0)
    return skip_word(body, end, LETTER_OR_MARK) if traits_at(body, end) & LETTER_OR_MARK else body


cdef inline const uint8_t* skip_cased_word(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """Pass capitals and then small letters. Letters without case, and marks, count as both."""
    cdef const uint8_t* after_caseless = NULL
    cdef uint32_t letter, found
    cdef int width
    while text < end:
        width = read_letter(text, &letter)
        found = traits(letter) & LETTER_OR_MARK
        if found == WORD_TAIL:
            return skip_word(text, end, WORD_TAIL)
        if not found:
            break
        text += width
        if found & WORD_TAIL:
            after_caseless = text
    return text if after_caseless == NULL else after_caseless


cdef inline const uint8_t* signs_or_spaces(
    const uint8_t* text, const uint8_t* end, bint slashes
) noexcept nogil:
    """Pass signs and the line ends after them, among which may be `slashes`; or white space."""
    cdef const uint8_t* body = text + 1 if text[0] == c" " else text
    cdef const uint8_t* stop = skip_while(body, end, WHITE | ALPHABETIC | NUMERIC, 0)
    if stop > body:
        while stop < end and (stop[0] in b"\r\n" or (slashes and stop[0] == c"/")):
            stop += 1
        return stop
    stop = body = skip_any(text, end, WHITE)
    while body > text:
        if (body - 1)[0] in b"\r\n":
            return body
        body -= 1
    return spare_last_space(text, stop, end)


cdef inline const uint8_t* cased_unit(
    const uint8_t* text, const uint8_t* end, int most_digits, bint contractions
) noexcept nogil:
    cdef const uint8_t* stop
    if is_spaced_small_word(text, end) and not traits_at(text + 1, end) & WORD_HEAD:
        stop = skip_word(text + 1, end, WORD_TAIL)
        return skip_contraction(stop, end, True) if contractions else stop
    cdef uint32_t letter
    cdef const uint8_t* second = text + read_letter(text, &letter)
    cdef uint32_t found = traits(letter)
    if found & NUMERIC:
        return skip_any(text, end, NUMERIC, most_digits)
    if found & LETTER_OR_MARK or (not found & LINE_END and traits_at(second, end) & LETTER_OR_MARK):
        stop = skip_cased_word(text if found & LETTER_OR_MARK else second, end)
        return skip_contraction(stop, end, True) if contractions else stop
    return signs_or_spaces(text, end, True)


cdef inline const uint8_t* uncased_unit(
    const uint8_t* text, const uint8_t* end, int most_digits
) noexcept nogil:
    if is_spaced_small_word(text, end):
        return skip_word(text + 1, end, ALPHABETIC)
    cdef const uint8_t* stop = skip_contraction(text, end, True)
    if stop > text:
        return stop
    cdef uint32_t letter
    cdef const uint8_t* second = text + read_letter(text, &letter)
    cdef uint32_t found = traits(letter)
    if found & NUMERIC:
        return skip_any(text, end, NUMERIC, most_digits)
    if found & ALPHABETIC:
        return skip_word(text, end, ALPHABETIC)
    if not found & LINE_END and traits_at(second, end) & ALPHABETIC:
        return skip_word(second, end, ALPHABETIC)
    return signs_or_spaces(text, end, False)


cdef const uint8_t* words_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return blanks_and_word(text, end, False)


cdef const uint8_t* single_digits_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return blanks_and_word(text, end, True)


cdef const uint8_t* o200k_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return cased_unit(text, end, 3, True)


cdef const uint8_t* tekken_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return cased_unit(text, end, 1, False)


cdef const uint8_t* gpt2_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    cdef const uint8_t* stop = skip_contraction(text, end, False)
    if stop > text:
        return stop
    cdef const uint8_t* body = text + 1 if text[0] == c" " else text
    cdef uint32_t classes = WHITE | ALPHABETIC | NUMERIC, found = traits_at(body, end)
    if found & ALPHABETIC:
        return skip_word(body, end, ALPHABETIC)
    if body < end and not found & WHITE:
        return skip_while(body, end, classes, found & classes)
    return spare_last_space(text, skip_any(text, end, WHITE), end)


cdef const uint8_t* llama3_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return uncased_unit(text, end, 3)


cdef const uint8_t* qwen_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return uncased_unit(text, end, 1)


cdef const uint8_t* smollm_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """As GPT-2's, where each digit stands alone and ends the text before it."""
    if is_spaced_small_word(text, end):
        return skip_word(text + 1, end, ALPHABETIC)
    cdef const uint8_t* stop = skip_any(text, end, WHITE)
    if traits_at(stop, end) & NUMERIC:
        return stop if stop > text else skip_any(text, end, NUMERIC, 1)
    return gpt2_end(text, end)


cdef inline bint opens_byte_name(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return end - text >= 3 and memcmp(text, b"<0x", 3) == 0


cdef inline const uint8_t* spaced_word(
    const uint8_t* text, const uint8_t* end, bint any_blank
) noexcept nogil:
    """Go up to the next space or byte name; with `any_blank`, also to a tab or a line end."""
    if opens_byte_name(text, end):
        return text + 3
    text += 1
    while text < end and text[0] != c" " and not opens_byte_name(text, end):
        if any_blank and text[0] in b"\t\r\n":
            break
        text += 1
    return text


cdef const uint8_t* metaspace_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return spaced_word(text, end, False)


cdef const uint8_t* blanks_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return spaced_word(text, end, True)


cdef inline const uint8_t* joined(
    UnitEnd unit_end, const uint8_t* text, const uint8_t* end
) noexcept nogil:
    """Pass a unit, and each next one that starts with a zero-width joiner."""
    text = unit_end(text, end)
    while end - text >= 3 and memcmp(text, b"\xe2\x80\x8d", 3) == 0:
        text = unit_end(text, end)
    return text


cdef const uint8_t* joined_words_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return joined(words_end, text, end)


cdef const uint8_t* joined_digits_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return joined(single_digits_end, text, end)


cdef const uint8_t* joined_o200k_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return joined(o200k_end, text, end)


cdef const uint8_t* joined_tekken_end(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return joined(tekken_end, text, end)


cdef UnitEnd unit_end_of(Pattern pattern) except NULL:
    if pattern == WORDS:
        return words_end
    if pattern == WORDS_SINGLE_DIGITS:
        return single_digits_end
    if pattern == O200K:
        return o200k_end
    if pattern == TEKKEN:
        return tekken_end
    if pattern == GPT2:
        return gpt2_end
    if pattern == METASPACE:
        return metaspace_end
    if pattern == BLANKS:
        return blanks_end
    if pattern == LLAMA3:
        return llama3_end
    if pattern == QWEN:
        return qwen_end
    if pattern == SMOLLM:
        return smollm_end
    if pattern == JOINED_WORDS:
        return joined_words_end
    if pattern == JOINED_SINGLE_DIGITS:
        return joined_digits_end
    if pattern == JOINED_O200K:
        return joined_o200k_end
    if pattern == JOINED_TEKKEN:
        return joined_tekken_end
    raise ValueError("there is no such pattern")


def split_units(text, Pattern pattern):
    """The units of a string."""
    cdef UnitEnd unit_end = unit_end_of(pattern)
    cdef bytes encoded = encode(text)
    cdef const uint8_t* start = encoded
    cdef const uint8_t* end = start + len(encoded)
    cdef const uint8_t* stop
    units = []
    while start < end:
        stop = unit_end(start, end)
        units.append(decode(start, stop - start))
        start = stop
    return units


def count_units(WordCounts counts not None, Pattern pattern, texts, int64_t times=1):
    """Add the units of each text, which must be well-formed UTF-8, to `counts`, so many times."""
    cdef UnitEnd unit_end = unit_end_of(pattern)
    cdef const uint8_t* start
    cdef const uint8_t* end
    cdef const uint8_t* stop
    cdef Py_ssize_t size
    cdef bytes text
    cdef Batch batch
    batch.size = 0
    for text in texts:
        start = text
        end = start + len(text)
        with nogil:
            while start < end:
                stop = unit_end(start, end)
                while stop - start > LONGEST_COUNTED:
                    size = LONGEST_COUNTED
                    while not starts_letter(start[size]):
                        size -= 1
                    counts.tally(start, size, times)
                    start += size
                if times == 1:
                    counts.tally_soon(&batch, start, stop - start)
                else:
                    counts.tally(start, stop - start, times)
                start = stop
            counts.tally_batch(&batch)


def find_words(Strings units not None):
    """The first run of letters and marks in each unit, which may be empty; and a flag for each
    offset into the units' text, and for its end, that tells if it lies between two of those."""
    cdef Strings words = Strings()
    cdef bytearray flags = bytearray(units.starts[units.size] + 1)
    cdef uint8_t* inside = flags
    cdef const uint8_t* start
    cdef const uint8_t* stop
    cdef Py_ssize_t at
    cdef int32_t id
    for id in range(units.size):
        start = skip_while(units.text(id), units.text(id + 1), LETTER_OR_MARK, 0)
        stop = skip_any(start, units.text(id + 1), LETTER_OR_MARK)
        words.append(start, stop - start)
        for at in range(start + 1 - units.letters, stop - units.letters):
            inside[at] = starts_letter(units.letters[at])
    return words, flags
