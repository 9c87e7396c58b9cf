from collections.abc import Sequence

from morfcore.core._strings import Strings
from morfcore.expansion._language_model import LanguageModel

class Exchange:
    def __init__(self, text: memoryview, symbols: int, size: int) -> None: ...
    @property
    def classes(self) -> Sequence[int]: ...
    def improve(self) -> int: ...

class ClassNGram(LanguageModel):
    def __init__(
        self,
        symbols: Strings,
        counts: Sequence[int],
        classes: Sequence[int],
        sequence: LanguageModel,
    ) -> None: ...
