"""Tiers that are aligned in columns, as Toolbox aligns them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

ENTRY = re.compile(r"\S+")
WIDE_GAP = re.compile(r"\s{2,}")  # parts entries that may have several words

Span = tuple[int, int]
Width = Callable[[str], int]

# Toolbox aligns by bytes, its newer versions and people by letters.
WIDTHS: tuple[Width, ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
)


class Ruler(NamedTuple):
    """A way to measure columns."""

    width: Width
    counts_marker: bool  # Toolbox shows markers apart from their lines, and an editor does not

    def indent(self, marker: str) -> int:
        """The column in which a line goes on after its marker."""
        return self.width(marker) if self.counts_marker else 0


RULERS = [Ruler(width, counts_marker) for counts_marker in (False, True) for width in WIDTHS]


def entries_of(line: str) -> list[Span]:
    """The span of each run between spaces."""
    return [found.span() for found in ENTRY.finditer(line)]


def columns_of(line: str, spans: Sequence[Span], width: Width, indent: int = 0) -> list[int]:
    """The column in which each span starts."""
    columns, done = [], 0
    for start, _ in spans:
        indent, done = indent + width(line[done:start]), start
        columns.append(indent)
    return columns


def cells_under(
    columns: Sequence[int], line: str, width: Width, indent: int = 0
) -> list[Span | None] | None:
    """The span of what a line has in each column; None unless each starts right at its column."""
    entries = entries_of(line)
    cells: list[Span | None] = [None] * len(columns)
    for (start, end), column in zip(entries, columns_of(line, entries, width, indent), strict=True):
        owner = bisect_right(columns, column) - 1
        if owner < 0 or not (cells[owner] or column == columns[owner]):
            return None
        cells[owner] = (cells[owner] or (start, end))[0], end
    return cells


def split_under(upper: str, lower: str) -> list[str] | None:
    """What `lower` has for each entry of `upper`: in order if they are as many, or by columns."""
    entries = entries_of(upper)
    for found in (lower.split(), WIDE_GAP.split(lower)):
        if lower and len(found) == len(entries):
            return found
    for width in WIDTHS:
        if cells := cells_under(columns_of(upper, entries, width), lower, width):
            return texts_of(lower, cells)
    return None


def texts_of(line: str, cells: Sequence[Span | None]) -> list[str]:
    """The text of each cell; "" for a gap."""
    return [line[cell[0] : cell[1]] if cell else "" for cell in cells]


def laid_out(rows: Sequence[Sequence[str]], columns: Sequence[int], width: Width) -> list[str]:
    """A line for each row of cells. The columns are as far apart as `columns`, or as they must."""
    least = [after - before for before, after in pairwise(columns)]
    lines: list[list[str]] = [[] for _ in rows]
    for at, cells in enumerate(zip(*rows, strict=True)):
        widths = list(map(width, cells))
        room = max(max(widths) + 1, least[at] if at < len(least) else 0)
        for line, cell, taken in zip(lines, cells, widths, strict=True):
            line.append(cell + " " * (room - taken))
    return ["".join(line).rstrip(" ") for line in lines]
