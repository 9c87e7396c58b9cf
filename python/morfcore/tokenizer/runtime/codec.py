"""Text to ids and back, under one pipeline."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from morfcore.core.locks import cached_property
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._decoding import Decoder
from morfcore.tokenizer.runtime._encoding import Template, split_ids, take_texts
from morfcore.tokenizer.runtime.encoders import Ids, Sampling
from morfcore.tokenizer.runtime.pipeline import Pipeline

LETTERS_PER_TASK = 1 << 18


class Codec:
    """Gives the ids that Hugging Face's tokenizers gives. Threads may share it."""

    def __init__(self, pipeline: Pipeline, sampling: Sampling | None = None) -> None:
        self.pipeline, self._sampling = pipeline, sampling
        self.is_random = sampling is not None
        self._has_prefix_space = pipeline.normalizer.prefix_space
        self.template = Template(pipeline.opening, pipeline.closing)
        self.no_template = Template([], [])
        self.encoders = pipeline.encoders(sampling)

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
        results: list[Ids] = []
        stream(tasks, workers, results.extend)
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

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.pipeline.spellings())

    @cached_property
    def _skipping_decoder(self) -> Decoder:
        skipped, spellings = self.pipeline.special_ids, self.pipeline.spellings()
        return Decoder(b"" if id in skipped else text for id, text in enumerate(spellings))
