"""The half of `Tokenizer` that marks and finds morphs in text."""

from threading import local

from morfcore.core.locks import delaying_forks
from morfcore.io.files import Block
from morfcore.models.base import BaseModel
from morfcore.segmenting.rendering import renderer
from morfcore.segmenting.settings import SegmentSettings
from morfcore.tokenizer._spans import find_spans

MOST_IDLE_BYTES = 1 << 24


class MorphMarker:
    """Segments running text with a model of morphs. Each thread gets kernels of its own."""

    def __init__(self, model: BaseModel, settings: SegmentSettings) -> None:
        self._model, self._settings, self._thread = model, settings, local()

    def segment(self, text: str, first_line: int) -> str:
        """The text with its morphs marked. The lines' numbers decide any random cuts."""
        if not hasattr(self._thread, "render"):
            with delaying_forks:  # it may import
                self._thread.render = renderer(self._model, self._settings)
        block = Block(text.encode("utf-8", "surrogatepass"), first_line)
        marked = self._thread.render(block)
        if len(marked) > MOST_IDLE_BYTES:  # the renderer's buffers have grown as large
            del self._thread.render
        return str(marked, "utf-8", "surrogatepass")

    def spans(self, text: str, line: int) -> list[tuple[int, int]]:
        """Where each morph starts and ends. The whole text counts as one line."""
        if not hasattr(self._thread, "segmenter"):
            self._thread.segmenter = self._settings.segmenter(self._model)
        has_id = self._settings.utterance_ids
        return find_spans(self._thread.segmenter, text.replace("\n", " "), has_id, line)
