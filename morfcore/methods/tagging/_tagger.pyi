from array import array

from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter
from morfcore.orthography._binding import Binding

MORPH_OFFSET: int
WEIGHT_UNIT: int

class Scorer:
    def __init__(
        self,
        patterns: Strings,
        feature_counts: bytes,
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
    def mark_morphs(self, words: Strings, start: int, stop: int) -> bytearray: ...

class Gauge(Segmenter):
    def __init__(self, scorer: Scorer, binding: Binding) -> None: ...
    def probabilities(
        self, around: Segmenter, words: Strings, start: int, stop: int
    ) -> array[float]: ...
