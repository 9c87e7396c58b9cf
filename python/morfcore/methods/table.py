"""The table of training methods.

A method is a module with a settings class, `SETTINGS`, `train(words, settings, job)`, and what it
does with `ANNOTATIONS`. It is imported only when it is used, so that none slows another's start.
"""

from importlib import import_module
from typing import Any, Literal, Protocol, cast

from morfcore.core._counter import WordCounts
from morfcore.methods.job import Job, Trained
from morfcore.settings import Settings, check_choice

DEFAULT_METHOD = "baseline"
METHODS = {
    "baseline": "morfcore.methods.baseline.training",
    "online-mdl": "morfcore.methods.baseline.online_mdl",
    "emprune": "morfcore.methods.emprune.training",
    "harris": "morfcore.methods.affixes.harris",
    "dejean": "morfcore.methods.affixes.dejean",
    "affisix": "morfcore.methods.affixes.affisix",
    "morseus": "morfcore.methods.affixes.morseus",
    "linguistica": "morfcore.methods.affixes.linguistica",
    "paramor": "morfcore.methods.affixes.paramor",
    "catml": "morfcore.methods.categories.catml",
    "catmap": "morfcore.methods.categories.catmap",
    "flatcat": "morfcore.methods.categories.flatcat",
    "bayes": "morfcore.methods.tagging.bayes",
    "crf": "morfcore.methods.canonical.training",
}


class Method(Protocol):
    """What the module of a method holds.

    One that can continue a model, given as `start_from`, also has `inherited_options(model)`.
    """

    SETTINGS: type[Settings]
    ANNOTATIONS: Literal["refused", "optional", "required"]

    def train(self, words: WordCounts, settings: Any, job: Job) -> Trained:
        """Train a model on folded words, with an instance of `SETTINGS`.

        The method takes over `words`, because a copy would raise the peak of memory. It may weigh
        their counts and add the annotated words. Afterwards the list is the corpus that the model
        was trained on, for the caller to read but not to change. To keep the original, pass
        `weighing.weighed_copy(words, ...)`.
        """


def find_method(name: str) -> Method:
    """Import the method that `--method` calls by this name."""
    check_choice("method", name, METHODS)
    return cast(Method, import_module(METHODS[name]))
