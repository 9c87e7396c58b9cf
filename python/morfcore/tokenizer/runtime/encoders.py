"""Puts together what encodes under a pipeline: the kernels, or the sentencepiece package."""

import math
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, starmap
from operator import add, itemgetter
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings, StringSet
from morfcore.core.locks import cached_property
from morfcore.core.seeds import random_state
from morfcore.errors import MorfcoreError
from morfcore.models.unigram._lattice import Lattice, Sampler
from morfcore.tokenizer.runtime import sentencepiece_package
from morfcore.tokenizer.runtime._bpe import BpeUnits, ScreenedUnits
from morfcore.tokenizer.runtime._encoding import Encoder, Encoders, Template
from morfcore.tokenizer.runtime._passages import Passages
from morfcore.tokenizer.runtime._unigram import UnigramUnits
from morfcore.tokenizer.runtime._unit_models import SegmentedUnits, UnitModel
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Pipeline, Span, any_of

if TYPE_CHECKING:
    from morfcore.tokenizer.types.bpe import BpePipeline
    from morfcore.tokenizer.types.unigram import UnigramPipeline

Ids = NDArray[np.int32]
Built = TypeVar("Built")

CACHE_BYTES = 180 << 20  # at most, for all threads together; three or four million units
LOWEST_SCORE = -600.0  # in sampling, where a share must be a positive number


class Sampling(NamedTuple):
    """How to draw cuts at random."""

    power: float
    seed: int


class PackageEncoders:
    """As `Encoders`, with the ids that another package gives for each text."""

    def __init__(self, ids_of: Callable[[str], Iterable[int]]) -> None:
        self._ids_of = ids_of

    def encode(self, text: str, template: Template, number: int) -> Ids:
        """The ids of a text."""
        return self.encode_many([text], template, number)[0]

    def encode_many(
        self, texts: list[str] | bytes, template: Template, _first_number: int
    ) -> tuple[Ids, NDArray[np.int64]]:
        """The ids of strings, or of lines, and where each one's end."""
        if isinstance(texts, bytes):
            texts = texts.decode().removesuffix("\n").split("\n") if texts else []
        opening, closing = template.sides
        rows = [(*opening, *self._ids_of(text), *closing) for text in texts]
        ends = np.cumsum([len(row) for row in rows], dtype=np.int64)
        return np.fromiter(chain.from_iterable(rows), np.int32), ends


class SentencePieceEncoders(PackageEncoders):
    """As `Encoders`, with the ids of the sentencepiece package."""

    def __init__(self, proto: bytes, special: Mapping[str, int]) -> None:
        """The package never looks for `special` tokens, so they are taken out of the text first."""
        super().__init__(self._ids)
        self._processor = sentencepiece_package.processor(proto)
        self._special, self._finder = special, any_of(special)

    def offsets(self, text: str, _ids: Ids) -> list[Span]:
        """Where the package says that each token lies."""
        spans, start = [], 0
        for number, part in enumerate(self._finder.split(text)):
            found = (
                [(0, len(part))]
                if number % 2
                else sentencepiece_package.spans(self._processor, part)
            )
            spans += [(start + first, start + stop) for first, stop in found]
            start += len(part)
        return spans

    def _ids(self, text: str) -> Iterator[int]:
        for number, part in enumerate(self._finder.split(text)):
            if number % 2:
                yield self._special[part]
            else:
                yield from self._processor.encode(part.encode("utf-8", "surrogatepass"))


TextEncoders: TypeAlias = Encoders | PackageEncoders


def refuse_sampling(sampling: Sampling | None, reason: str) -> None:
    """Refuse to sample, for a type that cannot."""
    if sampling:
        fault = "sample needs a unigram tokenizer of morfcore's"
        raise MorfcoreError(f"{fault}, and this one {reason}")


