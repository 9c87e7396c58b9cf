"""Posteriors of boundaries and categories, averaged over chains with different priors."""

from itertools import count
from typing import NamedTuple

import numpy as np

from morfcore.core.seeds import random_state
from morfcore.core.threads import stop_if_cancelled, stream
from morfcore.methods.job import Job
from morfcore.methods.tagging._chain import CUT_KINDS, LETTER_GROUPS, Chain
from morfcore.methods.tagging.sample import Array, Sample, shuffled

SWEEPS = 12
BURN_IN = 5
# In sweeps: how often stems are forgotten, their spelling is learned, and runs are cut anew
FORGET_EVERY, RESPELL_EVERY, RECUT_EVERY = 4, 3, 2
BLOCK = 16  # words that are visited together, as their cells lie together in memory

# Strengths are given for a list of this size, and scale as these powers of the size.
USUAL_SIZE = 50_000
STEM_GROWTH, RUN_GROWTH = 0.8, 0.3

BIGRAM_SHARE = 0.9  # affixes are spelled by this share of the bigram, and the rest of the unigram
STEM_END = 0.15  # the probability that a stem ends after a letter, until that is learned
UNIGRAM_PRIOR, BIGRAM_PRIOR, TRIGRAM_PRIOR = 0.01, 20, 100  # pseudo-counts

# From each of PRE, STM, SUF and the word's edge, to each of them
WITHIN_WORD = np.array([[0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 0, 1], [1, 1, 0, 0]])
COMPOUNDING = np.array([[0, 0, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]])
TRANSITION_PRIOR = 50.0  # pseudo-counts
RARELY = 5e-5  # not 0, since a word with a hyphen has to be a compound


class Prior(NamedTuple):
    """What sets a chain apart. Each stays near one mode, and errs in its own way."""

    # Factors on the base of runs, in the first sweep only
    prefix_bonus: float
    suffix_bonus: float
    letter_bonus: float = 1  # this factor applies to suffixes of one letter
    # A stem that is not a whole word has this many bits, or else this many letters.
    stem_bits: float = 10
    stem_letters: int = 3
    compounding: float = TRANSITION_PRIOR  # pseudo-counts for going on to another stem
    # The concentration parameters of the three processes
    stem_strength: float = 20_000
    run_strength: float = 1000
    affix_strength: float = 100
    # Whether the chain forgets all its stems every few sweeps, a move that favours short ones
    resets_stems: bool = True


PRIORS = (
    # Short stems, with affixes on both sides
    Prior(6, 3, letter_bonus=3, stem_bits=8, compounding=RARELY),
    # Long stems, with suffixes
    Prior(0, 1, stem_bits=14, stem_letters=4, compounding=RARELY, resets_stems=False),
    # Compounds, with few and short endings
    Prior(1, 1, letter_bonus=10, run_strength=100, resets_stems=False),
    # Compounds, with many suffixes
    Prior(2, 20, affix_strength=1000),
)


class Posterior(NamedTuple):
    """What the chains found, by letter of the sample."""

    cuts: Array  # the mean square root of a cut's frequency, since even a rare cut is often right
    votes: Array  # counts: the rows of `kinds`, and then those of `categories`
    voters: int  # the sweeps that voted, in all chains

    @property
    def kinds(self) -> Array:
        """A row for each kind of cut that _chain.pyx tells apart."""
        return self.votes[:CUT_KINDS]

    @property
    def categories(self) -> Array:
        """A row each for PRE, STM and SUF."""
        return self.votes[CUT_KINDS:]


class Spelling(NamedTuple):
    """What the chains know of each letter of the sample."""

    groups: Array  # for the n-grams; a letter has its own, unless the alphabet is too large
    hyphens: Array
    shares: Array  # by code point, its probability within its group


