"""Shrinking a unigram lexicon: the steps of EM+Prune, which also make any lexicon a given size."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.core.threads import stream
from morfcore.errors import MorfcoreWarning
from morfcore.methods._costs import Cost
from morfcore.methods.emprune._pruning import MorphRemover, add_expected_counts
from morfcore.methods.job import Job, Span, Trained
from morfcore.methods.weighing import CostSettings, empty_cost, mean_count
from morfcore.models.unigram._lattice import Lattice
from morfcore.models.unigram.model import Decoding, UnigramModel
from morfcore.orthography._lists import smallest_pieces
from morfcore.orthography.conventions import alphabet_of
from morfcore.settings import Settings

Floats = NDArray[np.float64]

WORDS_PER_TASK = 2000  # few, so that threads share a short list of long runs too
QUOTA = 0.2  # the share of morphs that one pruning may remove
FIXED_POINT_RANGE = 2.0**62  # what all letters of the corpus add up to in the E step's integers
LOWEST_BREAK_EVEN = 1e-3  # break-even corpus weights are clipped to this range, for word types
HIGHEST_BREAK_EVEN = 1e3
LEAST_LOSS = 1e-9  # a loss of at least so many nats keeps a break-even weight finite


class Pruner:
    """Morphs in code point order, with real-valued counts. Single letters are never removed."""

    def __init__(
        self,
        words: WordCounts,
        morphs: WordCounts,
        settings: CostSettings,
        decoding: Decoding,
        job: Job,
    ) -> None:
        """`words` are weighed already. The letters that `morphs` lacks are added to it."""
        self.words = words
        self.settings = settings
        self.decoding = decoding
        self.job = job
        self.letters, self.word_tokens, _ = words.letter_counts(LONGEST_WORD)
        self.binding = job.binding_in(words) or job.binding_in(job.rare)
        self.letters = dict.fromkeys(alphabet_of(job.rare), 1.0) | self.letters
        # Here a letter is whatever cannot be cut, such as a vowel with its tone mark.
        alphabet = set(self.letters)
        if self.binding:
            alphabet = set(smallest_pieces(words, job.orthography.binding))
            alphabet.update(smallest_pieces(job.rare, job.orthography.binding))
            morphs = _without_leading_marks(morphs, alphabet)
        morphs.merge(
            WordCounts((letter, 1) for letter in sorted(alphabet) if not morphs.get(letter))
        )
        self.morphs = morphs.sorted(by_count=False)
        self.counts: Floats = np.array(self.morphs.count_array(), np.float64)
        letters = WordCounts((letter, 1) for letter in alphabet)
        self.is_letter = np.array(letters.counts_of(self.morphs), np.bool_)

    def __len__(self) -> int:
        return len(self.morphs)

    def lattice(self) -> Lattice:
        """The lattice of the morphs and counts as they are now."""
        return Lattice(self.morphs, self.counts.data, self.decoding.rules(self.binding))

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        """Drop the morphs that are neither wanted nor letters."""
        ids = np.flatnonzero(wanted | self.is_letter).astype(np.int32)
        self.morphs = self.morphs.select(ids.data)
        self.counts = self.counts[ids]
        self.is_letter = self.is_letter[ids]

    def expected_counts(self, stage: str) -> Floats:
        """The E step: each morph's expected count over all cuts of all words."""
        lattice = self.lattice()
        scale = FIXED_POINT_RANGE / sum(self.letters.values())
        sums = np.zeros((self.job.threads, len(self)), np.int64)

        def add(row: NDArray[np.int64], span: Span) -> None:
            add_expected_counts(lattice, self.words, *span, row.data, scale)

        spans = self.job.spans(stage, len(self.words), WORDS_PER_TASK)
        stream(spans, [partial(add, row) for row in sums])
        return np.asarray(sums.sum(axis=0) / scale, np.float64)

    def recount(self) -> WordCounts:
        """Take the counts of the best cuts, which are returned. An unused morph counts once."""
        used = self.job.count_morphs(self.lattice(), self.words)
        self.counts = np.maximum(used.counts_of(self.morphs), 1.0)
        return used

    def prune(self, size: int | None) -> None:
        """Remove morphs whose removal shortens the code, or else go a step towards `size`."""
        lexicon = self.lexicon()
        counts = lexicon.count_array()
        cost = self.cost_of(lexicon)
        remover = MorphRemover(self.lattice(), counts, cost)
        quota = int(QUOTA * len(self)) + 1
        if size is None:
            cost.set_weight(self.settings.alpha)
            order = np.argsort(remover.prices(), kind="stable")
            remover.remove(order.tolist(), quota, highest_price=0)
        elif size != len(self):
            self._remove_by_break_even(remover, cost, min(quota, len(self) - size))
        gained = np.array(counts) - np.array(lexicon.count_array())
        self.counts = self.counts + gained
        self.keep(np.array(counts) > 0)

    def _remove_by_break_even(self, remover: MorphRemover, cost: Cost, quota: int) -> None:
        """The paper's autotuning: first go the morphs that only the highest weight would keep.

        A morph's break-even weight is the corpus weight at which its removal neither saves nor
        costs. `cost` must still have the weight 1.
        """
        total_prices = np.array(remover.prices())
        cost.set_weight(0)
        lexicon_prices = np.array(remover.prices())
        removable = np.isfinite(total_prices)
        saved = -lexicon_prices[removable]
        lost = np.maximum(total_prices[removable] - lexicon_prices[removable], LEAST_LOSS)
        lowest = LOWEST_BREAK_EVEN / mean_count(self.words)
        break_even = np.zeros(len(self))
        break_even[removable] = np.clip(saved / lost, lowest, HIGHEST_BREAK_EVEN)
        # Twice the quota are tried, since many prices rise as other morphs are removed.
        candidates = np.argsort(-break_even, kind="stable")[: 2 * quota].tolist()
        cost.set_weight(break_even[candidates[-1]])
        if not remover.remove(candidates, quota, highest_price=0):
            remover.remove(candidates, quota, highest_price=np.inf)

    def lexicon(self) -> WordCounts:
        """The morphs with their counts rounded, to at least 1."""
        counts = np.maximum(np.rint(self.counts), 1).astype(np.int64)
        return self.morphs.select(np.arange(len(self), dtype=np.int32).data, counts.data)

    def cost_of(self, morphs: WordCounts) -> Cost:
        """The code length of the words, if they are cut into morphs with these counts."""
        cost = empty_cost(self.settings, self.letters, self.word_tokens)
        cost.words = self.word_tokens
        cost.add_lexicon(morphs)
        return cost

    def finish(self, details: dict[str, Any]) -> Trained:
        """The model, with the counts of the best cuts and their code length."""
        lattice = self.lattice()
        bits = round(self.cost_of(self.recount()).bits(), 1)
        sizes = {"words": len(self.words), "word_tokens": self.word_tokens}
        details = details | {"training": details.get("training", {}) | sizes | {"bits": bits}}
        model = UnigramModel.from_counts(
            self.lexicon(), self.job.orthography, details, self.decoding
        )
        return Trained(model, lambda: lattice)


