"""Rows for the tokens that were added to a model's tokenizer. PyTorch is never imported."""

import json
from collections.abc import Sequence
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.tokenizer.interface import Tokenizer, codec_of
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.paths import BestPaths
from morfcore.tokenizer.runtime.pipeline import Pipeline
from morfcore.tokenizer.types.bpe import merge_pairs
from morfcore.tokenizer.types.huggingface import HuggingFacePipeline
from morfcore.tokenizer.types.native import Json, NativePipeline
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UNKNOWN_PENALTY

# A new row lies this far from the mean of all old rows towards the mean of its pieces. At the full
# way, thousands of new tokens would take probability from the language that the model knows.
PIECES_SHARE = 0.7
ROWS_AT_ONCE = 4096  # so that no copy of a whole table is made


def extend_embeddings(model: Any, original: Tokenizer | Path, extended: Tokenizer | Path) -> None:
    """Give a language model rows for the tokens that `extend` added, each from its old pieces.

    The input and the output embeddings get them, tied or not, and so does an output bias. Rows of
    padding are used first. The rows of old tokens stay as they are.

    Args:
        model: A PyTorch model of transformers 4.46 or later. It is changed in place.
        original: The tokenizer that the model was trained with, or its folder.
        extended: The one that extends it.

    >>> model = transformers.AutoModelForCausalLM.from_pretrained("smollm")  # doctest: +SKIP
    >>> morfcore.extend_embeddings(model, "smollm", "smollm-fi")  # doctest: +SKIP
    """
    old, new = codec_of(original), codec_of(extended).pipeline
    pieces, first = old_pieces(old, new), len(old)
    rows = len(model.get_input_embeddings().weight)
    if rows < first:
        fault = f"the model has {rows:,} embeddings, and the original tokenizer {first:,} tokens"
        raise MorfcoreError(f"{fault}; they do not belong together")
    if any(table.is_meta or not table.is_floating_point() for table in _tables(model)):
        raise MorfcoreError("the model's embeddings are quantized or offloaded; load it whole")
    if rows < len(new.tokens):
        model.resize_token_embeddings(len(new.tokens), mean_resizing=False)
    for table in _tables(model):
        _fill(table.data, first, pieces)


def old_pieces(old: Codec, new: Pipeline) -> list[list[int]]:
    """For each new token, the old ids that stood for its text. A special token has none."""
    first = len(old)
    if list(new.tokens[:first]) != list(old.pipeline.tokens):
        raise MorfcoreError("the second tokenizer does not extend the first: their ids differ")
    if len(new.tokens) == first:
        raise MorfcoreError("the two tokenizers have the same tokens; give the original first")
    model = _model_json(new)
    joined = {left + right: (left, right) for left, right in merge_pairs({"merges": [], **model})}
    scores = dict(model["vocab"][:first]) if isinstance(model["vocab"], list) else {}
    paths = BestPaths(scores, min(scores.values(), default=0) - UNKNOWN_PENALTY)

    def ids_of(token: str) -> list[int]:
        if token in old.ids:
            return [old.ids[token]]
        if token in new.added:
            return [] if new.added[token] in new.special_ids else old.encode(token, False).tolist()
        if len(token) == 1:  # The old tokenizer spelled it in bytes, or did not know it.
            spelled = (BYTE_TOKENS[byte] for byte in token.encode())
            return [old.ids[byte] for byte in spelled if byte in old.ids]
        return [id for piece in joined.get(token) or paths.pieces(token) for id in ids_of(piece)]

    return [ids_of(token) for token in new.tokens[first:]]


def _model_json(pipeline: Pipeline) -> Json:
    if isinstance(pipeline, HuggingFacePipeline):
        return dict(json.loads(pipeline.description)["model"])
    assert isinstance(pipeline, NativePipeline)
    return pipeline.model_json()


def _tables(model: Any) -> list[Any]:
    """The parameters that have a row for each token."""
    output = model.get_output_embeddings()
    optional = (getattr(output, name, None) for name in ("weight", "bias"))
    return [model.get_input_embeddings().weight, *(one for one in optional if one is not None)]


def _fill(table: Any, first: int, pieces: Sequence[list[int]]) -> None:
    """Write the rows from `first` on. Sums are taken in single precision, also for halves."""
    centre = sum(part.float().sum(0) for part in table[:first].split(ROWS_AT_ONCE)) / first
    for row, ids in enumerate(pieces, first):
        own = table[ids].float().mean(0) if ids else centre
        table[row] = centre + PIECES_SHARE * (own - centre)
