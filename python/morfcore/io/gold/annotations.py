"""Analyses aligned to their words, whatever they were read from."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.io import leipzig
from morfcore.io.gold.alignment import align
from morfcore.io.gold.mistakes import GoldEntry, find_mistake
from morfcore.io.leipzig import Morphemes

NAMED_WORDS = 3


class Annotation(NamedTuple):
    """One analysis of a word."""

    parts: leipzig.Parts
    tags: tuple[str, ...]  # as in `Morphemes`
    morphs: tuple[str, ...]  # the word's letters for each part; none if they could not be aligned


Annotations = dict[str, list[Annotation]]  # a word's most frequent analysis comes first


def annotate(
    analysed: Iterable[tuple[str, Morphemes]], name: str, lines: Mapping[tuple[str, Morphemes], int]
) -> Annotations:
    """Align each word's analyses to it. `lines` says where they are in the file `name`, if any."""
    annotations: Annotations = {}
    counts = Counter(analysed)
    for word, _ in counts:
        annotations[word] = []
    for (word, (parts, tags)), _ in counts.most_common():
        morphs = parts if "".join(parts) == word else align(word, leipzig.sounded(parts))
        annotations[word].append(Annotation(parts, tags, morphs or ()))
    _refuse_wrong_file(annotations, name, lines)
    return annotations


def _refuse_wrong_file(
    annotations: Annotations, name: str, lines: Mapping[tuple[str, Morphemes], int]
) -> None:
    pairs = [(word, one) for word, analyses in annotations.items() for one in analyses]
    rows = [GoldEntry(word, leipzig.sounded(one.parts), bool(one.morphs)) for word, one in pairs]
    if mistake := find_mistake(rows):
        fault, at = mistake
        word, one = pairs[at]
        fault = f"expected each word's morphemes, but {fault}, as in {_shown(word, one)}"
        if line := lines.get((word, Morphemes(one.parts, one.tags))):
            raise line_error(name, line, f"{fault}; write each row as in 'walked<TAB>walk ed'")
        raise MorfcoreError(f"{name}: {fault}")


def warn_of_alignment(annotations: Annotations, name: str) -> None:
    """Tell how many analyses do not spell their word. A slip of the pen is one of them."""
    pairs = [(word, one) for word, analyses in annotations.items() for one in analyses]
    aligned = [_shown(word, one) for word, one in pairs if one.morphs and not _spells(word, one)]
    skipped = [_shown(word, one) for word, one in pairs if not one.morphs]
    if aligned or skipped:
        notice = (
            f"{name}: {len(aligned) + len(skipped):,} of {len(pairs):,} analyses do not spell "
            f"their word: {_counted(aligned, 'aligned')}, {_counted(skipped, 'skipped')}"
        )
        warnings.warn(notice, MorfcoreWarning, stacklevel=3)


def _spells(word: str, annotation: Annotation) -> bool:
    """A cut may stand for the word's own hyphen."""
    spelled = "".join(map(leipzig.letters, annotation.parts))
    return spelled.lower().replace("-", "") == word.lower().replace("-", "")


def _shown(word: str, annotation: Annotation) -> str:
    return f"{word[:40]}: {leipzig.write(annotation.parts)[:60]}"


def _counted(examples: list[str], verb: str) -> str:
    shown = f" ({'; '.join(examples[:NAMED_WORDS])})" if examples else ""
    return f"{len(examples):,} {verb}{shown}"
