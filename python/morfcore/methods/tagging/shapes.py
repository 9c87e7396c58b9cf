"""Weights that similar short strings share, so that an annotated -ssa also speaks for -ssä."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from morfcore.methods.tagging._tagger import MORPH_OFFSET
from morfcore.methods.tagging.sample import PAD, Array, Sample, ranges
from morfcore.methods.tagging.weights import Weights, feature_keys

LONGEST_SHAPE = 4  # letters, with any pads
COMMON_LETTERS = 64  # only so many can be vowels
VOWEL, CONSONANT, NOTHING = -1, -2, -3  # no code points
# The prior's width for each kind of shape, against that for letter contexts
SYLLABIC_SCALE, CONSONANTS_SCALE, VOWELS_SCALE, EDGE_SCALE = 0.3, 0.6, 0.4, 0.5


class Shapes(NamedTuple):
    """One way to group features. Those of one shape share a parameter."""

    features: Weights  # each value is the number of the feature's shape, above 0
    scale: float


def shapes(sample: Sample) -> Iterator[Shapes]:
    """Group by the order of vowels and consonants, by either alone, and by outer letters."""
    ids = np.flatnonzero((sample.sizes > 0) & (sample.sizes <= LONGEST_SHAPE))
    sizes, places = sample.sizes[ids].astype(np.int64), sample.places[ids]
    owners, offsets = ranges(sizes + 2)
    offsets[offsets > sizes[owners]] = MORPH_OFFSET
    keys = feature_keys(ids[owners], offsets)

    letters = sample.letters.astype(np.int64)
    is_vowel = np.isin(letters, vowels(sample))
    classes = np.where(letters == PAD, PAD, np.where(is_vowel, VOWEL, CONSONANT))
    for spelling, scale in (
        (classes, SYLLABIC_SCALE),
        (np.where(is_vowel, classes, letters), CONSONANTS_SCALE),
        (np.where(is_vowel, letters, classes), VOWELS_SCALE),
    ):
        numbers = _number_strings(spelling, places, sizes)
        yield Shapes(Weights(keys, feature_keys(1 + numbers[owners], offsets)), scale)
    short = sizes < LONGEST_SHAPE
    for outer in (letters[places], letters[places + sizes - 1]):
        yield Shapes(Weights(feature_keys(ids[short], MORPH_OFFSET), 1 + outer[short]), EDGE_SCALE)


def vowels(sample: Sample) -> list[int]:
    """Code points, by Sukhotin's algorithm: vowels stand beside consonants more than each other."""
    common = np.argsort(-sample.letter_counts, kind="stable")[:COMMON_LETTERS]
    common = common[sample.letter_counts[common] > 0]
    size = len(common)
    ranks = np.full(len(sample.letter_counts), size)  # for pads and rare letters
    ranks[common] = np.arange(size)
    ranked, pairs = ranks[sample.letters], np.zeros((size + 1, size + 1), np.int64)
    np.add.at(pairs, (ranked[:-1], ranked[1:]), 1)
    neighbours = (pairs + pairs.T)[:size, :size]
    np.fill_diagonal(neighbours, 0)
    surplus, found = neighbours.sum(1), []  # of consonants over vowels beside each letter
    while surplus.max() > 0:
        vowel = surplus.argmax()
        found.append(int(common[vowel]))
        surplus -= 2 * neighbours[vowel]
        surplus[vowel] = 0
    return found


def _number_strings(spelling: Array, places: Array, sizes: Array) -> Array:
    """The same number for strings that are spelled alike."""
    numbers = np.zeros(len(places), np.int64)
    for at in range(LONGEST_SHAPE):
        signs = np.where(at < sizes, spelling.take(places + at, mode="clip"), NOTHING)
        signs -= signs.min()
        _, numbers = np.unique(numbers * (signs.max() + 1) + signs, return_inverse=True)
    return numbers
