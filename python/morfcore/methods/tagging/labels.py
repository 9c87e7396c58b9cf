"""Labels each morph of the sample's words as a prefix, a stem or a suffix."""

from typing import NamedTuple, Self

import numpy as np

from morfcore.core._constants import PRE, STM, SUF
from morfcore.methods.tagging._tagger import Tagger
from morfcore.methods.tagging.sample import PAD, Array, Sample

CATEGORIES = (PRE, STM, SUF)
# Votes for STM weigh less, as a chain that misses a cut takes the affix for part of the stem.
VOTE_WEIGHTS = np.array([[1], [0.8], [1]], np.float32)
# Shares of a morph's uses in which it stands where only a stem can
OFTEN, SELDOM = 0.18, 0.05
FREQUENT_SHARE, FEWEST_USES = 2e-4, 5  # an ending is frequent in this share and number of words
LONG_PREFIX, LONG_SUFFIX = 4, 5  # letters; a common word of this length is hardly such an affix


class Uses(NamedTuple):
    """Each morph in each of the sample's words, in their order."""

    words: Array
    starts: Array  # among the letters of the padded word
    sizes: Array
    morphs: Array  # an index into `ids`
    ids: Array  # of the distinct morphs, ascending

    @classmethod
    def of(cls, sample: Sample, tagger: Tagger) -> Self:
        """As a tagger cuts the words."""
        marks = sample.by_blocks(
            lambda *span: np.frombuffer(tagger.mark_morphs(sample.words, *span), bool)
        )
        places = np.flatnonzero(marks)
        words = np.cumsum(sample.letters[places - 1] == PAD) - 1
        stops = np.minimum(np.r_[places[1:], len(marks)], sample.starts[words + 1] - 1)
        ids, morphs = np.unique(sample.ids_at(places, stops - places), return_inverse=True)
        return cls(words, places - sample.starts[words], stops - places, morphs, ids)

    def voted_labels(self, sample: Sample, categories: Array, weights: Array | int = 1) -> Array:
        """The category that is likeliest over each use's letters, by the chains' `categories`."""
        places = sample.starts[self.words] + self.starts
        votes = np.add.reduceat(categories, places, axis=1, dtype=np.int32)  # pads have none
        labels: Array = (votes * weights).argmax(0)
        return labels

    def counts(self, labels: Array) -> Array:
        """A row for each morph, with its uses in each category."""
        chosen = [self.morphs[labels == label] for label in CATEGORIES]
        return np.column_stack([np.bincount(one, minlength=len(self.ids)) for one in chosen])

    def mean(self, values: Array) -> Array:
        """For each use, the mean over all uses of its morph."""
        means: Array = np.bincount(self.morphs, values) / np.bincount(self.morphs)
        return means[self.morphs]


def label(sample: Sample, uses: Uses, categories: Array, shortest_stem: int) -> Array:
    """The category of each use: the chains' vote, corrected by where else its morph stands."""
    labels = uses.voted_labels(sample, categories, VOTE_WEIGHTS)
    _demote_short_pieces(uses, labels, shortest_stem)
    is_stem = labels == STM
    earlier = is_stem.cumsum() - is_stem
    stems_before = earlier - earlier[uses.starts == 1][uses.words]
    stems_after = np.bincount(uses.words, is_stem)[uses.words] - stems_before - is_stem
    # No suffix is a word's first stem, and no prefix is its last.
    as_first = uses.mean((stems_before == 0) & (labels != SUF))
    as_last = uses.mean((stems_after == 0) & (labels != PRE))
    is_word, is_common = _as_words(sample, uses)
    is_word &= uses.sizes >= shortest_stem

    # Half of the chains know no compounds, and take their parts for affixes.
    is_long_prefix = is_common & (uses.sizes >= LONG_PREFIX) & (as_last >= SELDOM)
    labels[(labels == PRE) & ((is_word & (as_last >= OFTEN)) | is_long_prefix)] = STM
    labels[(labels == SUF) & is_word & (as_first >= OFTEN)] = STM
    # An ending inside a compound, as in Zeit-ung-s-artikel, may pass for a stem.
    least = max(FREQUENT_SHARE * len(sample.words), FEWEST_USES)
    is_frequent = np.bincount(uses.morphs)[uses.morphs] >= least
    labels[is_stem & (stems_before > 0) & (as_first < SELDOM) & is_frequent] = SUF
    labels[is_common & (uses.sizes >= LONG_SUFFIX)] = STM
    return labels


def _demote_short_pieces(uses: Uses, labels: Array, shortest_stem: int) -> None:
    """A cut that few chains make splits a short piece off their stem, and that is an affix."""
    longest_stems_first = np.lexsort((-np.where(labels == STM, uses.sizes, 0), uses.words))
    main_stem = uses.starts[longest_stems_first[uses.starts == 1]][uses.words]
    pieces = (labels == STM) & (uses.sizes < shortest_stem) & (uses.starts != main_stem)
    labels[pieces] = np.where(uses.starts < main_stem, PRE, SUF)[pieces]


def _as_words(sample: Sample, uses: Uses) -> tuple[Array, Array]:
    """For each use: whether its morph is a word, and one as frequent as those that hold it."""
    ids = sample.ids(np.arange(len(sample.words)), 1, sample.widths - 1)
    places = np.searchsorted(uses.ids, ids).clip(max=len(uses.ids) - 1)
    found = uses.ids[places] == ids
    counts = np.bincount(places[found], sample.word_counts[found], len(uses.ids))[uses.morphs]
    is_word = counts > 0
    return is_word, is_word & (counts >= uses.mean(sample.word_counts[uses.words]))
