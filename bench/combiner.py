"""Fits the combiner of `bayes` on train.tsv of every language, and rewrites its weights.

python bench/combiner.py
"""

import random
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import LANGUAGES, MORE_LANGUAGES, THREADS, file

import morfcore
from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.io.gold.analyses import read_gold
from morfcore.methods import tagging
from morfcore.methods.job import Job
from morfcore.methods.tagging.combiner import WINDOW, Combiner, logistic
from morfcore.methods.tagging.features import extract
from morfcore.methods.tagging.posterior import PRIORS, sample_posterior
from morfcore.methods.tagging.sample import Array, Sample
from morfcore.orthography._orthography import Orthography

EVERY_LANGUAGE = LANGUAGES + MORE_LANGUAGES
# Each long list is also cut down to its most frequent words, to stand for a small corpus.
SHORT_LIST, LONG_LIST, SHORT_WEIGHT = 1500, 10_000, 0.5

UNITS = 8
STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 3000, 256, 0.01, 0.007
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.99, 1e-8  # of Adam
DECIMALS = 3


class Examples(NamedTuple):
    """The possible cuts in the annotated words of one list."""

    inputs: Array  # a row for each: the local features over the window, then the overall ones
    targets: Array  # the share of the word's analyses that cut there
    overall: Array
    weight: float


def by_frequency(language: str) -> list[tuple[str, int]]:
    """A language's words with their counts, the most frequent first; ties fall at random."""
    counts = list(morfcore.count(file(language, "words.txt")).items())
    random.Random(0).shuffle(counts)
    return sorted(counts, key=lambda entry: -entry[1])


@cache
def examples(language: str) -> list[Examples]:
    """From the whole list, and from a short one if that is long."""
    gold = read_gold(file(language, "train.tsv"))
    gold = {word: analyses for word, analyses in gold.items() if len(word) <= LONGEST_TAGGED_WORD}
    ends = {word: [set(accumulate(map(len, one))) for one in gold[word]] for word in gold}
    cuts = [(word, at) for word in gold for at in range(1, len(word))]
    targets = np.array([np.mean([at in one for one in ends[word]]) for word, at in cuts])
    words = WordCounts(
        entry for entry in by_frequency(language) if len(entry[0]) <= LONGEST_TAGGED_WORD
    )

    def from_list(size: int, weight: float) -> Examples:
        sample = Sample(words, size, 0, gold)
        posterior = sample_posterior(sample, len(PRIORS), 0, Job(Orthography(), THREADS))
        blocks, overall, _ = extract(sample, posterior)
        local = np.hstack(list(blocks))
        letters = np.array([sample.starts[sample.numbers[word]] + 1 + at for word, at in cuts])
        columns = [local[:, letters + shift].T for shift in WINDOW]
        inputs = np.hstack([*columns, np.tile(overall, (len(cuts), 1))])
        return Examples(inputs, targets, overall, weight)

    if len(words) < LONG_LIST:
        return [from_list(len(words), 1)]
    return [from_list(len(words), 1), from_list(SHORT_LIST, SHORT_WEIGHT)]


def descend(inputs: Array, targets: Array, shares: Array) -> list[Array]:
    """Minimise cross-entropy by Adam (Kingma and Ba 2015), drawing examples by their shares."""
    generator, size = np.random.RandomState(0), inputs.shape[1]
    parameters = hidden, biases, output, bias = [
        generator.normal(0, size**-0.5, (size, UNITS)),
        np.zeros(UNITS),
        generator.normal(0, UNITS**-0.5, UNITS),
        np.zeros(1),
    ]
    moments = [(np.zeros_like(one), np.zeros_like(one)) for one in parameters]
    for step, batch in enumerate(generator.choice(len(inputs), (STEPS, BATCH), p=shares)):
        units = np.maximum(inputs[batch] @ hidden + biases, 0)
        errors = (logistic(units @ output + bias) - targets[batch]) / BATCH
        unit_errors = np.where(units > 0, np.outer(errors, output), 0)
        gradients = [
            inputs[batch].T @ unit_errors + WEIGHT_DECAY * hidden,
            unit_errors.sum(0),
            errors @ units + WEIGHT_DECAY * output,
            errors.sum(),
        ]
        rate = LEARNING_RATE * (1 - step / STEPS)
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += (1 - MOMENTUM) * (gradient - mean)
            square += (1 - SQUARES_MOMENTUM) * (gradient**2 - square)
            spread = np.sqrt(square / (1 - SQUARES_MOMENTUM ** (step + 1)))
            parameter -= rate * mean / (spread + EPSILON)
    return parameters


def fit(languages: list[str]) -> dict[str, str]:
    """The tables of a combiner. Every language counts alike, however many annotations it has."""
    lists = [one for language in languages for one in examples(language)]
    inputs = np.vstack([one.inputs for one in lists]).astype(float)
    targets = np.concatenate([one.targets for one in lists])
    shares = np.concatenate(
        [np.full_like(one.targets, one.weight / len(one.targets)) for one in lists]
    )
    means, deviations = inputs.mean(0), inputs.std(0)
    standardised = (inputs - means) / deviations
    hidden, biases, output, bias = descend(standardised, targets, shares / shares.sum())
    alive = output.round(DECIMALS) != 0  # weight decay switches some units off
    hidden, biases, output = hidden[:, alive], biases[alive], output[alive]
    hidden = (hidden / deviations[:, None]).round(DECIMALS)  # now for the raw inputs
    overall = np.array([one.overall for one in lists])
    local_weights, overall_weights = np.split(hidden, [-overall.shape[1]])
    arrays = Combiner(
        local_weights,
        overall_weights,
        biases - means @ hidden,
        np.r_[output, bias],
        overall.min(0),
        overall.max(0),
    )
    return {name: as_table(array) for name, array in arrays._asdict().items()}


def as_table(array: Array) -> str:
    """A line for each row."""
    rows = np.atleast_2d(array)
    return "".join(" ".join(f"{value:6.{DECIMALS}f}" for value in row) + "\n" for row in rows)


@cache
def held_out(language: str) -> Combiner:
    """A combiner that has not seen the language."""
    return Combiner.parse(fit([other for other in EVERY_LANGUAGE if other != language]))


def main() -> None:
    """Write the module that the package takes its weights from."""
    entries = [f'    "{name}": """\\\n{table}""",\n' for name, table in fit(EVERY_LANGUAGE).items()]
    docstring = '"""The weights of the combiner. bench/combiner.py writes this file."""'
    module = Path(tagging.__file__).with_name("combiner_weights.py")
    module.write_text(f"{docstring}\n\nTABLES = {{\n{''.join(entries)}}}\n", "utf-8")


if __name__ == "__main__":
    main()
