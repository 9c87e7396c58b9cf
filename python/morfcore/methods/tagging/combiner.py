"""A small network that turns the features of a cut into its probability, in any language."""

from typing import NamedTuple, Self

import numpy as np

from morfcore.methods.tagging._combiner import log_odds
from morfcore.methods.tagging.features import Features
from morfcore.methods.tagging.sample import Array, Sample

WINDOW = (-1, 0, 1)  # it sees the cuts on each side too, which are often rivals


class Combiner(NamedTuple):
    """One layer of rectified linear units, and a logistic output."""

    local: Array  # weights by place in the window, feature and unit
    overall: Array  # weights by feature and unit
    biases: Array  # one for each unit
    output: Array  # weights of the units, then the output's bias
    # Figures of a whole list are kept within the range of those that it was fitted on.
    lowest: Array
    highest: Array
    revision: Array  # the coefficients with which frequency.py revises frequent words

    @classmethod
    def parse(cls, tables: dict[str, str]) -> Self:
        """From a table of numbers for each field; `local` has its first two axes as one."""
        arrays = {name: np.loadtxt(text.splitlines(), np.float32) for name, text in tables.items()}
        arrays["local"] = arrays["local"].reshape(len(WINDOW), -1, len(arrays["biases"]))
        return cls(**arrays)

    def probabilities(self, sample: Sample, features: Features) -> Array:
        """The probability of a cut before each letter of the sample."""
        # Neither this nor the kernel uses BLAS, whose sums depend on its number of threads.
        overall = features.overall.clip(self.lowest, self.highest)
        biases = self.biases + np.einsum("f,fu->u", overall, self.overall)

        def of_words(start: int, stop: int) -> Array:
            local, discounts = features.local.describe(start, stop)
            probabilities: Array = discounts * logistic(
                log_odds(local, self.local, biases, self.output)
            )
            return probabilities

        return sample.by_blocks(of_words)


def logistic(scores: Array) -> Array:
    """1 / (1 + exp(-scores)), in a form that cannot overflow."""
    probabilities: Array = (1 + np.tanh(scores / 2)) / 2
    return probabilities
