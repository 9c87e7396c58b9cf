"""The training words as a language model sees them: as sequences of morphs or letters."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.expansion._ngram import NGram
from morfcore.expansion._symbols import renumber_by_count, symbol_ids
from morfcore.methods.baseline.training import BaselineSettings, train
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import weighed_copy
from morfcore.models._segmenter import Segmenter

END = ""  # the symbol that closes a word


class Corpus:
    """Words as sequences of symbols.

    Attributes:
        symbols: The distinct ones by id: END, and then from frequent to rare.
        counts: How often each occurs.
        text: The ids of the words' symbols, end to end; END closes each word.
    """

    def __init__(self, symbols: Strings, text: memoryview) -> None:
        """The corpus takes over `text`, whose ids are of `symbols` in any order after END."""
        order, self.counts = renumber_by_count(text, len(symbols))
        self.symbols, self.text = symbols.take(order), text

    @classmethod
    def of(cls, words: Iterable[Sequence[str]]) -> Self:
        """The corpus of words that are cut already."""
        ids = defaultdict(count(1).__next__, {END: 0})
        text = array("i", map(ids.__getitem__, chain.from_iterable((*word, END) for word in words)))
        return cls(Strings(ids), memoryview(text))

    @classmethod
    def cut(cls, words: Strings, segmenter: Segmenter | None = None) -> Self:
        """Words as their morphs; without a segmenter, as their letters."""
        return cls(*symbol_ids(words, segmenter))

    def including(self, further: Iterable[str]) -> Self:
        """The same words, with symbols that they may lack."""
        return type(self)(Strings(dict.fromkeys([*self.symbols, *further])), self.text)

    def word_starts(self) -> list[int]:
        """Where each word starts in `text`, and where the last one stops."""
        return [0, *(np.flatnonzero(np.asarray(self.text) == 0) + 1).tolist()]

    def ngrams(self, *orders: int) -> list[NGram]:
        """A Kneser-Ney model of each order."""
        return [NGram(self.symbols, self.text, order) for order in orders]


def train_baseline(words: WordCounts, alpha: float, seed: int, job: Job) -> Trained:
    """Morfessor Baseline with the corpus weight `alpha`."""
    return train(weighed_copy(words, "types"), BaselineSettings(alpha=alpha, seed=seed), job)


def repeated_ids(words: WordCounts) -> NDArray[np.int32]:
    """Each word's id log2(count + 1) times, rounded."""
    times = np.rint(np.log2(np.asarray(words.count_array()) + 1.0)).astype(int)
    return np.repeat(np.arange(len(words), dtype=np.int32), times)
