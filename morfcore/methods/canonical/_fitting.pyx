"""Fits the weights of the lattice of morphemes.

An example must look as a new word will. So it is taken out of the counts while it is learned, and
the odds of its cuts come from a classifier that has not seen it, in place of the tagger, which has.
"""

from array import array

cimport cython
from libc.math cimport exp
from libc.stdint cimport int32_t, uint32_t

from morfcore.core._letters cimport count_letters
from morfcore.methods.canonical._candidates cimport (
    LINK_FEATURES,
    MOST_ARCS,
    ODDS_WEIGHT,
    Arc,
    MorphemeLattice,
)
from morfcore.methods.canonical._contexts cimport CUT_FEATURES, Letters, describe_cut, read_letters
from morfcore.methods.canonical._descent cimport Descent, potential
from morfcore.methods.canonical._statistics cimport Example, Statistics, read_example

cdef double NEGLIGIBLE = 1e-6  # an arc with less probability than this is not worth a step


@cython.final
cdef class Fitter:
    """Learns from the examples in `stats`. It changes their counts, so it is for one thread."""

    cdef Statistics stats
    cdef Descent descent
    cdef MorphemeLattice lattice
    cdef int bits
    cdef long long[::1] starts  # where each example's odds start
    cdef float[::1] odds

    def __cinit__(self, Statistics stats not None, int bits, double rate):
        cdef Example example
        cdef int32_t id
        self.stats, self.bits, self.descent = stats, bits, Descent(bits, rate)
        self.descent.values[ODDS_WEIGHT] = 1
        self.lattice = MorphemeLattice(stats, self.descent.weights)
        self.starts = array("q", [0]) * (stats.examples.size + 1)
        for id in range(stats.examples.size):
            read_example(stats.examples, id, &example)
            self.starts[id + 1] = self.starts[id] + count_letters(example.word, example.size)
        self.odds = array("f", [0]) * (self.starts[stats.examples.size] + 1)

    @property
    def weights(self):
        """The weights that have been learned so far."""
        return self.descent.weights

    def hold_out(self, int fold, int folds, int epochs, double rate):
        """Give the examples of one fold their odds, by logistic regression on all the others.

        Returns the classifier's weights; with the fold -1, it learns from all examples. Threads
        may run this for different folds at once.
        """
        cdef Descent descent = Descent(self.bits, rate)
        cdef Example example
        cdef int32_t id
        cdef int epoch
        with nogil:
            for epoch in range(epochs + 1):
                for id in range(self.stats.examples.size):
                    if (id % folds == fold) == (epoch == epochs):
                        read_example(self.stats.examples, id, &example)
                        classify_cuts(
                            &example, descent, 64 - self.bits,
                            &self.odds[self.starts[id]] if epoch == epochs else NULL,
                        )
        return descent.weights

    def learn(self, int32_t start, int32_t stop):
        """Take a step for each of these examples."""
        cdef Example example
        cdef int32_t id
        with nogil:
            for id in range(max(start, 0), min(stop, self.stats.examples.size)):
                read_example(self.stats.examples, id, &example)
                if example.size:
                    self.stats.count_example(&example, -1)
                    self.lattice.build(example.word, example.size, &self.odds[self.starts[id]])
                    follow_gradient(self.lattice, &example, self.descent)
                    self.stats.count_example(&example, 1)


cdef void classify_cuts(
    const Example* example, Descent descent, int shift, float* odds
) noexcept nogil:
    """Write the log odds of a cut after each letter but the last; without `odds`, learn them."""
    cdef Letters letters
    cdef uint32_t features[CUT_FEATURES]
    cdef int at, i, pair = 0
    cdef double score
    cdef bint is_cut
    read_letters(example.word, example.size, &letters)
    for at in range(1, letters.count):
        describe_cut(&letters, at, shift, features)
        score = 0
        for i in range(CUT_FEATURES):
            score += descent.values[features[i]]
        is_cut = letters.places[at] == example.pairs[pair].end
        pair += is_cut
        if odds:
            odds[at - 1] = score
        else:
            descent.step(features, CUT_FEATURES, is_cut - 1 / (1 + exp(-score)))


cdef bint find_path(MorphemeLattice lattice, const Example* example, bint* is_right) noexcept nogil:
    """Mark the arcs of the annotated analysis. False if the lattice lacks one."""
    cdef int at, pair = 0
    cdef const Arc* arc
    for at in range(lattice.arc_count):
        arc = &lattice.arcs[at]
        is_right[at] = (
            pair < example.count
            and arc.morpheme == example.pairs[pair].morpheme
            and lattice.nodes[arc.start].byte == example.pairs[pair].start
            and lattice.nodes[arc.end].byte == example.pairs[pair].end
        )
        pair += is_right[at]
    return pair == example.count


cdef void follow_gradient(
    MorphemeLattice lattice, const Example* example, Descent descent
) noexcept nogil:
    """One step up the log likelihood of the annotated path, by the forward-backward algorithm."""
    cdef bint is_right[MOST_ARCS]
    cdef double forward[MOST_ARCS]   # the sum over all paths that end with an arc
    cdef double backward[MOST_ARCS]  # the sum over all paths after it
    cdef uint32_t features[LINK_FEATURES]
    cdef uint32_t odds_weight = ODDS_WEIGHT
    cdef const Arc* arc
    cdef double own, onward, slope, total = 0, odds_slope = 0
    cdef int at, other, first, last
    if not find_path(lattice, example, is_right):
        return
    for at in range(lattice.arc_count):
        arc = &lattice.arcs[at]
        first, last = lattice.nodes[arc.start].first_arc, lattice.nodes[arc.start + 1].first_arc
        own = arc.start == 0
        for other in range(first, last):
            own += forward[other] * potential(lattice.link(&lattice.arcs[other], arc, features))
        forward[at] = own * potential(arc.score)
        backward[at] = arc.end == lattice.node_count - 1
        total += forward[at] * backward[at]
    if not 0 < total < 1e300:
        return
    for at in range(lattice.arc_count - 1, -1, -1):
        arc = &lattice.arcs[at]
        first, last = lattice.nodes[arc.start].first_arc, lattice.nodes[arc.start + 1].first_arc
        own = potential(arc.score) * backward[at]
        if not is_right[at] and forward[at] * backward[at] < NEGLIGIBLE * total:
            continue
        for other in range(first, last):
            onward = own * potential(lattice.link(&lattice.arcs[other], arc, features))
            backward[other] += onward
            slope = (is_right[at] and is_right[other]) - min(forward[other] * onward / total, 1)
            descent.step(features, LINK_FEATURES, slope)
        slope = is_right[at] - min(forward[at] * backward[at] / total, 1)
        descent.step(arc.features, arc.feature_count, slope)
        odds_slope += slope * lattice.nodes[arc.end].odds
    descent.step(&odds_weight, 1, odds_slope)
