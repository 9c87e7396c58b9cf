from collections.abc import Callable, Iterable
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

class Merger:
    def __init__(
        self,
        units: Strings,
        weights: NDArray[Any],
        counts: NDArray[Any],
        known: Iterable[str],
        *,
        least_count: int,
        barred_starts: Iterable[str],
        cuts: NDArray[Any] | None = None,
        penalty: float = 0,
        first: NDArray[Any] | None = None,
        bonuses: NDArray[Any] | None = None,
        may_join: Callable[[str, str], bool] | None = None,
    ) -> None: ...
    @property
    def saved(self) -> float: ...
    def learn(self, count: int) -> list[tuple[str, str]]: ...
