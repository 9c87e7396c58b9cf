from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings

class Substrings:
    starts: memoryview
    letters: memoryview
    ranks: memoryview
    rows: memoryview
    cells: memoryview
    parents: memoryview
    counts: memoryview
    places: memoryview
    sizes: memoryview
    endings: memoryview
    def __init__(self, words: Strings, spread: Callable[..., list[Any]]) -> None: ...
    def find_endings(self, size: int) -> None: ...
    def strings(self, ids: NDArray[Any]) -> Strings: ...
