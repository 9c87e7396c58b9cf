"""The notations of morphs that spell their word. `morphemes` reads those that need not."""

import re
from collections.abc import Callable, Sequence

from morfcore.io._rows import RowError, split_row
from morfcore.io.gold._segmentations import parse_segmentation

Analysis = tuple[str, ...]
Analyses = dict[str, list[Analysis]]  # by word
Entry = tuple[str, list[Analysis]]  # a word and its alternatives

TAG = re.compile(r"(?:\*\d)?/(?:PRE|STM|SUF|ZZZ|NON)(?=\s|,|$)")
CLOSE_TAG = r"(?:\*\d)?/(PRE|STM|SUF|ZZZ|NON)(?=[-=~<>]|$)"  # before a sign, or in a single morph
FUZZY_MARKS = '"^'  # of Hutmegs
GLUE = re.compile(r"@@ | @@| \+ ")
# Morpho Challenge: `surface:LABEL`, with a backslash before a colon of the word's own.
LABEL = re.compile(r"(?<![\\\s]):\S*?(?=,?(?:\s|$))")
EMPTY_MORPH = re.compile(r"(?:^| )~(?=,?(?: |$))")
MORPHOLEX = re.compile(r"(?:[{}]|<[^<>()]+<|\([^<>()]+\)|>[^<>()]+>)+")
LETTER_SEPARATORS = "_|.·/"  # an analysis may leave one out at a cut
DASHES = "\u2010\u2011\u2013\u2014"  # what autocorrection and pasting make of a hyphen
CUT_SIGNS = f"-=+|/·{DASHES}"
SIGN = re.compile(f"[{re.escape(CUT_SIGNS)},{FUZZY_MARKS}]")
SEPARATORS = {"\t": "a tab", ";": "a semicolon", ",": "a comma", " ": "a space"}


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


def parse_entry(line: str) -> Entry | None:
    """For a lone line that holds a word, then analyses that spell it."""
    for separator in SEPARATORS:
        word, *cells = split_cells(line, separator) or [""]
        if analyses := surface_analyses(word, " ".join(cells)):
            return word, analyses
    counted = counted_analyses(line)
    return ("".join(counted[0]), counted) if len(counted) == 1 else None


def split_cells(line: str, separator: str) -> list[str]:
    """The cells of a row. Of spaces, only the first parts two cells."""
    if separator == " ":
        line, separator = "\t".join(line.split(maxsplit=1)), "\t"
    cells = split_row(line, separator, True)
    if len(cells) > 1 and cells[0].endswith(":") and ":" not in cells[1]:  # `walked: walk ed`
        cells[0] = cells[0][:-1]
    return cells


def find_notation(entries: Sequence[tuple[str, str]]) -> Callable[[str], str]:
    """What turns a file's analyses into plain ones, given each word with the text of its own."""
    for word, text in entries:
        if "(" in text and "(" not in word and MORPHOLEX.fullmatch(text):
            return _without_brackets
        if ":" in text and not spell(word, text) and spell(word, _without_labels(text)):
            return _without_labels
    return str


def surface_analyses(word: str, text: str) -> list[Analysis]:
    """The analyses in a text of any notation, if they spell the word."""
    return spell(word, find_notation([(word, text)])(text))


def has_cut(analyses: Sequence[Analysis]) -> bool:
    """Whether any has several morphs."""
    return any(len(analysis) > 1 for analysis in analyses)


def spell(word: str, text: str) -> list[Analysis]:
    """The analyses in a plain text, in the word's own letters; none unless they all spell it."""
    if analyses := _group(word, text.split()):
        return analyses
    text = GLUE.sub(" ", re.sub(CLOSE_TAG, "", TAG.sub("", text)) if "/" in text else text)
    return _group(word, (_signs_to_spaces(word, text) if SIGN.search(text) else text).split())


def _without_labels(text: str) -> str:
    return EMPTY_MORPH.sub("", LABEL.sub("", text).replace("\\:", ":"))


def _without_brackets(text: str) -> str:
    return re.sub("[<>(){}]+", " ", text)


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
        elif letter not in FUZZY_MARKS:
            letters.append(" " if letter in CUT_SIGNS else letter)
    return "".join(letters)


def _group(word: str, morphs: list[str]) -> list[Analysis]:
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
            return []
        if morph:
            current.append(own)
            at += len(morph)
        if current and at == len(word):
            analyses.append(tuple(current))
            current, at = [], 0
    return [] if current else analyses
