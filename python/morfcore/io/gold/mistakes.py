"""Tells a wrong file from morphemes that differ from their word, as alignment accepts either."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

MOST_ODD = 0.5  # of the analyses; with more, the file holds something else
SHIFTS = (1, -1, 2, -2, 3, -3)  # rows by which a column may have slipped
SHIFTED_RUN = 8  # rows on end; in a sorted list, a few resemble their neighbours by chance
SHORTEST_SHIFTED_FILE = 4
LEAST_LIKENESS = 0.5  # to the neighbour
MOST_GROWTH = 2  # morphemes are seldom more than so many times as long as their word
# Common grammatical labels. Capitals alone would not do, as archiphonemes have them: `ev-lAr-DA`.
GLOSS = re.compile(
    r"(?<![^\W\d_])(?:ABL|ABS|ACC|ADJ|ADV|ALL|CAUS|COM|COND|DAT|DEF|DU|ERG|ESS|FUT|GEN|IMP|INE|INF"
    r"|INS|IPFV|LOC|NEG|NMLZ|NOM|OBJ|OBL|PASS|PAST|PFV|PL|POSS|PRES|PRF|PROG|PRS|PST|PTCP|REFL|SBJ"
    r"|SG)(?![^\W\d_])"
)


class Row(NamedTuple):
    """A word with one of its analyses."""

    word: str
    morphemes: Sequence[str]  # without signs; a zero is empty
    is_aligned: bool

    @property
    def spelled(self) -> str:
        """Its morphemes as one word, in lower case."""
        return "".join(self.morphemes).lower()


def find_mistake(rows: Sequence[Row]) -> tuple[str, int] | None:
    """What is wrong with a file that has these rows in this order, and a row that shows it."""
    changed = [at for at, row in enumerate(rows) if row.spelled != row.word.lower()]
    unlike = [at for at in changed if _is_unlike(rows[at])]
    glossed = [at for at in changed if _has_gloss(rows[at])]
    uncut = [at for at in changed if len(rows[at].morphemes) == 1]
    cut = sum(len(row.morphemes) > 1 for row in rows)
    for shift in SHIFTS:
        if (first := _first_shifted(rows, changed, shift)) is not None:
            return f"they fit other rows' words ({rows[first + shift].word[:40]})", first
    if len(unlike) > MOST_ODD * len(rows):
        return "most have little in common with their word", unlike[0]
    if cut and len(glossed) > MOST_ODD * max(cut, MOST_ODD * len(rows)):
        return "most are glosses", glossed[0]
    if len(uncut) > MOST_ODD * len(rows):
        return "most are a lemma or another word without cuts", uncut[0]
    return None


def _is_unlike(row: Row) -> bool:
    return not row.is_aligned or len(row.spelled) > MOST_GROWTH * (len(row.word) + 1)


def _has_gloss(row: Row) -> bool:
    return any(label not in row.word for label in GLOSS.findall(" ".join(row.morphemes)))


def _first_shifted(rows: Sequence[Row], changed: list[int], shift: int) -> int | None:
    """The start of a run of analyses that each fit the word `shift` rows on better than theirs."""
    wanted = max(min(SHIFTED_RUN, len(rows) - abs(shift)), SHORTEST_SHIFTED_FILE - 1)
    for start, last in zip(changed, changed[wanted - 1 :], strict=False):
        is_run = last - start < wanted and start + shift >= 0 and last + shift < len(rows)
        run = range(start, last + 1)
        if is_run and all(_fits_better(rows[at], rows[at + shift].word) for at in run):
            return start
    return None


def _fits_better(row: Row, other_word: str) -> bool:
    likeness = _likeness(row.spelled, other_word.lower())
    return likeness >= LEAST_LIKENESS and likeness > _likeness(row.spelled, row.word.lower())


def _likeness(first: str, second: str) -> float:
    """Dice's coefficient of their pairs of letters."""
    ones, others = set(pairwise(f" {first} ")), set(pairwise(f" {second} "))
    return 2 * len(ones & others) / (len(ones) + len(others))
