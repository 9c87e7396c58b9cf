"""Learns from raw words, in any language, how they split into morphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from morfcore.errors import MorfcoreError as MorfcoreError
from morfcore.errors import MorfcoreWarning as MorfcoreWarning
from morfcore.version import __version__ as __version__

# Each name is imported at its first use, which keeps the start of every command short.
_HOMES = {
    "Model": "models.model",
    "Scores": "evaluation",
    "count": "training",
    "evaluate": "evaluation",
    "load": "models.loading",
    "suggest": "suggestions",
    "train": "training",
}
__all__ = ["MorfcoreError", "MorfcoreWarning", "__version__", *_HOMES]

if TYPE_CHECKING:
    from morfcore.evaluation import Scores as Scores
    from morfcore.evaluation import evaluate as evaluate
    from morfcore.models.loading import load as load
    from morfcore.models.model import Model as Model
    from morfcore.suggestions import suggest as suggest
    from morfcore.training import count as count
    from morfcore.training import train as train
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'morfcore' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"morfcore.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(__all__)
