from array import array
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

LONGEST_TOKEN: int

def find_candidates(
    units: Strings,
    weights: NDArray[Any],
    counts: NDArray[Any],
    least_weight: float,
    least_count: float,
) -> tuple[Strings, array[float]]: ...
