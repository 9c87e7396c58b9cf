"""EM+Prune (Grönroos, Virpioja and Kurimo 2020): a large seed lexicon, pruned between EM steps."""

from functools import partial

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.methods.emprune._pruning import add_suffixes, maximal_substrings
from morfcore.methods.emprune.pruning import WORDS_PER_TASK, Floats, Pruner
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import CostSettings, checked_letter_counts, weigh_in_place
from morfcore.models.unigram.model import Decoding
from morfcore.settings import setting


class EmPruneSettings(CostSettings):
    """The size of the seed lexicon, and the pace of pruning."""

    candidates: int = setting(
        1_000_000, int, "start from this many of the most frequent strings", above=0
    )
    em_steps: int = setting(1, int, "EM steps between two prunings", above=0, below=100)
    seed: int = setting(0, int, "which words a very long list's substrings are taken from")


SETTINGS = EmPruneSettings
ANNOTATIONS = "refused"

MOST_SEED_WORDS = 400_000  # a longer list gives its substrings from every nth word
SEED_SURPLUS = 2  # the seed has at least so many times the morphs that are wanted
RARE = 0.5  # a morph that is expected no more often than this is dropped at once
SETTLED = 0.005  # the share of morphs that the last pruning may still remove


def train(words: WordCounts, settings: EmPruneSettings, job: Job) -> Trained:
    """Train a model. It takes over `words`, as `table.Method.train` describes."""
    weigh_in_place(words, settings.counts)
    checked_letter_counts(words)
    pruner = fit(words, settings, Decoding(), job)
    return pruner.finish({"method": "emprune", "settings": settings.record()})


def fit(words: WordCounts, settings: EmPruneSettings, decoding: Decoding, job: Job) -> Pruner:
    """The pruned lexicon of words that are weighed already. They stay as they are."""
    in_order = words.sorted(by_count=False)  # neighbours then walk the same parts of the trie
    seed = seed_lexicon(in_order, settings, job)
    if forced := set(decoding.force_cuts):
        seed = WordCounts(item for item in seed.items() if forced.isdisjoint(item[0]))
    pruner = Pruner(in_order, seed, settings, decoding, job)
    settled = False
    while True:
        for _ in range(settings.em_steps):
            expected = pruner.expected_counts(stage=f"{len(pruner):,} morphs")
            maximize(pruner, expected, least_size=job.vocab_size or 0)
        if settled:
            return pruner
        before = len(pruner)
        pruner.prune(min(job.vocab_size, before) if job.vocab_size else None)
        settled = before - len(pruner) <= SETTLED * before


def seed_lexicon(words: WordCounts, settings: EmPruneSettings, job: Job) -> WordCounts:
    """The most frequent substrings, without those that only occur inside one longer string."""
    stride = len(words) // MOST_SEED_WORDS + 1
    ids = range(settings.seed % stride, len(words), stride)
    suffixes = WordCounts()
    for start, stop in job.spans("substrings", len(ids), WORDS_PER_TASK):
        add_suffixes(suffixes, words, ids[start:stop])
    suffixes = job.run("sorting", partial(suffixes.sorted, by_count=False))
    found = job.run("seeding", lambda: maximal_substrings(suffixes).sorted(by_count=True))
    # With substrings that occur once, EM spells every word whole and drops the morphs.
    recurring = int(np.count_nonzero(np.array(found.count_array()) > 1))
    size = min(settings.candidates, recurring)
    if job.vocab_size:
        size = max(size, SEED_SURPLUS * job.vocab_size)
    return found.select(np.arange(min(size, len(found)), dtype=np.int32).data)


def maximize(pruner: Pruner, expected: Floats, least_size: int) -> None:
    """The M step, with a sparse Dirichlet prior (Bayesian EM).

    Rare morphs are dropped, but the likeliest of them stay if `least_size` needs them.
    """
    wanted = (expected > RARE) | pruner.is_letter
    spare = np.flatnonzero(~wanted)
    missing = max(0, least_size - int(wanted.sum()))
    wanted[spare[np.argsort(-expected[spare], kind="stable")[:missing]]] = True
    total = expected[wanted].sum(keepdims=True)
    pruner.counts = total * np.exp(digamma(np.maximum(expected, RARE)) - digamma(total))
    pruner.keep(wanted)


def digamma(x: Floats) -> Floats:
    """The asymptotic series, after six steps of the recurrence."""
    y = x + 6
    series = np.log(y) - 1 / (2 * y) - 1 / (12 * y**2) + 1 / (120 * y**4) - 1 / (252 * y**6)
    return np.asarray(series - sum(1 / (x + step) for step in range(6)), np.float64)
