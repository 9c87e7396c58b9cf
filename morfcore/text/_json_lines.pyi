from collections.abc import Callable, Mapping

from morfcore.formats._render import Renderer
from morfcore.models._segmenter import Segmenter

class JsonLines(Renderer):
    def __init__(
        self,
        segmenter: Segmenter,
        has_utterance_ids: bool,
        tags: bool = False,
        notes: Mapping[bytes, Callable[[str], object]] = ...,
    ) -> None: ...
