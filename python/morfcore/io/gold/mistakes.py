"""Tells a wrong file from morphemes that differ from their word, as alignment accepts either."""

import re
from collections.abc import Sequence
from typing import NamedTuple

MOST_ODD = 0.5  # of the analyses; with more, the file holds something else
SHIFTED_RUN = 3  # rows on end; one alone may spell another word by chance
MOST_GROWTH = 2  # morphemes are seldom more than so many times as long as their word
# Common grammatical labels. Capitals alone would not do, as archiphonemes have them: `ev-lAr-DA`.
GLOSS = re.compile(
    r"(?<![^\W\d_])(?:ABL|ABS|ACC|ADJ|ADV|ALL|CAUS|COM|COND|DAT|DEF|DU|ERG|ESS|FUT|GEN|IMP|INE|INF"
    r"|INS|IPFV|LOC|NEG|NMLZ|NOM|OBJ|OBL|PASS|PAST|PFV|PL|POSS|PRES|PRF|PROG|PRS|PST|PTCP|REFL|SBJ"
    r"|SG)(?![^\W\d_])"
)


class GoldEntry(NamedTuple):
    """A word with one of its analyses."""

    word: str
    morphemes: Sequence[str]  # without signs; a zero is empty
    is_aligned: bool

    @property
    def spelled(self) -> str:
        """Its morphemes as one word, in lower case."""
        return "".join(self.morphemes).lower()


def find_mistake(rows: Sequence[GoldEntry]) -> tuple[str, int] | None:
    """What is wrong with a file that has these rows in this order, and a row that shows it."""
    changed = [at for at, row in enumerate(rows) if row.spelled != row.word.lower()]
    unlike = [at for at in changed if _is_unlike(rows[at])]
    glossed = [at for at in changed if _has_gloss(rows[at])]
    uncut = [at for at in changed if len(rows[at].morphemes) == 1]
    cut = sum(len(row.morphemes) > 1 for row in rows)
    if shifted := _first_shifted(rows, changed):
        return f"they fit other rows' words ({rows[shifted[1]].word[:40]})", shifted[0]
    if len(unlike) > MOST_ODD * len(rows):
        return "most have little in common with their word", unlike[0]
    if cut and len(glossed) > MOST_ODD * max(cut, MOST_ODD * len(rows)):
        return "most are glosses", glossed[0]
    if len(uncut) > MOST_ODD * len(rows):
        return "most are a lemma or another word without cuts", uncut[0]
    return None


def _is_unlike(row: GoldEntry) -> bool:
    return not row.is_aligned or len(row.spelled) > MOST_GROWTH * (len(row.word) + 1)


def _has_gloss(row: GoldEntry) -> bool:
    return any(label not in row.word for label in GLOSS.findall(" ".join(row.morphemes)))


def _first_shifted(rows: Sequence[GoldEntry], changed: list[int]) -> tuple[int, int] | None:
    """The start of a run of analyses that spell another run's words, and the start of that."""
    places = {row.word.lower(): at for at, row in enumerate(rows)}
    spelled = {at: places.get(rows[at].spelled) for at in changed if len(rows[at].morphemes) > 1}
    for at, other in spelled.items():
        if other is not None and all(spelled.get(at + n) == other + n for n in range(SHIFTED_RUN)):
            return at, other
    return None
