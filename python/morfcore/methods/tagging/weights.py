"""A tagger's weights while they are learned, and the model that they become."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._strings import Strings
from morfcore.core.threads import stop_if_cancelled
from morfcore.methods.tagging._regression import REACH, Regression
from morfcore.methods.tagging._tagger import MORPH_OFFSET, WEIGHT_UNIT
from morfcore.methods.tagging.labels import Uses, label
from morfcore.methods.tagging.model import TaggerModel
from morfcore.methods.tagging.sample import Array, Sample, ranges, shuffled
from morfcore.orthography._orthography import Orthography

OFFSETS = MORPH_OFFSET + 1  # a pattern can have this many offsets
FEWEST = 2  # `Distilled` weighs the patterns of up to REACH letters that occur this often
LEARNING_RATE = 0.3
EPOCHS = 2
EXTRA_STEPS, MOST_EPOCHS = 20_000, 30  # a short list needs more passes
NEGLIGIBLE = 0.05  # smaller weights are not saved
# A long pattern seldom occurs in a new word, yet there are so many that they crowd the cache.
LONG_PATTERN = 9  # letters, with any pads
NEGLIGIBLE_IF_LONG = 0.5
STEM_BITS, STEM_LETTERS = 11, 3  # a string that has neither is too short to be a stem
SHORT_WORD_LOG_ODDS = -5.0  # added to the log odds of a cut in such a word


def feature_keys(ids: Array, offsets: Array | int) -> Array:
    """One number for each pattern's id and offset within it, which sorts as the pair does."""
    keys: Array = ids.astype(np.int64) * OFFSETS + offsets
    return keys


class Weights(NamedTuple):
    """The features and priors of a tagger, whose patterns are substrings of a sample."""

    keys: Array  # from `feature_keys`, distinct and ascending
    values: Array
    priors: Array = np.zeros(LONGEST_TAGGED_WORD + 1)  # any cut's, then each morph length's

    def plus(self, others: Sequence["Weights"]) -> "Weights":
        """The sum of the features, with these priors."""
        keys = np.concatenate([self.keys, *(other.keys for other in others)])
        keys.sort()
        keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
        sums = np.zeros(len(keys))
        for piece in (self, *others):
            sums[np.searchsorted(keys, piece.keys)] += piece.values
        return Weights(keys, sums, self.priors)

    def at(self, keys: Array) -> Array:
        """The weights of these features; 0 for any that is missing."""
        places = np.searchsorted(self.keys, keys)
        found = places < len(self.keys)
        found[found] = self.keys[places[found]] == keys[found]
        values = np.zeros(len(keys), self.values.dtype)
        values[found] = self.values[places[found]]
        return values


class Distilled:
    """A tagger that imitates the probability of a cut before each letter of the sample.

    It generalises to other words, and smooths away cuts that similar words do not share.
    """

    def __init__(self, sample: Sample, cuts: Array, seed: int) -> None:
        ids = np.flatnonzero((sample.sizes <= REACH) & (sample.counts >= FEWEST))
        self._regression = Regression(sample.table, np.r_[0, ids].astype(np.int64))
        targets, size = np.ascontiguousarray(cuts, np.float32), len(sample.words)
        for epoch in range(min(EPOCHS + EXTRA_STEPS // size, MOST_EPOCHS)):
            stop_if_cancelled()
            self._regression.learn(targets, shuffled(size, seed + epoch), LEARNING_RATE)
        owners, offsets = ranges(sample.sizes[ids].astype(np.int64) + 1)
        bias, values = np.split(self._regression.weights(), [1])
        priors = np.r_[bias, np.zeros(LONGEST_TAGGED_WORD)]
        self.weights = Weights(feature_keys(ids[owners], offsets), values, priors)

    def scores(self, words: Array) -> Array:
        """By letter, the log odds of a cut in these words."""
        return self._regression.predict(words.astype(np.int32))


def word_features(sample: Sample, words: Array) -> Array:
    """The key of a whole-word feature for each place inside each of these words."""
    widths = sample.widths[words]
    owners, places = ranges(widths - 3)
    return feature_keys(sample.ids(words, 0, widths)[owners], places + 2)


def short_words_whole(sample: Sample) -> Weights:
    """Weights against cuts in words too short for a stem, which only seem to end in an affix."""
    keys = word_features(sample, np.flatnonzero(sample.widths - 2 < _shortest_stem(sample)))
    return Weights(keys, np.full(len(keys), SHORT_WORD_LOG_ODDS))


def _shortest_stem(sample: Sample) -> int:
    return min(STEM_LETTERS, ceil(STEM_BITS / sample.entropy))


def build(
    sample: Sample,
    weights: Weights,
    categories: Array,
    orthography: Orthography,
    details: Mapping[str, Any],
) -> TaggerModel:
    """The model, whose lexicon holds the morphs of the sample as the weights cut it."""
    sections = _feature_sections(sample, weights) | _pack("morphs", Strings()) | {"counts": b""}
    draft = TaggerModel(sections, orthography, details)
    uses = Uses.of(sample, draft.cutter)
    counts = uses.counts(label(sample, uses, categories, _shortest_stem(sample)))
    order = sample.alphabetical(uses.ids)
    lexicon = _pack("morphs", sample.strings(uses.ids[order]))
    return draft.with_lexicon(lexicon | {"counts": counts[order].astype("<u4").tobytes()})


def _feature_sections(sample: Sample, weights: Weights) -> dict[str, bytes]:
    is_long = sample.sizes[weights.keys // OFFSETS] >= LONG_PATTERN
    kept = np.abs(weights.values) > np.where(is_long, NEGLIGIBLE_IF_LONG, NEGLIGIBLE)
    ids, offsets = np.divmod(weights.keys[kept], OFFSETS)
    # Every letter is a pattern, by which the model tells punctuation that it has seen.
    is_used = sample.sizes == 1
    is_used[ids] = True
    used = np.flatnonzero(is_used)
    used = used[sample.alphabetical(used)]
    ranks = np.zeros(len(sample.sizes), np.int32)
    ranks[used] = np.arange(len(used))
    order = np.argsort(feature_keys(ranks[ids], offsets))
    return _pack("patterns", sample.strings(used)) | {
        "taps": np.bincount(ranks[ids], minlength=len(used)).astype(np.uint8).tobytes(),
        "offsets": offsets[order].astype(np.uint8).tobytes(),
        "weights": _fixed_point(weights.values[kept][order]),
        "priors": _fixed_point(weights.priors),
    }


def _fixed_point(values: Array) -> bytes:
    limit = np.iinfo(np.int16).max
    return bytes(np.rint(values * WEIGHT_UNIT).clip(-limit, limit).astype("<i2").data)


def _pack(name: str, strings: Strings) -> dict[str, bytes]:
    text, ends = strings.pack()
    return {name: text, f"{name}_bytes": np.diff(ends, prepend=0).astype(np.uint8).tobytes()}
