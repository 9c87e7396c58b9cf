from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

class Merger:
    def __init__(
        self,
        units: Strings,
        weights: NDArray[Any],
        cuts: NDArray[Any],
        penalty: float,
        tokens: NDArray[Any],
        bonuses: NDArray[Any] | None,
    ) -> None: ...
    def best(self) -> tuple[int, int] | None: ...
    def merge(self, left: int, right: int, token: int) -> None: ...
