from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter

def flag_ends(
    segmenter: Segmenter, texts: Strings, cuts: NDArray[Any], start: int, stop: int
) -> None: ...
