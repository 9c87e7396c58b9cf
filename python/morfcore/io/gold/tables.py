"""Where a table has its words and their analyses. That is decided once for a file."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from morfcore.io.gold.notations import SEPARATORS, has_cut, split_cells, surface_analyses

MOST_COLUMNS = 6  # in which the word and its morphs are looked for
FIRST_SEPARATOR = re.compile("[\t;,]| (?!.*\t)")
LONGEST_ROW = 1000  # letters that are looked at; a line of running text may have millions


class Layout(NamedTuple):
    """How each row of a table is read. Of two that fit alike, the lesser is the more usual."""

    separator: str
    is_spread: bool = False  # each morph has a column, from `morphs` on
    word: int = 0
    morphs: int = 1

    def split(self, line: str) -> tuple[str, str]:
        """The word and the text of its analyses. Either is empty if the row lacks it."""
        word, cells = self.cells(line)
        if len(cells) > 1 and (size := spelling_size(word, cells)):
            del cells[size:]
        return word, " ".join(cells)

    def cells(self, line: str) -> tuple[str, list[str]]:
        """The word, and the filled cells that may hold its morphs."""
        cells = split_cells(line, self.separator)
        end = self.word if self.word > self.morphs else len(cells)
        own = cells[self.morphs : end if self.is_spread else self.morphs + 1]
        return cells[self.word] if self.word < len(cells) else "", list(filter(None, own))

    def describe(self, must_spell: bool) -> str:
        """What a row must hold, for a message."""
        separator = SEPARATORS[self.separator]
        morphs = "morphs that spell it" if must_spell else "its morphs"
        place = f"{'from' if self.is_spread else 'in'} column {self.morphs + 1}"
        return f"a word in column {self.word + 1} and {morphs} {place}, parted by {separator}"


def find_layout(sample: Sequence[str]) -> Layout:
    """That in which most rows have morphs that spell their word, or else the first two columns."""
    sample = [line[:LONGEST_ROW] for line in sample]

    def fit(layout: Layout) -> tuple[int, int]:
        found = [surface_analyses(*layout.split(line)) for line in sample]
        return sum(map(has_cut, found)), sum(map(bool, found))

    if candidates := {layout for line in sample for layout in fitting_layouts(line)}:
        return max(sorted(candidates), key=fit)
    marks = Counter(found[0] for line in sample if (found := FIRST_SEPARATOR.search(line.strip())))
    return Layout(max(SEPARATORS, key=marks.__getitem__))


def fitting_layouts(line: str) -> Iterator[Layout]:
    """Those in which this row has morphs that spell its word."""
    for separator, is_spread in product(SEPARATORS, (False, True)):
        width = min(len(split_cells(line, separator)), MOST_COLUMNS)
        for columns in permutations(range(width), 2):
            layout = Layout(separator, is_spread, *columns)
            if spelling_size(*layout.cells(line)) >= (2 if is_spread else 1):
                yield layout


def spelling_size(word: str, cells: Sequence[str]) -> int:
    """How many of the first cells spell the word, or 0. Any others are remarks."""
    sizes = range(1, len(cells) + 1)
    return next((size for size in sizes if surface_analyses(word, " ".join(cells[:size]))), 0)
