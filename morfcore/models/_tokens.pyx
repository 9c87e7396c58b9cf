"""Cutting text as people write it, with any method's cutter of folded words.

A token is parted into spans by the orthography. The pieces spell the token as it is written: each
span ends a piece, and no piece ends inside a written letter or where the binding forbids it,
whatever the cutter does.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcmp

from morfcore.core._constants cimport STM, ZZZ
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport BINDING_TRAITS
from morfcore.models._segmenter cimport Piece, Pieces, Segmenter
from morfcore.orthography._binding cimport may_cut
from morfcore.orthography._orthography cimport (
    WORD, Alignment, Orthography, TokenSpan, unfolded_place
)


@cython.final
cdef class TokenSegmenter(Segmenter):
    """Each word is cut as `cutter` cuts its folded form. Every other span is one piece."""

    cdef Segmenter cutter
    cdef Orthography orthography

    def __init__(self, Segmenter cutter not None, Orthography orthography not None):
        self.cutter, self.orthography = cutter, orthography
        self.morphs, self.random = cutter.morphs, cutter.random
        self.labels = cutter.labels

    cdef void start_line(self, uint64_t number) noexcept nogil:
        self.cutter.start_line(number)

    cdef int add_pieces(self, const uint8_t* text, Py_ssize_t size, Pieces pieces) except -1 nogil:
        cdef Py_ssize_t i, first, start = 0
        cdef TokenSpan span
        while start < size:
            self.orthography.read_span(text + start, text + size, &span)
            first = pieces.size
            if span.kind == WORD:
                self.add_word(text + start, span, pieces)
            else:
                pieces.room(1)[0] = Piece(ZZZ, span.size, NONE)
                pieces.size += 1
            for i in range(first, pieces.size):
                pieces.items[i].end += start
            start += span.size
        return 0

    cdef inline int add_word(
        self, const uint8_t* text, TokenSpan word, Pieces pieces
    ) except -1 nogil:
        cdef Py_ssize_t first = pieces.size
        if word.traits & self.orthography.triggers and self.orthography.fold_into(
            text, word.size, pieces.folded
        ):
            self.cutter.add_pieces(pieces.folded.data, pieces.folded.size, pieces)
            self.keep_allowed_cuts(text, word.size, pieces.folded.data, pieces, first)
        else:
            self.cutter.add_pieces(text, word.size, pieces)
            if word.traits & BINDING_TRAITS:
                self.keep_allowed_cuts(text, word.size, NULL, pieces, first)
        return 0

    cdef void keep_allowed_cuts(
        self, const uint8_t* text, Py_ssize_t size, const uint8_t* folded, Pieces pieces,
        Py_ssize_t first,
    ) noexcept nogil:
        """Move the cuts of a folded word, if any, into the written one; drop the forbidden ones."""
        cdef Alignment walk = Alignment(text, folded, size, 0, 0, 0)
        cdef Py_ssize_t i, end, width, last_end = 0, folded_start = 0, kept = first
        cdef bint is_allowed, follows_dropped_cut = False
        cdef Piece piece
        for i in range(first, pieces.size):
            piece = pieces.items[i]
            if i == pieces.size - 1:
                end, is_allowed = size, True
            else:
                end = unfolded_place(&walk, piece.end) if folded else piece.end
                is_allowed = last_end < end < size and may_cut(
                    text, text + end, self.orthography.binding
                )
            if follows_dropped_cut and self.labels is not None and piece.category != STM:
                piece.category = pieces.items[kept].category  # what joins a stem is a stem
            width = piece.end - folded_start
            if follows_dropped_cut or width != end - last_end or (
                folded and memcmp(text + last_end, folded + folded_start, width)
            ):
                piece.id = NONE  # it is not spelled as in the lexicon
            pieces.items[kept] = Piece(piece.category, end, piece.id)
            folded_start = piece.end
            follows_dropped_cut = not is_allowed
            if is_allowed:
                kept += 1
                last_end = end
        pieces.size = kept
