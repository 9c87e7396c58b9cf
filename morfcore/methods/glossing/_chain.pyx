"""A linear-chain CRF (Lafferty et al. 2001) that chooses among the labels that a form has had.

A sentence is a row of `Item`s. A candidate, which is a form with one of its labels, is scored by

- how often it was seen in each of its contexts, with weights that all candidates share;
- whether the translation has a cue of its label;
- hashed features of the contexts, of the forms around it, and of the translation's words;
- a hashed feature of its label after the label before.

A sentence is taken out of the counts while it is learned, so that it looks as a new one will.
"""

from array import array

cimport cython
from libc.math cimport fabs, log
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport abs

from morfcore.core._index cimport NONE
from morfcore.core._memory cimport Buffer
from morfcore.core._pairs cimport Pairs, hash_pair
from morfcore.methods.canonical._descent cimport Descent, potential
from morfcore.methods.canonical._statistics cimport mix

cdef enum:
    WIDTH = 24  # the most candidates of a form
    CUES = 3  # of a label
    CONTEXTS = 13
    REACH = 16  # the items on each side whose forms are features
    NEAR = 6  # and those that also count whatever their side
    MOST_TRANSLATED = 64  # the words of a translation that give hashed features
    # The first weights are shared: two for each context, and then those of the translation.
    CUED = 2 * CONTEXTS
    SHARED = CUED + 4
    MOST_FEATURES = 2 * CONTEXTS + 4 * REACH + MOST_TRANSLATED

MOST_CANDIDATES, MOST_CUES = WIDTH, CUES

cdef double SMOOTHING = 0.3  # is added to each count
cdef double FIRST_WEIGHT = 0.2  # of each context's count, so that a few sentences give a lookup
cdef double DAMPING = 0.3  # of the hashed features' steps, as they would learn the texts by heart


cdef struct Item:
    int32_t form  # its number; 0 for one that was never seen
    uint32_t spelling, word  # hashes of the form and of its whole word
    int32_t before, after  # how many items of its word stand before it, and after it
    int32_t given  # its candidate, or NONE if that is to be chosen


cdef struct Label:
    uint32_t name  # a hash
    uint32_t cues[CUES]  # hashes of the stems of its words; 0 for none


cdef struct Sentence:
    const Item* items
    const uint32_t* translation  # hashes of stems
    int size, translated


cdef struct Features:
    float shared[SHARED]
    uint32_t hashed[MOST_FEATURES]
    int count


cdef struct Column:  # of the trellis
    int first, size  # its candidates
    double potentials[WIDTH]
    double forward[WIDTH]
    double backward[WIDTH]
    int best_before[WIDTH]


cdef Sentence view(bytes items, bytes translation):
    return Sentence(
        <const Item*><const char*>items, <const uint32_t*><const char*>translation,
        len(items) // sizeof(Item), len(translation) // sizeof(uint32_t),
    )


cdef inline uint64_t spelling_at(const Sentence* sentence, int at) noexcept:
    return sentence.items[at].spelling if 0 <= at < sentence.size else 1


cdef inline uint64_t word_at(const Sentence* sentence, int at) noexcept:
    return sentence.items[at].word if 0 <= at < sentence.size else 1


cdef void find_contexts(const Sentence* sentence, int at, uint32_t* contexts) noexcept:
    """Write a hash of each context of an item."""
    cdef const Item* item = &sentence.items[at]
    cdef int last_before = at - item.before - 1, first_after = at + item.after + 1, kind
    cdef uint64_t left = spelling_at(sentence, at - 1) if item.before else 0
    cdef uint64_t right = spelling_at(sentence, at + 1) if item.after else 0
    cdef uint64_t place = (item.before > 0) + 2 * (item.after > 0)
    cdef uint64_t word = mix(item.word, item.before)
    cdef uint64_t[CONTEXTS] found = [
        0,
        place,
        left,
        right,
        mix(mix(1, left), right),
        word,
        mix(word_at(sentence, last_before), place),
        mix(word_at(sentence, first_after), place),
        mix(spelling_at(sentence, last_before), place),
        mix(spelling_at(sentence, first_after), place),
        mix(word, word_at(sentence, last_before)),
        mix(word, word_at(sentence, first_after)),
        mix(spelling_at(sentence, first_after - 1), place),
    ]
    for kind in range(CONTEXTS):
        contexts[kind] = mix(mix(1, kind), found[kind]) >> 32


