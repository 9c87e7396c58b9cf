"""The stems and endings of a list of words. Every cut of a word gives one of each.

An ending may be empty. Stems are not stored, as there are several for each word: in alphabetical
order, the words of a stem lie side by side, and it is gathered from them when it is needed.
Nothing changes after construction.
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t
from libc.string cimport memcmp

from morfcore.core._index cimport NONE
from morfcore.core._letters cimport count_letters, starts_letter
from morfcore.core._memory cimport Buffer
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings, StringSet
from morfcore.expansion._language_model cimport MOST_BYTES

import numpy as np

cdef enum:  # in a long list, an ending needs more uses, or rare ones would fill memory
    WORDS_PER_RULE_USE = 20_000   # to take part in rules
    WORDS_PER_KEPT_USE = 200_000  # for the longer endings that end with it to be counted


@cython.final
cdef class Stems:
    """Distinct words, each with a weight."""

    def __cinit__(self, Strings words not None, const float[::1] weights not None):
        if not 0 < words.size == weights.shape[0]:
            raise ValueError("there must be words, each with a weight")
        cdef int32_t[::1] order = sorted_ids(words, NULL)
        cdef Strings texts = words.take(order)
        cdef int32_t id
        self.texts, self.endings = texts, StringSet()
        self.word_memory, self.use_memory = Buffer(), Buffer()
        self.words = <Word*>self.word_memory.reserve((words.size + 1) * sizeof(Word))
        with nogil:
            for id in range(texts.size):
                if texts.width(id) > MOST_BYTES:
                    raise ValueError("a word is too long")
                self.words[id].weight = weights[order[id]]
                self.words[id].letters = <int16_t>count_letters(texts.text(id), texts.width(id))
                if id:
                    self.words[id].shared = <int16_t>shared_bytes(
                        texts.text(id - 1), texts.text(id),
                        min(texts.width(id - 1), texts.width(id)),
                    )
            self.count_endings(texts.size // WORDS_PER_KEPT_USE)
        self.put_common_first(max(2, texts.size // WORDS_PER_RULE_USE))

    cdef int count_endings(self, int32_t fewest) except -1 nogil:
        """From short to long. One with fewer uses than `fewest` is not made any longer."""
        cdef int32_t id, ending, shorter
        cdef Py_ssize_t letters, cut, size
        cdef const uint8_t* text
        for letters in range(LONGEST_ENDING + 1):
            for id in range(self.texts.size):
                self.words[id].endings[letters] = NONE
                if self.words[id].letters - letters < SHORTEST_STEM:
                    continue
                text = self.texts.text(id)
                cut = size = self.texts.width(id)
                if letters:
                    shorter = self.words[id].endings[letters - 1]
                    if shorter == NONE or self.uses[shorter] < fewest:
                        continue
                    cut = letter_before(text, size - self.endings.width(shorter))
                ending = self.endings.intern(text + cut, size - cut)
                self.uses = <int32_t*>self.use_memory.reserve(self.endings.size * sizeof(int32_t))
                self.uses[ending] += 1
                self.words[id].endings[letters] = ending
        return 0

    cdef int put_common_first(self, int32_t fewest) except -1:
        """Renumber the endings, so that tables of those with `fewest` uses can be small."""
        cdef int32_t id, ending
        cdef int32_t[::1] new_ids
        cdef Py_ssize_t letters
        if self.endings.size:
            uses = np.asarray(<int32_t[:self.endings.size]>self.uses)
            order = np.argsort(-uses, kind="stable").astype(np.int32)
            uses[:] = uses[order]
            self.common = np.count_nonzero(uses >= fewest)
            ordered, self.endings = self.endings.take(order), StringSet()
            self.endings.absorb(ordered)
            new_ids = np.argsort(order).astype(np.int32)
        with nogil:
            self.endings.ensure_index()
            for id in range(self.texts.size):
                for letters in range(LONGEST_ENDING + 1):
                    ending = self.words[id].endings[letters]
                    self.words[id].endings[letters] = NONE if ending == NONE else new_ids[ending]
        return 0

    cdef void gather(self, int32_t word, Py_ssize_t cut, Stem* stem) noexcept nogil:
        """Fill in the stem that is the first `cut` bytes of a word."""
        cdef Py_ssize_t after, letters = count_letters(self.texts.text(word), cut)
        cdef int32_t ending
        while self.words[word].shared >= cut:
            word -= 1
        stem.first, stem.count, stem.size, stem.weight = word, 0, 0, 0
        stem.own_weight = self.words[word].weight if self.words[word].letters == letters else 0
        while word == stem.first or self.words[word].shared >= cut:
            after = self.words[word].letters - letters
            if after <= LONGEST_ENDING:
                stem.count += 1
                stem.weight += self.words[word].weight
                ending = self.words[word].endings[after]
                if stem.size <= MOST_ENDINGS:
                    stem.links[stem.size] = Link(ending, self.words[word].weight)
                    stem.size += 0 <= ending < self.common
            word += 1
        stem.stop = word
        if stem.size > MOST_ENDINGS:
            stem.size = 0

    cdef bint next_stem(self, Py_ssize_t* cut, Stem* stem) noexcept nogil:
        """Step to the next stem with links, and its width, if any. Start with both zeroed."""
        cdef int32_t word = stem.first
        cdef const uint8_t* text
        while word < self.texts.size:
            text = self.texts.text(word)
            while cut[0] < self.texts.width(word):
                cut[0] += 1
                if cut[0] < self.texts.width(word) and not starts_letter(text[cut[0]]):
                    continue
                if count_letters(text, cut[0]) >= SHORTEST_STEM:
                    self.gather(word, cut[0], stem)
                    if stem.size:
                        return True
            word += 1
            cut[0] = self.words[word].shared
        return False

    cdef int32_t nearest(
        self, const uint8_t* text, Py_ssize_t size, Py_ssize_t* shared
    ) noexcept nogil:
        """A word that shares the longest start with a text; `shared` takes that start's width."""
        cdef int32_t middle, best = 0, low = 0, high = self.texts.size
        cdef Py_ssize_t width, same
        shared[0] = 0
        while low < high:  # bisection meets both neighbours of the text
            middle = (low + high) // 2
            width = self.texts.width(middle)
            same = shared_bytes(text, self.texts.text(middle), min(size, width))
            if same > shared[0]:
                best, shared[0] = middle, same
            if same == width or memcmp(self.texts.text(middle), text, min(size, width)) < 0:
                low = middle + 1
            else:
                high = middle
        return best
