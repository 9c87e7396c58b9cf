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


def spans(processor: Any, text: str) -> list[tuple[int, int]]:
    """Where each token of a text starts and ends, in code points."""
    if hasattr(processor, "encode_as_offset_mapping"):  # Older versions lack it.
        return list(map(tuple, processor.encode_as_offset_mapping(text)["offsets"]))
    return [(one.begin, one.end) for one in processor.encode_as_immutable_proto(text).pieces]


def import_package(user: str) -> Any:
    """The package, or the refusal of `user` if it is missing."""
    try:
        import sentencepiece
    except ImportError:
        raise MorfcoreError(f"{user} needs: pip install sentencepiece") from None
    sentencepiece.set_min_log_level(2)
    return sentencepiece
