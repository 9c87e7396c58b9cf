from morfcore._folding import Folding
from morfcore._segmenter import Segmenter

class SeparatedSegmenter(Segmenter):
    def __init__(
        self,
        inner: Segmenter,
        folding: Folding,
        separator: str,
        stand_ins: dict[str, str],
        other: str,
    ) -> None: ...