@cython.final
cdef class Chain:
    """Form `f` has the candidates from `starts[f]` up to `starts[f + 1]`, each with its `Label`.

    `counts` has triples of a candidate, a context and a count. Any number of threads may `choose`.
    """

    cdef const int32_t[::1] starts
    cdef const uint32_t[::1] label_fields
    cdef const Label* labels
    cdef const float[::1] weights
    cdef Pairs seen  # of a candidate and a context
    cdef Buffer count_memory
    cdef int32_t* counts  # by the id in `seen`

    def __cinit__(self, starts, labels, const int32_t[::1] counts not None, weights):
        cdef Py_ssize_t at
        self.starts, self.label_fields, self.weights = starts, labels, weights
        if len(starts) < 2 or starts[0] or starts[len(starts) - 1] * (1 + CUES) != len(labels):
            raise ValueError("the glosses do not fit their forms")
        for at in range(1, len(starts)):
            if not 0 < <Py_ssize_t>self.starts[at] - self.starts[at - 1] <= WIDTH:
                raise ValueError("a form has no glosses, or too many")
        if len(weights) <= SHARED or len(counts) % 3:
            raise ValueError("the weights of the glosses are cut short")
        self.labels = <const Label*>&self.label_fields[0]
        self.seen, self.count_memory = Pairs(), Buffer()
        for at in range(0, len(counts), 3):
            self.add_count(counts[at], counts[at + 1], max(counts[at + 2], 0))

    def packed_counts(self):
        """The counts, as the constructor takes them."""
        triples = array("i")
        for id in range(self.seen.size):
            triples.extend((self.seen.items[id].first, self.seen.items[id].second, self.counts[id]))
        return triples

    def prepare(self, Descent descent not None, list sentences):
        """Count the given candidates of all sentences, and set the first weights."""
        cdef Sentence sentence
        for items, translation in sentences:
            sentence = view(items, translation)
            self.check(&sentence)
            self.count(&sentence, 1)
        for kind in range(CONTEXTS):
            descent.values[kind] = FIRST_WEIGHT
        descent.values[CUED] = 1

    def learn(self, Descent descent not None, bytes items not None, bytes translation not None):
        """Take a step for one of the prepared sentences. `descent` holds the chain's weights."""
        cdef Sentence sentence = view(items, translation)
        self.check(&sentence)
        self.count(&sentence, -1)
        trellis = self.trellis(&sentence, False)
        self.follow_gradient(&sentence, <Column*><char*>trellis, descent)
        self.count(&sentence, 1)

    def choose(self, bytes items not None, bytes translation not None):
        """The candidate of each item, by the Viterbi algorithm."""
        cdef Sentence sentence = view(items, translation)
        cdef int at, own, other, best = 0
        cdef double value
        self.check(&sentence)
        chosen = [0] * sentence.size
        trellis = self.trellis(&sentence, True)
        cdef Column* columns = <Column*><char*>trellis
        cdef Column* column
        for at in range(sentence.size):
            column, best = &columns[at], 0
            for own in range(column.size):
                column.forward[own], column.best_before[own] = at == 0, 0
                for other in range(columns[at - 1].size if at else 0):
                    value = columns[at - 1].forward[other]
                    value *= potential(self.weights[self.link(&sentence, columns, at, other, own)])
                    if value > column.forward[own]:
                        column.forward[own], column.best_before[own] = value, other
                column.forward[own] *= column.potentials[own]
                if column.forward[own] > column.forward[best]:
                    best = own
            normalise(column.forward, column.size)
        for at in range(sentence.size - 1, -1, -1):
            chosen[at] = columns[at].first + best
            best = columns[at].best_before[best]
        return chosen

    cdef int check(self, const Sentence* sentence) except -1:
        cdef const Item* item
        for at in range(sentence.size):
            item = &sentence.items[at]
            if not 0 <= item.form < self.starts.shape[0] - 1:
                raise ValueError("an item has no form")
            if item.given != NONE:
                if not self.starts[item.form] <= item.given < self.starts[item.form + 1]:
                    raise ValueError("an item has the candidate of another form")
        return 0

    cdef int add_count(self, int32_t candidate, int32_t context, int32_t change) except -1:
        cdef int32_t id = self.seen.intern(candidate, context)
        self.counts = <int32_t*>self.count_memory.reserve(self.seen.size * sizeof(int32_t))
        self.counts[id] += change
        return 0

    cdef int count(self, const Sentence* sentence, int change) except -1:
        """Count the candidates in their contexts. A form with only one needs no counts."""
        cdef uint32_t contexts[CONTEXTS]
        cdef const Item* item
        for at in range(sentence.size):
            item = &sentence.items[at]
            if item.given != NONE and self.starts[item.form + 1] - self.starts[item.form] > 1:
                find_contexts(sentence, at, contexts)
                for kind in range(CONTEXTS):
                    self.add_count(item.given, contexts[kind], change)
        return 0

    cdef inline uint32_t feature(self, uint64_t first, uint64_t second) noexcept:
        """The place of a hashed feature's weight."""
        cdef uint64_t hash = mix(mix(1, first), second) >> 32
        return SHARED + (hash * <uint64_t>(self.weights.shape[0] - SHARED) >> 32)

    cdef inline uint32_t link(
        self, const Sentence* sentence, const Column* columns, int at, int other, int own
    ) noexcept:
        """The feature of a candidate at an item, after another at the item before."""
        cdef uint64_t before = self.labels[columns[at - 1].first + other].name
        cdef uint64_t name = self.labels[columns[at].first + own].name
        return self.feature(mix(before, sentence.items[at].before > 0), name)

    cdef void describe(
        self, const Sentence* sentence, int at, int32_t candidate, Features* features
    ) noexcept:
        cdef uint32_t contexts[CONTEXTS]
        cdef const Item* item = &sentence.items[at]
        cdef uint64_t name = self.labels[candidate].name
        cdef int kind, other, side, count = 0
        cdef int32_t id, times
        find_contexts(sentence, at, contexts)
        for kind in range(CONTEXTS):
            self.seen.index.warm(hash_pair(candidate, contexts[kind]))
        for kind in range(CONTEXTS):
            id = self.seen.find(candidate, contexts[kind])
            times = 0 if id == NONE else max(self.counts[id], 0)
            features.shared[kind] = log(1 + times / SMOOTHING) if times else 0
            features.shared[CONTEXTS + kind] = times > 0
            features.hashed[count] = self.feature(name, contexts[kind])
            features.hashed[count + 1] = self.feature(mix(name, item.spelling), contexts[kind])
            count += 2
        for other in range(max(at - REACH, 0), min(at + REACH + 1, sentence.size)):
            if other != at:
                side = 0 if -item.before <= other - at <= item.after else 1 + (other > at)
                features.hashed[count] = self.feature(name + side, sentence.items[other].spelling)
                count += 1
                if side and abs(other - at) <= NEAR:
                    features.hashed[count] = self.feature(name + 4, sentence.items[other].spelling)
                    count += 1
        for other in range(min(sentence.translated, MOST_TRANSLATED)):
            features.hashed[count] = self.feature(name + 3, sentence.translation[other])
            count += 1
        features.count = count
        describe_cues(sentence, at, &self.labels[candidate], &features.shared[CUED])

    cdef bytearray trellis(self, const Sentence* sentence, bint keeps_given):
        """A `Column` for each item, with the potentials of its candidates."""
        cdef bytearray memory = bytearray(sentence.size * sizeof(Column))
        cdef Column* columns = <Column*><char*>memory
        cdef Column* column
        cdef Features features
        cdef const Item* item
        cdef double top
        cdef int at, own, i
        for at in range(sentence.size):
            item, column = &sentence.items[at], &columns[at]
            column.first = self.starts[item.form]
            column.size = self.starts[item.form + 1] - column.first
            if keeps_given and item.given != NONE:
                column.first, column.size = item.given, 1
            top = -1e300
            for own in range(column.size):
                column.potentials[own] = 0
                if column.size > 1:
                    self.describe(sentence, at, column.first + own, &features)
                    for i in range(SHARED):
                        column.potentials[own] += self.weights[i] * features.shared[i]
                    for i in range(features.count):
                        column.potentials[own] += self.weights[features.hashed[i]]
                top = max(top, column.potentials[own])
            for own in range(column.size):
                column.potentials[own] = potential(column.potentials[own] - top)
        return memory

    cdef void follow_gradient(
        self, const Sentence* sentence, Column* columns, Descent descent
    ) noexcept:
        """One step up the log likelihood of the given candidates, by forward-backward."""
        cdef double joint[WIDTH * WIDTH]  # the probability of two candidates in a row
        cdef double slope, onward
        cdef Column* column
        cdef Column* before
        cdef uint32_t feature
        cdef int at, own, other
        cdef bint is_right
        for at in range(sentence.size):
            column = &columns[at]
            for own in range(column.size):
                column.forward[own], column.backward[own] = at == 0, at == sentence.size - 1
                for other in range(columns[at - 1].size if at else 0):
                    onward = potential(self.weights[self.link(sentence, columns, at, other, own)])
                    column.forward[own] += columns[at - 1].forward[other] * onward
                column.forward[own] *= column.potentials[own]
            normalise(column.forward, column.size)
        for at in range(sentence.size - 1, 0, -1):
            column, before = &columns[at], &columns[at - 1]
            for own in range(column.size):
                for other in range(before.size):
                    onward = potential(self.weights[self.link(sentence, columns, at, other, own)])
                    onward *= column.potentials[own] * column.backward[own]
                    before.backward[other] += onward
                    joint[own * before.size + other] = before.forward[other] * onward
            normalise(before.backward, before.size)
            normalise(joint, column.size * before.size)
            if sentence.items[at].given == NONE or sentence.items[at - 1].given == NONE:
                continue
            for own in range(column.size):
                for other in range(before.size):
                    is_right = (
                        column.first + own == sentence.items[at].given
                        and before.first + other == sentence.items[at - 1].given
                    )
                    feature = self.link(sentence, columns, at, other, own)
                    descent.step(&feature, 1, is_right - joint[own * before.size + other])
        for at in range(sentence.size):
            column = &columns[at]
            if column.size > 1 and sentence.items[at].given != NONE:
                for own in range(column.size):
                    joint[own] = column.forward[own] * column.backward[own]
                normalise(joint, column.size)
                for own in range(column.size):
                    slope = (column.first + own == sentence.items[at].given) - joint[own]
                    self.step(sentence, at, column.first + own, slope, descent)

    cdef void step(
        self, const Sentence* sentence, int at, int32_t candidate, double slope, Descent descent
    ) noexcept:
        cdef Features features
        cdef uint32_t shared
        cdef int kind
        if fabs(slope) > 1e-3:
            self.describe(sentence, at, candidate, &features)
            descent.step(features.hashed, features.count, slope * DAMPING)
            for kind in range(SHARED):
                shared = kind
                descent.step(&shared, 1, slope * features.shared[kind])


cdef void describe_cues(
    const Sentence* sentence, int at, const Label* label, float* shared
) noexcept:
    """Whether the translation has any cue of a label, all, or none; and how near the item."""
    cdef int cue, other, found = 0, cues = 0
    cdef double nearness = 0, distance
    cdef bint is_found
    for cue in range(CUES):
        if label.cues[cue] and sentence.translated:
            is_found = False
            for other in range(sentence.translated):
                if sentence.translation[other] == label.cues[cue]:
                    distance = (other + 0.5) / sentence.translated - (at + 0.5) / sentence.size
                    is_found, nearness = True, max(nearness, 1 - fabs(distance))
            cues, found = cues + 1, found + is_found
    shared[0], shared[1] = found > 0, found > 0 and found == cues
    shared[2], shared[3] = cues > 0 and not found, nearness


cdef inline void normalise(double* values, int size) noexcept:
    cdef double total = 0
    for at in range(size):
        total += values[at]
    for at in range(size):
        values[at] /= total
