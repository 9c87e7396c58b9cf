from typing import Any

from numpy.typing import NDArray

from morfcore.methods.tagging._substrings import Substrings

REACH: int

class Regression:
    weights: NDArray[Any]
    def __init__(self, table: Substrings, ids: NDArray[Any]) -> None: ...
    def learn(self, targets: NDArray[Any], order: NDArray[Any], rate: float) -> None: ...
    def predict(self, words: NDArray[Any], log_odds: NDArray[Any]) -> None: ...
