"""CoNLL-U. A tier is a column's name or an attribute in MISC; morphs are in `MSeg` by default.

A token that spans several lines has those as its morphs. Glosses are in `MGloss`, or for a single
morph in `Gloss`.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from morfcore.errors import MorfcoreError, line_error
from morfcore.io import leipzig
from morfcore.io.interlinear.tokens import (
    Filler,
    Sentence,
    Token,
    completed_glosses,
    known,
    spliced,
    without_punctuation,
)
from morfcore.io.settings import Tiers

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
USUAL_TIER, USUAL_GLOSS_TIER, WORD_GLOSS = "MSeg", "MGloss", "Gloss"
TRANSLATION = re.compile(r"(?:text[_\[](?!phon|translit|ortho).+|translation.*|gloss)")
MOST_MISSING_MARKS = 10  # sentences that lack so many expected analyses have not been analysed
EMPTY = "_"
LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|\Z)")  # its last match is empty, and ends a sentence


class TokenLine(NamedTuple):
    """The line of a token, or of a part of one."""

    line: int
    end: int  # of its last field in the text
    fields: list[str]
    parts: "list[TokenLine]"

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

    def with_attribute(self, name: str, value: str) -> "TokenLine":
        """The row with an attribute of MISC changed, or added at the end."""
        pairs = self.get("MISC").split("|") if self.get("MISC") else []
        names = [pair.partition("=")[0] for pair in pairs]
        at = names.index(name) if name in names else len(pairs)
        pairs[at : at + 1] = [f"{name}={value}"]
        return self._replace(fields=[*self.fields[:-1], "|".join(pairs)])


class Tree(NamedTuple):
    """The lines of a sentence."""

    rows: list[TokenLine]
    comments: dict[str, str]

    def sentence(self, tokens: list[Token], tiers: Tiers) -> Sentence:
        """The sentence with these words."""
        form = tiers.text or "FORM"
        text = "".join(row.get(form) + " " * (row.get("SpaceAfter") != "No") for row in self.rows)
        keys = (
            [tiers.translation] if tiers.translation else filter(TRANSLATION.match, self.comments)
        )
        translation = " ".join(self.comments.get(key, "") for key in keys)
        is_misglossed = any(token.is_misglossed for token in tokens)
        return Sentence(self.rows[0].line, text.strip(), tokens, translation, is_misglossed)


def read(text: str, name: str, tiers: Tiers, guesses: bool = False) -> Iterator[Sentence]:
    """Each sentence with its words. The format has no mark for `guesses`."""
    trees = list(_trees(text, name))
    _check_tiers(trees, name, tiers)
    form, tier = tiers.text or "FORM", tiers.morphemes or USUAL_TIER
    has_tier = any(
        one.get(tier) for tree in trees for row in tree.rows for one in (row, *row.parts)
    )
    if has_tier:
        are_whole = _leave_whole_words_unmarked(trees, form, tier)
    else:
        are_whole = [any(row.parts for tree in trees for row in tree.rows)] * len(trees)
    for tree, is_whole in zip(trees, are_whole, strict=True):
        tokens = [_token(row, tiers, is_whole) for row in tree.rows if row.is_word(form)]
        if has_tier:
            tokens = [token._replace(is_presumed=False) for token in tokens]
        yield tree.sentence(tokens, tiers)


def fill(text: str, name: str, tiers: Tiers, filler: Filler) -> str:
    """Add morphemes to each word that has neither them nor parts, and glosses where they lack."""
    for tier in (tiers.morphemes, tiers.glosses):
        if tier in COLUMNS:
            raise MorfcoreError(
                f"{name}: analyses are written to an attribute of MISC, not to {tier}"
            )
    trees, changes = list(_trees(text, name)), []
    _check_tiers(trees, name, Tiers(tiers.text, translation=tiers.translation))
    for tree in trees:
        rows = [row for row in tree.rows if row.is_word(tiers.text or "FORM")]
        sentence = tree.sentence([_token(row, tiers) for row in rows], tiers)
        for row, token in zip(rows, filler.complete(sentence, tagged=False), strict=True):
            for old, new in _filled(row, token, tiers):
                changes.append((old.end - len(old.fields[-1]), old.end, new.fields[-1]))
    return spliced(text, changes)


def _leave_whole_words_unmarked(trees: list[Tree], form: str, tier: str) -> list[bool]:
    """For each sentence, whether its words without the tier are one morph, and not unanalysed.

    They are if the file seldom marks a single morph, but not in a long stretch without any mark.
    """
    words = [[row for row in tree.rows if row.is_word(form)] for tree in trees]
    are_marked = [any(_parts(row, form, tier) for row in rows) for rows in words]
    marked = [
        row for rows, is_marked in zip(words, are_marked, strict=True) if is_marked for row in rows
    ]
    single = sum(
        len(leipzig.parse(one.get(tier))) == 1 for row in marked for one in (row, *row.parts)
    )
    unmarked = sum(not _parts(row, form, tier) for row in marked)
    if unmarked <= single:
        return [False] * len(trees)
    are_whole: list[bool] = []
    for is_marked, group in groupby(zip(words, are_marked, strict=True), lambda pair: pair[1]):
        sizes = [len(rows) for rows, _ in group]
        expected = sum(sizes) * (1 - unmarked / len(marked))
        are_whole += [is_marked or expected < MOST_MISSING_MARKS] * len(sizes)
    return are_whole


def _token(row: TokenLine, tiers: Tiers, is_whole: bool = False) -> Token:
    """With `is_whole`, a word without an analysis is one morph."""
    form, tier = tiers.text or "FORM", tiers.morphemes or USUAL_TIER
    word, parts = row.get(form), _parts(row, form, tier)
    if not parts and not is_whole:
        return Token(word, None)
    token = Token(word, leipzig.Morphemes(parts or (word,)), is_presumed=not parts)
    if _is_glossed_by_parts(row, tiers):
        inner = [_token(part, tiers, is_whole=True) for part in row.parts if part.get(form)]
        glosses = tuple(one for part in inner for one in part.glosses or [""] * len(part.morphemes))
        is_misglossed = any(part.is_misglossed for part in inner)
        return token._replace(glosses=glosses if any(glosses) else (), is_misglossed=is_misglossed)
    if glosses_text := row.get(tiers.glosses or USUAL_GLOSS_TIER):
        return token.with_written_glosses(glosses_text)
    if len(parts) <= 1 and not tiers.glosses and known(row.get(WORD_GLOSS)):
        return token._replace(glosses=(row.get(WORD_GLOSS),))
    return token


def _is_glossed_by_parts(row: TokenLine, tiers: Tiers) -> bool:
    own = row.get(tiers.morphemes or USUAL_TIER) or row.get(tiers.glosses or USUAL_GLOSS_TIER)
    return bool(row.parts) and not own


def _filled(row: TokenLine, token: Token, tiers: Tiers) -> Iterator[tuple[TokenLine, TokenLine]]:
    """The lines of a word that may change, each with what it becomes."""
    assert token.analysis is not None
    form, gloss_tier = tiers.text or "FORM", tiers.glosses or USUAL_GLOSS_TIER
    if _is_glossed_by_parts(row, tiers):
        glosses = token.glosses
        for part in (part for part in row.parts if part.get(form) and token.glosses):
            own = _token(part, tiers, is_whole=True)
            size = len(own.morphemes)
            new, glosses = own._replace(glosses=glosses[:size]), glosses[size:]
            if new != own and not own.is_misglossed:
                yield (
                    part,
                    part.with_attribute(gloss_tier, completed_glosses(part.get(gloss_tier), new)),
                )
    elif "|" not in token.word:
        own, filled = _token(row, tiers), row
        if own.analysis is None:
            analysis = leipzig.write(token.analysis.parts)
            filled = row.with_attribute(tiers.morphemes or USUAL_TIER, analysis)
        is_users = own.is_misglossed or (own.analysis is None and known(row.get(gloss_tier)))
        if token.glosses not in ((), own.glosses) and not is_users:
            filled = filled.with_attribute(
                gloss_tier, completed_glosses(row.get(gloss_tier), token)
            )
        yield row, filled


def _parts(row: TokenLine, form: str, tier: str) -> leipzig.Parts:
    if own := leipzig.parse(row.get(tier)):
        return own
    inner = (leipzig.parse(part.get(tier)) or (part.get(form),) for part in row.parts)
    return tuple(part for parts in inner for part in parts if part)


def _trees(text: str, name: str) -> Iterator[Tree]:
    comments: dict[str, str] = {}
    tokens: list[TokenLine] = []
    last_part = 0
    for number, found in enumerate(LINE.finditer(text), 1):
        end = found.start() + len(found[1].rstrip(" "))
        line = found[1].rstrip(" ").lstrip("\ufeff")
        if not line.strip() and tokens:
            yield Tree(tokens, comments)
            tokens, comments, last_part = [], {}, 0
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
        if not line.strip() or line.startswith("#"):
            continue
        row = TokenLine(number, end, line.split("\t"), [])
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


def _check_tiers(trees: list[Tree], name: str, tiers: Tiers) -> None:
    if tiers.translation and not any(tiers.translation in tree.comments for tree in trees):
        fault = f"no sentence has the tier {tiers.translation!r}; name a comment, such as text_en"
        raise MorfcoreError(f"{name}: {fault}")
    for tier in filter(None, (tiers.text, tiers.morphemes, tiers.glosses)):
        rows = (one for tree in trees for row in tree.rows for one in (row, *row.parts))
        if not any(row.get(tier) for row in rows):
            advice = "name a column, such as FORM, or an attribute in MISC"
            raise MorfcoreError(f"{name}: no word has the tier {tier!r}; {advice}")
