from typing import Any

from numpy.typing import NDArray

class Substrings:
    letters: memoryview
    starts: memoryview
    triangles: memoryview
    cells: memoryview
    parents: memoryview
    counts: memoryview
    places: memoryview
    homes: memoryview
    sizes: memoryview
    def __init__(self, words: list[str]) -> None: ...
    def regress(
        self,
        targets: NDArray[Any],
        order: NDArray[Any],
        slots: NDArray[Any],
        weights: NDArray[Any],
        reach: int,
        rate: float,
    ) -> None: ...
    def predict(
        self,
        words: NDArray[Any],
        slots: NDArray[Any],
        weights: NDArray[Any],
        reach: int,
        scores: NDArray[Any],
    ) -> None: ...
