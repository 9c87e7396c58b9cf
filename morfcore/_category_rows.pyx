"""The parser for rows of `count m1/TAG + m2/TAG`."""

from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memchr, memcmp, memcpy, memset

from morfcore._category_hmm cimport STM, TAGS, ZZZ
from morfcore._counter cimport WordCounts
from morfcore._index cimport NONE
from morfcore._letters cimport skip_spaces, skip_token
from morfcore._memory cimport Buffer
from morfcore._strings cimport decode

from morfcore._rows import RowError


def list_analyses(WordCounts words not None, bytes block not None, bint tagged):
    """Add the rows' words, and return the marks (see `Listed`) of those that are new."""
    cdef Buffer letter_memory = Buffer(), mark_memory = Buffer()
    cdef uint8_t* letters = <uint8_t*>letter_memory.reserve(len(block))
    cdef uint8_t* marks = <uint8_t*>mark_memory.reserve(len(block))
    cdef const uint8_t* text = block
    cdef const uint8_t* end = text + len(block)
    cdef const uint8_t* stop
    cdef Py_ssize_t size, line = 0, marked = 0
    cdef int64_t count = 0
    cdef int32_t known
    while text < end:
        stop = <const uint8_t*>memchr(text, c"\n", end - text)
        stop = stop if stop else end
        text = skip_spaces(text, stop)
        if text < stop and text[0] != c"#":
            size, known = parse_row(text, stop, tagged, &count, letters, marks + marked), words.size
            if size == NONE:
                form = "count morph/TAG + morph/TAG" if tagged else "count morph + morph"
                raise RowError(line, f"expected {form!r}, found {decode(text, stop - text)[:60]!r}")
            if count > INT64_MAX - words.total:
                raise RowError(line, "the counts add up to 2^63 or more")
            words.tally(letters, size, count)
            marked += size if words.size > known else 0
        text, line = stop + 1, line + 1
    return marks[:marked]


cdef Py_ssize_t parse_row(
    const uint8_t* text, const uint8_t* end, bint tagged,
    int64_t* count, uint8_t* letters, uint8_t* marks,
) noexcept nogil:
    """Return the size of the row's word, or NONE if the row is malformed."""
    cdef const uint8_t* stop = skip_token(text, end)
    cdef Py_ssize_t i, width, size = 0
    cdef int tag = STM
    count[0] = 0
    for i in range(stop - text):
        if not c"0" <= text[i] <= c"9" or i == 18:
            return NONE
        count[0] = 10 * count[0] + (text[i] - c"0")
    while True:
        text = skip_spaces(stop, end)
        stop = skip_token(text, end)
        width = stop - text
        if tagged:
            if not size and width == 2 and is_variant(text):
                return 0  # an entry of the lexicon, in an intermediate file of Categories-MAP
            tag, width = read_tag(stop - 4) if width > 4 else NONE, width - 4
            width -= 2 if width > 2 and is_variant(text + width - 2) else 0
        if tag == NONE or not width:
            return NONE
        memcpy(letters + size, text, width)
        memset(marks + size, 0, width)
        size += width
        marks[size - 1] = 1 + tag
        text = skip_spaces(stop, end)
        if text == end:
            return size
        stop = skip_token(text, end)
        if stop - text != 1 or text[0] != c"+":
            return NONE


cdef inline bint is_variant(const uint8_t* text) noexcept nogil:
    return text[0] == c"*" and c"0" <= text[1] <= c"9"


cdef int read_tag(const uint8_t* text) noexcept nogil:
    cdef const char* names = b"/PRE/STM/SUF/ZZZ/NON"
    cdef int tag
    for tag in range(TAGS + 1):
        if not memcmp(text, names + 4 * tag, 4):
            return min(tag, <int>ZZZ)
    return NONE
