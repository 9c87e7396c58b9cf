"""What training knows of a corpus: its distinct units, each with a weight."""

import unicodedata
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.tokenizer.trainers._sampling import systematic_sample

Array: TypeAlias = NDArray[Any]

# Morphs matter to a unit by its weight to this power. So frequent words stay whole, where a cut
# would cost many tokens, and rare ones part at their morphs.
MORPH_POWER = 0.25
FIRST_EAST_ASIAN = "\u2e80"


class Units(NamedTuple):
    """Distinct units in code point order. A weight of 1 is that of an average occurrence."""

    texts: Strings
    weights: Array
    morph_weights: Array  # with the same sum as `weights`
    counts: Array  # occurrences, whatever their weights

    @classmethod
    def weighed(cls, texts: Strings, weights: Array, counts: Array) -> "Units":
        """From weights on any scale."""
        weights = weights * (counts.sum() / weights.sum())
        dampened = weights**MORPH_POWER
        dampened *= weights.sum() / dampened.sum()
        return cls(texts, weights, dampened, counts)

    def scripts(self) -> Array:
        """A small number for each unit, which tells the script of its last letter."""
        letters, places = np.unique([ord(text[-1]) for text in self.texts], return_inverse=True)
        names = [_script(chr(letter)) for letter in letters.tolist()]
        numbers: Array = np.unique(names, return_inverse=True)[1][places]
        return numbers

    def sample(self, most: int) -> "Units":
        """At most `most` units: the heavy ones, and evenly spread others that stand for all."""
        if len(self.texts) <= most:
            return self
        ids, threshold = systematic_sample(self.weights, most)
        weights, morph_weights = self.weights[ids], self.morph_weights[ids]
        morph_weights *= np.maximum(threshold / weights, 1)
        np.maximum(weights, threshold, out=weights)
        return Units(self.texts.take(ids.data), weights, morph_weights, self.counts[ids])


def highest(values: Array, count: int) -> Array:
    """Flags for so many of the highest values. The first of equal ones win."""
    if not 0 < count < len(values):
        return np.full(len(values), count > 0)
    least = np.partition(values, -count)[-count]
    flags: Array = values > least
    flags[np.flatnonzero(values == least)[: count - np.count_nonzero(flags)]] = True
    return flags


def widths(texts: Strings) -> Array:
    """The size of each string in bytes."""
    return np.diff(texts.pack()[1], prepend=0).astype(np.int64)


def _script(letter: str) -> str:
    """The first word of a letter's name. Han, kana and Hangul, which words mix, count as one."""
    if unicodedata.category(letter)[0] not in "LM":
        return ""
    return "CJK" if letter >= FIRST_EAST_ASIAN else unicodedata.name(letter, "").partition(" ")[0]
