from morfcore.core._strings import Strings, StringSet
from morfcore.methods.canonical._restorer import Restorer
from morfcore.models._segmenter import Segmenter

UNTAGGED: int
MORPH_END: int
PLACES: int

class CorrectedSegmenter(Segmenter):
    def __init__(
        self,
        inner: Segmenter,
        words: StringSet,
        masks: Strings,
        morphs: StringSet,
        categories: bytes,
        restorer: Restorer | None,
    ) -> None: ...
