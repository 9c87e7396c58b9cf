"""From text and the entries of lists to words, as an orthography defines them."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memchr

from morfcore.core._counter cimport Batch, WordCounts
from morfcore.core._index cimport Index
from morfcore.core._letters cimport (
    APOSTROPHE,
    BINDING_TRAITS,
    IN_WORD,
    SPACE,
    read_letter,
    read_previous,
    skip_token,
    traits,
)
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings, decode
from morfcore.orthography._binding cimport Binding, first_part, next_place
from morfcore.orthography._orthography cimport PROTECTED, Orthography, TokenSpan


def count_text(
    WordCounts counts not None, bytes block not None, Orthography orthography not None, bint has_ids
):
    """Count the spans of running text. With `has_ids`, the first token of a line is none.

    Returns how many apostrophes open or close a quotation that lies within one line.
    """
    cdef const uint8_t* text = block
    cdef const uint8_t* end = text + len(block)
    cdef bint at_id = has_ids, in_quotation = False
    cdef Py_ssize_t quoting = 0
    cdef uint32_t first, last
    cdef int width
    cdef TokenSpan span
    cdef Batch batch
    batch.size = 0
    with nogil:
        while text < end:
            width = read_letter(text, &first)
            if traits(first) & SPACE:
                if first == c"\n":
                    at_id, in_quotation = has_ids, False
                text += width
            elif at_id:
                text, at_id = skip_token(text, end), False
            else:
                orthography.read_span(text, end, &span)
                counts.tally_soon(&batch, text, span.size)
                text += span.size
                if span.traits & APOSTROPHE:
                    read_previous(text, &last)
                    if traits(first) & APOSTROPHE and not in_quotation:
                        in_quotation = True
                        if span.size == width:
                            continue
                    if traits(last) & APOSTROPHE and in_quotation:
                        in_quotation = False
                        quoting += 2
        counts.tally_batch(&batch)
    return quoting


def split_entries(WordCounts entries not None, Orthography orthography not None):
    """The words and signs in the entries, and how many protected tokens are left out."""
    cdef const uint8_t* text
    cdef const uint8_t* end
    cdef int64_t protected = 0
    cdef int32_t id, whole = whole_entries(entries, orthography)
    if whole == entries.size:
        return entries, 0
    cdef WordCounts words = empty_list(entries.size)
    cdef TokenSpan span
    cdef Batch batch
    batch.size = 0
    with nogil:
        for id in range(whole):
            words.tally_many_soon(&batch, entries.text(id), entries.width(id), entries.count(id))
        for id in range(whole, entries.size):
            text, end = entries.text(id), entries.text(id + 1)
            while text < end:
                orthography.read_span(text, end, &span)
                if span.kind == PROTECTED:
                    protected += entries.count(id)
                else:
                    words.tally_many_soon(&batch, text, span.size, entries.count(id))
                text += span.size
        words.tally_batch(&batch)
    return words, protected


cdef int32_t whole_entries(WordCounts entries, Orthography orthography) except -1:
    """How many entries at the start of a list are one word or one sign each."""
    cdef int32_t id
    cdef TokenSpan span
    with nogil:
        for id in range(entries.size):
            orthography.read_span(entries.text(id), entries.text(id + 1), &span)
            if span.kind == PROTECTED or span.size < entries.width(id):
                return id
    return entries.size


cdef WordCounts empty_list(Py_ssize_t capacity):
    """A list whose index need not grow before it has so many words."""
    cdef WordCounts words = WordCounts()
    words.index = Index(capacity)
    return words


def fold_words(WordCounts words not None, Orthography orthography not None):
    """The list with the spellings merged that fold alike, and the words that folding changed."""
    cdef WordCounts changed = WordCounts()
    if not words.all_traits() & orthography.triggers:
        return words, changed
    cdef uint8_t[::1] is_changed = bytearray(words.size)
    cdef Strings forms = Strings()  # the folded forms of the changed words
    cdef Output folded = Output()
    cdef int32_t id
    with nogil:
        for id in range(words.size):
            if words.traits(id) & orthography.triggers and orthography.fold_into(
                words.text(id), words.width(id), folded
            ):
                is_changed[id] = True
                forms.append(folded.data, folded.size)
                changed.add_new(words.text(id), words.width(id), words.count(id))
    return (with_forms(words, is_changed, forms) if forms.size else words), changed


cdef WordCounts with_forms(WordCounts words, const uint8_t[::1] is_changed, Strings forms):
    """The list with each changed word's count given to the next of the forms."""
    cdef WordCounts merged = empty_list(words.size)
    cdef int32_t id, form = 0
    cdef Batch batch
    batch.size = 0
    with nogil:
        for id in range(words.size):
            if is_changed[id]:
                merged.tally_many_soon(&batch, forms.text(form), forms.width(form), words.count(id))
                form += 1
            else:
                merged.tally_many_soon(&batch, words.text(id), words.width(id), words.count(id))
        merged.tally_batch(&batch)
    return merged


def in_parts(WordCounts words not None, Py_ssize_t longest, Binding binding):
    """The list with each run of more than `longest` letters in parts of about that many."""
    cdef WordCounts parts = words
    cdef const uint8_t* text
    cdef const uint8_t* end
    cdef Py_ssize_t size
    cdef int32_t id
    for id in range(words.size):
        if parts is words and not words.fits(id, longest):
            parts = words.first(id)
        text, end = words.text(id), words.text(id + 1)
        while parts is not words and text < end:
            size = first_part(text, end - text, longest, binding)
            parts.tally(text, size, words.count(id))
            text += size
    return parts


def has_bound_letters(WordCounts words not None):
    """Whether any binding could forbid a cut in these words."""
    return words.all_traits() & BINDING_TRAITS != 0


def smallest_pieces(WordCounts words not None, Binding binding):
    """The pieces into which the words fall if they are cut wherever they may be."""
    cdef WordCounts pieces = WordCounts()
    cdef Py_ssize_t start, stop
    cdef int32_t id
    with nogil:
        for id in range(words.size):
            start = 0
            while start < words.width(id):
                stop = next_place(words.text(id), words.width(id), start, binding)
                pieces.tally(words.text(id) + start, stop - start, 1)
                start = stop
    return pieces


def with_apostrophes(WordCounts entries not None):
    """The entries that hold an apostrophe, with their counts."""
    cdef int32_t id
    if not entries.all_traits() & APOSTROPHE:
        return {}
    return {
        decode(entries.text(id), entries.width(id)): entries.count(id)
        for id in range(entries.size)
        if entries.traits(id) & APOSTROPHE
    }


def inner_signs(WordCounts entries not None, str signs not None):
    """For each of some ASCII signs, how often it stands between two letters of an entry."""
    cdef const uint8_t* end = entries.text(entries.size)
    cdef const uint8_t* at
    cdef uint32_t before, after
    cdef int32_t id
    cdef uint8_t sign
    found = {}
    for sign in signs.encode("ascii"):
        id = 0
        at = <const uint8_t*>memchr(entries.letters, sign, end - entries.letters)
        while at != NULL:
            while entries.text(id + 1) <= at:
                id += 1
            if entries.text(id) < at < entries.text(id + 1) - 1:
                read_previous(at, &before)
                read_letter(at + 1, &after)
                if traits(before) & traits(after) & IN_WORD:
                    found[chr(sign)] = found.get(chr(sign), 0) + 1
            at = <const uint8_t*>memchr(at + 1, sign, end - at - 1)
    return found
