from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter

def add_cuts(
    segmenter: Segmenter, texts: Strings, cuts: NDArray[Any], start: int, stop: int
) -> None: ...
