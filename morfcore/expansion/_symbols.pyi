from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter

def symbol_ids(
    words: Strings, segmenter: Segmenter | None = None
) -> tuple[Strings, memoryview]: ...
def renumber_by_count(text: memoryview, symbols: int) -> tuple[memoryview, list[int]]: ...
