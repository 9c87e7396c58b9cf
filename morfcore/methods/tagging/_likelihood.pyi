from typing import Any

from numpy.typing import NDArray

HIGHEST_SCORE: int

def infer(
    sizes: NDArray[Any], arcs: NDArray[Any], cuts: NDArray[Any], log_sums: NDArray[Any]
) -> None: ...
def add_products(
    targets: NDArray[Any],
    sources: NDArray[Any],
    values: NDArray[Any],
    vector: NDArray[Any],
    sums: NDArray[Any],
) -> None: ...
