from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.tokenizer.runtime.pipeline import Normalizer

class Passages:
    def __init__(self, added: Strings, added_ids: NDArray[Any], normalizer: Normalizer) -> None: ...
