"""Puts together what encodes under a pipeline: the kernels, or the sentencepiece package."""

import math
from array import array
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.core.seeds import random_state
from morfcore.errors import MorfcoreError
from morfcore.models.unigram._lattice import Lattice, Sampler
from morfcore.tokenizer.runtime import sentencepiece_package
from morfcore.tokenizer.runtime._bpe import BpeUnits
from morfcore.tokenizer.runtime._encoding import Encoder, Encoders, Template
from morfcore.tokenizer.runtime._passages import Passages
from morfcore.tokenizer.runtime._unigram import UnigramUnits
from morfcore.tokenizer.runtime._unit_models import SegmentedUnits, UnitModel
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import BYTE_LETTERS, BYTE_TOKENS, UNKNOWN_PENALTY, Pipeline

Ids = NDArray[np.int32]

LOWEST_SCORE = -600.0  # in sampling, where a share must be a positive number


class Sampling(NamedTuple):
    """How to draw cuts at random."""

    power: float
    seed: int


class SentencePieceEncoders:
    """As `Encoders`, with the ids of the sentencepiece package."""

    def __init__(self, proto: bytes) -> None:
        self._processor = sentencepiece_package.processor(proto)

    def encode(self, text: str, template: Template, number: int) -> Ids:
        """The ids of a text."""
        return self.encode_many([text], template, number)[0]

    def encode_many(
        self, texts: list[str] | bytes, template: Template, _first_number: int
    ) -> tuple[Ids, NDArray[np.int64]]:
        """The ids of strings, or of lines, and where each one's end."""
        if isinstance(texts, bytes):
            lines = texts.removesuffix(b"\n").split(b"\n") if texts else []
        else:
            lines = [str.encode(text, "utf-8", "surrogatepass") for text in texts]
        opening, closing = template.sides
        rows = [(*opening, *self._processor.encode(line), *closing) for line in lines]
        ends = np.cumsum([len(row) for row in rows], dtype=np.int64)
        return np.fromiter(chain.from_iterable(rows), np.int32), ends


def encoders_of(pipeline: Pipeline, sampling: Sampling | None) -> Encoders | SentencePieceEncoders:
    """What turns texts into ids. Threads may share it."""
    if sampling and pipeline.type != "unigram":
        kind = "is BPE" if pipeline.type == "bpe" else "is run by the sentencepiece package"
        raise MorfcoreError(f"sample needs a unigram tokenizer of morfcore's, and this one {kind}")
    if pipeline.type == "sentencepiece":
        return SentencePieceEncoders(pipeline.proto)
    return Encoders(_EncoderMaker(pipeline, sampling))


class _EncoderMaker:
    """Keeps what encoders share. It refers to none of them, so their caches go with their owner."""

    def __init__(self, pipeline: Pipeline, sampling: Sampling | None) -> None:
        self.pipeline, self._sampling = pipeline, sampling

    def __call__(self) -> Encoder:
        """An encoder with an empty cache."""
        pipeline, normalizer = self.pipeline, self.pipeline.normalizer
        added = sorted(pipeline.added)
        if pipeline.as_first_release:
            added, normalizer = [], normalizer._replace(sign_is_space=False)
        passages = Passages(
            Strings(added),
            _ids([pipeline.added[token] for token in added]),
            normalizer.apply if normalizer.changes_text() else None,
            normalizer.prefix_space,
        )
        is_shared = not (self._sampling or pipeline.as_first_release)
        model = self._shared_model if is_shared else self._own_model()
        return Encoder(passages, pipeline.pattern, model)

    @cached_property
    def _shared_model(self) -> UnitModel:
        pipeline = self.pipeline
        if pipeline.type == "bpe":
            return _bpe(pipeline)
        texts, ids, byte_ids = _spelled_tokens(pipeline)
        scores = np.array(pipeline.scores, np.float64)
        unknown_score = scores.min() - UNKNOWN_PENALTY
        return UnigramUnits(texts, ids, scores[ids], byte_ids, pipeline.unknown_id, unknown_score)

    def _own_model(self) -> UnitModel:
        """A model for one thread, on the lattice that models of morphs use."""
        pipeline, (lattice, ids, byte_ids) = self.pipeline, self._lattice
        sampling, swaps_sign = self._sampling, not pipeline.as_first_release
        sampler = sampling and Sampler(lattice, sampling.power, random_state(sampling.seed))
        return SegmentedUnits(sampler or lattice, ids, byte_ids, pipeline.unknown_id, swaps_sign)

    @cached_property
    def _lattice(self) -> tuple[Lattice, Ids, Ids]:
        texts, ids, byte_ids = _spelled_tokens(self.pipeline)
        scores = np.clip(np.array(self.pipeline.scores)[ids], LOWEST_SCORE, 0)
        return Lattice(texts, array("d", map(math.exp, scores)), total=1), ids, byte_ids


def _ids(numbers: Sequence[object]) -> Ids:
    return np.array(numbers, np.int32)


def _bpe(pipeline: Pipeline) -> UnitModel:
    ids = {token: id for id, token in enumerate(pipeline.tokens)}
    rows = [(ids[left], ids[right], ids[left + right]) for left, right in pipeline.merges]
    return BpeUnits(_ids(rows).reshape(-1, 3), _ids([ids[letter] for letter in BYTE_LETTERS]))


def _spelled_tokens(pipeline: Pipeline) -> tuple[Strings, Ids, Ids]:
    """A unigram model's tokens in code point order, their ids, and the ids of any byte tokens."""
    ids = {token.replace(SPACE_SIGN, " "): id for id, token in enumerate(pipeline.tokens)}
    byte_ids = [ids.pop(token) for token in BYTE_TOKENS] if pipeline.byte_fallback else []
    texts = sorted(ids.keys() - pipeline.added.keys() if pipeline.as_first_release else ids)
    return Strings(texts), _ids([ids[text] for text in texts]), _ids(byte_ids)
