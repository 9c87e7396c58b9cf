from morfcore.core._counter import WordCounts
from morfcore.models._segmenter import Segmenter
from morfcore.segmenting.styles import Style

class Renderer:
    def __init__(
        self, segmenter: Segmenter, has_utterance_ids: bool = False, tags: bool = False
    ) -> None: ...
    def render(self, block: bytes, line: int) -> bytes: ...

class MarkedText(Renderer):
    def __init__(
        self,
        segmenter: Segmenter | None,
        style: Style,
        has_utterance_ids: bool = False,
        tags: bool = False,
    ) -> None: ...
    def render_list(self, words: WordCounts, start: int, stop: int) -> bytes: ...
    def escaped(self, morph: str) -> str: ...
