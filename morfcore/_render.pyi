from array import array
from collections.abc import Iterable

from morfcore._counter import WordCounts
from morfcore._segmenter import Segmenter

from morfcore.models.styles import Style

class Renderer:
    def __init__(self, segmenter: Segmenter, has_ids: bool = False, tags: bool = False) -> None: ...
    def render(self, block: bytes, line: int) -> bytes: ...

class MarkedText(Renderer):
    def __init__(
        self, segmenter: Segmenter | None, style: Style, has_ids: bool = False, tags: bool = False
    ) -> None: ...
    def render_list(self, words: WordCounts, start: int, stop: int) -> bytes: ...
    def escaped(self, morph: str) -> str: ...

class JsonLines(Renderer): ...

class TokenIds(Renderer):
    def __init__(
        self,
        segmenter: Segmenter,
        inner: array[int],
        initial: array[int],
        first_byte: int,
        space: int,
    ) -> None: ...
    def encode(self, text: str, number: int) -> bytearray: ...
    def encode_batch(self, texts: Iterable[str], number: int) -> tuple[bytes, bytes]: ...
