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

class CandidateTrie:
    def __init__(self, candidates: Strings, required: NDArray[Any]) -> None: ...
    def lattices(
        self,
        units: Strings,
        weights: NDArray[Any],
        counts: NDArray[Any],
        cut_costs: NDArray[Any],
        part: int,
        parts: int,
    ) -> UnitLattices: ...

class UnitLattices:
    def copy(self) -> UnitLattices: ...
    def narrow(self, kept: NDArray[Any]) -> None: ...
    def appraise(
        self,
        morph_weights: NDArray[Any],
        costs: NDArray[Any],
        present: NDArray[Any],
        table: NDArray[Any],
        lengths: NDArray[Any],
    ) -> None: ...
    def add_gradient(
        self,
        morph_weights: NDArray[Any],
        factors: NDArray[Any],
        costs: NDArray[Any],
        gradient: NDArray[Any],
        batch: int,
        batches: int,
    ) -> None: ...
