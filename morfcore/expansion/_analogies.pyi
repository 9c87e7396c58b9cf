from array import array

from morfcore.core._strings import Strings

COLUMNS: int

class Analogies:
    def __init__(self, words: Strings, weights: array[float] | memoryview) -> None: ...
    def search(self, wanted: int, mean: bool = False) -> Strings: ...
    def features(self, words: Strings) -> array[float]: ...
