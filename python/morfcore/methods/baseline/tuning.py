"""Goals for the corpus weight. Each judges the model, and says how the weight should change."""

from collections.abc import Callable
from math import exp, log
from typing import NamedTuple

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.io.gold.analyses import Gold
from morfcore.io.gold.boundaries import score
from morfcore.methods.baseline._trees import SplitTrees, TreeSegmenter
from morfcore.methods.weighing import weighed_copy
from morfcore.models._segmenter import Segmenter

MakeSegmenter = Callable[[], Segmenter]  # makes a segmenter from the model as it is now

STEEPNESS = 3  # lengths and scores move less than the weight, so a miss counts so many times


class Evaluation(NamedTuple):
    """How a model stands to a goal."""

    correction: float  # a factor for the weight; exactly 1 when the goal is met
    score: float  # if it is never met, the weight with the highest score is kept


class Goal(NamedTuple):
    """What to tune the corpus weight for. Its name completes "a weight that gives ..."."""

    name: str
    evaluate: Callable[[SplitTrees, MakeSegmenter], Evaluation]


def lexicon_size(low: float, high: float) -> Goal:
    """The goal of a lexicon with `low` to `high` morphs."""

    def evaluate(trees: SplitTrees, _: MakeSegmenter) -> Evaluation:
        size = trees.cost.morphs
        ratio = (low + high) / 2 / size
        return Evaluation(1 if low <= size <= high else ratio, -abs(log(ratio)))

    return Goal(f"{low:,.0f} morphs", evaluate)


def morph_length(target: float, tolerance: float = 0.01) -> Goal:
    """The goal that the morphs of the word types have a mean length, in letters."""

    def evaluate(trees: SplitTrees, decoder: MakeSegmenter) -> Evaluation:
        types = trees.words
        if types.total > len(types):
            types = weighed_copy(types, "types")
        if types.letter_counts(LONGEST_WORD)[2] < len(types):  # some are not trained on
            types = WordCounts((word, 1) for word in types if len(word) <= LONGEST_WORD)
        morphs = TreeSegmenter(trees, decoder()).count_morphs(types, 0, len(types))
        letters, _, _ = morphs.letter_counts(LONGEST_WORD)
        ratio = target * morphs.total / sum(letters.values())
        is_met = abs(ratio - 1) <= tolerance * ratio
        return Evaluation(1 if is_met else ratio**STEEPNESS, -abs(log(ratio)))

    return Goal(f"a mean morph length of {target:g}", evaluate)


def balance(gold: Gold, tolerance: float = 0.01) -> Goal:
    """The goal of equal boundary precision and recall. A higher weight favours precision."""

    def evaluate(_: SplitTrees, decoder: MakeSegmenter) -> Evaluation:
        scores = score(gold, dict(zip(gold, decoder().segment_batch(gold), strict=True)))
        gap = scores.recall - scores.precision
        return Evaluation(1 if abs(gap) < tolerance else exp(STEEPNESS * gap), scores.f)

    return Goal("equal precision and recall", evaluate)
