"""Revises the cuts of the frequent words in the light of their counts.

A frequent word is more often whole than it looks, unless its parts are common in other words too.
A tagger sees a few letters, and so cannot cut `smoother` and keep `mother`. The revision therefore
gives weights to whole words. As in features.py, a cut parts its word into a head and a tail.
"""

from typing import NamedTuple

import numpy as np

from morfcore.methods.tagging._features import SMOOTHING
from morfcore.methods.tagging.combiner import logistic
from morfcore.methods.tagging.sample import Array, Sample, ranges
from morfcore.methods.tagging.weights import Distilled, Weights, word_features

REVISED_WORDS = 25_000  # the most frequent; rarer words would change little, and swell the model
LEAST_CHANGE = 0.05  # in the probability of a cut; smaller changes are not kept
UNSEEN_COUNT = 0.5  # of a side that no other word has, where the rarest word counts 1
MOST_LOG_ODDS, LEAST_VOTE = 6, 0.01  # these bound the tagger's and the combiner's log odds
LOG_RATIOS = (-6, 4)  # the range within which the log of a ratio of counts is kept
# The fit gives probabilities. But a running word is right only if all its cuts are, and for that
# the best threshold is higher than the default, which suits F. So the log odds of a cut fall by
# the first number, and by the second times the word's commonness.
CAUTION = (0.5, 1.0)


class FrequentCuts(NamedTuple):
    """The places inside the frequent words. Arrays have an item, or a row, for each place."""

    words: Array  # the numbers of those words in the sample
    scores: Array  # the tagger's log odds of a cut
    inputs: Array  # what the revision weighs
    caution: Array


class Cuts:
    """The places inside some of the sample's words. Arrays here have an item for each place."""

    def __init__(self, sample: Sample, words: Array) -> None:
        """`words` are their numbers, ascending."""
        self.sample = sample
        owners, places = (part.astype(np.int32) for part in ranges(sample.widths[words] - 3))
        self.words = words.astype(np.int32)[owners]
        self.before = places + 2  # the letters of the padded word that come before the cut
        self.after = sample.widths[self.words] - self.before
        self.letters = sample.starts[self.words] + self.before  # the one that follows the cut

    def context(self, before: Array | int, after: Array | int) -> Array:
        """The id of the string with so many letters on each side, or as many as there are."""
        starts = np.maximum(self.before - before, 0)
        return self.sample.ids(self.words, starts, self.before + np.minimum(after, self.after))


def group_numbers(ids: Array) -> Array:
    """Numbers below `len(ids)` that are equal where the ids are, so that tables stay small."""
    places = np.empty(ids.max(initial=0) + 1, np.int32)
    places[ids] = np.arange(len(ids), dtype=np.int32)
    numbers: Array = places[ids]
    return numbers


class Peers:
    """Groups the cuts by a string, such as their tail."""

    def __init__(self, ids: Array) -> None:
        self.groups = group_numbers(ids)
        self.sizes = np.bincount(self.groups).astype(np.int32)[self.groups]

    def total(self, values: Array) -> Array:
        """For each cut, the sum over its group."""
        return np.bincount(self.groups, values).astype(float, copy=False)[self.groups]

    def mean(self, values: Array) -> Array:
        """For each cut, the smoothed mean over the other cuts of its group."""
        means = self.total(values)
        means -= values
        means /= self.sizes - (1 - SMOOTHING)
        return means


