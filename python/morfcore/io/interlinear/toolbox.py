r"""Toolbox and other text whose lines start with a marker: `\tx` for words, `\mb` for morphemes.

An analysis is written close, `m-esi-yan`, or spaced as in Toolbox, `m- esi -yan`. Words and
analyses are paired by their columns, or in order if they are as many.
"""

import re
import unicodedata
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.interlinear.tokens import (
    Analyser,
    Sentence,
    Token,
    spliced,
    without_punctuation,
)
from morfcore.io.settings import Tiers

# The usual markers of text, the likeliest first, each with the marker of its morphemes.
USUAL_MARKERS = {"tx": "mb", "t": "m", "txt": "mb", "text": "mb", "gla": "m"}
MORPHEME_TIERS = ("mb", "m", "mr", "mo", "morph", "mph")
# A field runs on over lines without a marker.
FIELD = re.compile(
    r"(?:^|(?<=[\r\ufeff]))\\(\S+)([^\r\n]*(?:(?:\r\n?|\n)[^\\\r\n][^\r\n]*)*)", re.M
)
LINE_END = re.compile(r"\r\n?|\n")
ENTRY = re.compile(r"\S+")
PLACEHOLDER = re.compile(r"[*?_]+")
STAR = "*"  # Toolbox puts it before what it fails to parse, and people before a doubtful form
JOINERS = ("-", "=", "~")
# Toolbox aligns by bytes, its newer versions and people by letters.
WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda text: len(text.encode()),
    len,
    lambda text: sum(not unicodedata.combining(letter) for letter in text),
)

Span = tuple[int, int]


class Field(NamedTuple):
    """A marker with the span of what follows it."""

    marker: str
    line: int
    start: int
    end: int


class Line(NamedTuple):
    """A line of text, with the place of each token's analysis."""

    text: Field
    morphemes: Field | None
    tokens: list[Span]
    analyses: list[Span | None] | None  # None if they cannot be paired with the tokens


def read(text: str, name: str, tiers: Tiers) -> Iterator[Sentence]:
    """Each line of text with its words."""
    fields = list(_fields(text))
    if tiers.morphemes:
        _find_marker(fields, name, tiers.morphemes, ())
    token_of = cache(_token)  # most recur
    for line in _lines(text, name, fields, *_markers(fields, name, tiers)):
        tokens = []
        for at, (start, end) in enumerate(line.tokens):
            span = line.analyses[at] if line.analyses else None
            token = token_of(text[start:end], text[slice(*span)] if span else "")
            if token.word:
                tokens.append(token)
        yield Sentence(line.text.line, text[line.text.start : line.text.end].strip(), tokens)


def fill(text: str, name: str, tiers: Tiers, analyse: Analyser) -> str:
    """Add or complete the line of morphemes under each line of text."""
    fields = list(_fields(text))
    text_marker, marker = _markers(fields, name, tiers)
    lines = list(_lines(text, name, fields, text_marker, marker))
    given = [text[slice(*span)] for line in lines for span in line.analyses or () if span]
    is_spaced = any(" " in one for one in given) or (
        not any("-" in one.strip("-") for one in given) and "\\_sh " in text[:100]
    )

    def written(span: Span) -> str:
        return analysed(text[slice(*span)])

    @cache
    def analysed(token: str) -> str:
        word = without_punctuation(token)
        if not word:
            return token
        if is_spaced:
            return " ".join(entry for entry, _ in leipzig.to_entries(analyse(word)))
        return leipzig.write(analyse(word).parts)

    found = LINE_END.search(text)
    opening = f"{found[0] if found else chr(10)}\\{marker}"
    changes: list[tuple[int, int, str]] = []
    for line in lines:
        if line.analyses is not None and any(line.analyses):
            changes += _completions(text, line, written)
        elif line.analyses is not None and line.tokens:
            new = _laid_out(text, line, written, marker, is_spaced)
            if line.morphemes:
                changes.append((line.morphemes.start, line.morphemes.end, new))
            else:
                changes.append((line.text.end, line.text.end, opening + new))
    return spliced(text, changes)


