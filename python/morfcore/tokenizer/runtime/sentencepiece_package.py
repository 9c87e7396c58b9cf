"""The sentencepiece package, which runs the models that the kernels do not."""

from typing import Any

from morfcore.errors import MorfcoreError


def processor(proto: bytes) -> Any:
    """The package's own encoder of a model."""
    sentencepiece = import_package("this SentencePiece model")
    try:
        return sentencepiece.SentencePieceProcessor(model_proto=proto)
    except (OSError, RuntimeError) as fault:
        raise ValueError("SentencePiece refuses the model") from fault


def import_package(user: str) -> Any:
    """The package, or the refusal of `user` if it is missing."""
    try:
        import sentencepiece
    except ImportError:
        raise MorfcoreError(f"{user} needs: pip install sentencepiece") from None
    sentencepiece.set_min_log_level(2)
    return sentencepiece
