"""What training knows of a corpus: its distinct units, each with a weight."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings

Array: TypeAlias = NDArray[Any]

# Morphs matter to a unit by its weight to this power. So frequent words stay whole, where a cut
# would cost many tokens, and rare ones part at their morphs.
MORPH_POWER = 0.5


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
        return cls(texts, weights, dampened * (weights.sum() / dampened.sum()), counts)

    def sample(self, most: int) -> "Units":
        """At most `most` units: the heavy ones, and evenly spread others that stand for all."""
        if len(self.texts) <= most:
            return self
        falling = np.sort(self.weights)[::-1]
        # If the first i are certain, the others share the remaining places by their weights.
        thresholds = np.cumsum(falling[::-1])[::-1][:most] / np.arange(most, 0, -1)
        threshold = thresholds[np.argmax(falling[:most] <= thresholds)]
        chances = np.minimum(self.weights / threshold, 1)
        passed = np.floor(np.cumsum(np.where(chances < 1, chances, 0)))
        ids = np.flatnonzero((chances == 1) | (np.diff(passed, prepend=0) > 0))
        return Units(
            self.texts.take(ids.astype(np.int32).data),
            self.weights[ids] / chances[ids],
            self.morph_weights[ids] / chances[ids],
            self.counts[ids],
        )
