from array import array
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

def find_candidates(
    units: Strings, weights: NDArray[Any], repeated: NDArray[Any], least_weight: float
) -> tuple[Strings, array[float]]: ...
