"""Fits the combiner of `bayes` on train.tsv of every language, and rewrites its weights.

The revision of frequent words is fitted on the gold of running words too.

python bench/combiner.py
"""

import random
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from harness import EVERYDAY_LANGUAGES, LANGUAGES, MORE_LANGUAGES, THREADS, everyday_file, file

import morfcore
from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.io.gold.analyses import Gold, read_gold
from morfcore.methods import tagging
from morfcore.methods.job import Job
from morfcore.methods.tagging.bayes import BayesSettings, fit_tagger
from morfcore.methods.tagging.combiner import WINDOW, Combiner, logistic
from morfcore.methods.tagging.features import extract
from morfcore.methods.tagging.frequency import Cuts
from morfcore.methods.tagging.posterior import PRIORS, Posterior, sample_posterior
from morfcore.methods.tagging.sample import Array, Sample
from morfcore.orthography._orthography import Orthography

EVERY_LANGUAGE = LANGUAGES + MORE_LANGUAGES
# Each long list is also cut down to its most frequent words, to stand for a small corpus.
SHORT_LIST, LONG_LIST, SHORT_WEIGHT = 1500, 10_000, 0.5

UNITS = 8
STEPS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 3000, 256, 0.01, 0.007
MOMENTUM, SQUARES_MOMENTUM, EPSILON = 0.9, 0.99, 1e-8  # of Adam
DECIMALS = 3

# A running word weighs its count to this power, and a language's running words this much in all.
COUNT_POWER, RUNNING_WEIGHT = 0.7, 0.75
SMALL_CORPUS = 15_000  # tokens; each list of running words is also thinned to this many
NEWTON_STEPS, RIDGE = 10, 1e-4


class Examples(NamedTuple):
    """The possible cuts in the annotated words of one list."""

    inputs: Array  # a row for each: the local features over the window, then the overall ones
    targets: Array  # the share of the word's analyses that cut there
    overall: Array
    weight: float


class Revisions(NamedTuple):
    """The possible cuts in the annotated ones among the frequent words of one list."""

    inputs: Array
    scores: Array  # the log odds before the revision
    targets: Array
    weights: Array


def by_frequency(path: Path) -> list[tuple[str, int]]:
    """A list's words with their counts, the most frequent first; ties fall at random."""
    counts = list(morfcore.count(path).items())
    random.Random(0).shuffle(counts)
    return sorted(counts, key=lambda entry: -entry[1])


def short_enough(path: Path) -> WordCounts:
    """The words of a list that a tagger can take."""
    return WordCounts(entry for entry in by_frequency(path) if len(entry[0]) <= LONGEST_TAGGED_WORD)


def run_chains(sample: Sample) -> Posterior:
    return sample_posterior(sample, len(PRIORS), 0, Job(Orthography(), THREADS))


def share_cut(analyses: list[list[str]], at: int) -> float:
    """The share of a word's analyses that cut it after so many letters."""
    return sum(at in accumulate(map(len, morphs)) for morphs in analyses) / len(analyses)


@cache
def examples(language: str) -> list[Examples]:
    """From the whole list, and from a short one if that is long."""
    gold = read_gold(file(language, "train.tsv"))
    gold = {word: analyses for word, analyses in gold.items() if len(word) <= LONGEST_TAGGED_WORD}
    cuts = [(word, at) for word in gold for at in range(1, len(word))]
    targets = np.array([share_cut(gold[word], at) for word, at in cuts])
    words = short_enough(file(language, "words.txt"))

    def from_list(size: int, weight: float) -> Examples:
        sample = Sample(words, size, 0, gold)
        features, overall = extract(sample, run_chains(sample))
        local, _ = features.describe(0, len(sample.words))
        letters = np.array([sample.starts[sample.numbers[word]] + 1 + at for word, at in cuts])
        columns = [local[letters + shift] for shift in WINDOW]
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


@cache
def fit_network(*languages: str) -> dict[str, str]:
    """The tables of a combiner that revises nothing. Every language counts alike."""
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
        revision=np.zeros(1),
    )
    return {name: as_table(array) for name, array in arrays._asdict().items()}


