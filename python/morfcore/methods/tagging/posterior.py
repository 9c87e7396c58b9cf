"""Posteriors of boundaries and categories, averaged over chains with different priors."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from morfcore.core.seeds import random_state
from morfcore.core.threads import Team
from morfcore.methods.job import Job
from morfcore.methods.tagging._chain import CUT_KINDS, LETTER_GROUPS, Chain
from morfcore.methods.tagging.sample import Array, Sample, shuffled

SWEEPS = 12
BURN_IN = 5
# In sweeps: how often stems are forgotten, their spelling is learned, and runs are cut anew
FORGET_EVERY, RESPELL_EVERY, RECUT_EVERY = 4, 3, 2
BLOCK = 16  # words that are visited together, as their substrings lie together in memory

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
    """Means over the chains, by letter of the sample."""

    cuts: Array  # the square root of a cut's frequency, since even a rare cut is often right
    kinds: Array  # a row for each kind of cut that _chain.pyx tells apart
    categories: Array  # a row each for PRE, STM and SUF


class Spelling(NamedTuple):
    """What a chain knows of each letter of the sample."""

    groups: Array  # for the n-grams; a letter has its own, unless the alphabet is too large
    shares: Array  # its probability within its group
    hyphens: Array
    shortest_stems: Array  # the fewest letters of a stem that ends with it


def sample_posterior(sample: Sample, chains: int, seed: int, job: Job) -> Posterior:
    """Run the chains, which take the priors in turn, and average their votes."""
    cuts = np.zeros(len(sample.letters), np.float32)
    means = np.zeros((CUT_KINDS + 3, len(sample.letters)), np.float32)
    voters = np.float32(SWEEPS - BURN_IN)
    for votes in _run_chains(sample, chains, seed, job):
        # Row by row, to save memory
        cuts += np.sqrt(sum(row / voters for row in votes[:CUT_KINDS]))
        for mean, row in zip(means, votes, strict=True):
            mean += row / voters
    means /= chains
    return Posterior(cuts / chains, means[:CUT_KINDS], means[CUT_KINDS:])


def _run_chains(sample: Sample, chains: int, seed: int, job: Job) -> Iterator[Array]:
    """The votes of each chain. Only as many chains as threads are in memory at once."""
    with Team(min(job.threads, chains)) as team:
        for first in range(0, chains, team.size):
            samplers = [
                _sweeps(sample, PRIORS[number % len(PRIORS)], random_state(seed, number))
                for number in range(first, min(first + team.size, chains))
            ]
            votes: dict[int, Array] = {}
            for sweep in range(1, SWEEPS + 1):
                team.run(partial(_advance, samplers, votes), len(samplers))
                job.progress("sampling", first * SWEEPS + sweep * len(samplers), chains * SWEEPS)
            samplers.clear()  # frees the chains
            yield from (votes.pop(part) for part in sorted(votes))


def _advance(
    samplers: list[Iterator[Array]], votes: dict[int, Array], part: int, _parts: int
) -> None:
    votes[part] = next(samplers[part])


def _sweeps(sample: Sample, prior: Prior, seed: int) -> Iterator[Array]:
    """Run one chain, and yield its votes so far after each sweep."""
    chain = _start_chain(sample, prior, seed)
    # Short words go first after forgetting, so that longer ones find their stems waiting.
    order = np.arange(len(sample.words), dtype=np.int32)
    if not prior.resets_stems:
        blocks = shuffled(len(order) // BLOCK + 1, seed)
        order = np.argsort(blocks[order // BLOCK], kind="stable").astype(np.int32)
    for sweep in range(SWEEPS):
        if (sweep + 1) % RESPELL_EVERY == 0:
            *_, trigram = _letter_models(chain.stem_trigrams())
            chain.spell_stems(trigram)
        chain.sweep(order, forget=prior.resets_stems and sweep % FORGET_EVERY == 0)
        if sweep >= BURN_IN:
            chain.vote()
        if sweep % RECUT_EVERY == 0:
            chain.resample_runs()
        yield np.asarray(chain.votes)


def _start_chain(sample: Sample, prior: Prior, seed: int) -> Chain:
    """At first, stems and affixes are spelled as words are, but with lengths of their own."""
    spelling, scale = _spelling(sample, prior), len(sample.words) / USUAL_SIZE
    chain = Chain(
        sample.table,
        spelling,
        TRANSITION_PRIOR * WITHIN_WORD + prior.compounding * COMPOUNDING,
        prior.stem_strength * scale**STEM_GROWTH,
        prior.run_strength * scale**RUN_GROWTH,
        prior.affix_strength,
        seed,
    )
    unigram, bigram, trigram = map(_without_edge, _letter_models(_word_trigrams(spelling.groups)))
    bigram[0] = trigram[0, 0] = unigram  # a morph need not begin as a word does
    bigram = BIGRAM_SHARE * bigram + (1 - BIGRAM_SHARE) * unigram
    chain.spell_affixes(bigram, prior.prefix_bonus, prior.suffix_bonus, prior.letter_bonus)
    trigram *= 1 - STEM_END
    trigram[:, :, 0] = STEM_END
    chain.spell_stems(trigram)
    return chain


def _spelling(sample: Sample, prior: Prior) -> Spelling:
    counts = sample.letter_counts
    ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    groups = np.zeros(len(counts), np.uint8)
    groups[ranked] = 1 + np.arange(len(ranked)) % (LETTER_GROUPS - 1)
    shares = counts / np.maximum(np.bincount(groups, counts), 1)[groups]
    shortest, bits = np.ones(len(sample.letters), np.uint8), sample.bits.copy()
    for size in range(1, prior.stem_letters):
        shortest[bits < prior.stem_bits] = size + 1
        bits += np.roll(sample.bits, size)
    return Spelling(
        groups[sample.letters],
        shares.astype(np.float32)[sample.letters],
        sample.hyphens.astype(np.uint8),
        shortest,
    )


def _word_trigrams(groups: Array) -> Array:
    """Counts of three groups in a row, as if each word had two pads before it."""
    shape = (LETTER_GROUPS,) * 3
    firsts = np.where(groups[1:-1] == 0, 0, groups[:-2])
    trigrams = np.ravel_multi_index((firsts, groups[1:-1], groups[2:]), shape)
    counts = np.bincount(trigrams, minlength=LETTER_GROUPS**3).astype(np.float32).reshape(shape)
    counts[0, 0, 0] = 0  # where two words meet
    return counts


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
