"""The table of training methods. A method takes words and its settings, and returns a model."""

from collections.abc import Callable
from typing import Any, NamedTuple

from morfcore._counter import WordCounts
from morfcore.methods import baseline
from morfcore.methods.job import Job, Trained
from morfcore.settings import Settings


class Method(NamedTuple):
    settings: type[Settings]
    train: Callable[[WordCounts, Any, Job], Trained]


DEFAULT_METHOD = "baseline"
METHODS = {
    "baseline": Method(baseline.BaselineSettings, baseline.train),
}
