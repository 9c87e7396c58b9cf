from collections.abc import Sequence

from morfcore.core._strings import Strings
from morfcore.expansion._language_model import LanguageModel

class Network(LanguageModel):
    def __init__(self, symbols: Strings, sizes: Sequence[int], hidden: int, seed: int) -> None: ...
    @property
    def weights(self) -> memoryview: ...
    def learn(self, text: memoryview, rate: float) -> float: ...
