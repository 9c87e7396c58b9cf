from array import array
from collections.abc import Mapping

from morfcore.core._strings import Strings
from morfcore.orthography._binding import Binding

class Lexicon:
    parameters: Mapping[str, float]
    def __init__(
        self,
        letters: dict[str, float],
        words: float,
        hierarchical: bool,
        alpha: float,
        binding: Binding = ...,
    ) -> None: ...
    def morphs(
        self,
    ) -> dict[str, tuple[float, float, float, list[float], list[tuple[str, int]]]]: ...
    def coded_transitions(self) -> list[list[float]]: ...
    def export(
        self,
    ) -> tuple[Strings, array[int], array[float], array[float], array[int], array[float]]: ...
