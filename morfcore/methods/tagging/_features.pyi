from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from morfcore.methods.tagging._substrings import Substrings

SMOOTHING: float

class CutFeatures:
    votes_after_words: float
    def __init__(
        self,
        table: Substrings,
        cuts: NDArray[Any],
        votes: NDArray[Any],
        bits: NDArray[Any],
        hyphens: NDArray[Any],
        spread: Callable[..., list[Any]],
    ) -> None: ...
    def describe(self, start: int, stop: int) -> tuple[NDArray[Any], NDArray[Any]]: ...
