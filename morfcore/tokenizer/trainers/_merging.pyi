from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

class Merger:
    def __init__(
        self,
        units: Strings,
        weights: NDArray[Any],
        counts: NDArray[Any],
        cuts: NDArray[Any],
        penalty: float,
        least_count: int,
        tokens: NDArray[Any],
        bonuses: NDArray[Any] | None,
    ) -> None: ...
    @property
    def saved(self) -> float: ...
    def best(self) -> tuple[int, int] | None: ...
    def merge(self, left: int, right: int, token: int) -> None: ...
