from typing import Any

from numpy.typing import NDArray

from morfcore.methods.tagging._substrings import Substrings

COMPOUND_CUT: int
CUT_KINDS: int
LETTER_GROUPS: int

class Chain:
    votes: memoryview
    def __init__(
        self,
        table: Substrings,
        spelling: Any,
        shortest_stems: NDArray[Any],
        transition_prior: NDArray[Any],
        stem_strength: float,
        run_strength: float,
        affix_strength: float,
        seed: int,
    ) -> None: ...
    def spell_affixes(
        self, bigram: NDArray[Any], prefix_bonus: float, suffix_bonus: float, letter_bonus: float
    ) -> None: ...
    def word_trigrams(self) -> NDArray[Any]: ...
    def stem_trigrams(self) -> NDArray[Any]: ...
    def spell_stems(self, trigram: NDArray[Any]) -> None: ...
    def resample_runs(self) -> None: ...
    def sweep(self, order: NDArray[Any], forget: bool, vote: bool) -> None: ...
