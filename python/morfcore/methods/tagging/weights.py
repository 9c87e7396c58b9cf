"""A tagger's weights while they are learned, and the model that they become."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core.threads import stop_if_cancelled
from morfcore.methods.tagging._tagger import MORPH_OFFSET, WEIGHT_UNIT
from morfcore.methods.tagging.labels import Uses, label
from morfcore.methods.tagging.model import TaggerModel
from morfcore.methods.tagging.sample import Array, Sample, ranges, shuffled
from morfcore.orthography._orthography import Orthography

OFFSETS = MORPH_OFFSET + 1  # a pattern can have this many offsets
REACH = 5  # `distil` weighs patterns of up to this many letters
FEWEST = 2  # such a pattern must occur this often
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
        found = np.append(self.keys, -1)[places] == keys
        return np.where(found, np.append(self.values, 0)[places], 0)


def distil(sample: Sample, cuts: Array, seed: int) -> Weights:
    """A tagger that imitates the probability of a cut before each letter of the sample.

    It generalises to other words, and smooths away cuts that similar words do not share.
    """
    ids = np.flatnonzero((sample.sizes <= REACH) & (sample.counts >= FEWEST))
    owners, offsets = ranges(sample.sizes[ids].astype(np.int64) + 1)
    slots = np.zeros(len(sample.sizes), np.int32)
    slots[ids] = 1 + np.flatnonzero(offsets == 0)
    rows = np.zeros((1 + len(owners), 2), np.float32)
    targets, size = np.ascontiguousarray(cuts, np.float32), len(sample.words)
    for epoch in range(min(EPOCHS + EXTRA_STEPS // size, MOST_EPOCHS)):
        stop_if_cancelled()
        order = shuffled(size, seed + epoch)
        sample.table.regress(targets, order, slots, rows, REACH, LEARNING_RATE)
    priors = np.r_[rows[0, 0], np.zeros(LONGEST_TAGGED_WORD)]
    return Weights(feature_keys(ids[owners], offsets), rows[1:, 0], priors)


def boundary_scores(sample: Sample, tagger: Weights, words: Array) -> Array:
    """By letter, the log odds of a cut in these words, under a tagger that `distil` made."""
    firsts = np.flatnonzero(tagger.keys % OFFSETS == 0)
    slots = np.zeros(len(sample.sizes), np.int32)
    slots[tagger.keys[firsts] // OFFSETS] = 1 + firsts
    weights = np.r_[tagger.priors[0], tagger.values].astype(np.float32)
    scores = np.zeros(len(sample.letters), np.float32)
    sample.table.predict(words.astype(np.int32), slots, weights, REACH, scores)
    return scores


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
    sections = _feature_sections(sample, weights)
    draft = TaggerModel(sections | _pack("morphs", []) | {"counts": b""}, orthography, details)
    uses = Uses.of(sample, draft.cutter.segment_batch(sample.words))
    counts = uses.counts(label(sample, uses, categories, _shortest_stem(sample)))
    morphs, order = _in_order(sample, uses.ids)
    sections |= _pack("morphs", morphs) | {"counts": counts[order].astype("<u4").tobytes()}
    return TaggerModel(sections, orthography, details)


def _feature_sections(sample: Sample, weights: Weights) -> dict[str, bytes]:
    is_long = sample.sizes[weights.keys // OFFSETS] >= LONG_PATTERN
    kept = np.abs(weights.values) > np.where(is_long, NEGLIGIBLE_IF_LONG, NEGLIGIBLE)
    ids, offsets = np.divmod(weights.keys[kept], OFFSETS)
    # Every letter is a pattern, by which the model tells punctuation that it has seen.
    is_used = sample.sizes == 1
    is_used[ids] = True
    used = np.flatnonzero(is_used)
    patterns, alphabetical = _in_order(sample, used)
    ranks = np.zeros(len(sample.sizes), np.int32)
    ranks[used[alphabetical]] = np.arange(len(used))
    order = np.argsort(ranks[ids], kind="stable")
    return _pack("patterns", patterns) | {
        "taps": np.bincount(ranks[ids], minlength=len(used)).astype(np.uint8).tobytes(),
        "offsets": offsets[order].astype(np.uint8).tobytes(),
        "weights": _fixed_point(weights.values[kept][order]),
        "priors": _fixed_point(weights.priors),
    }


def _in_order(sample: Sample, ids: Array) -> tuple[list[str], list[int]]:
    """The strings with these ids in code point order, and the place of each among the ids."""
    strings = sample.strings(ids)
    order = sorted(range(len(strings)), key=strings.__getitem__)
    return [strings[at] for at in order], order


def _fixed_point(values: Array) -> bytes:
    limit = np.iinfo(np.int16).max
    return bytes(np.rint(values * WEIGHT_UNIT).clip(-limit, limit).astype("<i2").data)


def _pack(name: str, strings: Sequence[str]) -> dict[str, bytes]:
    encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
    return {name: b"".join(encoded), f"{name}_bytes": bytes(map(len, encoded))}
