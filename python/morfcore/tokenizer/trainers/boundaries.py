"""Where morphs meet in each unit, as a model of morphs sees it."""

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer
from morfcore.core.threads import stream
from morfcore.methods.training import train_model
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.tokenizer.runtime._units import find_words
from morfcore.tokenizer.trainers._cuts import flag_ends
from morfcore.tokenizer.trainers.units import Array, Units, highest

OUTSIDE = -1.0  # in place of a probability, where a place is not between two letters of a word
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
    found = np.full(units.texts.text_bytes + 1, OUTSIDE, np.float32)
    if model is None:
        return found
    words, inside_units = find_words(units.texts)
    if "boundary_probabilities" in model.abilities:
        after_bytes = np.asarray(model.probabilities_in(words, threads))
    else:
        after_bytes = piece_ends(words, model.segmenter, threads)[1:]
    inside_words = np.frombuffer(find_words(words)[1], bool)
    found[np.frombuffer(inside_units, bool)] = after_bytes[inside_words[1:]]
    return found


def piece_ends(texts: Strings, segmenter: Segmenter, threads: int) -> Array:
    """For each offset into the strings' text, and for its end: whether a piece ends there."""
    flags = np.zeros(texts.text_bytes + 1, np.uint8)

    def flag(start: int) -> None:
        flag_ends(segmenter, texts, flags, start, start + TEXTS_PER_TASK)

    stream(range(0, len(texts), TEXTS_PER_TASK), [flag] * threads)
    return flags
