"""Learns from raw words, in any language, how they split into morphs."""

from morfcore.api import count, evaluate, train
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.evaluation import Scores
from morfcore.models.loading import load
from morfcore.models.model import Model
from morfcore.version import __version__

__all__ = [
    "Model",
    "MorfcoreError",
    "MorfcoreWarning",
    "Scores",
    "__version__",
    "count",
    "evaluate",
    "load",
    "train",
]
