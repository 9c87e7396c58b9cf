"""Gives annotated words as annotated, and other morphs the labels that tags taught."""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from morfcore.core._constants cimport PRE, STM, SUF
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport starts_letter
from morfcore.core._strings cimport Strings, StringSet
from morfcore.models._segmenter cimport Piece, Segmenter
from morfcore.methods.canonical._statistics cimport MOST_BYTES
from morfcore.methods.canonical._restorer cimport Path, Restorer

cpdef enum:
    UNTAGGED = 4  # stands in place of a category where none was annotated
    # In a word's mask, the byte for each last byte of a morph is this plus its category.
    MORPH_END = 48
    PLACES = 4  # a morph's place in its word is 1 if it is first, plus 2 if it is last


@cython.final
cdef class CorrectedSegmenter(Segmenter):
    """`masks` has a byte for each byte of `words`; `categories` has PLACES for each of `morphs`.

    With a restorer, other words are cut into its morphs, and `inner` only labels them.
    """

    cdef Segmenter inner
    cdef Restorer restorer
    cdef StringSet words, tagged
    cdef Strings masks
    cdef const uint8_t[::1] categories

    def __init__(
        self, Segmenter inner not None, StringSet words not None, Strings masks not None,
        StringSet morphs not None, const uint8_t[::1] categories not None, Restorer restorer,
    ):
        cdef int32_t id
        if masks.size != words.size or len(categories) != PLACES * morphs.size:
            raise ValueError("each word must have a mask, and each morph its categories")
        if max(categories, default=0) > UNTAGGED:
            raise ValueError("there is no such category")
        for id in range(words.size):
            if not is_mask(masks.text(id), masks.width(id), words.text(id), words.width(id)):
                raise ValueError("a mask must cut its word between letters")
        words.ensure_index()
        morphs.ensure_index()
        self.inner, self.words, self.masks = inner, words, masks
        self.tagged, self.categories, self.restorer = morphs, categories, restorer
        self.labels, self.morphs = inner.labels, inner.morphs
        self.binding, self.longest = inner.binding, inner.longest

    cdef Py_ssize_t cut(self, const uint8_t* text, Py_ssize_t size, Piece* pieces) except -1 nogil:
        cdef Py_ssize_t count = self.inner.cut(text, size, pieces)
        cdef int32_t id = self.words.lookup(text, size)
        cdef uint8_t mask[MOST_BYTES]
        if id != NONE:
            count = cut_by_mask(self.masks.text(id), size, pieces, count)
        elif self.restorer is not None and 0 < size <= MOST_BYTES:
            write_mask(self.restorer, text, size, mask)
            count = cut_by_mask(mask, size, pieces, count)
        if self.tagged.size:
            self.relabel(text, pieces, count)
        if id != NONE:
            label_by_mask(self.masks.text(id), pieces, count)
        return count

    cdef void relabel(self, const uint8_t* text, Piece* pieces, Py_ssize_t count) noexcept nogil:
        """A tagged morph gets its tag. If no stem is left, the longest other morph is one."""
        cdef Py_ssize_t at, start = 0, stem = -1, longest = 0
        cdef int32_t id
        cdef int category
        cdef bint has_stem = False
        for at in range(count):
            id, category = self.tagged.lookup(text + start, pieces[at].end - start), UNTAGGED
            if id != NONE:
                category = self.categories[PLACES * id + (at == 0) + 2 * (at == count - 1)]
            if category != UNTAGGED:
                pieces[at].category = category
            elif pieces[at].end - start > longest:
                stem, longest = at, pieces[at].end - start
            has_stem, start = has_stem or pieces[at].category == STM, pieces[at].end
        if stem >= 0 and not has_stem:
            pieces[stem].category = STM


cdef bint is_mask(
    const uint8_t* mask, Py_ssize_t width, const uint8_t* word, Py_ssize_t size
) noexcept:
    cdef Py_ssize_t at
    if width != size or not size or mask[size - 1] < MORPH_END:
        return False
    for at in range(size):
        if mask[at] > MORPH_END + UNTAGGED:
            return False
        if mask[at] >= MORPH_END and at + 1 < size and not starts_letter(word[at + 1]):
            return False
    return True


cdef void write_mask(
    Restorer restorer, const uint8_t* word, int size, uint8_t* mask
) noexcept nogil:
    cdef float odds[MOST_BYTES]
    cdef Path path
    cdef int at
    memset(odds, 0, size * sizeof(float))
    restorer.search(word, size, odds, &path)
    memset(mask, 0, size)
    for at in range(path.count):
        mask[path.ends[at] - 1] = MORPH_END + UNTAGGED


cdef Py_ssize_t cut_by_mask(
    const uint8_t* mask, Py_ssize_t size, Piece* pieces, Py_ssize_t count
) noexcept nogil:
    """Replace the pieces, unless they fit. The longest morph is then the stem."""
    if has_cuts(mask, size, pieces, count):
        return count
    cdef Py_ssize_t at, start = 0, stem = 0, longest = 0
    count = 0
    for at in range(size):
        if mask[at] >= MORPH_END:
            if at + 1 - start > longest:
                stem, longest = count, at + 1 - start
            pieces[count], start, count = Piece(STM, at + 1, NONE), at + 1, count + 1
    for at in range(count):
        if at != stem:
            pieces[at].category = PRE if at < stem else SUF
    return count


cdef inline bint has_cuts(
    const uint8_t* mask, Py_ssize_t size, const Piece* pieces, Py_ssize_t count
) noexcept nogil:
    """Whether the pieces end where the mask's morphs do."""
    cdef Py_ssize_t at, done = 0
    for at in range(size):
        if mask[at] >= MORPH_END:
            if done == count or pieces[done].end != at + 1:
                return False
            done += 1
    return True


cdef inline void label_by_mask(const uint8_t* mask, Piece* pieces, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(count):
        if mask[pieces[at].end - 1] != MORPH_END + UNTAGGED:
            pieces[at].category = mask[pieces[at].end - 1] - MORPH_END
