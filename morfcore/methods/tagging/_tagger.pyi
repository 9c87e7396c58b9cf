from array import array
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter
from morfcore.orthography._binding import Binding

HIGHEST_SCORE: int
MORPH_TAP: int
WEIGHT_UNIT: int

def infer(
    sizes: NDArray[Any], arcs: NDArray[Any], cuts: NDArray[Any], log_sums: NDArray[Any]
) -> None: ...

class Scorer:
    def __init__(
        self,
        patterns: Strings,
        taps: bytes,
        offsets: bytes,
        weights: array[int],
        priors: array[int],
    ) -> None: ...
    def probabilities(self, word: str, binding: Binding) -> list[float]: ...

class Labeller:
    def __init__(self, morphs: Strings, counts: array[int]) -> None: ...

class Tagger(Segmenter):
    def __init__(
        self, scorer: Scorer, labeller: Labeller, threshold: float, binding: Binding
    ) -> None: ...

def add_products(
    targets: NDArray[Any],
    sources: NDArray[Any],
    values: NDArray[Any],
    vector: NDArray[Any],
    sums: NDArray[Any],
) -> None: ...
