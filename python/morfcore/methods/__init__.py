"""The table of training methods.

A method is a module with a settings class, `SETTINGS`, `train(words, settings, job)`, and what it
does with `ANNOTATIONS`. It is imported only when it is used, so that none slows another's start.
"""

from importlib import import_module
from typing import Any, Literal, Protocol, cast

from morfcore._counter import WordCounts
from morfcore.methods.job import Job, Trained
from morfcore.settings import Settings, check_choice

DEFAULT_METHOD = "baseline"
METHODS = {
    "baseline": "morfcore.methods.baseline",
    "online-mdl": "morfcore.methods.online_mdl",
    "emprune": "morfcore.methods.emprune",
    "harris": "morfcore.methods.edges.harris",
    "dejean": "morfcore.methods.edges.dejean",
    "affisix": "morfcore.methods.edges.affisix",
    "morseus": "morfcore.methods.edges.morseus",
    "linguistica": "morfcore.methods.edges.linguistica",
    "paramor": "morfcore.methods.edges.paramor",
    "catml": "morfcore.methods.categories.catml",
    "catmap": "morfcore.methods.categories.catmap",
    "flatcat": "morfcore.methods.categories.flatcat",
    "bayes": "morfcore.methods.tagging.bayes",
    "crf": "morfcore.methods.tagging.crf",
}


class Method(Protocol):
    SETTINGS: type[Settings]
    ANNOTATIONS: Literal["refused", "optional", "required"]

    def train(self, words: WordCounts, settings: Any, job: Job) -> Trained: ...


def find_method(name: str) -> Method:
    check_choice("method", name, METHODS)
    return cast(Method, import_module(METHODS[name]))
