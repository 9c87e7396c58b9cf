"""Learns from raw words, in any language, how they split into morphs.

Start with `train`, `load` and `Tokenizer`. `from morfcore import morfessor` stands in for
`import morfessor`. In the examples, `WORDS` is a list of twelve English verbs such as walk, talk
and jump, each also with -s, -ed and -ing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from morfcore.errors import MorfcoreError as MorfcoreError
from morfcore.errors import MorfcoreWarning as MorfcoreWarning
from morfcore.version import __version__ as __version__

# Each name is imported at its first use, which keeps the start of every command short.
_HOMES = {
    "Affix": "morphology.affixes",
    "Encoded": "tokenizer.formats.id_files",
    "Model": "models.model",
    "MorphemeScores": "evaluation.morphemes",
    "OovRates": "expansion.coverage",
    "Paradigm": "morphology.paradigms",
    "Scores": "io.gold.boundaries",
    "TextScores": "evaluation.texts",
    "Tokenizer": "tokenizer.interface",
    "Tree": "models.base",
    "WordAccuracy": "evaluation.texts",
    "affixes": "morphology.affixes",
    "count": "methods.training",
    "evaluate": "evaluation.scoring",
    "expand": "expansion.expanding",
    "export": "exporting.targets",
    "extend_embeddings": "tokenizer.embeddings",
    "load": "models.loading",
    "oov_rates": "expansion.coverage",
    "paradigms": "morphology.paradigms",
    "report": "reporting.page",
    "significance": "evaluation.scoring",
    "suggest": "morphology.suggestions",
    "train": "methods.training",
    "train_tokenizer": "tokenizer.training",
}
__all__ = ["MorfcoreError", "MorfcoreWarning", "__version__", *_HOMES]

if TYPE_CHECKING:
    from morfcore.evaluation.morphemes import MorphemeScores as MorphemeScores
    from morfcore.evaluation.scoring import evaluate as evaluate
    from morfcore.evaluation.scoring import significance as significance
    from morfcore.evaluation.texts import TextScores as TextScores
    from morfcore.evaluation.texts import WordAccuracy as WordAccuracy
    from morfcore.expansion.coverage import OovRates as OovRates
    from morfcore.expansion.coverage import oov_rates as oov_rates
    from morfcore.expansion.expanding import expand as expand
    from morfcore.exporting.targets import export as export
    from morfcore.io.gold.boundaries import Scores as Scores
    from morfcore.methods.training import count as count
    from morfcore.methods.training import train as train
    from morfcore.models.base import Tree as Tree
    from morfcore.models.loading import load as load
    from morfcore.models.model import Model as Model
    from morfcore.morphology.affixes import Affix as Affix
    from morfcore.morphology.affixes import affixes as affixes
    from morfcore.morphology.paradigms import Paradigm as Paradigm
    from morfcore.morphology.paradigms import paradigms as paradigms
    from morfcore.morphology.suggestions import suggest as suggest
    from morfcore.reporting.page import report as report
    from morfcore.tokenizer.embeddings import extend_embeddings as extend_embeddings
    from morfcore.tokenizer.formats.id_files import Encoded as Encoded
    from morfcore.tokenizer.interface import Tokenizer as Tokenizer
    from morfcore.tokenizer.training import train_tokenizer as train_tokenizer
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'morfcore' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"morfcore.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(__all__)
