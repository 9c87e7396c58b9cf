"""Text to ids and back, under one pipeline."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from morfcore.core.locks import cached_property
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._encoding import Encoders, Template, split_ids, take_texts
from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders
from morfcore.tokenizer.runtime.long_texts import cut_text
from morfcore.tokenizer.runtime.pipeline import Pipeline, Span, TextDecoder

LETTERS_PER_TASK = 1 << 18
WRONG_IDS = (IndexError, OverflowError, TypeError)


class Codec:
    """Gives the ids that Hugging Face's tokenizers gives. Threads may share it."""

    def __init__(self, pipeline: Pipeline, sampling: Sampling | None = None) -> None:
        self.pipeline, self._sampling = pipeline, sampling
        self.is_random = sampling is not None
        self.template = Template(pipeline.opening, pipeline.closing)
        self.no_template = Template([], [])
        self.encoders = pipeline.encoders(sampling, allow_special=False)

    def __len__(self) -> int:
        """The number of ids."""
        return len(self.pipeline.tokens)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a cluster's workers."""
        return Codec, (self.pipeline, self._sampling)

    def encoders_for(self, allow_special: bool) -> TextEncoders:
        """Those that look for special tokens in the text, or else the usual ones."""
        return self._special_encoders if allow_special else self.encoders

    def encode(
        self,
        text: str,
        add_special_tokens: bool = True,
        allow_special: bool = False,
        number: int = 1,
    ) -> Ids:
        """The ids of a text. Its number decides any random cuts."""
        template = self.template if add_special_tokens else self.no_template
        encoders = self._special_encoders if allow_special else self.encoders
        return encoders.encode(text, template, number)

    def cut_text(self, text: bytes) -> tuple[bytes, bytes] | None:
        """Two parts of a long text that give the same ids when they are encoded apart, if any."""
        if self.is_random or not isinstance(self.encoders, Encoders):
            return None
        return cut_text(self.pipeline, text)

    def offsets(self, text: str, add_special_tokens: bool, allow_special: bool) -> list[Span]:
        """Where each token lies in a text. Those of the template lie at (0, 0)."""
        if self.is_random:
            raise MorfcoreError("offsets does not go with sample, since each call draws other cuts")
        align = self._special_aligner if allow_special else self._aligner
        spans = align(text, self.encode(text, False, allow_special))
        opening, closing = (self.template if add_special_tokens else self.no_template).sides
        spans[:0] = [(0, 0)] * len(opening)
        spans += [(0, 0)] * len(closing)
        return spans

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        add_special_tokens: bool = True,
        take_numbers: Callable[[int], int] = lambda _: 1,
        allow_special: bool = False,
    ) -> list[Ids]:
        """The ids of each text. `take_numbers` gives the first number of so many texts."""
        if isinstance(texts, str):
            raise TypeError("encode_batch takes many texts; for one, call encode")
        template = self.template if add_special_tokens else self.no_template
        encoders = self.encoders_for(allow_special)

        def encode(task: tuple[list[str], int]) -> list[Ids]:
            return split_ids(*encoders.encode_many(task[0], template, task[1]))

        workers = [encode] * thread_count(threads)
        batches = iter(partial(take_texts, iter(texts), LETTERS_PER_TASK), [])
        tasks = ((batch, take_numbers(len(batch))) for batch in batches)
        results: list[Ids] = []
        stream(tasks, workers, results.extend)
        return results

    def decode(
        self, ids: Iterable[int], skip_special_tokens: bool = True, skip_unknown_ids: bool = False
    ) -> str:
        """The text of some ids."""
        decoder = self._skipping_decoder if skip_special_tokens else self._decoder
        try:
            return decoder.decode(self._known(ids) if skip_unknown_ids else ids)
        except WRONG_IDS:
            raise self._wrong_ids() from None

    def decode_bytes(
        self, ids: Iterable[int], skip_special_tokens: bool = True, skip_unknown_ids: bool = False
    ) -> bytes:
        """The bytes of some ids, end to end."""
        decoder = self._skipping_decoder if skip_special_tokens else self._decoder
        try:
            return decoder.decode_bytes(self._known(ids) if skip_unknown_ids else ids)
        except WRONG_IDS:
            raise self._wrong_ids() from None

    def decode_batch(
        self,
        sequences: Iterable[Iterable[int]],
        skip_special_tokens: bool = True,
        skip_unknown_ids: bool = False,
    ) -> list[str]:
        """The text of each sequence of ids."""
        return [self.decode(ids, skip_special_tokens, skip_unknown_ids) for ids in sequences]

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each token."""
        return {token: id for id, token in enumerate(self.pipeline.tokens)}

    def _known(self, ids: Iterable[int]) -> Iterable[int]:
        """Without the whole numbers that are no ids. Anything else is left for the decoder."""
        size = len(self)
        if isinstance(ids, np.ndarray) and ids.ndim == 1 and ids.dtype.kind in "iu":
            return ids[(ids >= 0) & (ids < size)]
        listed = ids.tolist() if hasattr(ids, "tolist") else ids
        return [id for id in listed if not isinstance(id, int | np.integer) or 0 <= id < size]

    def _wrong_ids(self) -> MorfcoreError:
        fault = f"ids must be from 0 to {len(self) - 1:,}, in one flat sequence"
        return MorfcoreError(f"{fault}; skip_unknown_ids=True leaves other numbers out")

    @cached_property
    def _special_encoders(self) -> TextEncoders:
        return self.pipeline.encoders(self._sampling, allow_special=True)

    @cached_property
    def _aligner(self) -> Callable[[str, Ids], list[Span]]:
        return self.pipeline.aligner(allow_special=False)

    @cached_property
    def _special_aligner(self) -> Callable[[str, Ids], list[Span]]:
        return self.pipeline.aligner(allow_special=True)

    @cached_property
    def _decoder(self) -> TextDecoder:
        return self.pipeline.decoder(skip_special_tokens=False)

    @cached_property
    def _skipping_decoder(self) -> TextDecoder:
        return self.pipeline.decoder(skip_special_tokens=True)
