from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from morfcore.methods.tagging._substrings import Substrings

SMOOTHING: float

class CutFeatures:
    def __init__(
        self,
        table: Substrings,
        posterior: Any,
        bits: NDArray[Any],
        hyphens: NDArray[Any],
        spread: Callable[..., list[Any]],
    ) -> None: ...
    def votes_after_words(self) -> float: ...
    def describe(self, start: int, stop: int) -> tuple[NDArray[Any], NDArray[Any]]: ...
