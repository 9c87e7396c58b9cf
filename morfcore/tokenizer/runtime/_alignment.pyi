from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from morfcore.tokenizer.runtime._units import Pattern

class Kind(IntEnum):
    PLAIN = 0
    ADDED = 1
    FALLBACK = 2
    UNKNOWN = 3

class Aligner:
    def __init__(self, spellings: Iterable[bytes], kinds: bytes, pattern: Pattern) -> None: ...
    def spans(self, text: str, ids: NDArray[np.int32]) -> list[tuple[int, int]]: ...