def sample_posterior(sample: Sample, chains: int, seed: int, job: Job) -> Posterior:
    """Run the chains, which take the priors in turn, and average their votes."""
    spelling, voters, done = _spelling(sample), SWEEPS - BURN_IN, count(1)
    cuts = np.zeros(len(sample.letters), np.float32)
    totals = np.zeros((CUT_KINDS + 3, len(sample.letters)), np.min_scalar_type(chains * voters))

    def run(number: int) -> Array:
        prior = PRIORS[number % len(PRIORS)]
        return _run_chain(sample, spelling, prior, random_state(seed, number))

    def add(votes: Array) -> None:
        np.add(cuts, np.sqrt(votes[:CUT_KINDS].sum(0, np.uint8), dtype=np.float32), out=cuts)
        np.add(totals, votes, out=totals)
        job.progress("sampling", next(done), chains)

    job.progress("sampling", 0, chains)
    stream(range(chains), [run] * min(job.threads, chains), add)
    cuts /= chains * voters**0.5
    return Posterior(cuts, totals.astype(np.uint16), chains * voters)


def _run_chain(sample: Sample, spelling: Spelling, prior: Prior, seed: int) -> Array:
    """The votes of one chain."""
    chain = _start_chain(sample, spelling, prior, seed)
    # Short words go first after forgetting, so that longer ones find their stems waiting.
    order = np.arange(len(sample.words), dtype=np.int32)
    if not prior.resets_stems:
        blocks = shuffled(len(order) // BLOCK + 1, seed)
        order = np.argsort(blocks[order // BLOCK], kind="stable").astype(np.int32)
    for sweep in range(SWEEPS):
        stop_if_cancelled()
        if (sweep + 1) % RESPELL_EVERY == 0:
            *_, trigram = _letter_models(chain.stem_trigrams())
            chain.spell_stems(trigram)
        forget = prior.resets_stems and sweep % FORGET_EVERY == 0
        chain.sweep(order, forget, vote=sweep >= BURN_IN)
        if sweep % RECUT_EVERY == 0:
            chain.resample_runs()
    return np.asarray(chain.votes)


def _start_chain(sample: Sample, spelling: Spelling, prior: Prior, seed: int) -> Chain:
    """At first, stems and affixes are spelled as words are, but with lengths of their own."""
    scale = len(sample.words) / USUAL_SIZE
    chain = Chain(
        sample.table,
        spelling,
        _shortest_stems(sample, prior),
        TRANSITION_PRIOR * WITHIN_WORD + prior.compounding * COMPOUNDING,
        prior.stem_strength * scale**STEM_GROWTH,
        prior.run_strength * scale**RUN_GROWTH,
        prior.affix_strength,
        seed,
    )
    unigram, bigram, trigram = map(_without_edge, _letter_models(chain.word_trigrams()))
    bigram[0] = trigram[0, 0] = unigram  # a morph need not begin as a word does
    bigram = BIGRAM_SHARE * bigram + (1 - BIGRAM_SHARE) * unigram
    chain.spell_affixes(bigram, prior.prefix_bonus, prior.suffix_bonus, prior.letter_bonus)
    trigram *= 1 - STEM_END
    trigram[:, :, 0] = STEM_END
    chain.spell_stems(trigram)
    return chain


def _spelling(sample: Sample) -> Spelling:
    counts = sample.letter_counts
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    groups = np.zeros(len(counts), np.uint8)
    groups[ranked] = 1 + np.arange(len(ranked)) % (LETTER_GROUPS - 1)
    shares = counts / np.maximum(np.bincount(groups, counts), 1)[groups]
    return Spelling(groups.take(sample.letters), sample.hyphens.view(np.uint8), shares.astype("f"))


def _shortest_stems(sample: Sample, prior: Prior) -> Array:
    """By letter, the fewest letters of a stem that starts with it."""
    shortest, bits = np.ones(len(sample.letters), np.uint8), sample.bits.copy()
    for size in range(1, prior.stem_letters):
        shortest += bits < prior.stem_bits
        bits[:-size] += sample.bits[size:]
    return shortest


def _letter_models(trigrams: Array) -> tuple[Array, Array, Array]:
    """Orders 1 to 3, each with the one below as its Dirichlet prior (MacKay and Peto 1995)."""
    pairs = trigrams.sum(0)
    unigram = _normalised(pairs.sum(0) + UNIGRAM_PRIOR)
    bigram = _normalised(pairs + BIGRAM_PRIOR * unigram)
    return unigram, bigram, _normalised(trigrams + TRIGRAM_PRIOR * bigram)


def _without_edge(model: Array) -> Array:
    model[..., 0] = 0
    return _normalised(model)


def _normalised(counts: Array) -> Array:
    shares: Array = counts / counts.sum(-1, keepdims=True)
    return shares