class _Side:
    """What the other frequent words show of the cuts' heads, or of their tails."""

    def __init__(
        self, ids: Array, longer: Array, word_ids: Array, counts: Array, owners: Array, votes: Array
    ) -> None:
        """`longer` reaches one letter over the cut. `word_ids` are the words with this side's pad.

        `word_ids` and `counts` are by word, and `owners` gives each cut's word.
        """
        sides, words = np.split(group_numbers(np.r_[ids, word_ids]), [len(ids)])
        self.peers, alike, size = Peers(sides), Peers(longer), len(sides) + len(words)
        own, as_word = counts[owners], np.bincount(words, counts, size)[sides]

        def branching(values: Array) -> Array:
            """The sum over the words that have this side, and go on with another letter."""
            total: Array = np.maximum(self.peers.total(values) - alike.total(values), 0)
            return total

        # The side's other uses as a morph: `walk` and `walk-ing` support `walk-ed`.
        self.log_uses = np.log1p(branching(votes) + (as_word > 0))
        tokens = branching(votes * own) + as_word + UNSEEN_COUNT
        self.support = np.log(tokens / own).clip(*LOG_RATIOS)
        # The same against all words that go on alike, so that those are revised alike
        self.family_support = np.log(tokens / alike.total(own)).clip(*LOG_RATIOS)
        others = branching(own) + as_word
        self.branching_share = others / (others + own)
        # The whole word may be this side of longer ones, as `mother` is in `mother-hood`.
        longer_words = np.bincount(sides, votes * own, size)[words][owners]
        self.extended_share = longer_words / (longer_words + own)


class Frequencies:
    """What counts say of the frequent words' cuts. After any change, run bench/combiner.py."""

    def __init__(self, sample: Sample, combined: Array) -> None:
        """`combined` has the combiner's probabilities by letter."""
        self._words = words = np.sort(sample.by_frequency[:REVISED_WORDS])
        counts = sample.word_counts[words] / sample.word_counts[words].min()
        cuts, widths = Cuts(sample, words), sample.widths[words]
        owners, before, after = np.searchsorted(words, cuts.words), cuts.before, cuts.after
        self._letters, votes = cuts.letters, combined[cuts.letters]
        heads, tails = (
            _Side(ids, longer, word_ids, counts, owners, votes)
            for ids, longer, word_ids in (
                (
                    cuts.context(before, 0),
                    cuts.context(before, 1),
                    sample.ids(words, 0, widths - 1),
                ),
                (cuts.context(0, after), cuts.context(1, after), sample.ids(words, 1, widths)),
            )
        )
        self._commonness = _commonness(counts)[owners]
        self._repeats = 1 - len(counts) / counts.sum()  # counts say little where few words recur
        self._combined_scores = np.log((votes + LEAST_VOTE) / (1 - votes + LEAST_VOTE))
        head_is_stem = heads.log_uses <= tails.log_uses
        usual_uses = tails.peers.mean(heads.log_uses)
        of_common_word = [
            1,
            heads.log_uses,
            np.where(head_is_stem, heads.family_support, tails.family_support),
            heads.extended_share,
            tails.extended_share,
            # What is usual before this tail, and after this head
            usual_uses,
            usual_uses * heads.support,
            tails.peers.mean(heads.branching_share),
            heads.peers.mean(tails.support),
        ]
        self._of_common_word = [
            (self._commonness * row).astype(np.float32) for row in of_common_word
        ]

    def cuts(self, tagger: Distilled) -> FrequentCuts:
        """Describe the places, with a tagger's scores. All inputs are 0 if all counts are equal."""
        scores = tagger.scores(self._words)[self._letters]
        bounded = scores.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS)
        inputs = np.array(
            [np.ones_like(scores), bounded, self._combined_scores, *self._of_common_word]
        )
        inputs *= self._repeats
        caution = self._repeats * (CAUTION[0] + CAUTION[1] * self._commonness)
        return FrequentCuts(self._words, scores, inputs.T, caution)


def _commonness(counts: Array) -> Array:
    """The share of running words that are rarer than each word; half of the equal ones count."""
    distinct, inverse, words = np.unique(counts, return_inverse=True, return_counts=True)
    tokens = distinct * words
    shares: Array = (tokens.cumsum() - tokens / 2) / tokens.sum()
    return shares[inverse]


def revise(sample: Sample, cuts: FrequentCuts, coefficients: Array) -> Weights:
    """The weights of whole words, to be added to the tagger's."""
    changes = np.einsum("nf,f->n", cuts.inputs, coefficients) - cuts.caution
    kept = np.abs(logistic(cuts.scores + changes) - logistic(cuts.scores)) > LEAST_CHANGE
    return Weights(word_features(sample, cuts.words)[kept], changes[kept])
