"""The functions of the Python API."""

import os
from typing import Any

from morfcore import evaluation
from morfcore.evaluation import Cuts, Gold, Scores
from morfcore.files import Path
from morfcore.methods import DEFAULT_METHOD
from morfcore.models.model import Model
from morfcore.parallel import thread_count
from morfcore.settings import refuse_others
from morfcore.training import Observer, read_words, train_model
from morfcore.words.reader import ReadSettings, Source


def train(
    source: Source,
    method: str = DEFAULT_METHOD,
    *,
    threads: int | None = None,
    segmentation: Path | None = None,
    **settings: Any,
) -> Model:
    """Learn morphs from a file, a list of files, a mapping of counts, or words or lines of text.

    `settings` are the options of `morfcore train`, with underscores for hyphens. `segmentation`
    names a file for the training words as `count m1 + m2`.
    """
    return train_model(source, method, settings, threads, segmentation, Observer())


def count(source: Source, *, threads: int | None = None, **settings: Any) -> dict[str, int]:
    """The words that `train` would read from the same source, the most frequent first."""
    refuse_others(settings, "count", ReadSettings)
    words = read_words(source, settings, thread_count(threads), Observer())
    return dict(words.sorted(by_count=True).items())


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
    if isinstance(gold, str | os.PathLike):
        gold = evaluation.read_gold(gold, encoding)
    weights = None if tokens is None else count(tokens, encoding=encoding)
    return evaluation.score(gold, evaluation.predict(gold, system, encoding), weights)
