"""Goals for the corpus weight. Each says by what factor the weight should change."""

from collections.abc import Callable
from math import exp
from typing import NamedTuple

from morfcore._costs import LONGEST_WORD
from morfcore._counter import WordCounts
from morfcore._segmenter import Segmenter
from morfcore._trees import SplitTrees, TreeSegmenter
from morfcore.words.analyses import Gold
from morfcore.words.boundaries import score

Decoder = Callable[[], Segmenter]  # of the model as it is now


class Goal(NamedTuple):
    name: str
    correction: Callable[[SplitTrees, Decoder], float]  # exactly 1 when the goal is met


def lexicon_size(low: float, high: float) -> Goal:
    def correction(trees: SplitTrees, _: Decoder) -> float:
        size = trees.cost.morphs
        return 1 if low <= size <= high else (low + high) / 2 / size

    return Goal(f"{low:,.0f} morphs", correction)


def morph_length(target: float, tolerance: float = 0.01) -> Goal:
    """The mean over the morphs of the word types."""

    def correction(trees: SplitTrees, _: Decoder) -> float:
        types = trees.words
        if types.total > len(types):
            types = WordCounts()
            types.merge(trees.words)
            types.flatten_counts()
        morphs = TreeSegmenter(trees, Segmenter()).count_morphs(types, 0, len(types))
        ratio = target * morphs.total / sum(morphs.letter_counts(LONGEST_WORD)[0].values())
        return 1 if abs(ratio - 1) <= tolerance * ratio else ratio**3

    return Goal(f"a mean morph length of {target:g}", correction)


def balance(gold: Gold, tolerance: float = 0.01) -> Goal:
    def correction(_: SplitTrees, decoder: Decoder) -> float:
        scores = score(gold, dict(zip(gold, decoder().segment_batch(gold), strict=True)))
        gap = scores.recall - scores.precision
        return 1 if abs(gap) < tolerance else exp(3 * gap)

    return Goal("equal precision and recall", correction)
