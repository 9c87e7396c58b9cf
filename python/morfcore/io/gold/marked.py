"""Words whose cuts are marked within them: the output of `segment`, and lists of `walk-ed`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from morfcore.errors import line_error
from morfcore.io import leipzig
from morfcore.io.gold.morphemes import with_tags
from morfcore.io.gold.notations import CUT_SIGNS, TAG, counted_analyses
from morfcore.io.leipzig import Morphemes

Splitter = Callable[[str], list[list[str]]]  # from a line to the morphs of each of its words

OPENINGS = ("<w>", "▁")  # in these styles a space parts morphs
GLUES = ("@@ ", " + ", "+ +", "+ ", " +")  # each before those that it holds
REFERENCE = r"&#(38|43|60|9601);"  # how `segment` writes a marker that is part of the text
FEWEST_CUT = 0.25  # of a list's words; with fewer, the signs may be a word list's own hyphens


def find_style(sample: Sequence[str], lines: Sequence[str]) -> Splitter | None:
    """How lines that are no table mark their cuts; None if they mark none."""
    if sample[0].startswith('{"') and '"morphs"' in sample[0]:
        return _split_json
    for opening in OPENINGS:
        if all(line.lstrip().startswith(opening) for line in sample):
            return partial(_split_at_openings, opening)
    for glue in GLUES:
        if any(glue in line for line in lines):
            return partial(_split_at_glue, glue)
    if all(len(line.split()) == 1 for line in lines) and not re.search("[,;]", "".join(sample)):
        marked = {sign: sum(sign in line.strip()[1:-1] for line in sample) for sign in CUT_SIGNS}
        sign = max(marked, key=marked.__getitem__)
        if marked[sign] > FEWEST_CUT * len(sample):
            return _split_leipzig if sign in leipzig.SIGNS else partial(_split_at_glue, sign)
    return None


def cut_words(number: int, line: str, split: Splitter, name: str) -> list[Morphemes]:
    """The morphs of each word in a line, with any tags."""
    try:
        words = split(line)
    except (ValueError, TypeError, LookupError, RecursionError):
        raise line_error(name, number, 'expected an object with "morphs" and "offsets"') from None
    return [analysis for analysis in map(with_tags, words) if analysis.parts]


def counted_words(line: str) -> list[Morphemes]:
    """The same for `count m1 + m2`."""
    if TAG.search(line) and not line.lstrip().startswith("#"):
        return list(map(with_tags, _split_at_glue(" + ", " ".join(line.split()[1:]))))
    return list(map(Morphemes, counted_analyses(line)))


def _split_at_openings(opening: str, line: str) -> list[list[str]]:
    return [list(map(_unescaped, word.split())) for word in line.split(opening)]


def _split_at_glue(glue: str, line: str) -> list[list[str]]:
    words = [word.split("\0") for word in line.replace(glue, "\0").split()]
    return [list(map(_unescaped, word)) for word in words] if "+" in glue else words


def _split_leipzig(line: str) -> list[list[str]]:
    """The style `leipzig` doubles a word's own hyphens."""
    parts = leipzig.parse(line.strip().replace("--", "\0"))
    return [[part.replace("\0", "-") for part in parts]]


def _unescaped(morph: str) -> str:
    return re.sub(REFERENCE, lambda found: chr(int(found[1])), morph)


def _split_json(line: str) -> list[list[str]]:
    import json

    record = json.loads(line)
    words: list[list[str]] = []
    previous_end = None
    for morph, (start, end) in zip(record["morphs"], record["offsets"], strict=True):
        if start != previous_end:
            words.append([])
        words[-1].append(str(morph))
        previous_end = end
    return words
