from typing import Any

from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.tokenizer.runtime._unit_models import UnitModel

class UnigramUnits(UnitModel):
    def __init__(
        self,
        tokens: Strings,
        ids: NDArray[Any],
        scores: NDArray[Any],
        byte_ids: NDArray[Any],
        unknown_id: int,
        unknown_score: float,
    ) -> None: ...
