"""Byte-level byte-pair encoding (Sennrich et al. 2016; Radford et al. 2019)."""

import codecs
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, starmap
from typing import TYPE_CHECKING, Self

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer, Span, require_tokens
from morfcore.tokenizer.types.native import Json, NativePipeline, byte_level_step

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders

# Byte-level BPE writes each byte as a visible letter: its own in Latin-1, or else one from U+0100.
_HIDDEN = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
BYTE_LETTERS = [chr(256 + _HIDDEN.index(b) if b in _HIDDEN else b) for b in range(256)]
_BYTE_OF_LETTER = {ord(letter): byte for byte, letter in enumerate(BYTE_LETTERS)}
UNSUPPORTED_OPTIONS = ("dropout", "continuing_subword_prefix", "end_of_word_suffix")
HEADER_START = "#version"  # Hugging Face drops a merge that is written as a line and starts so.


@dataclass(frozen=True)
class BpePipeline(NativePipeline):
    """Merges the bytes of each unit, pair by pair, in the order of the merges."""

    name, json_name, marks_spaces = "bpe", "BPE", False
    patterns = (
        Pattern.O200K,
        Pattern.TEKKEN,
        Pattern.GPT2,
        Pattern.LLAMA3,
        Pattern.QWEN,
        Pattern.SMOLLM,
        Pattern.JOINED_O200K,
        Pattern.JOINED_TEKKEN,
    )
    refused_settings = ("unk_token", "prefix_space", "character_coverage", "no_bytes")

    merges: Sequence[tuple[str, str]] = ()  # by rank
    ignore_merges: bool = False  # whether a unit that is a token stays whole, whatever the merges

    def encoders(self, sampling: "Sampling | None", allow_special: bool) -> "TextEncoders":
        from morfcore.tokenizer.runtime.encoders import bpe_encoders, refuse_sampling

        refuse_sampling(sampling, "is BPE")
        return bpe_encoders(self, BYTE_LETTERS, allow_special)

    def aligner(self, allow_special: bool) -> "Callable[[str, Ids], list[Span]]":
        align = super().aligner(allow_special)
        missing = set(BYTE_LETTERS[:0x80]).difference(self.tokens)
        dropped = {self.spelling(token).decode() for token in missing}

        def align_without_dropped(text: str, ids: "Ids") -> list[Span]:
            if dropped.isdisjoint(text):
                return align(text, ids)
            kept = [place for place, letter in enumerate(text) if letter not in dropped]
            spans = align("".join(text[place] for place in kept), ids)
            return [(kept[start], kept[stop - 1] + 1) for start, stop in spans]

        return align_without_dropped if dropped else align

    @staticmethod
    def spelling(token: str) -> bytes:
        try:
            return codecs.charmap_encode(token, "strict", _BYTE_OF_LETTER)[0]
        except UnicodeEncodeError:
            return token.encode()

    def check(self) -> None:
        super().check()
        if len(set(self.merges)) < len(self.merges):
            raise MorfcoreError("a merge is listed twice")
        require_tokens(tokens_of_merges(self.merges), self.tokens)

    def model_json(self) -> Json:
        return {
            "type": self.json_name,
            "dropout": None,
            "unk_token": None,
            "continuing_subword_prefix": None,
            "end_of_word_suffix": None,
            "fuse_unk": False,
            "byte_fallback": False,
            **({"ignore_merges": True} if self.ignore_merges else {}),
            "vocab": {token: id for id, token in enumerate(self.tokens)},
            "merges": [" ".join(pair) for pair in self.merges],  # the notation that all read
        }

    def with_model(self, model: Json) -> Self:
        for option in filter(model.get, UNSUPPORTED_OPTIONS):
            raise MorfcoreError(f"BPE with {option} is not supported")
        if model.get("unk_token") or model.get("byte_fallback"):  # else a missing byte is left out
            require_tokens(set(BYTE_LETTERS), self.tokens)
        ignore_merges = bool(model.get("ignore_merges"))
        return replace(self, merges=merge_pairs(model), ignore_merges=ignore_merges)

    @staticmethod
    def decoder_json(normalizer: Normalizer, added: Iterable[str]) -> Json:
        return byte_level_step(splits=True)

    @classmethod
    def accepts_decoder(cls, decoder: Json, normalizer: Normalizer, added: Iterable[str]) -> bool:
        return decoder.get("type") == "ByteLevel"  # Its options change no text.

    @classmethod
    def check_special_token(cls, token: str) -> None:
        if cls.spelling(token) != token.encode():
            fault = "Hugging Face's BPE decoder would garble this special token"
            raise MorfcoreError(f"{token!r}: {fault}; write it in ASCII")


def tokens_of_merges(merges: Sequence[tuple[str, str]]) -> set[str]:
    """The tokens that BPE with these merges must have."""
    return {*chain.from_iterable(merges), *starmap(operator.add, merges)}


def merge_pairs(model: Json) -> list[tuple[str, str]]:
    """A BPE model's merges, from either of their notations."""
    pairs = (
        merge.split(" ") if isinstance(merge, str) else merge
        for merge in model["merges"]
        if not (isinstance(merge, str) and merge.startswith(HEADER_START))
    )
    return [(left, right) for left, right in pairs]
