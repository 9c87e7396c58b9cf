"""The walk over lines and words that every way of writing segmented text shares."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from morfcore.core._cache cimport STRIDE, Cache, Lookup, Table, copy_value
from morfcore.core._letters cimport skip_spaces, skip_token
from morfcore.core._output cimport Output
from morfcore.core._strings cimport Strings
from morfcore.models._segmenter cimport Pieces, Segmenter


cdef class Renderer:
    cdef Segmenter segmenter
    cdef Strings tags            # the name of each category; None if tags are not written
    cdef bint has_utterance_ids  # whether the first token of a line is passed through
    cdef Cache cache             # of what `write_word` wrote; empty if cuts are random
    cdef Table table             # the cache's
    cdef Pieces pieces           # of the word being written
    cdef Output output

    cdef int write_lines(
        self, const uint8_t* text, const uint8_t* end, uint64_t line
    ) except -1 nogil
    cdef int write_line(self, const uint8_t* text, const uint8_t* end) except -1 nogil
    cdef int write_word(self, const uint8_t* text, Py_ssize_t size) except -1 nogil
    cdef int write_missed(self, Lookup* word) except -1 nogil

    @cython.final
    cdef inline int write_cached(self, Lookup* word) except -1 nogil:
        """As `write_word`, for a fetched lookup. A word that was met before is copied."""
        if not self.table.find(word):
            return self.write_missed(word)
        copy_value(word, self.output.room(word.value_size + STRIDE))
        self.output.size += word.value_size
        return 0

    @cython.final
    cdef inline int renew_table(self) except -1 nogil:
        """Take another table if this one is spent. No lookup may be under way."""
        if self.table.is_spent():
            with gil:
                self.table = self.cache.current_table()
        return 0

    @cython.final
    cdef inline const uint8_t* skip_utterance_id(
        self, const uint8_t* text, const uint8_t* end
    ) noexcept nogil:
        """Where the part of a line that is to be segmented starts."""
        if not self.has_utterance_ids:
            return text
        return skip_token(skip_spaces(text, end), end)
