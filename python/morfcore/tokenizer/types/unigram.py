"""The unigram language model (Kudo 2018)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Normalizer, require_tokens
from morfcore.tokenizer.types.native import Json, NativePipeline, replace_step

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders

UNKNOWN_PENALTY = 10.0  # decoders score an unknown character this far below the lowest token
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
BYTE_OF_TOKEN = {token: bytes([byte]) for byte, token in enumerate(BYTE_TOKENS)}


@dataclass(frozen=True)
class UnigramPipeline(NativePipeline):
    """Cuts each unit into the tokens whose scores have the highest sum."""

    name, json_name, marks_spaces = "unigram", "Unigram", True
    patterns = (
        Pattern.WORDS,
        Pattern.WORDS_SINGLE_DIGITS,
        Pattern.METASPACE,
        Pattern.BLANKS,
        Pattern.JOINED_WORDS,
        Pattern.JOINED_SINGLE_DIGITS,
    )

    scores: Sequence[float] = ()  # by id
    unknown_id: int = 0
    byte_fallback: bool = False

    def encoders(self, sampling: "Sampling | None", allow_special: bool) -> "TextEncoders":
        from morfcore.tokenizer.runtime.encoders import unigram_encoders

        return unigram_encoders(
            self, BYTE_TOKENS if self.byte_fallback else [], sampling, allow_special
        )

    def spelling(self, token: str) -> bytes:
        if not (self.byte_fallback and token in BYTE_OF_TOKEN):
            return token.replace(SPACE_SIGN, " ").encode()
        if token == BYTE_TOKENS[ord(" ")] and not self.normalizer.sign_is_space:
            return SPACE_SIGN.encode()
        return BYTE_OF_TOKEN[token]

    def fallback_ids(self) -> Sequence[int]:
        if not self.byte_fallback:
            return [self.unknown_id]
        return [id for id, token in enumerate(self.tokens) if token in BYTE_OF_TOKEN]

    def unknown_score(self) -> float:
        """The score of a character that has no token."""
        return min(self.scores) - UNKNOWN_PENALTY

    def count_unknown(self, ids: "Ids") -> int:
        return 0 if self.byte_fallback else int((ids == self.unknown_id).sum())

    def check(self) -> None:
        super().check()
        self._require_ids(self.unknown_id)
        if not all(map(math.isfinite, self.scores)):
            raise MorfcoreError("a score is not finite")
        if any(" " in token and token not in self.added for token in self.tokens):
            raise MorfcoreError("a unigram token with a plain space is not supported")
        if self.byte_fallback:
            require_tokens(set(BYTE_TOKENS), self.tokens)

    def model_json(self) -> Json:
        return {
            "type": self.json_name,
            "unk_id": self.unknown_id,
            "byte_fallback": self.byte_fallback,
            "vocab": list(zip(self.tokens, self.scores, strict=True)),
        }

    def with_model(self, model: Json) -> Self:
        scores = [float(score) for _, score in model["vocab"]]
        return replace(
            self,
            scores=scores + [0.0] * (len(self.tokens) - len(scores)),
            unknown_id=model["unk_id"],
            byte_fallback=bool(model.get("byte_fallback")),
        )

    @staticmethod
    def decoder_json(normalizer: Normalizer, added: Iterable[str]) -> Json:
        steps = [replace_step(SPACE_SIGN, " ")]
        if not normalizer.sign_is_space:
            steps.append(replace_step("<0x20>", SPACE_SIGN))
        steps += [{"type": "ByteFallback"}, {"type": "Fuse"}]
        if normalizer.prefix_space:
            if not normalizer.sign_is_space:  # what follows an added token has a prefix space too
                steps += [replace_step(f"{token} ", token) for token in added]
            steps.append({"type": "Strip", "content": " ", "start": 1, "stop": 0})
        return {"type": "Sequence", "decoders": steps}
