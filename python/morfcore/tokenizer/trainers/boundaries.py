"""Where morphs meet in each unit, as a model of morphs sees it."""

from array import array
from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.errors import MorfcoreError
from morfcore.methods.training import train_model
from morfcore.models.base import BaseModel
from morfcore.tokenizer.runtime._units import find_words
from morfcore.tokenizer.trainers.units import Array, Units

OUTSIDE = -1.0  # in place of a probability, where a place is not between two letters of a word
TEACHER = "bayes"  # the method whose boundaries the tokenizer learns to follow
# Twice this sample gains 0.005 of F, for half as much time and memory again.
TEACHER_SETTINGS = {"chains": 4, "sample_size": 50_000}
# The model of morphs learns from the words of this many units, the most frequent ones.
MOST_TEACHER_UNITS = 300_000


class _Progress(Observer):
    """Passes on no notes, which would speak of a word list that the user never gave."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    def progress(self, stage: str, done: int, total: int) -> None:
        self.observer.progress(stage, done, total)


def learn_morphs(units: Units, threads: int, observer: Observer) -> BaseModel | None:
    """A model of the morphs in the units' words; None if there are no words."""
    heaviest = np.argsort(-units.weights, kind="stable")[:MOST_TEACHER_UNITS].astype(np.int32)
    words, _ = find_words(units.texts.take(heaviest.data))
    counts = np.ceil(units.weights[heaviest]).astype(np.int64).tolist()
    listed = WordCounts(zip(words, counts, strict=True))
    if not len(listed):
        return None
    return train_model(
        dict(listed.items()), TEACHER, TEACHER_SETTINGS, threads, _Progress(observer)
    )


def boundary_probabilities(units: Units, model: BaseModel | None) -> Array:
    """For each offset into the units' text, and for its end: a probability, or `OUTSIDE`."""
    found = np.full(units.texts.text_bytes + 1, OUTSIDE, np.float32)
    if model is None:
        return found
    words, inside = find_words(units.texts)
    of_word = _probability_function(model)
    values = array("f")
    for word in words:
        if len(word) > 1:
            values.extend(of_word(word))
    found[np.frombuffer(inside, bool)] = values
    return found


def _probability_function(model: BaseModel) -> Callable[[str], Sequence[float]]:
    """A model that gives no probabilities is taken to be sure of its cuts."""

    def from_cuts(word: str) -> list[float]:
        cuts = set(accumulate(map(len, model.segment(word))))
        return [float(place in cuts) for place in range(1, len(word))]

    if model.letter_separator:
        raise MorfcoreError("a model with a letter separator cannot be a tokenizer")
    return (
        model.boundary_probabilities if "boundary_probabilities" in model.abilities else from_cuts
    )
