from collections.abc import Iterable

from morfcore._costs import Cost
from morfcore._counter import WordCounts
from morfcore._lattice import Lattice
from morfcore._segmenter import Segmenter

def add_suffixes(suffixes: WordCounts, words: WordCounts, ids: Iterable[int]) -> None: ...
def maximal_substrings(suffixes: WordCounts) -> WordCounts: ...
def add_expected_counts(
    lattice: Lattice, words: WordCounts, start: int, stop: int, sums: memoryview, unit: float
) -> None: ...
def morph_counts(
    segmenter: Segmenter, words: WordCounts, start: int, stop: int, first_only: bool = False
) -> WordCounts: ...
def removal_prices(
    lattice: Lattice, counts: memoryview, cost: Cost, prices: memoryview
) -> None: ...
