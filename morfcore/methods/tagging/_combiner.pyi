from typing import Any

from numpy.typing import NDArray

def log_odds(
    features: NDArray[Any], weights: NDArray[Any], biases: NDArray[Any], output: NDArray[Any]
) -> NDArray[Any]: ...
