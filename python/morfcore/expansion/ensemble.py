"""Learning to rank candidate words from their features."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.core.threads import stop_if_cancelled
from morfcore.expansion._perceptron import Perceptron
from morfcore.expansion.task import seed_stream
from morfcore.methods.job import Job

Features: TypeAlias = NDArray[np.float32]  # a row for each word

PERCEPTRONS = 4
ROUNDS = 10  # the learning rate and the weight decay fall linearly over the rounds
STEPS = 80_000  # a round has this many gradient steps
FIRST_RATE, FIRST_DECAY = 0.015, 0.05


class Examples(NamedTuple):
    """Training data from one fold."""

    positive: Features  # the rows of the held-out words that were proposed
    negative: Features  # the rows of a sample of the other candidates


class Ensemble:
    """Perceptrons that differ only in their seeds, trained on standardised features."""

    def __init__(self, examples: Sequence[Examples], seeds: Iterator[int], job: Job) -> None:
        positive = [fold.positive for fold in examples]
        negative = [fold.negative for fold in examples]
        rows = np.vstack(positive + negative)
        labels = np.zeros(len(rows), np.float32)
        labels[: sum(map(len, positive))] = 1
        self._mean = rows.mean(0, np.float64).astype(np.float32)
        self._deviation = rows.std(0, np.float64).astype(np.float32) + 0.001  # it may be 0
        train = partial(_train_perceptron, self._inputs(rows), labels)
        self._perceptrons = job.map("training the ranker", train, list(islice(seeds, PERCEPTRONS)))

    def log_odds(self, rows: Features) -> NDArray[np.float64]:
        """The perceptrons' mean log odds that each candidate is a real word."""
        inputs = self._inputs(rows)
        return np.asarray(
            np.mean([perceptron.score(inputs) for perceptron in self._perceptrons], 0)
        )

    def _inputs(self, rows: Features) -> Features:
        """A constant for the bias, and then the standardised features."""
        inputs = np.ones((len(rows), len(self._mean) + 1), np.float32)
        inputs[:, 1:] = (rows - self._mean) / self._deviation
        return inputs


def _train_perceptron(rows: Features, labels: NDArray[np.float32], seed: int) -> Perceptron:
    perceptron = Perceptron(rows.shape[1], seed)
    seeds = seed_stream(seed)
    for left in range(ROUNDS, 0, -1):
        stop_if_cancelled()
        rate, decay = FIRST_RATE * left / ROUNDS, FIRST_DECAY * left / ROUNDS
        perceptron.learn(rows, labels, STEPS, rate, decay, next(seeds))
    return perceptron
