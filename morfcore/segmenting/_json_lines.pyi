from collections.abc import Callable, Mapping

from morfcore.models._segmenter import Segmenter
from morfcore.segmenting._render import Renderer

class JsonLines(Renderer):
    def __init__(
        self,
        segmenter: Segmenter,
        has_utterance_ids: bool,
        tags: bool = False,
        fields: Mapping[bytes, Callable[[str], object]] = ...,
    ) -> None: ...
