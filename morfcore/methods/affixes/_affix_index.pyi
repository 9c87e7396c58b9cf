from array import array
from collections.abc import Iterable

from morfcore.methods.affixes._letter_trie import LetterTrie

class AffixIndex:
    stem_nodes: memoryview
    affix_nodes: memoryview
    starts: memoryview
    items: memoryview
    column_starts: memoryview
    def __init__(
        self,
        stems: LetterTrie,
        affixes: LetterTrie,
        *,
        min_stem: int = 1,
        max_affix: int = ...,
        min_variety: int = 1,
        min_stems: int = 1,
        among: Iterable[int] | None = None,
    ) -> None: ...
    def stems_of(self, affix: int) -> array[int]: ...
    def partners(self, affix: int) -> int: ...
    def best_extension(
        self, stems: array[int], affixes: Iterable[int]
    ) -> tuple[int, array[int]]: ...
    def squares(self, affix: int) -> int: ...
    def contrasting(self, min_stems: int) -> bytearray: ...
    def groups(
        self, min_stems: int, ratio: float = 0, kept: bytearray | None = None
    ) -> list[tuple[array[int], array[int]]]: ...
