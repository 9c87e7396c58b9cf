from morfcore.models._segmenter import Segmenter
from morfcore.orthography._orthography import Orthography

class TokenSegmenter(Segmenter):
    def __init__(self, cutter: Segmenter, orthography: Orthography) -> None: ...
