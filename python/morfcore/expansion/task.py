"""What every method of expansion is given, and the steps that they share."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from morfcore.core._counter import WordCounts
from morfcore.core._sorting import alphabetical
from morfcore.core._strings import Strings, StringSet
from morfcore.expansion.pronunciation.lexicon import Lexicon
from morfcore.io.files import Path
from morfcore.methods.job import Job
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.models.model import Model
from morfcore.settings import Settings, setting

Ranking: TypeAlias = list[tuple[str, float]]  # words with log probabilities, the best first

WORDS_PER_BATCH = 1 << 14


class ExpansionSettings(Settings):
    """The settings of every method."""

    writes_arpa: ClassVar[bool] = False  # whether the method heeds `Task.arpa`
    reads_phones: ClassVar[bool] = False  # whether the method heeds `Task.lexicon`

    size: int = setting(
        50_000, int, "how many new words; a million take about 1.5 GB", above=0, below=2e7
    )
    seed: int = setting(0, int, "the seed of all random choices")


class MorphSettings(ExpansionSettings):
    """The settings of every method that can take its morphs from the user's model."""

    morphs: Path | Model | None = setting(
        None, object, "a model whose cuts to use, in place of training one", metavar="MODEL"
    )

    def given_model(self) -> BaseModel | None:
        """The model that `morphs` names."""
        return None if self.morphs is None else as_model(self.morphs, "utf-8")


class NewWords(NamedTuple):
    """What a method gives."""

    ranking: Ranking
    # From a method that makes words of phones: each word's pronunciations, with their weights.
    pronunciations: Mapping[str, Mapping[tuple[str, ...], float]] = {}


class Task(NamedTuple):
    """The words to expand, and the means to do it."""

    known: WordCounts  # the words of the text, of a lexicon and of a word n-gram model
    words: WordCounts  # the words to learn from, the most frequent first
    job: Job
    arpa: Path | None = None  # where to save the n-gram model
    lexicon: Lexicon | None = None

    def quiet(self) -> "Task":
        """The same task, showing no progress."""
        return self._replace(job=self.job.quiet())

    def score(
        self, score: Callable[[Strings], "array[float] | NDArray[np.float64]"], words: Strings
    ) -> NDArray[np.float64]:
        """Score the words on all threads, in alphabetical batches, whose words share prefixes."""
        order = self.job.run("sorting", lambda: alphabetical(words))
        batches = [order[at : at + WORDS_PER_BATCH] for at in range(0, len(order), WORDS_PER_BATCH)]
        results = self.job.map("ranking", lambda ids: score(words.take(ids)), batches)
        scores = np.empty(len(words))
        for ids, result in zip(batches, results, strict=True):
            scores[ids] = result
        return scores


def best_of(scored: Iterable[tuple[str, float]], size: int) -> Ranking:
    """The words with the highest scores; of equal ones, the earlier."""
    return sorted(scored, key=lambda entry: -entry[1])[:size]


def set_of(*batches: Strings) -> StringSet:
    """A new set that holds the words."""
    seen = StringSet()
    for words in batches:
        seen.absorb(words)
    return seen


def masked(words: Strings, chosen: NDArray[np.bool_]) -> Strings:
    """The words that a mask chooses."""
    return words.take(np.flatnonzero(chosen).astype(np.int32).data)


def without(words: Strings, known: WordCounts) -> Strings:
    """The words that are not `known`."""
    return masked(words, np.asarray(known.counts_of(words)) == 0)


def add_unseen(seen: StringSet, batches: Iterable[Strings]) -> Strings:
    """Add the batches to `seen`, and return the words that were new to it."""
    first = len(seen)
    for batch in batches:
        seen.absorb(batch)
    return seen.take(np.arange(first, len(seen), dtype=np.int32).data)


def seed_stream(seed: int) -> Iterator[int]:
    """Endless seeds for kernels."""
    bits = np.random.PCG64(seed % 2**64)
    while True:
        yield int(bits.random_raw())