def _fields(text: str) -> Iterator[Field]:
    line, done = 1, 0
    for found in FIELD.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        yield Field(found[1], line, *found.span(2))


def _markers(fields: list[Field], name: str, tiers: Tiers) -> tuple[str, str]:
    """Those of the text and of its morphemes. The file need not have the second."""
    text = _find_marker(fields, name, tiers.text, tuple(USUAL_MARKERS))
    if tiers.morphemes:
        return text, tiers.morphemes.lstrip("\\")
    present = {field.marker for field in fields}
    usual = USUAL_MARKERS.get(text, MORPHEME_TIERS[0])
    return text, next((one for one in (usual, *MORPHEME_TIERS) if one in present), usual)


def _find_marker(fields: list[Field], name: str, given: str | None, usual: Sequence[str]) -> str:
    present = dict.fromkeys(field.marker for field in fields)
    if not present:
        raise MorfcoreError(f"{name}: no line starts with a marker, such as \\tx")
    for marker in [given.lstrip("\\")] if given else usual:
        if marker in present:
            return marker
    fault = f"has no tier {given!r}" if given else "name the tier of its words with --text-tier"
    raise MorfcoreError(f"{name}: {fault}; its markers are {', '.join(list(present)[:30])}")


def _lines(
    text: str, name: str, fields: list[Field], text_marker: str, marker: str
) -> Iterator[Line]:
    wanted = [field for field in fields if field.marker in (text_marker, marker)]
    unpaired = []
    for field, after in zip(wanted, [*wanted[1:], None], strict=True):
        if field.marker == text_marker:
            morphemes = after if after and after.marker != text_marker else None
            tokens = _spans(text, field)
            analyses = _pair(text, field, morphemes, tokens)
            if analyses is None:
                unpaired.append(field.line)
            yield Line(field, morphemes, tokens, analyses)
    if unpaired:
        notice = f"lines whose words and analyses do not pair up are passed over: {len(unpaired):,}"
        warnings.warn(f"{name}:{unpaired[0]}: {notice}", MorfcoreWarning, stacklevel=2)


def _spans(text: str, field: Field) -> list[Span]:
    return [found.span() for found in ENTRY.finditer(text, field.start, field.end)]


def _pair(
    text: str, field: Field, morphemes: Field | None, tokens: list[Span]
) -> list[Span | None] | None:
    """The span of each token's analysis."""
    entries = _spans(text, morphemes) if morphemes else []
    if not entries:
        return [None] * len(tokens)
    if len(entries) == len(tokens) and not any(_is_affix(text[a:b]) for a, b in entries):
        return list(entries)
    by_columns = None
    if tokens and "\n" not in text[field.start : field.end]:
        trials = (_pair_by_columns(text, tokens, entries, width) for width in WIDTHS)
        by_columns = next(filter(None, trials), None)
    if by_columns and all(by_columns):
        return by_columns
    groups = _grouped(text, entries)
    if len(groups) == len(tokens):
        return list(groups)
    words = [span for span in tokens if without_punctuation(text[slice(*span)])]
    groups = [span for span in groups if _is_analysis(text[slice(*span)])]
    if len(groups) == len(words):
        return list(map(dict(zip(words, groups, strict=True)).get, tokens))
    return by_columns


def _is_affix(entry: str) -> bool:
    return (entry.startswith(JOINERS) or entry.endswith(JOINERS)) and entry not in JOINERS


def _is_analysis(entry: str) -> bool:
    return bool(without_punctuation(entry)) or set(entry) <= set("*_") or entry.startswith("??")


def _grouped(text: str, entries: list[Span]) -> list[Span]:
    """The spans of whole words: an affix's sign joins it to its neighbour."""
    groups = [entries[0]]
    for start, end in entries[1:]:
        if text.startswith(JOINERS, start) or text.endswith(JOINERS, 0, groups[-1][1]):
            groups[-1] = groups[-1][0], end
        else:
            groups.append((start, end))
    return groups


