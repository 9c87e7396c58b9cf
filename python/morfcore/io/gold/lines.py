"""The analyses on one line of a table, with all that `notations` leaves out.

That is their signs, tags and capitals, Hutmegs' marks, and morphemes that do not spell the word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from morfcore.io import leipzig
from morfcore.io._rows import split_row
from morfcore.io.gold.morphemes import fuzzy_alternatives, parse_analyses
from morfcore.io.gold.notations import (
    FUZZY_MARKS,
    LABEL,
    SEPARATORS,
    Columns,
    Entry,
    filled_fields,
    readings,
)
from morfcore.io.leipzig import Morphemes

DETAIL = re.compile(f"[=~/{FUZZY_MARKS}]|- | -")  # what a line may hold beside its cuts


class Analysed(NamedTuple):
    """A word with its alternatives."""

    word: str
    analyses: list[Morphemes]


def with_details(line: str, entry: Entry, columns: Columns | None, fuzzy: bool) -> Analysed:
    """For a line whose morphs spell its word, as `entry` has them."""
    word, cuts = entry
    if DETAIL.search(line) or line != line.lower():
        wanted = [[morph.lower() for morph in morphs] for morphs in cuts]
        for _, text in _readings(line, columns):
            if fuzzy and (alternatives := _fuzzy(word, text)):
                return Analysed(word, alternatives)
            analyses = parse_analyses(word, text)
            if [[leipzig.letters(p).lower() for p in one.parts] for one in analyses] == wanted:
                return Analysed(word, analyses)
    return Analysed(word, [Morphemes(morphs) for morphs in cuts])


def parse_loosely(line: str, columns: Columns | None) -> Analysed | None:
    """For any other line. Of several ways to read it, that with the most likeness counts."""
    found = []
    for word, text in _readings(line, columns):
        word = word.strip().removesuffix(":")
        if word and (analyses := parse_analyses(word, text)):
            found.append(Analysed(word, analyses))
    return max(found, key=_likeness) if len(found) > 1 else next(iter(found), None)


def _readings(line: str, columns: Columns | None) -> Iterator[tuple[str, str]]:
    """What may be the word and the text of its analyses."""
    if columns is not None:
        fields = split_row(line, columns.separator, True)
        if len(fields) > max(columns.word, columns.morphs):
            yield fields[columns.word], fields[columns.morphs]
            return
    for separator in SEPARATORS:
        if len(fields := filled_fields(line, separator)) > 1:
            yield fields[0], fields[1]
    yield from readings(line)


def _likeness(analysed: Analysed) -> float:
    from difflib import SequenceMatcher

    spelled = ("".join(leipzig.sounded(one.parts)).lower() for one in analysed.analyses)
    return min(SequenceMatcher(None, analysed.word.lower(), one).ratio() for one in spelled)


def _fuzzy(word: str, text: str) -> list[Morphemes]:
    """Nothing unless the text has Hutmegs' marks, and spells the word without them."""
    if not any(mark in text and mark not in word for mark in FUZZY_MARKS):
        return []
    marked = (one.split() for one in LABEL.sub("", text).split(","))
    found = [cut for one in marked for cut in fuzzy_alternatives([m for m in one if m != "~"])]
    return [Morphemes(cut) for cut in found if "".join(cut) == word]
