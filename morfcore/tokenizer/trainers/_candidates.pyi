from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

LONGEST_TOKEN: int

def tally_letters(units: Strings, weights: NDArray[Any]) -> NDArray[Any]: ...
def find_candidates(
    units: Strings,
    weights: NDArray[Any],
    counts: NDArray[Any],
    least_weight: float,
    least_count: float,
    banned: NDArray[Any],
    first_letter: int,
    stop_letter: int,
) -> tuple[Strings, NDArray[Any]]: ...
