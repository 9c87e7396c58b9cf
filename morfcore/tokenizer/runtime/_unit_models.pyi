from typing import Any

from numpy.typing import NDArray

from morfcore.models._segmenter import Segmenter

class UnitModel: ...

class SegmentedUnits(UnitModel):
    def __init__(
        self,
        segmenter: Segmenter,
        ids: NDArray[Any],
        byte_ids: NDArray[Any],
        unknown_id: int,
        swaps_sign: bool,
    ) -> None: ...
