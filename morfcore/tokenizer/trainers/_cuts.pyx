"""Where a segmenter cuts many strings, as flags on their text."""

from libc.stdint cimport int32_t, uint8_t

from morfcore.core._strings cimport Strings
from morfcore.models._segmenter cimport Pieces, Segmenter


def flag_ends(
    Segmenter segmenter not None,
    Strings texts not None,
    uint8_t[::1] cuts not None,
    int32_t start,
    int32_t stop,
):
    """Flag each offset into the text where a piece of texts[start:stop] ends."""
    cdef Pieces pieces = Pieces()
    cdef Py_ssize_t i
    cdef int32_t id
    if cuts.shape[0] != texts.starts[texts.size] + 1:
        raise ValueError("there must be an item for each offset, and for the end")
    with nogil:
        for id in range(max(start, 0), min(stop, texts.size)):
            segmenter.split(texts.text(id), texts.width(id), pieces)
            for i in range(pieces.size):
                cuts[texts.starts[id] + pieces.items[i].end] = True
