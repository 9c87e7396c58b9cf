from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

FALLBACKS: int

class Column(IntEnum):
    USES = 0
    SAVING = 1
    LARGEST = 2
    COLUMNS = 3

class UnitLattices:
    def __init__(
        self,
        units: Strings,
        weights: NDArray[Any],
        morph_weights: NDArray[Any],
        occurrence_shares: NDArray[Any],
        cut_costs: NDArray[Any],
        candidates: Strings,
        required: NDArray[Any],
    ) -> None: ...
    def weigh_morphs(self, morph_weights: NDArray[Any]) -> None: ...
    def path_lengths(self) -> bytes: ...
    def renumber(self, kept: NDArray[Any]) -> None: ...
    def appraise(
        self, costs: NDArray[Any], present: NDArray[Any], table: NDArray[Any], part: int, parts: int
    ) -> None: ...
    def add_gradient(
        self,
        factors: NDArray[Any],
        costs: NDArray[Any],
        gradient: NDArray[Any],
        part: int,
        parts: int,
    ) -> None: ...
