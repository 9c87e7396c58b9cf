"""Tokenizers: `runtime` runs them, `formats` stores them, and `trainers` choose their tokens."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Stored pickles name these two by this package. Other users of it need not import them."""
    if name not in ("Tokenizer", "from_bytes"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.interface"), name)