def _before(text: str, place: int) -> str:
    """What a line has before a place."""
    start = text.rfind("\n", 0, place) + 1
    return text[max(start, text.rfind("\r", start, place) + 1) : place].lstrip("\ufeff")


def _columns(text: str, spans: list[Span], width: Callable[[str], int]) -> Iterator[int]:
    """The column in which each span starts. A long line is measured only once."""
    column, done = 0, None
    for start, _ in spans:
        if done is None or LINE_END.search(text, done, start):
            column = width(_before(text, start))
        else:
            column += width(text[done:start])
        done = start
        yield column


def _pair_by_columns(
    text: str, tokens: list[Span], entries: list[Span], width: Callable[[str], int]
) -> list[Span | None] | None:
    """None unless each analysis starts right under its word."""
    columns = list(_columns(text, tokens, width))
    spans: list[Span | None] = [None] * len(tokens)
    for (start, end), column in zip(entries, _columns(text, entries, width), strict=True):
        owner = bisect_right(columns, column) - 1
        if owner < 0 or not (spans[owner] or column == columns[owner]):
            return None
        spans[owner] = (spans[owner] or (start, end))[0], end
    # In a line that is not aligned at all, the first word would get every morpheme.
    return spans if sum(map(bool, spans)) > 1 or len(_grouped(text, entries)) == 1 else None


def _token(written: str, analysis: str) -> Token:
    word = without_punctuation(written)
    return Token(word, _analysis(word, analysis) if word and analysis else None)


def _analysis(word: str, text: str) -> leipzig.Morphemes | None:
    entries = text.split()
    is_unsure = any(PLACEHOLDER.fullmatch(entry) or entry.startswith(STAR) for entry in entries)
    if is_unsure or not any(map(_is_analysis, entries)):
        return None
    if len(entries) == 1:
        return leipzig.Morphemes(leipzig.parse(without_punctuation(text) or text))
    if any(entry in JOINERS for entry in entries):
        return leipzig.Morphemes(leipzig.parse("".join(entries)))
    return leipzig.from_entries(word, [(entry, "") for entry in entries])


def _laid_out(
    text: str, line: Line, written: Callable[[Span], str], marker: str, is_spaced: bool
) -> str:
    """A whole line of analyses. In Toolbox's style each is under its word, if there is room."""
    new = f"\\{marker}"
    for span, column in zip(line.tokens, _columns(text, line.tokens, WIDTHS[0]), strict=True):
        room = column - WIDTHS[0](new) if is_spaced else 1
        new += " " * max(room, 1) + written(span)
    return new.removeprefix(f"\\{marker}")


def _is_placeholder(entry: str, word: str) -> bool:
    """Whether nothing is lost if an analysis takes its place."""
    return bool(PLACEHOLDER.fullmatch(entry)) or entry.lower() == STAR + word.lower()


def _completions(
    text: str, line: Line, written: Callable[[Span], str]
) -> Iterator[tuple[int, int, str]]:
    """Analyses for the gaps and placeholders of a line. They take blanks, so that columns stay."""
    assert line.morphemes is not None
    assert line.analyses is not None
    done, stop = line.morphemes.start, line.morphemes.end
    for at, (token, span) in enumerate(zip(line.tokens, line.analyses, strict=True)):
        word = without_punctuation(text[slice(*token)])
        if word and (span is None or _is_placeholder(text[slice(*span)], word)):
            following = next((one[0] for one in line.analyses[at + 1 :] if one), stop)
            if span is None:
                column = len(_before(text, token[0])) - len(_before(text, done))
                start = min(done + max(column, 1), max(following - 1, done))
                new, end = " " * (start == done) + written(token), start
            else:
                new, (start, end) = written(token), span
            done = max(end, min(start + len(new), following - 1))
            yield start, done, new
        elif span:
            done = span[1]
