from array import array

from morfcore._folding import Folding
from morfcore._segmenter import Segmenter
from morfcore._strings import Strings

LABELS: tuple[str, ...]
LONGEST_WORD: int

class Decoder(Segmenter):
    def __init__(
        self,
        morphs: Strings,
        emissions: array[float],
        transitions: array[float],
        parts: array[int],
        new_stem: float,
        new_letter: float,
        keep_noise: bool,
        folding: Folding | None,
    ) -> None: ...

class Listed(Segmenter):
    def __init__(self, words: Strings, marks: bytes, fallback: Segmenter | None) -> None: ...
