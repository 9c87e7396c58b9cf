"""Learns from raw words, in any language, how they split into morphs.

Start with `train`, `load` and `Tokenizer`. `from morfcore import morfessor` stands in for
`import morfessor`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from morfcore.errors import MorfcoreError as MorfcoreError
from morfcore.errors import MorfcoreWarning as MorfcoreWarning
from morfcore.version import __version__ as __version__

# Each name is imported at its first use, which keeps the start of every command short.
_HOMES = {
    "Affix": "morphology",
    "Model": "models.model",
    "OovRates": "expansion.coverage",
    "Paradigm": "morphology",
    "Scores": "words.boundaries",
    "Tokenizer": "tokenizer",
    "affixes": "morphology",
    "count": "training",
    "evaluate": "evaluation",
    "expand": "expansion",
    "export": "exporting",
    "load": "models.loading",
    "oov_rates": "expansion.coverage",
    "paradigms": "morphology",
    "report": "reporting.page",
    "suggest": "suggestions",
    "train": "training",
}
__all__ = ["MorfcoreError", "MorfcoreWarning", "__version__", *_HOMES]

if TYPE_CHECKING:
    from morfcore.evaluation import evaluate as evaluate
    from morfcore.expansion import expand as expand
    from morfcore.expansion.coverage import OovRates as OovRates
    from morfcore.expansion.coverage import oov_rates as oov_rates
    from morfcore.exporting import export as export
    from morfcore.models.loading import load as load
    from morfcore.models.model import Model as Model
    from morfcore.morphology import Affix as Affix
    from morfcore.morphology import Paradigm as Paradigm
    from morfcore.morphology import affixes as affixes
    from morfcore.morphology import paradigms as paradigms
    from morfcore.reporting.page import report as report
    from morfcore.suggestions import suggest as suggest
    from morfcore.tokenizer import Tokenizer as Tokenizer
    from morfcore.training import count as count
    from morfcore.training import train as train
    from morfcore.words.boundaries import Scores as Scores
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'morfcore' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"morfcore.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(__all__)
