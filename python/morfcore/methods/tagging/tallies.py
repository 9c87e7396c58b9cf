"""How often the annotations have a string as a morph, or a cut in a pattern: evidence for the CRF.

A feature's weight hardly grows from words that are cut right without it; a tally counts those too.
In training, each occurrence sees the tally of the others only, as a new word would.
"""

from collections.abc import Iterator

import numpy as np

from morfcore.methods.tagging._regression import REACH
from morfcore.methods.tagging._tagger import MORPH_OFFSET
from morfcore.methods.tagging.sample import PAD, Array, Sample
from morfcore.methods.tagging.weights import OFFSETS, Weights

# Features fall into groups that share weights. A morph has 1, 2, 3 or more letters, or is
# first or last. A cut is before, inside or after a pattern of 2, 3 or more letters.
LONG, FIRST_MORPH, LAST_MORPH, CUT_GROUPS, PLACES = 4, 4, 5, 6, 3
GROUPS = CUT_GROUPS + (LONG - 1) * PLACES
FIGURES = 2  # each tally gives this many numbers
TALLY_PARAMETERS = GROUPS * FIGURES
SEEN_SCALE, SHARE_SCALE = 2, 3  # the figures of morphs weigh this much more than those of cuts
ROUNDING = 1e-6


class Tallies:
    """The counts of how often each feature's cut or morph is in the annotations."""

    def __init__(
        self, sample: Sample, rows: Array, keys: Array, features: Array, gold: Array
    ) -> None:
        """`rows` and `features` are by occurrence; the latter index `keys`, which are distinct.

        `gold` is by row: the share of a word's analyses that have that cut or morph.
        """
        ids, offsets = np.divmod(keys, OFFSETS)
        sizes, places = sample.sizes[ids].astype(np.int64), sample.places[ids]
        opens, closes = (sample.letters[at] == PAD for at in (places, places + sizes - 1))
        is_morph = offsets == MORPH_OFFSET
        bands = np.minimum(sizes, LONG)
        groups = np.where(
            is_morph,
            np.select([opens, closes], [FIRST_MORPH, LAST_MORPH], bands - 1),
            CUT_GROUPS + (bands - 2) * PLACES + (offsets > 0) + (offsets == sizes),
        )
        # Other patterns would only swell the model.
        useful = (sizes > 1) & (sample.counts[ids] > 1) & (opens | closes | (sizes <= REACH))
        kept = is_morph | useful
        self.keys, self.groups = keys[kept], groups[kept].astype(np.int32)
        self.rows = rows[kept[features]].astype(np.int32)
        self.features = (kept.cumsum(dtype=np.int32) - 1)[features[kept[features]]]
        self.gold = gold[self.rows]

    def entries(self, counted: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Rows, columns and values for the CRF's matrix, if only a mask of the rows is tallied."""
        own = counted[self.rows]
        hits, totals = (
            np.bincount(self.features, part)[self.features] - part
            for part in (own * self.gold, own)
        )
        groups = self.groups[self.features]
        for figure, values in enumerate(_figures(groups, hits, totals)):
            kept = values != 0
            yield self.rows[kept], groups[kept] * FIGURES + figure, values[kept]

    def weights(self, parameters: Array) -> Weights:
        """The tagger that the parameters stand for, with all rows tallied."""
        figures = _figures(
            self.groups, np.bincount(self.features, self.gold), np.bincount(self.features)
        )
        factors = parameters.reshape(GROUPS, FIGURES)[self.groups]
        return Weights(self.keys, (np.column_stack(list(figures)) * factors).sum(1))


def _figures(groups: Array, hits: Array, totals: Array) -> Iterator[Array]:
    """Of a morph, whether and how often it is one; of a cut, how often it is made, and how not."""
    is_morph, made = groups < CUT_GROUPS, hits / (totals + 1)
    yield np.where(is_morph, SEEN_SCALE * (hits > ROUNDING), made)
    yield np.where(is_morph, SHARE_SCALE * made, (totals - hits) / (totals + 1))
