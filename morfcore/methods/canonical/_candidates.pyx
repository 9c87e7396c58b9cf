"""Builds and scores the lattice of a semi-Markov CRF (Sarawagi and Cohen 2004) over morphemes.

Its nodes are the places where the tagger thinks a cut possible. A morph may stand for itself, for
what it stood for in an annotation, or for what an edit of its ending or beginning makes of it.
Features are hashed (Weinberger et al. 2009). Arcs are ordered by their ends, and neighbouring nodes
always have an arc between them, so there is always a path.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from morfcore.core._index cimport NONE, hash_text
from morfcore.core._letters cimport starts_letter
from morfcore.core._memory cimport prefetch
from morfcore.methods.canonical._statistics cimport (
    BEGINNING,
    ENDING,
    HEAD,
    KNOWN_ONLY,
    LISTED,
    MORPHEME,
    MOST_BYTES,
    SEQUENCE,
    SPELLING,
    TAIL,
    WHOLE,
    Statistics,
    extend,
    mix,
)

cpdef enum:
    LONGEST_EDIT = 3  # letters that an edit replaces at the edge of a morph
    MOST_TARGETS = 12  # no source of an edit has more targets

cdef enum:
    LONGEST_SIZE = 9  # letters; features do not tell longer morphs apart

# A morph is tried unless the tagger's log odds against it, at its edges and within, pass this.
cdef float PRUNING_THRESHOLD = 3.5


cdef inline int log_scale(int32_t count) noexcept nogil:
    return (count > 0) + (count > 1) + (count > 3) + (count > 9) + (count > 39) + (count > 199)


cdef inline void add_feature(
    Arc* arc, int shift, uint64_t kind, uint64_t a, uint64_t b
) noexcept nogil:
    """Add a feature."""
    arc.features[arc.feature_count] = place_of(mix(a + kind, b), shift)
    arc.feature_count += 1


cdef inline uint32_t place_of(uint64_t key, int shift) noexcept nogil:
    return max(key >> shift, <uint64_t>ODDS_WEIGHT + 1)


@cython.final
cdef class MorphemeLattice:
    """One thread's lattice. Its owner keeps the weights alive; their number is a power of two."""

    def __cinit__(self, Statistics stats not None, const float[::1] weights not None):
        size = len(weights)
        if not 2 <= size <= 1 << 30 or size & size - 1:
            raise ValueError("the number of weights must be a power of two")
        self.stats, self.weights, self.shift = stats, &weights[0], 65 - size.bit_length()

    cdef void build(self, const uint8_t* word, int size, const float* odds) noexcept nogil:
        """Lay out 1 to MOST_BYTES bytes, given the log odds of a cut between each two letters."""
        cdef int at, start, end, letters = 0
        cdef float log_odds_against
        cdef bint is_likely
        self.word, self.size, self.node_count, self.arc_count = word, size, 0, 0
        for at in range(size):
            if starts_letter(word[at]):
                self.places[letters], letters = at, letters + 1
        self.places[letters] = size
        self.add_node(0, letters, 0)
        for at in range(1, letters):
            if odds[at - 1] > -PRUNING_THRESHOLD and self.node_count < MOST_NODES - 1:
                self.add_node(at, letters, odds[at - 1])
        self.add_node(letters, letters, 0)
        self.nodes[0].first_arc = 0
        for end in range(1, self.node_count):
            self.nodes[end].first_arc = self.arc_count
            log_odds_against = max(-self.nodes[end].odds, 0)
            for start in range(end - 1, -1, -1):
                is_likely = log_odds_against + max(-self.nodes[start].odds, 0) < PRUNING_THRESHOLD
                if is_likely or start == end - 1:
                    self.add_arcs(start, end, is_likely)
                log_odds_against += max(self.nodes[start].odds, 0)
        self.nodes[self.node_count].first_arc = self.arc_count
        for at in range(self.arc_count):
            self.arcs[at].score = self.weights[ODDS_WEIGHT] * self.nodes[self.arcs[at].end].odds
            for start in range(self.arcs[at].feature_count):
                self.arcs[at].score += self.weights[self.arcs[at].features[start]]

    cdef void add_node(self, int letter, int letters, float odds) noexcept nogil:
        cdef Node* node = &self.nodes[self.node_count]
        cdef int reach, first, last, byte = self.places[letter]
        cdef uint64_t before = 0, after = 0
        self.node_count += 1
        node.byte, node.letter, node.odds = byte, letter, odds
        node.head = hash_text(self.word, byte)
        node.tail = hash_text(self.word + byte, self.size - byte)
        for reach in range(CONTEXT + 2):
            first, last = max(letter - reach - 1, 0), max(letter - reach, 0)
            node.letters[reach] = hash_text(
                self.word + self.places[first], self.places[last] - self.places[first]
            )
        for reach in range(CONTEXT):
            first, last = min(letter + reach, letters), min(letter + reach + 1, letters)
            before = mix(before, node.letters[reach])
            after = extend(
                after + 1, self.word + self.places[first], self.places[last] - self.places[first]
            )
            node.before[reach], node.after[reach] = before, after

    cdef void add_arcs(self, int start, int end, bint with_edits) noexcept nogil:
        """The arcs of one morph."""
        cdef int left = self.nodes[start].letter, right = self.nodes[end].letter
        cdef int size, first = self.arc_count
        cdef Arc arc
        if self.arc_count >= MOST_ARCS - MOST_NODES and start < end - 1:
            return
        arc.start, arc.end, arc.edit, arc.is_prefixed = start, end, NONE, False
        arc.kept_start, arc.kept_end = self.places[left], self.places[right]
        arc.morpheme = hash_text(self.word + arc.kept_start, arc.kept_end - arc.kept_start)
        self.add_arc(&arc, False, first)
        if not with_edits:
            return
        self.add_edited(&arc, WHOLE, left, right, first)
        for size in range(1, min(LONGEST_EDIT, right - left) + 1):
            self.add_edited(&arc, ENDING, right - size, right, first)
            self.add_edited(&arc, BEGINNING, left, left + size, first)

    cdef void add_edited(self, Arc* arc, int kind, int start, int end, int first) noexcept nogil:
        """An arc for each edit of the letters from `start` to `end`."""
        start, end = self.places[start], self.places[end]
        cdef uint64_t source = hash_text(self.word + start, end - start), kept = 0
        cdef int32_t edit = self.stats.get(mix(kind, source)) - 1
        cdef const uint8_t* text
        cdef Py_ssize_t width
        cdef uint64_t morphemes[MOST_TARGETS]
        cdef int at, count
        if not 0 <= edit < self.stats.sources.size:  # a file can make a count share this key
            return
        arc.is_prefixed = kind == BEGINNING
        arc.kept_start = end if arc.is_prefixed else self.nodes[arc.start].byte
        arc.kept_end = self.nodes[arc.end].byte if arc.is_prefixed else start
        if not arc.is_prefixed:
            kept = hash_text(self.word + arc.kept_start, arc.kept_end - arc.kept_start)
        count = min(self.stats.run_ends[edit] - edit, MOST_TARGETS)
        for at in range(count):  # all searches start at once, so that their cache misses overlap
            text = self.stats.targets.text(edit + at)
            width = self.stats.targets.width(edit + at) - 1
            morphemes[at] = extend(kept, text + 1, width)
            if arc.is_prefixed:
                morphemes[at] = extend(morphemes[at], self.word + end, arc.kept_end - end)
            self.stats.index.warm(mix(MORPHEME, morphemes[at]))
        for at in range(count):
            arc.edit, arc.morpheme = edit + at, morphemes[at]
            width = self.stats.targets.width(arc.edit) - 1 + arc.kept_end - arc.kept_start
            if not 0 < width <= MOST_BYTES or self.arc_count >= MOST_ARCS - MOST_NODES:
                continue
            if kind != WHOLE or self.stats.get(mix(mix(SPELLING, source), arc.morpheme)):
                self.add_arc(arc, self.stats.targets.text(arc.edit)[0] == KNOWN_ONLY, first)

    cdef void add_arc(self, const Arc* arc, bint must_be_known, int first) noexcept nogil:
        """Unless an arc from number `first` on has the same morpheme."""
        cdef Arc* added = &self.arcs[self.arc_count]
        cdef int32_t count = self.stats.get(mix(MORPHEME, arc.morpheme))
        cdef int at, listed = count >= LISTED
        if must_be_known and not count:
            return
        for at in range(first, self.arc_count):
            if self.arcs[at].morpheme == arc.morpheme:
                return
        added[0] = arc[0]
        added.familiarity, added.change = log_scale(count % LISTED), self.change_of(arc)
        # Whether the word itself is listed tells nothing, as all annotated words may be.
        self.describe(added, listed and arc.morpheme != self.nodes[0].tail)
        for at in range(added.feature_count):
            prefetch(self.weights + added.features[at])
        self.arc_count += 1

    cdef uint64_t change_of(self, const Arc* arc) noexcept nogil:
        """A hash of how morph and morpheme differ, whichever edit found it; 0 if they do not."""
        if arc.edit == NONE:
            return 0
        cdef uint8_t morpheme[MOST_BYTES]
        cdef const uint8_t* morph = self.word + self.nodes[arc.start].byte
        cdef int old = self.nodes[arc.end].byte - self.nodes[arc.start].byte
        cdef int new = self.spell(arc, morpheme), same = 0
        while same < min(old, new) and morph[same] == morpheme[same]:
            same += 1
        while 0 < same < old and not starts_letter(morph[same]):
            same -= 1
        if same:
            return mix(hash_text(morph + same, old - same), hash_text(morpheme + same, new - same))
        while old and new and morph[old - 1] == morpheme[new - 1]:
            old, new = old - 1, new - 1
        return mix(hash_text(morph, old) + 1, hash_text(morpheme, new))

    cdef void describe(self, Arc* arc, int listed) noexcept nogil:
        """The features of an arc. The first number of each only tells its kind from others."""
        cdef const Node* left = &self.nodes[arc.start]
        cdef const Node* right = &self.nodes[arc.end]
        cdef uint64_t morpheme = arc.morpheme, change = arc.change
        cdef uint64_t morph = hash_text(self.word + left.byte, right.byte - left.byte)
        cdef int shift = self.shift, at, spelled = 0, heads = 0, tails = 0
        cdef int size = min(right.letter - left.letter, LONGEST_SIZE), known = arc.familiarity
        cdef int place = (arc.start == 0) + 2 * (right.byte == self.size)
        cdef int shape = place + 4 * (change != 0)
        arc.feature_count = 0
        if known:
            spelled = log_scale(self.stats.get(mix(mix(SPELLING, morph), morpheme)))
        if spelled:
            heads = log_scale(self.stats.get(mix(mix(HEAD, right.head), morpheme)))
            tails = log_scale(self.stats.get(mix(mix(TAIL, left.tail), morpheme)))
            add_feature(arc, shift, 1, morpheme, morph)
            add_feature(arc, shift, 2, mix(heads, shape), min(right.letter, LONGEST_SIZE))
            add_feature(
                arc, shift, 3, mix(tails, shape), min(self.size - left.byte, 2 * LONGEST_SIZE)
            )
        add_feature(arc, shift, 4, mix(known, shape), size)
        add_feature(arc, shift, 5, mix(known, shape), 8 * spelled + listed)
        add_feature(arc, shift, 6, mix(2 * listed + (known > 0), shape), size)
        add_feature(arc, shift, 7, change, place + 4 * listed + 8 * min(known, 2))
        add_feature(arc, shift, 8, mix(change, place), size)
        if known > 1:
            add_feature(arc, shift, 9, morpheme, place)
            for at in range(2):
                add_feature(arc, shift, 10 + at, morpheme, right.after[at])
                add_feature(arc, shift, 12 + at, morpheme, left.before[at])
            add_feature(arc, shift, 14, morpheme, left.before[2])
            add_feature(arc, shift, 15, morpheme, right.tail)
        else:  # what a rare morpheme looks like, and whether a word with it would be listed
            add_feature(arc, shift, 16, mix(left.after[1], known), shape)
            add_feature(arc, shift, 17, mix(left.after[2], known), shape)
            add_feature(arc, shift, 18, mix(right.before[2], known), shape)
            add_feature(arc, shift, 19, mix(change, known), right.tail)
        if arc.start and right.byte < self.size and not arc.is_prefixed:
            add_feature(arc, shift, 20, self.is_listed_up_to(arc), shape)
        for at in range(CONTEXT - 1):
            add_feature(arc, shift, 21 + at, change, mix(right.before[at], place >> 1))
            add_feature(arc, shift, 24 + at, change, right.after[at])
        add_feature(arc, shift, 27, change, mix(right.before[0], right.after[0]))
        add_feature(arc, shift, 28, change, mix(right.before[1], right.after[1]))
        add_feature(arc, shift, 29, change, right.before[CONTEXT - 1])
        if change:  # single letters further back, for vowel harmony
            add_feature(arc, shift, 30, change, right.letters[0] == right.letters[1])
            for at in range(1, CONTEXT + 2):
                add_feature(arc, shift, 31, change, right.letters[at])

    cdef bint is_listed_up_to(self, const Arc* arc) noexcept nogil:
        """Whether the word would be a listed one if it ended with the arc's morpheme."""
        cdef uint8_t morpheme[MOST_BYTES]
        cdef int size = self.spell(arc, morpheme)
        cdef uint64_t word = extend(self.nodes[arc.start].head, morpheme, size)
        return self.stats.get(mix(MORPHEME, word)) >= LISTED

    cdef float link(self, const Arc* left, const Arc* right, uint32_t* features) noexcept nogil:
        """The score of two arcs in a row, and its LINK_FEATURES features."""
        cdef uint64_t first = left.morpheme if left.familiarity else 0
        cdef uint64_t second = right.morpheme if right.familiarity else 0
        cdef int at, seen = 0
        cdef float score = 0
        if first and second:
            seen = log_scale(self.stats.get(mix(mix(SEQUENCE, first), second)))
        features[0] = place_of(mix(first + 40, second), self.shift)
        features[1] = place_of(mix(left.change + 41, second), self.shift)
        seen = 64 * seen + 8 * left.familiarity + right.familiarity
        features[2] = place_of(mix(42, seen), self.shift)
        features[3] = place_of(mix(left.change + 43, right.change), self.shift)
        for at in range(LINK_FEATURES):
            score += self.weights[features[at]]
        return score

    cdef int spell(self, const Arc* arc, uint8_t* text) noexcept nogil:
        """Write an arc's morpheme, of at most MOST_BYTES bytes, and return its size."""
        cdef int kept = arc.kept_end - arc.kept_start, added = 0
        cdef const uint8_t* target
        if arc.edit != NONE:
            added = self.stats.targets.width(arc.edit) - 1
            target = self.stats.targets.text(arc.edit) + 1
            memcpy(text + (0 if arc.is_prefixed else kept), target, added)
        memcpy(text + (added if arc.is_prefixed else 0), self.word + arc.kept_start, kept)
        return kept + added