def revisions(
    words: WordCounts, gold: Gold, weights: Mapping[str, float], weight: float
) -> Revisions:
    """From one list, whose gold words have `weights` that are scaled to sum to `weight`."""
    sample = Sample(words, BayesSettings.sample_size, 0)
    combiner = Combiner.parse(fit_network(*EVERY_LANGUAGE))
    _, frequent = fit_tagger(sample, run_chains(sample), combiner, 0)
    cuts = Cuts(sample, frequent.words)
    rows = [row for row, number in enumerate(cuts.words) if sample.words[number] in gold]
    places = [(sample.words[cuts.words[row]], cuts.before[row] - 1) for row in rows]
    targets = np.array([share_cut(gold[word], at) for word, at in places])
    shares = np.array([weights[word] for word, _ in places])
    # A list with few annotations among its frequent words counts for less.
    shares *= weight / sum(weights[word] * (len(word) - 1) for word in gold if words.get(word))
    return Revisions(frequent.inputs[rows], frequent.scores[rows], targets, shares)


@cache
def revision_examples(language: str) -> list[Revisions]:
    """From a language's word list if that has counts, and from any running words."""
    found = []
    if language in EVERY_LANGUAGE:
        words = short_enough(file(language, "words.txt"))
        gold = read_gold(file(language, "train.tsv"))
        if words.total > 2 * len(words):
            found.append(revisions(words, gold, dict.fromkeys(gold, 1.0), 1))
    if language in EVERYDAY_LANGUAGES:
        words = short_enough(everyday_file(language, "words.txt"))
        gold = read_gold(everyday_file(language, "gold.tsv"))
        tokens = morfcore.count(everyday_file(language, "tokens.txt"))
        weights = {word: tokens.get(word, 0) ** COUNT_POWER for word in gold}
        draws = np.random.RandomState(0).binomial(words.count_array(), SMALL_CORPUS / words.total)
        thinned = WordCounts(pair for pair in zip(words, draws.tolist(), strict=True) if pair[1])
        found.append(revisions(words, gold, weights, RUNNING_WEIGHT))
        found.append(revisions(thinned, gold, weights, RUNNING_WEIGHT * SHORT_WEIGHT))
    return found


def fit_revision(languages: list[str]) -> Array:
    """Logistic regression by Newton's method, which starts from the tagger's own log odds."""
    lists = [one for language in languages for one in revision_examples(language)]
    inputs, scores, targets, weights = map(np.concatenate, zip(*lists, strict=True))
    coefficients, ridge = np.zeros(inputs.shape[1]), RIDGE * np.eye(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        cuts = logistic(scores + inputs @ coefficients)
        gradient = inputs.T @ (weights * (cuts - targets)) + ridge @ coefficients
        hessian = (inputs.T * weights * cuts * (1 - cuts)) @ inputs + ridge
        coefficients -= np.linalg.solve(hessian, gradient)
    return coefficients


def fit(without: str = "") -> dict[str, str]:
    """The tables of a combiner, from all languages or from all but one."""
    listed = [language for language in EVERY_LANGUAGE if language != without]
    every = sorted({*EVERY_LANGUAGE, *EVERYDAY_LANGUAGES} - {without})
    return fit_network(*listed) | {"revision": as_table(fit_revision(every))}


def as_table(array: Array) -> str:
    """A line for each row."""
    rows = np.atleast_2d(array)
    return "".join(" ".join(f"{value:6.{DECIMALS}f}" for value in row) + "\n" for row in rows)


@cache
def held_out(language: str) -> Combiner:
    """A combiner that has not seen the language."""
    return Combiner.parse(fit(without=language))


def main() -> None:
    """Write the module that the package takes its weights from."""
    entries = [f'    "{name}": """\\\n{table}""",\n' for name, table in fit().items()]
    docstring = '"""The weights of the combiner. bench/combiner.py writes this file."""'
    module = Path(tagging.__file__).with_name("combiner_weights.py")
    module.write_text(f"{docstring}\n\nTABLES = {{\n{''.join(entries)}}}\n", "utf-8")


if __name__ == "__main__":
    main()
