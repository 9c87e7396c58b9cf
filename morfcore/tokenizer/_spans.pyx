"""Finds where the morphs of a text start and end."""

from libc.stdint cimport uint8_t, uint64_t

from morfcore.core._letters cimport count_letters, skip_spaces, skip_token
from morfcore.core._strings cimport encode
from morfcore.models._segmenter cimport Pieces, Segmenter


def find_spans(Segmenter segmenter not None, text, bint has_utterance_id, uint64_t line):
    """The offsets of each morph in code points. The number `line` decides any random cuts."""
    cdef bytes encoded = encode(text)
    cdef const uint8_t* at = encoded
    cdef const uint8_t* end = at + len(encoded)
    cdef const uint8_t* word = skip_spaces(at, end)
    cdef const uint8_t* word_end
    cdef Pieces pieces = Pieces()
    cdef Py_ssize_t i, start, stop = 0  # `stop` is the offset of `at`
    spans = []
    if has_utterance_id:
        word = skip_spaces(skip_token(word, end), end)
    segmenter.start_line(line)
    while word < end:
        word_end = skip_token(word, end)
        segmenter.split(word, word_end - word, pieces)
        stop += count_letters(at, word - at)
        at = word
        for i in range(pieces.size):
            start = stop
            stop += count_letters(at, word + pieces.items[i].end - at)
            at = word + pieces.items[i].end
            spans.append((start, stop))
        word = skip_spaces(word_end, end)
    return spans
