"""Where morphs meet in each unit, as a model of morphs sees it."""

from array import array
from collections.abc import Sequence

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer
from morfcore.core.threads import stream
from morfcore.methods.training import train_model
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.tokenizer.runtime._units import find_words
from morfcore.tokenizer.trainers._cuts import add_cuts
from morfcore.tokenizer.trainers.units import Array, Units, highest

OUTSIDE = -1.0  # in place of a probability, where a place is not between two letters of a word
SURE = 0.7  # a boundary this probable counts in full
LEVELS = 3  # of a boundary's strength, above 0
TEXTS_PER_TASK = 1 << 13
TEACHER = "bayes"  # the method whose boundaries the tokenizer learns to follow
# Twice this sample gains 0.005 of F, for half as much time and memory again.
TEACHER_SETTINGS = {"chains": 4, "sample_size": 50_000}
# It takes its sample from the words of this many units, the most frequent ones. Those that tie with
# the last come too, up to a limit, or the start of the alphabet would be favoured.
TEACHER_UNITS = 100_000
MOST_TEACHER_UNITS = 300_000


class _Progress(Observer):
    """Passes on no notes, which would speak of a word list that the user never gave."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    def progress(self, stage: str, done: int, total: int) -> None:
        self.observer.progress(stage, done, total)


def frequent_words(units: Units) -> WordCounts:
    """The words that a model of morphs is to learn from."""
    least = units.weights[highest(units.weights, TEACHER_UNITS)].min()
    count = min(int((units.weights >= least).sum()), MOST_TEACHER_UNITS)
    heaviest = np.flatnonzero(highest(units.weights, count)).astype(np.int32)
    words, _ = find_words(units.texts.take(heaviest.data))
    counts = np.ceil(units.weights[heaviest]).astype(np.int64).tolist()
    return WordCounts(zip(words, counts, strict=True))


def learn_morphs(words: WordCounts, threads: int, observer: Observer) -> BaseModel | None:
    """A model of the morphs in the words; None if there are no words."""
    if not len(words):
        return None
    return train_model(dict(words.items()), TEACHER, TEACHER_SETTINGS, threads, _Progress(observer))


def boundary_probabilities(units: Units, model: BaseModel | None, threads: int) -> Array:
    """For each offset into the units' text, and for its end: a probability, or `OUTSIDE`.

    A model that gives no probabilities is taken to be sure of its cuts.
    """
    if model is None or "boundary_probabilities" not in model.abilities:
        return _shares_of_cuts(units, [] if model is None else [model.segmenter], threads)
    words, inside = find_words(units.texts)
    values = array("f")
    for word in words:
        if len(word) > 1:
            values.extend(model.boundary_probabilities(word))
    return _placed(np.asarray(values), inside)


def boundary_strengths(units: Units, model: BaseModel | None, threads: int) -> Array:
    """As `boundary_probabilities`, but on a scale that reaches 1 where a boundary is `SURE`.

    Where a model has a threshold, a few of its cuts tell this well enough, and far sooner.
    """
    if model is None or "with_threshold" not in model.abilities:
        found = boundary_probabilities(units, model, threads)
        return np.clip(found / np.float32(SURE), OUTSIDE, 1)
    thresholds = [SURE * (level + 0.5) / LEVELS for level in range(LEVELS)]
    segmenters = [model.with_threshold(threshold).segmenter for threshold in thresholds]
    return _shares_of_cuts(units, segmenters, threads)


def count_cuts(texts: Strings, segmenters: Sequence[Segmenter], threads: int) -> Array:
    """For each offset into the strings' text, and for its end: how many end a piece there."""
    cuts = np.zeros(texts.text_bytes + 1, np.uint8)

    def add(start: int) -> None:
        for segmenter in segmenters:
            add_cuts(segmenter, texts, cuts, start, start + TEXTS_PER_TASK)

    stream(range(0, len(texts), TEXTS_PER_TASK), [add] * threads)
    return cuts


def _shares_of_cuts(units: Units, segmenters: Sequence[Segmenter], threads: int) -> Array:
    if not segmenters:
        return np.full(units.texts.text_bytes + 1, OUTSIDE, np.float32)
    words, inside = find_words(units.texts)
    cuts = count_cuts(words, segmenters, threads)[np.frombuffer(find_words(words)[1], bool)]
    return _placed(cuts / np.float32(len(segmenters)), inside)


def _placed(values: Array, inside: bytearray) -> Array:
    """The values at the flagged offsets, and `OUTSIDE` at the others."""
    found = np.full(len(inside), OUTSIDE, np.float32)
    found[np.frombuffer(inside, bool)] = values
    return found
