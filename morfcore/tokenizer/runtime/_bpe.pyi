from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import StringSet
from morfcore.tokenizer.runtime._unit_models import UnitModel

class BpeUnits(UnitModel):
    def __init__(self, merges: NDArray[Any], byte_ids: NDArray[Any]) -> None: ...

class ScreenedUnits(UnitModel):
    def __init__(
        self, model: BpeUnits, whole: StringSet, whole_ids: NDArray[Any], missing: bytes
    ) -> None: ...
