from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.tokens._unit_models import UnitModel
from morfcore.tokens._units import Pattern

_Ids: TypeAlias = NDArray[np.int32]
_Ends: TypeAlias = NDArray[np.int64]

class Template:
    def __init__(self, opening: _Ids, closing: _Ids) -> None: ...

class Encoder:
    def __init__(
        self,
        model: UnitModel,
        pattern: Pattern,
        added: Strings,
        added_ids: NDArray[Any],
        normalize: Callable[[str], str] | None,
        prefix_space: bool,
    ) -> None: ...
    def encode(self, text: str, template: Template, number: int) -> _Ids: ...
    def encode_texts(
        self, texts: Iterable[str], template: Template, first_number: int
    ) -> tuple[_Ids, _Ends]: ...
    def encode_lines(
        self, lines: bytes, template: Template, first_number: int
    ) -> tuple[_Ids, _Ends]: ...

def split_ids(ids: _Ids, ends: _Ends) -> list[_Ids]: ...
def take_texts(texts: Iterator[str], letters: int) -> list[str]: ...
