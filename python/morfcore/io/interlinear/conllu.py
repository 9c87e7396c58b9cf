"""CoNLL-U. A tier is a column's name or an attribute in MISC; morphs are in `MSeg` by default.

A token that spans several lines has those as its morphs. In a file that has such tokens and no
`MSeg`, every other word counts as one morph.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from morfcore.errors import MorfcoreError, line_error
from morfcore.io import leipzig
from morfcore.io.interlinear.tokens import (
    Analyser,
    Sentence,
    Token,
    spliced,
    without_punctuation,
)
from morfcore.io.settings import Tiers

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
USUAL_TIER = "MSeg"
EMPTY = "_"
LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")  # its last match is empty, and ends a sentence


class Row(NamedTuple):
    """The line of a token, or of a part of one."""

    line: int
    end: int  # of its last field in the text
    fields: list[str]
    parts: "list[Row]"

    def get(self, tier: str) -> str:
        """What it has on a tier, or ""."""
        if tier in COLUMNS:
            value = self.fields[COLUMNS.index(tier)]
        else:
            pairs = (pair.partition("=") for pair in self.fields[-1].split("|"))
            value = next((value for key, _, value in pairs if key == tier), "")
        return "" if value == EMPTY else value

    def is_word(self, tier: str) -> bool:
        """Whether it has a word on a tier, and not only punctuation."""
        return self.get("UPOS") != "PUNCT" and bool(without_punctuation(self.get(tier)))


def read(text: str, name: str, tiers: Tiers) -> Iterator[Sentence]:
    """Each sentence with its words."""
    sentences = list(_sentences(text, name))
    _check_tiers(sentences, name, tiers)
    form, tier = tiers.text or "FORM", tiers.morphemes or USUAL_TIER
    rows = [row for sentence in sentences for row in sentence]
    has_tier = any(one.get(tier) for row in rows for one in (row, *row.parts))
    is_whole = not has_tier and any(row.parts for row in rows)
    for sentence in sentences:
        tokens = []
        for row in sentence:
            if row.is_word(form):
                word, parts = row.get(form), _parts(row, form, tier)
                if is_whole and not parts:
                    tokens.append(Token(word, leipzig.Morphemes((word,)), is_presumed=True))
                else:
                    tokens.append(Token(word, leipzig.Morphemes(parts) if parts else None))
        yield Sentence(sentence[0].line, " ".join(row.get(form) for row in sentence), tokens)


def fill(text: str, name: str, tiers: Tiers, analyse: Analyser) -> str:
    """Add the attribute to each word that has neither it nor parts."""
    form, tier = tiers.text or "FORM", tiers.morphemes or USUAL_TIER
    if tier in COLUMNS:
        raise MorfcoreError(f"{name}: analyses are written to an attribute of MISC, not to {tier}")
    sentences, changes = list(_sentences(text, name)), []
    _check_tiers(sentences, name, Tiers(tiers.text))
    for row in (row for sentence in sentences for row in sentence):
        if row.is_word(form) and not _parts(row, form, tier) and "|" not in row.get(form):
            attribute = f"{tier}={leipzig.write(analyse(row.get(form)).parts)}"
            start = row.end - len(row.fields[-1])
            if blank := re.search(rf"(?<![^|]){re.escape(tier)}={EMPTY}?(?![^|])", row.fields[-1]):
                changes.append((start + blank.start(), start + blank.end(), attribute))
            elif row.get("MISC"):
                changes.append((row.end, row.end, f"|{attribute}"))
            else:
                changes.append((start, row.end, attribute))
    return spliced(text, changes)


def _parts(row: Row, form: str, tier: str) -> leipzig.Parts:
    if own := leipzig.parse(row.get(tier)):
        return own
    inner = (leipzig.parse(part.get(tier)) or (part.get(form),) for part in row.parts)
    return tuple(part for parts in inner for part in parts if part)


def _sentences(text: str, name: str) -> Iterator[list[Row]]:
    tokens: list[Row] = []
    last_part = 0
    for number, found in enumerate(LINE.finditer(text), 1):
        end = found.start() + len(found[1].rstrip(" "))
        line = found[1].rstrip(" ").lstrip("\ufeff")
        if not line.strip() and tokens:
            yield tokens
            tokens, last_part = [], 0
        if not line.strip() or line.startswith("#"):
            continue
        row = Row(number, end, line.split("\t"), [])
        first, dash, last = row.fields[0].partition("-")
        if len(row.fields) != len(COLUMNS) or not (first + last).replace(".", "").isdecimal():
            fault = f"expected a number and 9 more fields between tabs, found {line[:60]!r}"
            raise line_error(name, number, fault)
        if "." in row.fields[0]:  # an empty node, which is not in the text
            continue
        if not dash and tokens and float(first) <= last_part:
            tokens[-1].parts.append(row)
        else:
            tokens.append(row)
            last_part = int(last[:9] or 0)


def _check_tiers(sentences: list[list[Row]], name: str, tiers: Tiers) -> None:
    for tier in filter(None, tiers):
        rows = (one for rows in sentences for row in rows for one in (row, *row.parts))
        if not any(row.get(tier) for row in rows):
            advice = "name a column, such as FORM, or an attribute in MISC"
            raise MorfcoreError(f"{name}: no word has the tier {tier!r}; {advice}")
