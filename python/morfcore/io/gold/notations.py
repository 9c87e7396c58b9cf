"""The ways in which a line gives a word with its morphs.

These parsers take only an analysis that spells its word, which decides between the notations and
shows where a table has its columns. `lines` reads the others.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations
from typing import NamedTuple

from morfcore.io._rows import RowError, split_row
from morfcore.io.gold._segmentations import parse_segmentation

Analysis = tuple[str, ...]
Analyses = dict[str, list[Analysis]]  # by word
Entry = tuple[str, list[Analysis]]  # a word and its alternatives

TAG = re.compile(r"(?:\*\d)?/(?:PRE|STM|SUF|ZZZ|NON)(?=\s|,|$)")
CLOSE_TAG = r"(?:\*\d)?/(PRE|STM|SUF|ZZZ|NON)(?=[-=~<>]|$)"  # before a sign, or in a single morph
FUZZY_MARKS = '"^'  # of Hutmegs
# Morpho Challenge: `surface:LABEL`, with a backslash before a colon of the word's own.
LABEL = re.compile(r"(?<![\\\s]):\S*?(?=,?(?:\s|$))")
LETTER_SEPARATORS = "_|.·/"  # an analysis may leave one out at a cut
EMPTY_MORPH = "~"
DASHES = "\u2010\u2011\u2013\u2014"  # what autocorrection and pasting make of a hyphen
CUT_SIGNS = f"-=+|/·{DASHES}"
SEPARATORS = "\t;,"
MOST_COLUMNS = 6  # in which the word and its morphs are looked for


class Columns(NamedTuple):
    """Where a table with further columns has what matters."""

    separator: str
    word: int
    morphs: int

    def parse(self, line: str) -> Entry | None:
        """The entry in these columns, if the morphs spell the word."""
        fields = split_row(line, self.separator, True)
        if max(self.word, self.morphs) >= len(fields):
            return None
        return _analyse(fields[self.word], fields[self.morphs])


def possible_columns(line: str) -> Iterator[Columns]:
    """The pairs of columns in which one spells the other."""
    for separator in SEPARATORS:
        width = min(len(split_row(line, separator, True)), MOST_COLUMNS)
        pairs = (Columns(separator, *pair) for pair in permutations(range(width), 2))
        yield from (columns for columns in pairs if columns.parse(line))


def counted_analyses(line: str) -> list[Analysis]:
    """The morphs of each word in `count m1 + m2`; nothing for a line of another form."""
    try:
        return [morphs for _, morphs in parse_segmentation(line.encode("utf-8", "surrogatepass"))]
    except RowError:
        return []


def is_segmentation(lines: Sequence[str]) -> bool:
    """Whether the lines are `count m1 + m2`, and not a plain list or `number word m1 + m2`."""
    has_cuts = False
    for line in lines:
        if not line.lstrip().startswith("#"):
            analyses = counted_analyses(line)
            if not analyses or len(set(map("".join, analyses))) < len(analyses):
                return False
            has_cuts = has_cuts or max(map(len, analyses)) > 1 or TAG.search(line) is not None
    return has_cuts


def are_annotations(lines: Sequence[str]) -> bool:
    """Whether most of the first lines are a word with morphs that spell it."""
    sample = [line.strip()[:1000] for line in lines[:20] if line.strip()]
    uncounted = [line for line in sample if not line[0].isdigit() and not line[-1].isdigit()]
    analysed = [line for line in uncounted if parse_entry(line) or any(possible_columns(line))]
    return 2 * len(analysed) > len(sample)


def parse_entry(line: str) -> Entry | None:
    """For a line that holds a word, then its analyses, and nothing else."""
    counted = counted_analyses(line)
    # `12 12` is a number, analysed as itself.
    if len(counted) == 1 and counted[0] != (line.split()[0],):
        return "".join(counted[0]), counted
    return next(filter(None, (_analyse(*reading) for reading in readings(line))), None)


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


def has_cut(entry: Entry | None) -> bool:
    """Whether there is an entry, and it has an analysis of several morphs."""
    return entry is not None and any(len(analysis) > 1 for analysis in entry[1])


def filled_fields(line: str, separator: str) -> list[str]:
    """The fields that are not empty."""
    return list(filter(None, split_row(line, separator, True)))


def readings(line: str) -> Iterator[tuple[str, str]]:
    """What may be a line's word, each with the text of its analyses."""
    for separator in SEPARATORS:
        fields = filled_fields(line, separator)
        if len(fields) > 1:
            yield fields[0], ", ".join(fields[1:])
            yield fields[0], " ".join(fields[1:])  # a morph in each column
    word, *rest = line.split()
    yield word, " ".join(rest)
    if word.endswith(":"):
        yield word[:-1], " ".join(rest)


def _analyse(word: str, text: str) -> Entry | None:
    for notation in _without_marks(word, text):
        if word and (analyses := _spell(word, notation.split())):
            return word, analyses
    return None


def _without_marks(word: str, text: str) -> Iterator[str]:
    yield text
    yield re.sub(r"@@ | @@| \+ ", " ", TAG.sub("", text))
    surfaces = LABEL.sub("", text).replace("\\:", ":")
    yield re.sub(rf"(?:^| ){EMPTY_MORPH}(?=,?(?: |$))", "", surfaces)
    yield _signs_to_spaces(word, re.sub(CLOSE_TAG, "", TAG.sub("", text)))
    yield re.sub(f"[{FUZZY_MARKS}]", "", surfaces)


def _signs_to_spaces(word: str, text: str) -> str:
    """A sign is a cut, unless the word has it in that place: `linja-auto-ssa` has one cut."""
    letters, at = [], 0
    for letter in text:
        if at < len(word) and letter.lower() == word[at].lower():
            letters.append(letter)
            at += 1
        elif letter == ",":
            letters.append(", ")
            at = 0
        else:
            letters.append(" " if letter in CUT_SIGNS else letter)
    return "".join(letters)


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
