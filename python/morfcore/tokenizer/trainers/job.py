"""A training run, and the task that it sets a trainer."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from morfcore.core.progress import Observer
from morfcore.errors import MorfcoreError
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.tokenizer.runtime.patterns import JOINED
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers.boundaries import frequent_words, learn_morphs
from morfcore.tokenizer.trainers.counting import Splitting, TrainingData, read_units
from morfcore.tokenizer.trainers.settings import (
    TokenizerSettings,
)
from morfcore.tokenizer.trainers.units import Units
from morfcore.tokenizer.types.native import NativePipeline

Native = TypeVar("Native", bound=NativePipeline)

# Training looks at this many distinct units, or at so many for each token if that is more.
MOST_UNITS = 300_000
MOST_UNITS_PER_TOKEN = 13


class SelectionTask(NamedTuple):
    """What tokens are to be learned from, how many, and with what means."""

    units: Units
    morphs: BaseModel | None  # the model that tells where morphs meet
    new_tokens: int
    min_count: int
    morph_weight: float
    threads: int
    observer: Observer


class TokenizerJob:
    """One training run: what the trainers of all types share."""

    def __init__(
        self,
        corpus: TrainingData,
        settings: TokenizerSettings,
        form: str,
        threads: int,
        observer: Observer,
    ) -> None:
        self.corpus, self.settings = corpus, settings
        self.threads, self.observer = threads, observer
        normalizer = Normalizer(form, settings.prefix_space)
        self.splitting = Splitting(JOINED[settings.pattern()], normalizer, settings.specials())
        self.filler_tokens: Callable[[], Iterable[str]] = tuple  # for room that the text leaves

    def pipeline(self, kind: type[Native], tokens: list[str], joins: bool) -> Native:
        """A pipeline that still lacks its scores or merges. `joins` keeps the training pattern."""
        settings, roles = self.settings, self.settings.roles()
        added = {token: tokens.index(token) for token in settings.specials()}
        return kind(
            tokens,
            added,
            frozenset(added.values()),
            self.splitting.pattern if joins else settings.pattern(),
            self.splitting.normalizer,
            opening=[added[roles["bos"]]] if settings.template in ("bos", "both") else [],
            closing=[added[roles["eos"]]] if settings.template in ("eos", "both") else [],
        )

    def task(self, splitting: Splitting, fixed: int) -> SelectionTask:
        """Read the text and find its morphs, for the tokens after the `fixed` ones."""
        settings, count = self.settings, self.settings.vocab_size - fixed
        if count <= 0:
            raise MorfcoreError(f"vocab_size must be above {fixed:,}, the tokens that are given")
        model = None if settings.morphs is None else as_model(settings.morphs)
        if model is not None and model.letter_separator:
            raise MorfcoreError("a model with a letter separator cannot be a tokenizer")
        units = read_units(self.corpus, splitting, self.threads, self.observer)
        self.observer.note(f"{int(units.counts.sum()):,} units, {len(units.texts):,} distinct")
        if count > len(units.texts):
            self.observer.note("this is little text for so many tokens; many will hardly be used")
        words = frequent_words(units) if model is None and settings.morph_weight else None
        units = units.sample(max(MOST_UNITS, MOST_UNITS_PER_TOKEN * count))
        if words is not None:  # only now, since it can use the memory of the other units
            model = learn_morphs(words, self.threads, self.observer)
        return SelectionTask(
            units,
            model,
            count,
            settings.min_count,
            settings.morph_weight,
            self.threads,
            self.observer,
        )

    def check_size(self, size: int) -> None:
        """Refuse a vocabulary that falls short of the size that was asked for."""
        if size < self.settings.vocab_size:
            fault = f"the text has only enough for a vocab_size of {size:,}"
            if (least := self.settings.min_count) > 1:
                fault += f", since a token must occur {least} times (min_count)"
            raise MorfcoreError(fault)
