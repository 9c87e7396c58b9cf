"""The page's scores against a gold standard, and the commonest errors."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple

from morfcore.io.gold.analyses import Gold
from morfcore.io.gold.boundaries import Cuts, score
from morfcore.models.base import BaseModel
from morfcore.reporting.markup import (
    TABLE_ROWS,
    Html,
    card,
    join,
    note,
    segmented_word,
    table,
    tag,
    tiles,
)

EXPLANATION = (
    "Boundary scores, averaged over words. Errors are counted against each word's nearest gold"
    " analysis, and grouped by the morph that follows the boundary."
)
SOME_ANNOTATED = (
    "These figures are for unseen words. Another {:,} gold words were annotations in training, and"
    " have an F of {:.1%}."
)
ALL_ANNOTATED = "All gold words were annotations in training, so new words will score lower."
UNKNOWN_ANNOTATED = (
    "This model learned from annotations, but does not list them. Any that are among the gold words"
    " raise its scores."
)


class Case(NamedTuple):
    """A word's morphs, and the position of the one after a boundary that only they have."""

    morphs: Sequence[str]
    marked: int | None = None


# By the morph that follows the boundary: each word as the model cuts it, and as the gold does.
Errors = dict[str, list[tuple[Case, Case]]]


def accuracy_section(model: BaseModel, gold: Gold) -> Html:
    """Precision, recall and F, above the tables of wrong and of missed cuts.

    Words that the model had as annotations are scored apart, since it repeats their cuts.
    """
    predicted = dict(zip(gold, model.segment_batch(gold), strict=True))
    annotated, fold = model.annotated_words(), model.orthography.fold
    unseen = {word: analyses for word, analyses in gold.items() if fold(word) not in annotated}
    notes = [EXPLANATION]
    if not any(len(word) > 1 for word in unseen):
        notes.append(ALL_ANNOTATED)
    elif seen := {word: gold[word] for word in gold if word not in unseen and len(word) > 1}:
        notes.append(SOME_ANNOTATED.format(len(seen), score(seen, predicted).f))
        gold = unseen
    elif model.details.get("settings", {}).get("annotations") and not annotated:
        notes.append(UNKNOWN_ANNOTATED)
    scores = score(gold, predicted)
    figures = {
        "precision": f"{scores.precision:.1%}",
        "recall": f"{scores.recall:.1%}",
        "F": f"{scores.f:.1%}",
        "gold words": f"{scores.words:,}",
    }
    wrong, missed = boundary_errors(gold, predicted)
    cards = [_error_card("Wrong cuts", wrong), _error_card("Missed cuts", missed)]
    return join([tiles(figures), *map(note, notes), tag("div.cards.wide", *cards)])


def boundary_errors(gold: Gold, predicted: Cuts) -> tuple[Errors, Errors]:
    """The boundaries that only the model has, and those that only the gold standard has."""
    wrong: Errors = defaultdict(list)
    missed: Errors = defaultdict(list)
    for word, alternatives in gold.items():
        morphs = predicted[word]
        boundaries = _boundaries(morphs)
        gold_morphs = min(
            alternatives, key=lambda other: len(_boundaries(other).keys() ^ boundaries.keys())
        )
        gold_boundaries = _boundaries(gold_morphs)
        for offset, position in boundaries.items():
            if offset not in gold_boundaries:
                case = (Case(morphs, position), Case(gold_morphs))
                wrong[morphs[position]].append(case)
        for offset, position in gold_boundaries.items():
            if offset not in boundaries:
                case = (Case(morphs), Case(gold_morphs, position))
                missed[gold_morphs[position]].append(case)
    return wrong, missed


def _boundaries(morphs: Sequence[str]) -> dict[int, int]:
    """By each boundary's offset in the word, the position of the morph after it."""
    offsets = accumulate(map(len, morphs[:-1]))
    return {offset: position for position, offset in enumerate(offsets, 1)}


def _error_card(title: str, errors: Errors) -> Html:
    total = sum(len(cases) for cases in errors.values())
    heading = f"{title}: {total:,}"
    if not errors:
        return card(heading)
    rows = []
    for morph in nlargest(TABLE_ROWS, errors, key=lambda morph: len(errors[morph])):
        cases = errors[morph]
        shown = (segmented_word(*case) for case in cases[0])
        rows.append((tag("bdi", morph), f"{len(cases):,}", *shown))
    return card(heading, table(["before", "times", "model", "gold"], rows, ".counted"))
