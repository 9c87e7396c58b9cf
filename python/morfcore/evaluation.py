"""Boundary precision, recall and F against a gold standard."""

import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, islice
from typing import NamedTuple, TypeAlias

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.files import Block, Path, display_name, numbered_lines
from morfcore.models import morfessor_text
from morfcore.models.loading import open_model
from morfcore.models.model import Model
from morfcore.training import count
from morfcore.words.analyses import (
    COMPOSE,
    COUNTED,
    TAG,
    Gold,
    parse_entry,
    read_analyses,
    read_gold,
)
from morfcore.words.reader import Source

Cuts: TypeAlias = Mapping[str, Sequence[str]]


class Scores(NamedTuple):
    precision: float
    recall: float
    f: float
    words: int  # gold words that were scored


def evaluate(
    gold: Path | Gold,
    system: Model | Path | Cuts,
    *,
    tokens: Source | None = None,
    encoding: str = "utf-8",
) -> Scores:
    """Score a model, a segmentation file or {word: morphs} against a gold standard.

    `gold` is a file or {word: [morphs, ...]}. Given a word list or text as `tokens`, each gold word
    weighs as much as its count there.
    """
    gold = read_gold(gold, encoding)
    weights = None if tokens is None else count(tokens, encoding=encoding)
    return score(gold, predict(gold, system, encoding), weights)


def predict(words: Iterable[str], system: Model | Path | Cuts, encoding: str = "utf-8") -> Cuts:
    """How a model, or a file of any kind, cuts the words. A plain listing may lack some."""
    wanted = list(words)
    if isinstance(system, Model):
        return dict(zip(wanted, system.segment_batch(wanted), strict=True))
    if not isinstance(system, str | os.PathLike):
        return system
    opened, name = open_model(system, encoding), display_name(system)
    if isinstance(opened, Model):
        return predict(wanted, opened)
    blocks = list(opened)
    sample = [line for _, line in islice(_composed_lines(blocks), 100) if line[0] != "#"]
    if sample and all(map(COUNTED.fullmatch, sample)):
        # It is a model too, which cuts the words that it does not list.
        found = predict(wanted, morfessor_text.read(blocks, name, COMPOSE))
        return {**found, **_listed_analyses(blocks, found)}
    if any("@@ " in line for line in sample) and not any(map(parse_entry, sample[-1:])):
        text = " ".join(line for _, line in _composed_lines(blocks)).replace("@@ ", "\0")
        return {word.replace("\0", ""): word.split("\0") for word in text.split()}
    return {word: one for word, (one, *_) in read_analyses(_composed_lines(blocks), name).items()}


def score(gold: Gold, predicted: Cuts, weights: Mapping[str, int] | None = None) -> Scores:
    """Average over words of two or more letters, each against its best gold alternative.

    With `weights`, a word counts as often as it occurs: the measure is then over tokens.
    """
    precision = recall = proposed = total = 0.0
    scored = missing = 0
    for word, alternatives in gold.items():
        weight = 1 if weights is None else weights.get(word, 0)
        if len(word) < 2 or not weight:
            continue
        wanted = [_boundaries(word, analysis) for analysis in alternatives]
        found = _boundaries(word, predicted.get(word, [word]))
        recall += weight * max(_share(one, found) for one in wanted)
        total, scored = total + weight, scored + 1
        if word in predicted:
            precision += weight * max(_share(found, one) for one in wanted)
            proposed += weight
        else:
            missing += 1
    if not proposed:
        other = "segmentation" if scored else "token counts" if weights is not None else "words"
        raise MorfcoreError(f"no gold word of two or more letters is among the {other}")
    if missing:
        notice = f"the segmentation lacks {missing:,} of {scored:,} gold words, which lowers recall"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    precision, recall = precision / proposed, recall / total
    return Scores(precision, recall, 2 * precision * recall / (precision + recall or 1), scored)


def _boundaries(word: str, morphs: Sequence[str]) -> set[int]:
    if isinstance(morphs, str) or "".join(morphs) != word:
        raise MorfcoreError(f"{morphs!r} is not a list of morphs that spell {word!r}")
    return set(accumulate(map(len, morphs[:-1])))


def _share(wanted: set[int], given: set[int]) -> float:
    return len(wanted & given) / len(wanted) if wanted else 1.0


def _composed_lines(blocks: Iterable[Block]) -> Iterable[tuple[int, str]]:
    return ((number, COMPOSE.fold(line)) for number, line in numbered_lines(blocks))


def _listed_analyses(blocks: list[Block], wanted: Cuts) -> Cuts:
    found = {}
    for block in blocks:
        text = TAG.sub("", COMPOSE.fold(block.text.decode()))
        for analysis in re.findall(r"^[ \t\ufeff]*\d+[ \t]+(.*\S)", text, re.MULTILINE):
            if (word := analysis.replace(" + ", "")) in wanted:
                found[word] = analysis.split(" + ")
    return found
