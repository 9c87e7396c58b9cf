"""A SentencePiece model that the kernels cannot run, such as one with its default settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.types.native import Json
from morfcore.tokenizer.types.unigram import UnigramPipeline

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, SentencePieceEncoders
    from morfcore.tokenizer.runtime.pipeline import Span


@dataclass(frozen=True)
class SentencePiecePipeline(UnigramPipeline):
    """The sentencepiece package encodes. Its pieces are spelled as a unigram model's are."""

    proto: bytes = b""  # the model's file

    def encoders(self, sampling: "Sampling | None", allow_special: bool) -> "SentencePieceEncoders":
        from morfcore.tokenizer.runtime.encoders import SentencePieceEncoders, refuse_sampling

        refuse_sampling(sampling, "is run by the sentencepiece package")
        special = {token: id for token, id in self.added.items() if id in self.special_ids}
        return SentencePieceEncoders(self.proto, special if allow_special else {})

    def aligner(self, allow_special: bool) -> "Callable[[str, Ids], list[Span]]":
        return self.encoders(None, allow_special).offsets

    def model_json(self) -> Json:
        raise MorfcoreError(
            "only the sentencepiece package runs this model; to extend it or to save it as a"
            " folder, first let transformers convert it to a tokenizer.json"
        )
