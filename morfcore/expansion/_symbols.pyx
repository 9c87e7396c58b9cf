"""Words as sequences of ids of their letters or morphs, without a Python object for each."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from morfcore.core._letters cimport read_letter
from morfcore.core._strings cimport Strings, StringSet
from morfcore.expansion._language_model cimport END
from morfcore.models._segmenter cimport Pieces, Segmenter

import numpy as np


def symbol_ids(Strings words not None, Segmenter segmenter=None):
    """The distinct symbols, END first, and the words' ids end to end, each closed by END.

    Symbols are the morphs that the segmenter cuts, or else letters.
    """
    cdef StringSet symbols = StringSet([""])
    cdef Pieces pieces = Pieces()
    ids = np.empty(words.text_bytes + words.size, np.int32)  # what is not touched takes no memory
    cdef int32_t[::1] view = ids
    cdef Py_ssize_t start, end, piece, size = 0
    cdef const uint8_t* text
    cdef uint32_t letter
    cdef int32_t id
    with nogil:
        for id in range(words.size):
            text, start, piece = words.text(id), 0, 0
            if segmenter is not None:
                segmenter.split(text, words.width(id), pieces)
            while start < words.width(id):
                if segmenter is None:
                    end = start + read_letter(text + start, &letter)
                else:
                    end = pieces.items[piece].end
                    piece += 1
                if end > start:  # an empty symbol would be END
                    view[size] = symbols.intern(text + start, end - start)
                    start, size = end, size + 1
            view[size] = END
            size += 1
    return symbols, ids[:size].data


def renumber_by_count(int32_t[::1] text not None, Py_ssize_t symbols):
    """Give the frequent symbols the low ids, after END. Returns their old ids and their counts."""
    counts = np.zeros(symbols, np.int64)
    cdef int64_t[::1] count_of = counts
    cdef Py_ssize_t i
    with nogil:
        for i in range(text.shape[0]):
            if not 0 <= text[i] < symbols:
                raise ValueError("no symbol has that id")
            count_of[text[i]] += 1
    order = np.r_[END, 1 + np.argsort(-counts[1:], kind="stable")].astype(np.int32)
    cdef int32_t[::1] new_ids = np.argsort(order).astype(np.int32)
    with nogil:
        for i in range(text.shape[0]):
            text[i] = new_ids[text[i]]
    return order.data, counts[order].tolist()
