"""The one parser of `count m1 + m2`, whose morphs may have tags: `count m1/STM + m2/SUF`.

White space without a plus sign parts words, which each get the count, as in a word list.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from morfcore.core._constants cimport CATEGORIES, STM, ZZZ
from morfcore.core._counter cimport WordCounts
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport end_of_line, skip_spaces, skip_token
from morfcore.core._memory cimport Buffer
from morfcore.core._strings cimport decode
from morfcore.io._rows cimport NOT_A_COUNT, Field, excerpt, parse_count

from morfcore.io._rows import RowError

cdef enum:
    TAG_WIDTH = 4      # of /STM
    VARIANT_WIDTH = 2  # of *1, with which Categories-MAP tells morphs of one spelling apart


@cython.final
cdef class Morphs:
    """Steps through the morphs of a block of rows."""

    cdef bytes block
    cdef const uint8_t* next_row
    cdef const uint8_t* end
    cdef const uint8_t* at     # what is left of the current row starts here
    cdef Field row
    cdef Py_ssize_t line       # of the current row, from 0
    cdef int64_t count         # of the current row
    cdef const uint8_t* text   # of the current morph
    cdef Py_ssize_t width      # in bytes, without the tag
    cdef int tag               # or NONE
    cdef bint ends_word

    def __cinit__(self, bytes block not None):
        self.block = block
        self.next_row = block
        self.end = self.next_row + len(block)
        self.line = -1

    cdef int advance(self) except -1:
        """Move to the next morph. Return whether there is one."""
        cdef const uint8_t* stop
        while self.at == self.row.end:
            if self.next_row >= self.end:
                return False
            self.start_row()
        self.text = self.at
        stop = skip_token(self.text, self.row.end)
        self.width = stop - self.text
        self.take_tag()
        self.at = skip_spaces(stop, self.row.end)
        self.ends_word = not is_plus(self.at, self.row.end)
        if not self.ends_word:
            self.at = skip_spaces(self.at + 1, self.row.end)
            if self.at == self.row.end:
                self.refuse("count morph + morph")
        elif self.at < self.row.end and is_plus(self.text, self.row.end):
            self.refuse("count morph + morph")  # a morph is missing between two signs
        return True

    cdef int start_row(self) except -1:
        cdef const uint8_t* stop = end_of_line(self.next_row, self.end)
        self.row = Field(skip_spaces(self.next_row, stop), stop, False)
        self.next_row = stop + 1
        self.line += 1
        self.at = stop
        if self.row.start == stop or self.row.start[0] == c"#":
            return 0
        cdef const uint8_t* after = skip_token(self.row.start, stop)
        self.count = parse_count(Field(self.row.start, after, False))
        self.at = skip_spaces(after, stop)
        if self.count == NOT_A_COUNT or self.at == stop:
            self.refuse("count morph + morph")
        return 0

    cdef void take_tag(self) noexcept:
        self.tag = NONE
        if self.width > TAG_WIDTH:
            self.tag = read_tag(self.text + self.width - TAG_WIDTH)
        if self.tag != NONE:
            self.width -= TAG_WIDTH
            if self.width > VARIANT_WIDTH and is_variant(self.text + self.width - VARIANT_WIDTH):
                self.width -= VARIANT_WIDTH

    cdef int refuse(self, str form) except -1:
        raise RowError(self.line, f"expected {form!r}, found {excerpt(self.row)}")

    cdef int tally(self, WordCounts counts, const uint8_t* text, Py_ssize_t size) except -1:
        if self.count > INT64_MAX - counts.total:
            raise RowError(self.line, "the counts add up to 2^63 or more")
        return counts.tally(text, size, self.count)


def parse_segmentation(bytes block not None):
    """The count and the morphs of each word, without tags."""
    cdef Morphs morphs = Morphs(block)
    words, word = [], []
    while morphs.advance():
        word.append(decode(morphs.text, morphs.width))
        if morphs.ends_word:
            words.append((morphs.count, tuple(word)))
            word.clear()
    return words


def count_morphs(WordCounts lexicon not None, bytes block not None):
    """Add the rows' morphs. Return how many words, word tokens and cuts there were."""
    cdef Morphs morphs = Morphs(block)
    cdef int64_t words = 0, tokens = 0, cuts = 0
    while morphs.advance():
        morphs.tally(lexicon, morphs.text, morphs.width)
        if morphs.ends_word:
            words += 1
            tokens += morphs.count
        else:
            cuts += 1
    return words, tokens, cuts


def list_analyses(WordCounts words not None, bytes block not None, bint tagged):
    """Add the rows' words, and return the marks (see `ListedWords`) of those that are new.

    If not `tagged`, every morph is marked as a stem.
    """
    cdef Morphs morphs = Morphs(block)
    cdef Buffer letter_memory = Buffer(), mark_memory = Buffer()
    cdef uint8_t* letters = <uint8_t*>letter_memory.reserve(len(block))
    cdef uint8_t* marks = <uint8_t*>mark_memory.reserve(len(block))
    cdef Py_ssize_t size = 0, marked = 0
    cdef int32_t known
    while morphs.advance():
        if tagged and morphs.tag == NONE:
            if size or morphs.width != VARIANT_WIDTH or not is_variant(morphs.text):
                morphs.refuse("count morph/TAG + morph/TAG")
            # An entry of the lexicon, in an intermediate file of Categories-MAP.
            morphs.at = morphs.row.end
            continue
        memcpy(letters + size, morphs.text, morphs.width)
        memset(marks + marked + size, 0, morphs.width)
        size += morphs.width
        marks[marked + size - 1] = 1 + (morphs.tag if tagged else <int>STM)
        if morphs.ends_word:
            known = words.size
            morphs.tally(words, letters, size)
            if words.size > known:
                marked += size
            size = 0
    return marks[:marked]


cdef inline bint is_plus(const uint8_t* text, const uint8_t* end) noexcept nogil:
    return text < end and text[0] == c"+" and skip_token(text, end) == text + 1


cdef inline bint is_variant(const uint8_t* text) noexcept nogil:
    return text[0] == c"*" and c"0" <= text[1] <= c"9"


cdef inline int read_tag(const uint8_t* text) noexcept nogil:
    cdef const char* names = b"/PRE/STM/SUF/ZZZ/NON"
    cdef int tag
    for tag in range(CATEGORIES + 1):
        if not memcmp(text, names + TAG_WIDTH * tag, TAG_WIDTH):
            return min(tag, <int>ZZZ)
    return NONE
