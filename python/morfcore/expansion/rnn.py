"""The method `rnn`: Varjokallio and Klakow (2016) with the recurrent network alone.

The classes and the learning schedule are those of Mikolov's RNNLM toolkit.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import count, cycle, islice, pairwise
from math import inf, sqrt

import numpy as np

from morfcore.expansion._recurrent import Network
from morfcore.expansion.sampling import SamplingSettings, morph_corpus, sample_and_rerank
from morfcore.expansion.symbols import Corpus
from morfcore.expansion.task import NewWords, Task, seed_stream
from morfcore.methods.job import Job
from morfcore.settings import setting

FIRST_RATE = 0.1
MIN_IMPROVEMENT = 1.003  # an epoch must improve the held-out log-likelihood by this factor
HOLD_OUT_ONE_IN = 20  # the held-out words steer the learning rate
WORDS_PER_BATCH = 1000
MOST_BATCHES = 100  # an epoch stops after this many, and the next goes on from there


class NetworkSettings(SamplingSettings):
    """The settings of `rnn`."""

    hidden: int = setting(20, int, "the size of the network's hidden layer", above=0, below=1025)
    classes: int = setting(50, int, "the network's number of morph classes", above=0, below=1e5)


SETTINGS = NetworkSettings


def expand(task: Task, settings: NetworkSettings) -> NewWords:
    """Sample from a recurrent network over morphs, and rank by it."""
    seeds = seed_stream(settings.seed)
    _, corpus = morph_corpus(task, settings, next(seeds))
    network = train_network(corpus, settings.hidden, settings.classes, next(seeds), task.job)
    return sample_and_rerank(task, settings, [network], network, seeds)


def class_sizes(counts: Sequence[int], classes: int) -> list[int]:
    """The lengths of runs of symbols with about equal sums of √count."""
    total = sum(map(sqrt, counts))
    sizes: Counter[int] = Counter()
    current, share = 0, 0.0
    for frequency in counts:
        sizes[current] += 1
        share += sqrt(frequency) / total
        if share > (current + 1) / classes and current < classes - 1:
            current += 1
    return list(sizes.values())


def train_network(corpus: Corpus, hidden: int, classes: int, seed: int, job: Job) -> Network:
    """Train by SGD. Once an epoch gains little, the rate keeps halving until another does."""
    network = Network(corpus.symbols, class_sizes(corpus.counts, classes), hidden, seed)
    starts = corpus.word_starts()
    held_out_size = min(len(starts) - 1, MOST_BATCHES * WORDS_PER_BATCH) // HOLD_OUT_ONE_IN
    held_out = corpus.text[: starts[held_out_size]] or corpus.text
    bounds = [*starts[held_out_size:-1:WORDS_PER_BATCH], starts[-1]]
    batches = cycle(corpus.text[start:stop] for start, stop in pairwise(bounds))
    epoch_size = min(len(bounds) - 1, MOST_BATCHES)
    weights = np.asarray(network.weights)
    best, rate = -inf, FIRST_RATE
    for epoch in count(1):
        before = weights.copy()
        for done, text in enumerate(islice(batches, epoch_size), 1):
            network.learn(text, rate)
            job.progress(f"network, epoch {epoch}", done, epoch_size)
        likelihood = network.learn(held_out, rate=0)
        stalled = not MIN_IMPROVEMENT * likelihood > best
        if likelihood > best:
            best = likelihood
        else:
            weights[:] = before
        if stalled and rate < FIRST_RATE:
            break
        if stalled or rate < FIRST_RATE:
            rate /= 2
    return network
