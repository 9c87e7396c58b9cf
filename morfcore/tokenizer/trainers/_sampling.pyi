from typing import Any

from numpy.typing import NDArray

def systematic_sample(weights: NDArray[Any], most: int) -> tuple[NDArray[Any], float]: ...
