"""A tokenizer.json that the kernels cannot run, such as Llama 2's, T5's or BERT's."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Pipeline, Span, TextDecoder
from morfcore.tokenizer.runtime.tokenizers_package import (
    PackageDecoder,
    PackageTokenizer,
    spelled_offsets,
)
from morfcore.tokenizer.types.bpe import BpePipeline, merge_pairs
from morfcore.tokenizer.types.unigram import BYTE_OF_TOKEN

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders


@dataclass(frozen=True)
class HuggingFacePipeline(Pipeline):
    """The tokenizers package encodes and decodes, so the pattern and the normalizer do nothing."""

    description: str = field(default="", repr=False)  # the tokenizer.json
    unknown_id: int | None = None
    # How tokens are written:
    is_byte_level: bool = False
    byte_fallback: bool = False
    inner_prefix: str = ""  # of a token that does not start a word, such as WordPiece's ##
    final_suffix: str = ""  # of a token that ends a word, such as </w>

    def encoders(self, sampling: "Sampling | None", allow_special: bool) -> "TextEncoders":
        from morfcore.tokenizer.runtime.encoders import PackageEncoders, refuse_sampling

        refuse_sampling(sampling, "is run by the tokenizers package")
        return PackageEncoders(self._package(allow_special).encode)

    def decoder(self, skip_special_tokens: bool) -> TextDecoder:
        spelling = super().decoder(skip_special_tokens)
        return PackageDecoder(PackageTokenizer(self.description), spelling, skip_special_tokens)

    def aligner(self, allow_special: bool) -> "Callable[[str, Ids], list[Span]]":
        tokenizer = self._package(allow_special)
        if tokenizer.has_offsets:
            return lambda text, _: tokenizer.offsets(text)
        return partial(spelled_offsets, self.spellings())

    def spelling(self, token: str) -> bytes:
        if self.byte_fallback and token in BYTE_OF_TOKEN:
            return BYTE_OF_TOKEN[token]
        before = after = b""
        if self.inner_prefix:
            before = b"" if token.startswith(self.inner_prefix) else b" "
            token = token.removeprefix(self.inner_prefix)
        if self.final_suffix and token.endswith(self.final_suffix):
            token, after = token.removesuffix(self.final_suffix), b" "
        if self.is_byte_level:
            return before + BpePipeline.spelling(token) + after
        return before + token.replace(SPACE_SIGN, " ").encode() + after

    def count_unknown(self, ids: "Ids") -> int:
        return int((ids == self.unknown_id).sum())

    def check(self) -> None:
        self._require_ids(*self.opening, *self.closing)

    def _package(self, allow_special: bool) -> PackageTokenizer:
        description = self.description if allow_special else _with_secret_names(self.description)
        return PackageTokenizer(description, allow_special)


def _with_secret_names(description: str) -> str:
    """The model may have special tokens among its own, so they get names that no text holds.

    One of a single character keeps its name, since nothing else could spell that character.
    """
    parsed: dict[str, Any] = json.loads(description)
    model, secret = parsed["model"], os.urandom(8).hex()
    names: dict[str, str] = {}
    for entry in parsed.get("added_tokens", []):
        if entry["special"] and len(entry["content"]) > 1:
            entry["content"] = names.setdefault(entry["content"], f"{secret}{entry['id']}")
    if isinstance(model["vocab"], list):
        model["vocab"] = [(names.get(token, token), score) for token, score in model["vocab"]]
    else:
        model["vocab"] = {names.get(token, token): id for token, id in model["vocab"].items()}
    if model.get("unk_token") in names:
        model["unk_token"] = names[model["unk_token"]]
    if "merges" in model:
        prefix = model.get("continuing_subword_prefix") or ""
        model["merges"] = [
            f"{left} {right}" if isinstance(model["merges"][0], str) else (left, right)
            for left, right in merge_pairs(model)
            if names.keys().isdisjoint((left, right, left + right.removeprefix(prefix)))
        ]
    return json.dumps(parsed)
