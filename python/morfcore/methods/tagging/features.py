"""What the chains and the word list say of each possible cut, in terms that suit any language.

A cut parts its word into a head and a tail. No feature names a letter or a morph, so weights
that were fitted on some languages apply to others.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from morfcore.core.locks import cached_property
from morfcore.methods.tagging._chain import COMPOUND_CUT
from morfcore.methods.tagging.posterior import Posterior
from morfcore.methods.tagging.sample import Array, Sample, ranges

SIDE_MEANS = 5  # the features that `_of_peers` gives
BLOCK = 2048  # words whose features are in memory at once
SMOOTHING = 0.5  # added to the number of other words, so that one alone counts for less
BRANCHING_PRIOR = 3  # added to the observed and to the expected number of heads that branch
ENOUGH_BRANCHING = 0.5  # a cut is doubted if fewer heads branch than this share of the expected


class Features(NamedTuple):
    """The inputs of the combiner. Those by letter are 0 where no cut can be."""

    local: Iterator[Array]  # for one block of words after another: by feature and letter
    overall: Array  # figures of the whole list
    discounts: Array  # by letter, a factor of at most 1 on the probability of a cut


class Cuts:
    """The places inside some of the sample's words. Arrays here have an item for each place."""

    def __init__(self, sample: Sample, words: Array) -> None:
        """`words` are their numbers, ascending."""
        self.sample, self.extent = sample, sample.starts[[words[0], words[-1] + 1]]
        owners, places = (part.astype(np.int32) for part in ranges(sample.widths[words] - 3))
        self.words = words.astype(np.int32)[owners]
        self.before = places + 2  # the letters of the padded word that come before the cut
        self.after = sample.widths[self.words] - self.before
        self.letters = sample.starts[self.words] + self.before  # the one that follows the cut

    def context(self, before: Array | int, after: Array | int) -> Array:
        """The id of the string with so many letters on each side, or as many as there are."""
        starts = np.maximum(self.before - before, 0)
        return self.sample.ids(self.words, starts, self.before + np.minimum(after, self.after))

    def by_letter(self, values: Array) -> Array:
        """The values spread over the words' letters, with 0 where no cut can be."""
        start, stop = self.extent
        spread = np.zeros(stop - start, np.float32)
        spread[self.letters - start] = values
        return spread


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
    """The heads of the cuts, or their tails. What is quick to compute is not kept."""

    def __init__(self, sample: Sample, ids: Array, longer: Array, is_word: Array) -> None:
        """`longer` reaches one letter over the cut. `is_word` is by id."""
        self.ids, self.is_word = ids, is_word[ids]
        self.letters = sample.sizes[ids] - 1
        self.count, self.alike = sample.counts[ids], sample.counts[longer]

    @cached_property
    def peers(self) -> Peers:
        """The cuts, grouped by this side."""
        return Peers(self.ids)

    def share(self, words: Array) -> Array:
        """A number of words, as a share of the others that have this side."""
        shares: Array = words / (self.count - 1 + SMOOTHING)
        return shares

    def branching(self) -> Array:
        """The share of the other words with this side that go on with another letter."""
        return self.share(self.count - self.alike)


def extract(sample: Sample, posterior: Posterior) -> Features:
    """The features of every cut in the sample. After any change, run bench/combiner.py."""
    cuts, is_word = Cuts(sample, np.arange(len(sample.words))), _words_as_sides(sample)
    votes = posterior.cuts[cuts.letters]
    heads, tails = _sides(cuts, is_word)
    overall = [
        np.log(_share(votes.sum() + 1, len(votes)) / sample.entropy),  # cuts per bit
        _share(votes[heads.is_word].sum(), votes.sum()),  # cuts that leave a word
        _share(posterior.kinds[COMPOUND_CUT].sum(), posterior.kinds.sum()),
    ]
    discounts = cuts.by_letter(_discounts(cuts, heads, tails))
    rows = chain(
        _of_peers(heads, tails, votes),
        _of_peers(tails, heads, votes),
        _of_contexts(cuts, heads, tails, votes),
    )
    means = [row.astype(np.float32) for row in rows]
    local = _in_blocks(sample, posterior, is_word, means)
    return Features(local, np.array(overall, np.float32), discounts)


