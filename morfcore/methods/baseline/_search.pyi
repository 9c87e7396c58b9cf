from array import array
from collections.abc import Callable

from morfcore.methods.baseline._trees import SplitTrees
from morfcore.models._segmenter import Segmenter
from morfcore.models.unigram._rules import CutRules

def resplit(
    trees: SplitTrees,
    ids: array[int] | memoryview,
    watch: Callable[[SplitTrees, int, int], object] | None = None,
) -> None: ...
def learn_online(trees: SplitTrees, words: memoryview, counts: memoryview) -> None: ...

class RandomCuts(Segmenter):
    def __init__(self, probability: float, seed: int, rules: CutRules | None = None) -> None: ...
