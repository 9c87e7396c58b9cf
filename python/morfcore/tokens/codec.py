"""Text to ids and back, under one pipeline."""

import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import Strings
from morfcore.core.seeds import random_state
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.models.unigram._lattice import Lattice, Sampler
from morfcore.tokens._bpe import BpeUnits
from morfcore.tokens._decoding import Decoder
from morfcore.tokens._encoding import Encoder, Encoders, Template, split_ids, take_texts
from morfcore.tokens._passages import Passages
from morfcore.tokens._unigram import UnigramUnits
from morfcore.tokens._unit_models import SegmentedUnits, UnitModel
from morfcore.tokens.patterns import SPACE_SIGN
from morfcore.tokens.pipeline import BYTE_LETTERS, BYTE_TOKENS, UNKNOWN_PENALTY, Pipeline

Ids = NDArray[np.int32]

LETTERS_PER_TASK = 1 << 18
LOWEST_SCORE = -600.0  # in sampling, where a share must be a positive number


class Sampling(NamedTuple):
    """How to draw cuts at random."""

    power: float
    seed: int


class Codec:
    """Gives the ids that Hugging Face's tokenizers gives. Threads may share it."""

    def __init__(self, pipeline: Pipeline, sampling: Sampling | None = None) -> None:
        if sampling and pipeline.type == "bpe":
            raise MorfcoreError("sample needs a unigram tokenizer, and this one is BPE")
        self.pipeline, self._sampling = pipeline, sampling
        self.is_random = sampling is not None
        self._has_prefix_space = pipeline.normalizer.prefix_space
        self.template = Template(pipeline.opening, pipeline.closing)
        self.no_template = Template([], [])
        self.encoders = Encoders(self._new_encoder)

    def __len__(self) -> int:
        """The number of ids."""
        return len(self.pipeline.tokens)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a cluster's workers."""
        return Codec, (self.pipeline, self._sampling)

    def encode(self, text: str, add_special_tokens: bool = True) -> Ids:
        """The ids of a text."""
        template = self.template if add_special_tokens else self.no_template
        return self.encoders.encode(text, template, 1)

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        add_special_tokens: bool = True,
        take_numbers: Callable[[int], int] = lambda _: 1,
    ) -> list[Ids]:
        """The ids of each text. `take_numbers` gives the first number of so many texts."""
        if isinstance(texts, str):
            raise TypeError("encode_batch takes many texts; for one, call encode")
        template = self.template if add_special_tokens else self.no_template

        def encode(task: tuple[list[str], int]) -> list[Ids]:
            return split_ids(*self.encoders.encode_many(task[0], template, task[1]))

        workers = [encode] * thread_count(threads)
        batches = iter(partial(take_texts, iter(texts), LETTERS_PER_TASK), [])
        tasks = ((batch, take_numbers(len(batch))) for batch in batches)
        first_tasks = list(islice(tasks, 2))
        if len(first_tasks) == 1:  # starting threads would take longer
            return encode(first_tasks[0])
        results: list[Ids] = []
        stream(chain(first_tasks, tasks), workers, results.extend)
        return results

    def decode(self, ids: Iterable[int], skip_special_tokens: bool = True) -> str:
        """The text of some ids."""
        try:
            text = (self._skipping_decoder if skip_special_tokens else self._decoder).decode(ids)
        except (IndexError, OverflowError, TypeError):
            fault = f"ids must be from 0 to {len(self) - 1:,}, in one flat sequence"
            raise MorfcoreError(fault) from None
        return self._without_prefix_spaces(text) if self._has_prefix_space else text

    def decode_batch(
        self, sequences: Iterable[Iterable[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        """The text of each sequence of ids."""
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    def _without_prefix_spaces(self, text: str) -> str:
        if not self.pipeline.normalizer.sign_is_space:  # what follows an added token has one too
            for token in self.pipeline.added:
                text = text.replace(f"{token} ", token)
        return text.removeprefix(" ")

    def _new_encoder(self) -> Encoder:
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

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.pipeline.spellings())

    @cached_property
    def _skipping_decoder(self) -> Decoder:
        skipped, spellings = self.pipeline.special_ids, self.pipeline.spellings()
        return Decoder(b"" if id in skipped else text for id, text in enumerate(spellings))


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
