"""Boundary precision, recall and F of one set of cuts against another."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.gold.analyses import Gold

Cuts = Mapping[str, Sequence[str]]


class _Figures(NamedTuple):
    precision: float
    recall: float
    f: float
    words: int


class Scores(_Figures):
    """How well cuts agree with a gold standard, from 0 to 1. As a tuple, it is the first four.

    Attributes:
        precision: The share of a word's cuts that are right, averaged over the words.
        recall: The share of a word's right cuts that were found, averaged over the words.
        f: Their harmonic mean.
        words: The number of gold words that were scored.
        exact: The share of those that are cut exactly right.
    """

    exact: float = 0.0


def score(gold: Gold, predicted: Cuts, weights: Mapping[str, int] | None = None) -> Scores:
    """Average over words of two or more letters, each against its best gold alternative.

    With `weights`, a word counts as often as it occurs: the measure is then over tokens.
    """
    words = scored_words(gold, predicted, weights, shortest=2)
    tallies = [(weight, tally(word, gold[word], predicted.get(word))) for word, weight in words]
    precise, proposed, complete, total, exact = weighted_sums(tallies)
    precision, recall = precise / proposed, complete / total
    f = 2 * precision * recall / (precision + recall or 1)
    scores = Scores(precision, recall, f, len(words))
    scores.exact = exact / total
    return scores


def scored_words(
    gold: Gold, predicted: Cuts, weights: Mapping[str, int] | None, shortest: int
) -> list[tuple[str, int]]:
    """The gold words that count, with their weights. It warns of those that `predicted` lacks."""
    weighed = ((word, 1 if weights is None else weights.get(word, 0)) for word in gold)
    words = [(word, weight) for word, weight in weighed if weight and len(word) >= shortest]
    missing = sum(word not in predicted for word, _ in words)
    if missing == len(words):
        other = "segmentation" if words else "token counts" if weights is not None else "words"
        which = " of two or more letters" if shortest > 1 else ""
        raise MorfcoreError(f"no gold word{which} is among the {other}")
    if missing:
        notice = f"the segmentation lacks {missing:,} of {len(words):,} gold words"
        warnings.warn(f"{notice}, which lowers recall", MorfcoreWarning, stacklevel=3)
    return words


def weighted_sums(tallies: Sequence[tuple[int, Sequence[float]]]) -> list[float]:
    """The sum of each figure over the words, given each word's weight and figures."""
    rows = ([weight * figure for figure in figures] for weight, figures in tallies)
    return [sum(column) for column in zip(*rows, strict=True)]


def tally(
    word: str, alternatives: Sequence[Sequence[str]], morphs: Sequence[str] | None
) -> tuple[float, float, float, float, float]:
    """A word's precision over 1, its recall over 1, and 1 if it is right. None has no precision."""
    wanted = [_boundaries(word, analysis) for analysis in alternatives]
    found = _boundaries(word, [word] if morphs is None else morphs)
    precise, complete = best_shares(found, wanted)
    if morphs is None:
        return 0, 0, complete, 1, 0
    return precise, 1, complete, 1, found in wanted


def best_shares(found: set[int], wanted: Sequence[set[int]]) -> tuple[float, float]:
    """One word's precision and recall, each against the alternative that suits it best."""
    return max(_share(found, one) for one in wanted), max(_share(one, found) for one in wanted)


def _boundaries(word: str, morphs: Sequence[str]) -> set[int]:
    if isinstance(morphs, str) or "".join(morphs) != word:
        raise MorfcoreError(f"{morphs!r} is not a list of morphs that spell {word!r}")
    return set(accumulate(map(len, morphs[:-1])))


def _share(wanted: set[int], given: set[int]) -> float:
    return len(wanted & given) / len(wanted) if wanted else 1.0
