"""The ways in which a line gives a word with its morphs.

An analysis must spell its word, and that decides between the notations.
"""

import re
from collections.abc import Iterator
from itertools import accumulate, permutations
from typing import NamedTuple

from morfcore._rows import split_row

Analysis = tuple[str, ...]
Entry = tuple[str, list[Analysis]]  # a word and its alternatives

COUNTED = re.compile(r"\s*\d+[ \t]+(\S+(?: \+ \S+)*)\s*")
TAG = re.compile(r"(?:\*\d)?/(?:PRE|STM|SUF|ZZZ|NON)(?=\s|,|$)")
# Morpho Challenge: `surface:LABEL`, with a backslash before a colon of the word's own.
LABEL = re.compile(r"(?<![\\\s]):\S*?(?=,?(?:\s|$))")
LETTER_SEPARATORS = "_|.·/"  # an analysis may leave one out at a cut
EMPTY_MORPH = "~"
SEPARATORS = "\t;,"
MOST_COLUMNS = 6  # in which the word and its morphs are looked for


class Columns(NamedTuple):
    """Where a table with further columns has what matters."""

    separator: str
    word: int
    morphs: int

    def parse(self, line: str) -> Entry | None:
        fields = split_row(line, self.separator, True)
        if max(self.word, self.morphs) >= len(fields):
            return None
        return _analyse(fields[self.word], fields[self.morphs])


def possible_columns(line: str) -> Iterator[Columns]:
    for separator in SEPARATORS:
        width = min(len(split_row(line, separator, True)), MOST_COLUMNS)
        pairs = (Columns(separator, *pair) for pair in permutations(range(width), 2))
        yield from (columns for columns in pairs if columns.parse(line))


def parse_entry(line: str) -> Entry | None:
    """For a line that holds a word, then its analyses, and nothing else."""
    if counted := COUNTED.fullmatch(line):
        morphs = tuple(TAG.sub("", counted[1]).split(" + "))
        if morphs != (line.split()[0],):  # else it is a number, analysed as itself
            return "".join(morphs), [morphs]
    return next(filter(None, (_analyse(*reading) for reading in _readings(line))), None)


def parse_cells(line: str) -> Entry | None:
    """As `parse_entry`, but remarks may follow a morph in each column."""
    if entry := parse_entry(line):
        return entry
    for separator in SEPARATORS:
        word, *cells = filled_fields(line, separator) or [""]
        for size, spelled in enumerate(accumulate(cells), 1):
            if len(spelled) == len(word) and (entry := _analyse(word, " ".join(cells[:size]))):
                return entry
    return None


def filled_fields(line: str, separator: str) -> list[str]:
    return list(filter(None, split_row(line, separator, True)))


def _readings(line: str) -> Iterator[tuple[str, str]]:
    for separator in SEPARATORS:
        fields = filled_fields(line, separator)
        if len(fields) > 1:
            yield fields[0], ", ".join(fields[1:])
            yield fields[0], " ".join(fields[1:])  # a morph in each column
    word, *rest = line.split()
    yield word, " ".join(rest)


def _analyse(word: str, text: str) -> Entry | None:
    for notation in _without_marks(text):
        if word and (analyses := _spell(word, notation.split())):
            return word, analyses
    return None


def _without_marks(text: str) -> Iterator[str]:
    yield text
    yield re.sub(r"@@ | @@| \+ ", " ", TAG.sub("", text))
    surfaces = LABEL.sub("", text).replace("\\:", ":")
    yield re.sub(rf"(?:^| ){EMPTY_MORPH}(?=,?(?: |$))", "", surfaces)
    for marks in (r"[+|]", r"[-=]"):
        yield re.sub(marks, " ", text).replace(",", ", ")


def _spell(word: str, morphs: list[str]) -> list[Analysis] | None:
    """Group morphs into analyses. A comma separates two only where the word is complete."""
    analyses: list[Analysis] = []
    current: list[str] = []
    at = 0
    for morph in morphs:
        if at + len(morph) == len(word) + 1:
            morph = morph.removesuffix(",")
        own = word[at : at + len(morph)]
        if current and own.lower() != morph.lower() and word[at] in LETTER_SEPARATORS:
            current[-1], at = current[-1] + word[at], at + 1
            morph = morph.removesuffix(",") if at + len(morph) > len(word) else morph
            own = word[at : at + len(morph)]
        if own.lower() != morph.lower():
            return None
        if morph:
            current.append(own)
            at += len(morph)
        if at == len(word):
            analyses.append(tuple(current))
            current, at = [], 0
    return None if current else analyses
