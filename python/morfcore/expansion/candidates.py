"""The models of the method `mixture`, which propose candidate words and give their features."""

from array import array
from collections.abc import Callable
from functools import partial
from itertools import chain
from operator import call
from typing import Any

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._sorting import alphabetical
from morfcore.core._strings import Strings
from morfcore.expansion._analogies import COLUMNS, Analogies
from morfcore.expansion._ngram import NGram
from morfcore.expansion._scorer import Scorer
from morfcore.expansion.ensemble import Features
from morfcore.expansion.search import threshold_search
from morfcore.expansion.symbols import Corpus, repeated_ids, train_baseline
from morfcore.methods.job import Job
from morfcore.orthography.definition import COMPOSED

LETTER_ORDER, OTHER_LETTER_ORDERS = 6, (2, 4, 9)
MORPH_ORDER = 3
ALPHA, FINE_ALPHA = 0.8, 0.45  # the corpus weights of the two segmentations
# The suffix rules propose extra words, as a good one may have a low confidence.
SUFFIX_SURPLUS = 200_000
WORDS_PER_SURPLUS = 3  # the surplus of proposals is one for this many known words
LEAST_MORPH_PROBABILITY = 1e-12  # a word that scores lower is not proposed
LEAST_LOG_PROBABILITY = -200.0  # stands in for that of a word which a model cannot spell


class CandidateModels:
    """The models of one list of words. Those of the mirrored words see prefixes as suffixes.

    Attributes:
        letters: Scores words by a letter n-gram.
    """

    def __init__(self, words: WordCounts, detailed: bool, seed: int, job: Job) -> None:
        """`detailed` describes the candidates by seven more n-gram models."""
        # Baseline goes first and alone: it can use all threads, and its memory is free again after.
        morphs = baseline_corpus(words, ALPHA, seed, job)
        weights = np.log1p(words.count_array()).astype(np.float32).data
        builders: list[Callable[[], Any]] = [
            lambda: Analogies(words, weights),
            lambda: Analogies(words.mirrored(), weights),
            lambda: letter_ngrams(words, LETTER_ORDER)[0],
            lambda: morphs.ngrams(MORPH_ORDER)[0],
        ]
        built = job.map("modelling", call, builders)
        self._suffixes, self._prefixes, self._letter_ngram, self._morph_ngram = built
        self._size = len(words)
        self.letters = Scorer(self._letter_ngram)
        self._details = detailed_scorers(words, self._morph_ngram, seed, job) if detailed else []

    def propose(self, wanted: int, known: WordCounts, job: Job) -> list[Strings]:
        """The words of each search: about `wanted` new ones, and some of the `known`."""
        surplus = max(SUFFIX_SURPLUS, self._size // WORDS_PER_SURPLUS)
        searches: list[Callable[[], Strings]] = [
            partial(self._suffixes.search, wanted + surplus),
            partial(self._suffixes.search, wanted + SUFFIX_SURPLUS, mean=True),
            partial(threshold_search, self._letter_ngram, wanted, known),
            partial(threshold_search, self._morph_ngram, wanted, known, LEAST_MORPH_PROBABILITY),
            lambda: self._prefixes.search(wanted).mirrored(),
        ]
        return job.map("proposing", call, searches)

    def features(self, words: Strings) -> Features:
        """A row for each word. The other log probabilities are relative to that of `letters`."""
        scores = [score(words) for score in (self.letters.score, *self._details)]
        first, *others = np.maximum(scores, LEAST_LOG_PROBABILITY).astype(np.float32)
        columns = [
            first,
            *(other - first for other in others),
            np.fromiter(map(len, words), np.float32, len(words)),
            np.reshape(self._suffixes.features(words), (-1, COLUMNS)),
            np.reshape(self._prefixes.features(words.mirrored()), (-1, COLUMNS)),
        ]
        return np.column_stack(columns)


def detailed_scorers(
    words: WordCounts, morph_ngram: NGram, seed: int, job: Job
) -> list[Callable[[Strings], "array[float]"]]:
    """Log probabilities that help on a short list. On a long one, the analogies tell as much."""
    builders: list[Callable[[], list[NGram]]] = [
        lambda: letter_ngrams(words.mirrored(), LETTER_ORDER),
        lambda: letter_ngrams(words.take(repeated_ids(words).data), LETTER_ORDER),
        lambda: letter_ngrams(words, *OTHER_LETTER_ORDERS),
        lambda: baseline_corpus(words, FINE_ALPHA, seed, Job(COMPOSED)).ngrams(MORPH_ORDER),
    ]
    mirrored, *others = map(Scorer, chain(*job.map("modelling", call, builders), [morph_ngram]))
    return [lambda words: mirrored.score(words.mirrored()), *(other.score for other in others)]


def letter_ngrams(words: Strings, *orders: int) -> list[NGram]:
    """A model of each order. Words in alphabetical order are quicker to count."""
    return Corpus.cut(words.take(alphabetical(words))).ngrams(*orders)


def baseline_corpus(words: WordCounts, alpha: float, seed: int, job: Job) -> Corpus:
    """The words as Baseline cuts them with the corpus weight `alpha`."""
    segmenter = train_baseline(words, alpha, seed, job).training_cutter()
    return job.run("cutting", partial(Corpus.cut, words, segmenter))
