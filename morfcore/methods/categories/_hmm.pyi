from array import array

from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter
from morfcore.orthography._binding import Binding

class HmmDecoder(Segmenter):
    def __init__(
        self,
        morphs: Strings,
        emissions: array[float],
        transitions: array[float],
        parts: array[int],
        new_stem: float,
        new_letter: float,
        keep_nonmorphemes: bool,
        binding: Binding,
    ) -> None: ...

class ListSegmenter(Segmenter):
    def __init__(self, words: Strings, marks: bytes, fallback: Segmenter | None) -> None: ...
