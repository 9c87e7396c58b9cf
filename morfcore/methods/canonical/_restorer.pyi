from array import array
from collections.abc import Callable

from morfcore.methods.canonical._statistics import Statistics

class Restorer:
    def __init__(
        self, stats: Statistics, weights: array[float], cut_weights: array[float], trust: float
    ) -> None: ...
    def restore(
        self, words: list[str], probabilities: Callable[[str], list[float]]
    ) -> list[str]: ...