def bpe_encoders(
    pipeline: "BpePipeline", byte_tokens: Sequence[str], allow_special: bool
) -> Encoders:
    """Encoders that share one table of merges, without those that make a hidden special token."""
    hidden = pipeline.added.keys() - pipeline.sought(allow_special)

    def build() -> UnitModel:
        ids = {token: id for id, token in enumerate(pipeline.tokens)}
        merges = pipeline.merges
        columns = map(itemgetter(0), merges), map(itemgetter(1), merges), starmap(add, merges)
        rows = np.stack([np.fromiter(map(ids.__getitem__, one), np.int32) for one in columns], 1)
        rows = rows[~np.isin(rows[:, 2], [ids[token] for token in hidden])]
        model = BpeUnits(rows, _ids([ids.get(one, 0) for one in byte_tokens]))
        missing = bytes(byte for byte, token in enumerate(byte_tokens) if token not in ids)
        if not pipeline.ignore_merges and not missing:
            return model
        whole = _whole_tokens(pipeline) if pipeline.ignore_merges else {}
        return ScreenedUnits(model, StringSet(whole), _ids([*whole.values()]), missing)

    return Encoders(partial(_new_encoder, pipeline, allow_special, _Once(build)), CACHE_BYTES)


def unigram_encoders(
    pipeline: "UnigramPipeline",
    byte_tokens: Sequence[str],
    sampling: Sampling | None,
    allow_special: bool,
) -> Encoders:
    """Encoders that share one model, or else the lattice that models of morphs use."""
    hidden = pipeline.added.keys() - pipeline.sought(allow_special)

    def build() -> UnitModel:
        texts, ids, byte_ids = _spelled_tokens(pipeline, byte_tokens, hidden)
        scores, unknown_score = np.array(pipeline.scores, np.float64)[ids], pipeline.unknown_score()
        return UnigramUnits(texts, ids, scores, byte_ids, pipeline.unknown_id, unknown_score)

    @_Once
    def shared_lattice() -> tuple[Lattice, Ids, Ids]:
        texts, ids, byte_ids = _spelled_tokens(pipeline, byte_tokens, hidden)
        scores = np.clip(np.array(pipeline.scores)[ids], LOWEST_SCORE, 0)
        return Lattice(texts, array("d", map(math.exp, scores)), total=1), ids, byte_ids

    def build_on_lattice() -> UnitModel:
        (lattice, ids, byte_ids), swaps_sign = shared_lattice(), not pipeline.as_first_release
        sampler = sampling and Sampler(lattice, sampling.power, random_state(sampling.seed))
        return SegmentedUnits(sampler or lattice, ids, byte_ids, pipeline.unknown_id, swaps_sign)

    model = build_on_lattice if sampling or pipeline.as_first_release else _Once(build)
    return Encoders(partial(_new_encoder, pipeline, allow_special, model), CACHE_BYTES)


class _Once(Generic[Built]):
    """Builds what encoders share at the first call, since decoding needs none of it."""

    def __init__(self, build: Callable[[], Built]) -> None:
        self._build = build

    def __call__(self) -> Built:
        return self._built

    @cached_property
    def _built(self) -> Built:
        return self._build()


def _new_encoder(
    pipeline: Pipeline, allow_special: bool, model: Callable[[], UnitModel]
) -> Encoder:
    added, normalizer = sorted(pipeline.sought(allow_special)), pipeline.normalizer
    if pipeline.as_first_release:
        normalizer = normalizer._replace(sign_is_space=False)
    passages = Passages(Strings(added), _ids([pipeline.added[one] for one in added]), normalizer)
    return Encoder(passages, pipeline.pattern, model())


def _ids(numbers: Sequence[object]) -> Ids:
    return np.array(numbers, np.int32)


def _whole_tokens(pipeline: "BpePipeline") -> dict[str, int]:
    """The id of each text that is one token of the model."""
    whole = {}
    for id, token in enumerate(pipeline.tokens):
        spelling = pipeline.spelling(token)
        text = spelling.decode(errors="ignore")
        if text.encode() == spelling and token not in pipeline.added:  # no part of a character
            whole[text] = id
    return whole


def _spelled_tokens(
    pipeline: Pipeline, byte_tokens: Sequence[str], hidden: Collection[str]
) -> tuple[Strings, Ids, Ids]:
    """The tokens but the `hidden` ones, in code point order; their ids; and those of bytes."""
    ids = {token.replace(SPACE_SIGN, " "): id for id, token in enumerate(pipeline.tokens)}
    byte_ids = [ids.pop(token) for token in byte_tokens]
    texts = sorted(ids.keys() - {token.replace(SPACE_SIGN, " ") for token in hidden})
    return Strings(texts), _ids([ids[text] for text in texts]), _ids(byte_ids)
