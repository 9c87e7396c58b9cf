"""New words by analogy: where stems that take one ending often take another, the rest may too.

A rule from one ending to another has a confidence: about the share of the stems with the first that
have the second too. Given mirrored words, the same rules relate prefixes. Nothing changes after
construction.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from morfcore.core._heap cimport Heap, HeapEntry, heap_pop, heap_push
from morfcore.core._index cimport NONE
from morfcore.core._letters cimport count_letters
from morfcore.core._memory cimport Buffer
from morfcore.core._pairs cimport Pairs, hash_pair
from morfcore.core._sorting cimport sorted_ids
from morfcore.core._strings cimport Strings
from morfcore.expansion._language_model cimport MOST_BYTES
from morfcore.expansion._stems cimport (
    LONGEST_ENDING,
    SHORTEST_STEM,
    Link,
    Stem,
    Stems,
    letter_before,
    shared_bytes,
)

from array import array

import numpy as np

cdef enum:
    CONTEXTS = 3  # both endings of a rule may start with the same 0, 1, or more letters
    WORDS_PER_SUPPORT = 400_000  # a rule needs more stems in a long list, or they would fill memory

cdef double LEAST_SCORE = 0.002  # a word that scores lower is not proposed
cdef double KEY_SCALE = 1e9  # turns a score into a key of the heap

cdef enum:  # a word's features; the first three have a column for each number of shared letters
    SUM = 0                      # the sum of the confidences of the rules that lead to the word
    BEST = CONTEXTS              # their maximum
    MEAN = 2 * CONTEXTS          # their sum, each divided by its stem's number of endings
    WEIGHTED_SUM = 3 * CONTEXTS  # their sum, each times the weight of its source word
    RULES                        # the number of those rules
    BEST_SOURCE_WEIGHT           # the weight of the best rule's source word
    STEM_TIMES_ENDING            # Σ over cuts of the stem's weight × the ending's count
    MEAN_TIMES_ENDING            # the same, with the stem's weight divided by its number of endings
    ENDING_LENGTH                # the letters after the longest known stem
    STEM_WEIGHT                  # that stem's weight
    STEM_ENDINGS                 # its number of endings
    ENDING_COUNT                 # the count of the ending that follows it
    WORD_WEIGHT                  # the weight of the longest known word that starts this one
    WORD_ENDING_COUNT            # the count of the ending that follows that word
    FEATURES

COLUMNS = FEATURES

cdef struct Rule:
    int32_t support  # the number of stems that take both endings
    int32_t shared   # letters that its endings start with in common, up to CONTEXTS - 1

cdef struct Proposal:
    int32_t word, cut  # its stem is so many bytes of this known word
    int32_t ending


@cython.final
cdef class Analogies:
    """The rules of a list of distinct words, each of which has a weight."""

    cdef Stems stems
    cdef Pairs pairs          # each rule's endings, the lower id first
    cdef Rule* rules          # by id in `pairs`
    cdef Link* targets        # the rules that propose words, sorted by source ending
    cdef int32_t[::1] firsts  # where each common ending's rules start in `targets`
    cdef Buffer rule_memory, target_memory

    def __cinit__(self, Strings words not None, const float[::1] weights not None):
        self.stems, self.pairs = Stems(words, weights), Pairs()
        self.rule_memory, self.target_memory = Buffer(), Buffer()
        self.firsts = array("i", [0]) * (self.stems.common + 1)
        self.count_rules()

    cdef int count_rules(self) except -1:
        """For one ending at a time, count the other endings in the paradigms that have it."""
        cdef int32_t source, common = self.stems.common
        cdef Buffer paradigm_memory = Buffer()
        cdef int64_t[::1] bounds = np.cumsum(
            [0, *[self.stems.uses[source] for source in range(common)]], dtype=np.int64
        )
        cdef int64_t[::1] stops = bounds.copy()
        cdef int64_t[::1] places = np.empty(bounds[common], np.int64)
        cdef int32_t[::1] support = array("i", [0]) * (common + 1)
        cdef int32_t[::1] touched = array("i", [0]) * (common + 1)
        cdef const int32_t* paradigms = self.list_paradigms(paradigm_memory, places, stops)
        cdef const int32_t* other
        cdef Py_ssize_t i, count
        with nogil:
            for source in range(common):
                count = 0
                for i in range(bounds[source], stops[source]):
                    other = paradigms + places[i]
                    while other[0] != NONE:
                        # List an ending when first met; no branch, as that cannot be predicted.
                        touched[count] = other[0]
                        count += support[other[0]] == 0
                        support[other[0]] += 1
                        other += 1
                self.firsts[source + 1] = self.firsts[source]
                for i in range(count):
                    if touched[i] != source:
                        self.add_rule(source, touched[i], support[touched[i]])
                    support[touched[i]] = 0
        return 0

    cdef const int32_t* list_paradigms(
        self, Buffer memory, int64_t[::1] places, int64_t[::1] stops
    ) except NULL:
        """The endings of each stem that has several, closed by NONE.

        Where an ending's paradigms start is added to `places`, at its entry of `stops`.
        """
        cdef int32_t* paradigms = <int32_t*>memory.reserve(0)
        cdef Py_ssize_t i, cut = 0, size = 0
        cdef Stem stem
        stem.first = 0
        with nogil:
            while self.stems.next_stem(&cut, &stem):
                if stem.size > 1:
                    paradigms = <int32_t*>memory.reserve((size + stem.size + 1) * sizeof(int32_t))
                    for i in range(stem.size):
                        paradigms[size + i] = stem.links[i].ending
                        places[stops[stem.links[i].ending]] = size
                        stops[stem.links[i].ending] += 1
                    paradigms[size + stem.size] = NONE
                    size += stem.size + 1
        return paradigms

    cdef int add_rule(self, int32_t source, int32_t target, int32_t support) except -1 nogil:
        """Keep a rule of the latest source. If two stems attest it, it may propose words."""
        cdef int32_t id, words = self.stems.texts.size
        if support <= words // WORDS_PER_SUPPORT:
            return 0
        cdef Rule rule = Rule(support, self.shared_letters(source, target))
        if target < source:  # so the rules of common endings, which are read most, lie together
            id = self.pairs.append(target, source)
            self.rules = <Rule*>self.rule_memory.reserve((id + 1) * sizeof(Rule))
            self.rules[id] = rule
        # Weak rules are many and add little, the more so the longer the list.
        cdef float weakest = 0.002 if words < 50_000 else min(2e-7 * words, 0.05)
        if support > 1 and rule.shared == 0 and self.confidence(support, source) >= weakest:
            id = self.firsts[source + 1]
            self.targets = <Link*>self.target_memory.reserve((id + 1) * sizeof(Link))
            self.targets[id] = Link(target, self.confidence(support, source))
            self.firsts[source + 1] += 1
        return 0

    cdef inline float confidence(self, int32_t support, int32_t source) noexcept nogil:
        """The share of the stems with the ending `source` that attest a rule, smoothed down."""
        return (support - 0.9) / (self.stems.uses[source] + 3)

    cdef inline int shared_letters(self, int32_t one, int32_t other) noexcept nogil:
        cdef const uint8_t* text = self.stems.endings.text(one)
        cdef Py_ssize_t most = min(self.stems.endings.width(one), self.stems.endings.width(other))
        cdef Py_ssize_t shared = shared_bytes(text, self.stems.endings.text(other), most)
        return min(count_letters(text, shared), CONTEXTS - 1)

    def search(self, int32_t wanted, bint mean=False):
        """The `wanted` new words for which the weighted confidences of the rules add up to most.

        With `mean`, the weighted mean replaces the sum, so that rare stems can compete.
        """
        cdef Buffer entry_memory = Buffer(), proposal_memory = Buffer()
        cdef Heap best = Heap(<HeapEntry*>entry_memory.reserve(wanted * sizeof(HeapEntry)), 0)
        cdef Proposal* proposals = <Proposal*>proposal_memory.reserve(wanted * sizeof(Proposal))
        cdef float[::1] sums = array("f", [0]) * (self.stems.common + 1)
        cdef int32_t[::1] touched = array("i", [0]) * (self.stems.common + 1)
        cdef int64_t key, least = <int64_t>(LEAST_SCORE * KEY_SCALE)
        cdef Py_ssize_t i, cut = 0
        cdef int32_t slot
        cdef double scale
        cdef Stem stem
        stem.first = 0
        with nogil:
            while wanted and self.stems.next_stem(&cut, &stem):
                scale = KEY_SCALE / stem.weight if mean else KEY_SCALE
                for i in range(self.sum_rules(&stem, &sums[0], &touched[0])):
                    key = <int64_t>(sums[touched[i]] * scale)
                    sums[touched[i]] = 0
                    if key > least:
                        slot = heap_pop(&best).item if best.size == wanted else best.size
                        proposals[slot] = Proposal(stem.first, cut, touched[i])
                        heap_push(&best, key, slot)
                        if best.size == wanted:
                            least = best.entries[0].key
        return self.spell(proposals, best.size)

    cdef Py_ssize_t sum_rules(self, const Stem* stem, float* sums, int32_t* touched) noexcept nogil:
        """Add to zeroed `sums` the score of each ending that a stem lacks; list and count them."""
        cdef Py_ssize_t i, rule, count = 0
        cdef Link known, target
        for i in range(stem.size):
            sums[stem.links[i].ending] = INFINITY
        for i in range(stem.size):
            known = stem.links[i]
            for rule in range(self.firsts[known.ending], self.firsts[known.ending + 1]):
                target = self.targets[rule]
                touched[count] = target.ending
                count += sums[target.ending] == 0
                sums[target.ending] += target.weight * known.weight
        for i in range(stem.size):
            sums[stem.links[i].ending] = 0
        return count

    cdef Strings spell(self, const Proposal* proposals, Py_ssize_t count):
        """The words of some proposals. Those of more than MOST_BYTES are left out."""
        cdef Strings words = Strings(), endings = self.stems.endings
        cdef uint8_t text[MOST_BYTES]
        cdef Proposal one
        cdef Py_ssize_t i
        with nogil:
            for i in range(count):
                one = proposals[i]
                if one.cut + endings.width(one.ending) <= MOST_BYTES:
                    memcpy(text, self.stems.texts.text(one.word), one.cut)
                    memcpy(text + one.cut, endings.text(one.ending), endings.width(one.ending))
                    words.append(text, one.cut + endings.width(one.ending))
        return words

    def features(self, Strings words not None):
        """COLUMNS features for each word, row by row, on a logarithmic scale."""
        table = array("f", [0]) * (words.size * <Py_ssize_t>FEATURES)
        cdef float[::1] view = table
        cdef int32_t[::1] order = sorted_ids(words, NULL)  # neighbours then share their stems
        cdef Buffer memory = Buffer()
        cdef Stem* stems = <Stem*>memory.reserve((MOST_BYTES + 1) * sizeof(Stem))
        cdef Py_ssize_t id, place, i
        cdef float* row
        with nogil:
            for place in range(words.size):
                id = order[place]
                row = &view[id * FEATURES]
                self.describe(words.text(id), words.width(id), stems, row)
                for i in range(FEATURES):
                    # Smoothing avoids log 0; confidences get less of it than counts.
                    row[i] = log(row[i] + (0.001 if i <= WEIGHTED_SUM else 0.5))
        return table

    cdef void describe(
        self, const uint8_t* text, Py_ssize_t size, Stem* stems, float* row
    ) noexcept nogil:
        """Fill a zeroed row with a word's features, from its longest stem to its shortest.

        `stems` holds the last one that was gathered of each width.
        """
        cdef Py_ssize_t after, known, cut = size, letters = count_letters(text, size)
        cdef int32_t uses, ending = 0
        cdef int32_t neighbour = self.stems.nearest(text, size, &known)
        cdef Stem* stem
        row[ENDING_LENGTH] = letters
        for after in range(min(LONGEST_ENDING, letters - SHORTEST_STEM) + 1):
            if after:
                cut = letter_before(text, cut)
            if cut > known:
                continue
            stem = stems + cut
            if not stem.first <= neighbour < stem.stop:
                self.stems.gather(neighbour, cut, stem)
            if not stem.count:
                continue
            if ending != NONE:  # if a shorter ending is unknown, so is this one
                ending = self.stems.endings.lookup(text + cut, size - cut)
            uses = 0 if ending == NONE else self.stems.uses[ending]
            if not row[STEM_ENDINGS]:
                row[ENDING_LENGTH], row[ENDING_COUNT] = after, uses
                row[STEM_WEIGHT], row[STEM_ENDINGS] = stem.weight, stem.count
            if stem.own_weight and not row[WORD_WEIGHT]:
                row[WORD_WEIGHT], row[WORD_ENDING_COUNT] = stem.own_weight, uses
            row[STEM_TIMES_ENDING] += stem.weight * uses
            row[MEAN_TIMES_ENDING] += stem.weight * uses / stem.count
            if 0 <= ending < self.stems.common:
                self.apply_rules(stem, ending, row)

    cdef void apply_rules(self, const Stem* stem, int32_t ending, float* row) noexcept nogil:
        """Add to a row the rules that lead from the stem's known endings to `ending`."""
        cdef int32_t i, source, rule, shared
        cdef float confidence
        for i in range(stem.size):  # prefetching lets the lookups below overlap
            source = stem.links[i].ending
            self.pairs.index.warm(hash_pair(min(source, ending), max(source, ending)))
        for i in range(stem.size):
            source = stem.links[i].ending
            rule = self.pairs.find(min(source, ending), max(source, ending))
            if rule != NONE:
                confidence = self.confidence(self.rules[rule].support, source)
                shared = self.rules[rule].shared
                if shared == 0:
                    row[WEIGHTED_SUM] += confidence * stem.links[i].weight
                    row[RULES] += 1
                    if confidence > row[BEST]:
                        row[BEST_SOURCE_WEIGHT] = stem.links[i].weight
                row[SUM + shared] += confidence
                row[MEAN + shared] += confidence / stem.count
                row[BEST + shared] = max(row[BEST + shared], confidence)
