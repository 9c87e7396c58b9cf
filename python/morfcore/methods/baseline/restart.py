"""A fresh start for a search that has stalled on text without spaces.

Algorithm 1 cuts a string in two only if a half is known already. Among long runs that are all
different none is, so they stay whole. EM+Prune finds recurring strings wherever they lie, but takes
several times as long. So it must first prove itself on samples.
"""

import math
from array import array
from typing import TYPE_CHECKING

from morfcore.core._counter import WordCounts
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.methods.baseline.search import Cuts, Search
from morfcore.methods.weighing import (
    VOCABULARY_MARGIN,
    CostSettings,
    checked_letter_counts,
    empty_cost,
)
from morfcore.orthography.conventions import alphabet_of

if TYPE_CHECKING:
    from morfcore.methods.emprune.pruning import Pruner

LONG_WORD = 17  # a mean word length, in letters, that suggests unspaced text; Inuktitut has 14
STALLED_SHARE = 0.01  # of the words' bytes; long lists of real words have under 0.002
SAMPLE_GROWTH = 8  # each sample is so many times the one before, which adds a seventh to the time
LEAST_SAMPLE_BYTES = 1 << 16
LEAST_GAIN = 0.002  # the share of the code length that larger samples must promise to save


def cuts_if_stalled(search: Search, settings: CostSettings) -> Cuts | None:
    """EM+Prune's cuts, if the search has stalled and they give a shorter code.

    With a vocabulary size, the code lengths of the whole list cannot be compared, and only those of
    the samples decide.
    """
    if not _is_stalled(search) or (pruner := _fit_on_growing_samples(search, settings)) is None:
        return None
    cutter, morphs = pruner.lattice(), pruner.recount()
    cost, own_cost = pruner.cost_of(morphs), pruner.cost_of(search.trees.lexicon())
    if search.job.vocab_size or cost.bits(search.alpha) < own_cost.bits(search.alpha):
        return Cuts(cutter, morphs, cost)
    return None


def _is_stalled(search: Search) -> bool:
    """Whether the words are too long to be words, or much text lies in long morphs used once."""
    words = search.trees.words
    may_be_long = words.text_bytes > LONG_WORD * len(words)  # saves counting the letters
    if may_be_long and sum(alphabet_of(words).values()) > LONG_WORD * words.total:
        return True
    return search.unshared_share() > STALLED_SHARE


def _fit_on_growing_samples(search: Search, cost: CostSettings) -> "Pruner | None":
    """EM+Prune's lexicon for all words, or None if the search is about to catch up with it.

    This is progressive sampling (Provost, Jensen and Oates 1999). More words make more halves
    known, so EM+Prune's lead over the search shrinks from sample to sample, and is taken to go on
    so. And each sample gains less than the one before, which bounds what the larger ones can save.
    """
    from morfcore.methods.emprune.pruning import Pruner
    from morfcore.methods.emprune.training import EmPruneSettings, fit

    words, decoding, size = search.trees.words, search.decoding, search.job.vocab_size
    settings, job = EmPruneSettings.pick(vars(cost)), search.job.preliminary()

    def bits(sample: WordCounts, morphs: WordCounts) -> float:
        pruner = Pruner(sample, morphs, settings, decoding, job)
        return pruner.cost_of(pruner.recount()).bits(settings.alpha)

    steps = int(math.log(max(words.text_bytes / LEAST_SAMPLE_BYTES, 1), SAMPLE_GROWTH))
    morphs = WordCounts()  # a pruner adds the letters
    lead = 0.0  # the share by which the search's code is longer on a sample
    for steps_left in range(steps, 0, -1):
        sample = _every(SAMPLE_GROWTH**steps_left, words)
        earlier, morphs = morphs, fit(sample, settings, decoding, job).lexicon()
        earlier_lead, lead = lead, _searched_bits(sample, search, cost) / bits(sample, morphs) - 1
        kept = lead / earlier_lead if 0 < lead < earlier_lead else 1
        if lead * kept**steps_left < LEAST_GAIN:
            return None
        larger = _every(SAMPLE_GROWTH ** (steps_left - 1), words)
        before, after = bits(larger, earlier), bits(larger, morphs)
        if not size and steps_left * (before - after) < LEAST_GAIN * after:
            return Pruner(words, morphs, settings, decoding, job)
    job = job._replace(vocab_size=size and round(VOCABULARY_MARGIN * size))
    return fit(words, settings, decoding, job)


def _every(stride: int, words: WordCounts) -> WordCounts:
    return words.select(array("i", range(0, len(words), stride)))


def _searched_bits(sample: WordCounts, whole: Search, settings: CostSettings) -> float:
    """The code length that a fast search reaches on a sample of the words."""
    cost = empty_cost(settings, *checked_letter_counts(sample))
    trees = SplitTrees(sample, cost, whole.trees.rules)
    search = Search(trees, whole.job.preliminary().quiet(), alpha=settings.alpha, seed=whole.seed)
    search.restart = lambda: None  # lets it give up as soon as the whole search would
    return list(search.run())[-1]
