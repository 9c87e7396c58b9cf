"""Files that give words with their morphs: gold standards, annotations and segmentations."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice, pairwise, permutations

from morfcore._folding import Folding
from morfcore._rows import split_row
from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.files import (
    Path,
    display_name,
    read_lines,
)

Analysis = tuple[str, ...]
Analyses = dict[str, list[Analysis]]
Gold = Mapping[str, Sequence[Sequence[str]]]

COMPOSE = Folding()
COUNTED = re.compile(r"\s*\d+[ \t]+(\S+(?: \+ \S+)*)\s*")
TAG = re.compile(r"(?:\*\d)?/(?:PRE|STM|SUF|ZZZ|NON)(?=\s|,|$)")
# Morpho Challenge: `surface:LABEL`, with a backslash before a colon of the word's own.
LABEL = re.compile(r"(?<![\\\s]):\S*?(?=,?(?:\s|$))")
LETTER_SEPARATORS = "_|.·/"  # an analysis may leave one out at a cut
EMPTY_MORPH = "~"
MOST_HEADER_LINES = 5
MOST_NAMED_LINES = 20


def parse_entry(line: str) -> tuple[str, list[Analysis]] | None:
    """A word and its alternative analyses, or None if the line holds no such thing.

    An analysis must spell its word, and that decides between the notations.
    """
    if counted := COUNTED.fullmatch(line):
        morphs = tuple(TAG.sub("", counted[1]).split(" + "))
        if morphs != (line.split()[0],):  # else it is a number, analysed as itself
            return "".join(morphs), [morphs]
    for word, text in _readings(line):
        for notation in (text, *_without_marks(text)):
            if analyses := _spell(word, notation.split()):
                return word, analyses
    return None


def _readings(line: str) -> Iterator[tuple[str, str]]:
    """Ways to take a line as a word and its analyses."""
    for separator in "\t;,":
        fields = list(filter(None, split_row(line, separator, True)))
        if len(fields) > 1:
            yield fields[0], ", ".join(fields[1:])
            yield fields[0], " ".join(fields[1:])  # a morph in each column
            # Equal columns further on are a repeated morph, and not a word that is left whole.
            named = [field for field in fields[:4] if not field.isdecimal()]
            yield from (pair for pair in permutations(fields[:4], 2) if len({*pair}) > 1)
            yield from [(named[0], named[1])] if len(named) > 1 else ()
    word, *rest = line.split()
    yield word, " ".join(rest)


def _without_marks(text: str) -> Iterator[str]:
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


def read_gold(
    source: Path | Gold, encoding: str = "utf-8", folding: Folding | None = None
) -> Analyses:
    """A gold standard or annotations, from a file or a mapping, with the spellings folded."""
    if isinstance(source, Mapping):
        entries = list(source.items())
    else:
        lines = ((number, COMPOSE.fold(line)) for number, line in read_lines(source, encoding))
        entries = list(read_analyses(lines, display_name(source)).items())
    fold = (folding or COMPOSE).fold
    found: Analyses = {}
    for word, analyses in entries:
        if not analyses or any(isinstance(one, str) or "".join(one) != word for one in analyses):
            raise MorfcoreError(f"{analyses!r} is not a list of analyses that spell {word!r}")
        known = found.setdefault(fold(word), [])
        known[:] = dict.fromkeys([*known, *(_folded(analysis, fold) for analysis in analyses)])
    return found


def _folded(morphs: Sequence[str], fold: Callable[[str], str]) -> Analysis:
    """A morph can fold differently alone, so fold the word and cut it again."""
    word = fold("".join(morphs))
    ends = sorted({0, *(len(fold(start)) for start in accumulate(morphs))})
    return tuple(word[start:end] for start, end in pairwise(ends))


def read_analyses(lines: Iterable[tuple[int, str]], name: str) -> Analyses:
    """Repeated words gather their alternatives. Comments and a header are passed over."""
    found: Analyses = {}
    header: list[tuple[int, str]] = []
    lines = iter(lines)
    for number, line in lines:
        entry = parse_entry(line)
        if entry:
            known = found.setdefault(entry[0], [])
            known += [analysis for analysis in dict.fromkeys(entry[1]) if analysis not in known]
        elif _is_blank(line):
            continue
        elif found or len(header) == MOST_HEADER_LINES or _is_misspelled_entry(line):
            first = (number, line) if found or not header else header[0]
            later = (n for n, line in lines if not (_is_blank(line) or parse_entry(line)))
            raise _refusal(name, *first, list(islice(later, MOST_NAMED_LINES)) if found else [])
        else:
            header.append((number, line))
    if not found:
        raise _refusal(name, *header[0]) if header else MorfcoreError(f"{name}: holds no words")
    if header and not re.search("word|token|form|segment|morph|analys", header[-1][1].lower()):
        notice = f"{name}:{header[-1][0]}: taken for a heading: {header[-1][1].strip()[:60]!r}"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return found


def _is_blank(line: str) -> bool:
    return line.lstrip('"').startswith("#") or not line.strip(',;\t "')


def _is_misspelled_entry(line: str) -> bool:
    """A first row with a slip must not pass for a header."""
    word, *morphs = re.split(r"[\s,;]+", line.strip().lower())
    spelled = "".join(morphs)
    return (
        len(word) > 2 and word != "word" and (spelled[:3] == word[:3] or spelled[-3:] == word[-3:])
    )


def _refusal(name: str, number: int, line: str, later: Sequence[int] = ()) -> MorfcoreError:
    fault = f"expected a word and morphs that spell it, found {line.strip()[:60]!r}"
    if len(re.findall(r"[^\s,;]+", line)) == 1:
        fault += " (a word of one morph is written twice)"
    others = f"; see also line{'s' * (len(later) > 1)} {', '.join(map(str, later))}"
    return line_error(name, number, fault + others * bool(later))