def _in_blocks(
    sample: Sample, posterior: Posterior, is_word: Array, means: list[Array]
) -> Iterator[Array]:
    """The local features. Only the `means` need all words at once; the rest are made as needed."""
    running_bits, done = sample.bits.cumsum(), 0
    for first in range(0, len(sample.words), BLOCK):
        cuts = Cuts(sample, np.arange(first, min(first + BLOCK, len(sample.words))))
        heads, tails = _sides(cuts, is_word)
        own_means = [row[done : done + len(cuts.words)] for row in means]
        done += len(cuts.words)
        rows = chain(
            _of_letters(cuts, posterior, running_bits),
            _of_side(heads),
            own_means[:SIDE_MEANS],
            _of_side(tails),
            own_means[SIDE_MEANS:],
        )
        yield np.array([cuts.by_letter(row) for row in rows])


def _share(part: float, whole: float) -> float:
    return part / max(whole, 1)


def _words_as_sides(sample: Sample) -> Array:
    """By id, whether a string is a word with just one of its pads."""
    every, is_word = np.arange(len(sample.words)), np.zeros(len(sample.sizes), bool)
    is_word[sample.ids(every, 0, sample.widths - 1)] = True
    is_word[sample.ids(every, 1, sample.widths)] = True
    return is_word


def _sides(cuts: Cuts, is_word: Array) -> tuple[_Side, _Side]:
    sample, before, after = cuts.sample, cuts.before, cuts.after
    return (
        _Side(sample, cuts.context(before, 0), cuts.context(before, 1), is_word),
        _Side(sample, cuts.context(0, after), cuts.context(1, after), is_word),
    )


def _of_letters(cuts: Cuts, posterior: Posterior, running: Array) -> Iterator[Array]:
    """The chains' votes at the cut, and the information in the letters on each side of it."""
    sample, letters = cuts.sample, cuts.letters
    for votes in (posterior.cuts, *posterior.kinds, *posterior.categories):
        yield votes[letters]
    yield sample.hyphens[letters - 1] | sample.hyphens[letters]
    yield np.log1p(sample.bits[letters - 1])
    yield np.log1p(sample.bits[letters])
    yield np.log1p(running[letters - 1] - running[letters - cuts.before])
    yield np.log1p(running[letters + cuts.after - 1] - running[letters - 1])


def _of_side(side: _Side) -> Iterator[Array]:
    """How long and how common a side is, and how well it predicts the letter over the cut."""
    yield 1 / side.letters
    yield side.is_word
    yield np.log(side.count)
    yield side.share(side.alike - 1)


def _of_peers(side: _Side, opposite: _Side, votes: Array) -> Iterator[Array]:
    """What the other words that have this side show. The examples are for the tail of walk|ed."""
    # The branching entropy (Hafer and Weiss 1974)
    yield side.peers.mean(np.log(side.count / side.alike))
    yield side.peers.mean(opposite.is_word)  # is what comes before -ed a word, as a rule?
    yield side.peers.mean(opposite.branching())  # does it take other endings too?
    cut_elsewhere = side.peers.mean(votes)  # do the chains cut off -ed?
    yield cut_elsewhere
    yield opposite.peers.mean(cut_elsewhere)  # and the other endings that walk- takes?


def _of_contexts(cuts: Cuts, heads: _Side, tails: _Side, votes: Array) -> Iterator[Array]:
    """What holds at other cuts with the same few letters around them, anywhere in a word."""
    for before, after in ((1, 1), (2, 2), (3, 0), (0, 3)):
        yield Peers(cuts.context(before, after)).mean(votes)
    for before, after, opposite in ((2, 0, tails), (0, 2, heads)):
        peers = Peers(cuts.context(before, after))
        yield peers.mean(votes)
        yield peers.mean(opposite.is_word)


def _discounts(cuts: Cuts, heads: _Side, tails: _Side) -> Array:
    """Doubts a true ending where it is part of a longer one, as is the last -s of -ness.

    What comes before -s mostly takes other endings too; what comes before it in -nes|s hardly
    ever does. Nothing shows a boundary where no word branches off (Harris 1955).
    """
    branches, peers = heads.branching() > 0, Peers(cuts.context(2, 2))
    observed = peers.total(branches) + BRANCHING_PRIOR
    expected = peers.total(tails.peers.mean(branches)) + BRANCHING_PRIOR
    discounts: Array = np.minimum(observed / (ENOUGH_BRANCHING * expected), 1)
    return discounts
