from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.tokenizer.runtime._passages import Passages
from morfcore.tokenizer.runtime._unit_models import UnitModel
from morfcore.tokenizer.runtime._units import Pattern

_Ids: TypeAlias = NDArray[np.int32]
_Ends: TypeAlias = NDArray[np.int64]

class Template:
    @property
    def sides(self) -> tuple[tuple[int, ...], tuple[int, ...]]: ...
    def __init__(self, opening: Sequence[int], closing: Sequence[int]) -> None: ...

class Encoder:
    def __init__(self, passages: Passages, pattern: Pattern, model: UnitModel) -> None: ...

class Encoders:
    def __init__(self, new_encoder: Callable[[], Encoder], cache_bytes: int) -> None: ...
    def encode(self, text: str, template: Template, number: int) -> _Ids: ...
    def encode_many(
        self, texts: list[str] | bytes, template: Template, first_number: int
    ) -> tuple[_Ids, _Ends]: ...

def split_ids(ids: _Ids, ends: _Ends) -> list[_Ids]: ...
def take_texts(texts: Iterator[str], letters: int) -> list[str]: ...