def _without_leading_marks(morphs: WordCounts, alphabet: set[str]) -> WordCounts:
    """The morphs that do not start with a mark which is always bound to a letter before it."""
    starts = {letter[0] for letter in alphabet}
    return WordCounts(item for item in morphs.items() if item[0][0] in starts)


def reachable_size(pruner: Pruner, wanted: int) -> int:
    """The size nearest to the wanted one that pruning can give, with a warning if it differs."""
    letters = int(pruner.is_letter.sum())
    if wanted < letters:
        reason = f"each of the {letters:,} letters must be a morph"
    elif wanted > len(pruner):
        reason = f"training on {len(pruner.words):,} word types ended with no more"
    else:
        return wanted
    size = max(letters, min(wanted, len(pruner)))
    notice = f"the vocabulary has {size:,} morphs instead of {wanted:,}, because {reason}"
    warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return size


def fit_vocabulary(
    trained: Trained, words: WordCounts, settings: Settings, job: Job, size: int
) -> Trained:
    """A unigram model of exactly `size` morphs, from those into which a method cut the words."""
    model = trained.model
    if isinstance(model, UnigramModel):
        morphs = WordCounts(model.lexicon().items())
        decoding = model.decoding
    else:
        morphs = job.count_morphs(trained.training_cutter(), words)
        decoding = Decoding()
    if not isinstance(settings, CostSettings):
        settings = CostSettings()
    pruner = Pruner(words, morphs, settings, decoding, job)
    size = reachable_size(pruner, size)
    while len(pruner) > size:
        before = len(pruner)
        pruner.prune(size)
        if len(pruner) == before:
            notice = f"the vocabulary has {before:,} morphs, because no more of them may be cut"
            warnings.warn(notice, MorfcoreWarning, stacklevel=2)
            break
    return pruner.finish(model.details)
