"""The models of the method `mixture`, which propose candidate words and give their features."""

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
from morfcore.expansion.search import search_down
from morfcore.expansion.symbols import Corpus, repeated_ids, train_baseline
from morfcore.expansion.task import set_of
from morfcore.methods.job import Job

LETTER_ORDER, SHORT_LETTER_ORDER, DETAILED_LETTER_ORDERS = 6, 3, (2, 4, 9)
MORPH_ORDER = 3
ALPHA, FINE_ALPHA = 0.8, 0.45  # the corpus weights of the two segmentations
# A rare word with a common ending has a low confidence, and yet is often among the best.
SUFFIX_SURPLUS = 200_000
LEAST_MORPH_PROBABILITY = 1e-12  # of a proposal
LEAST_LOG_PROBABILITY = -200.0  # stands in for that of a word which a model cannot spell


class CandidateModels:
    """The models of one list of words. Those of the mirrored words see prefixes as suffixes.

    Attributes:
        letters: Scores words by a letter n-gram.
    """

    def __init__(self, words: WordCounts, detailed: bool, seed: int, job: Job) -> None:
        """`detailed` describes the candidates by four more models, which take much memory."""
        # Baseline goes first and alone: it can use all threads, and its memory is free again after.
        alphas = (ALPHA, FINE_ALPHA) if detailed else (ALPHA,)
        morph_corpora = [morph_corpus(words, alpha, seed, job) for alpha in alphas]
        weights = np.log1p(words.count_array()).astype(np.float32).data
        orders = DETAILED_LETTER_ORDERS if detailed else (SHORT_LETTER_ORDER,)
        builders: list[Callable[[], Any]] = [
            lambda: Analogies(words, weights),
            lambda: Analogies(words.mirrored(), weights),
            lambda: letter_ngrams(words, LETTER_ORDER, *orders),
            lambda: letter_ngrams(words.mirrored(), LETTER_ORDER),
            *(partial(corpus.ngrams, MORPH_ORDER) for corpus in morph_corpora),
        ]
        if detailed:
            builders.append(partial(weighted_letter_ngram, words))
        self._suffixes, self._prefixes, *ngrams = job.map("modelling", call, builders)
        (letters, *other_letters), (mirrored,), (morphs,), *details = ngrams
        self._letter_ngram, self._morph_ngram = letters, morphs
        self.letters = Scorer(letters)
        self._others = list(map(Scorer, chain(other_letters, [morphs], *details)))
        self._mirrored_letters = Scorer(mirrored)

    def propose(self, wanted: int, known: WordCounts, job: Job) -> Strings:
        """Distinct words: about `wanted` from each model, and some of the `known`."""
        searches: list[Callable[[], Strings]] = [
            partial(self._suffixes.search, wanted + SUFFIX_SURPLUS),
            partial(self._suffixes.search, wanted + SUFFIX_SURPLUS, mean=True),
            partial(search_down, self._letter_ngram, wanted, known),
            partial(search_down, self._morph_ngram, wanted, known, LEAST_MORPH_PROBABILITY),
            lambda: self._prefixes.search(wanted).mirrored(),
        ]
        return set_of(*job.map("proposing", call, searches))

    def features(self, words: Strings) -> Features:
        """A row for each word. The other log probabilities are relative to that of `letters`."""
        mirrored = words.mirrored()
        scores = [
            self.letters.score(words),
            *(scorer.score(words) for scorer in self._others),
            self._mirrored_letters.score(mirrored),
        ]
        first, *others = np.maximum(scores, LEAST_LOG_PROBABILITY)
        columns = [
            first,
            *(other - first for other in others),
            np.fromiter(map(len, words), float, len(words)),
            np.reshape(self._suffixes.features(words), (-1, COLUMNS)),
            np.reshape(self._prefixes.features(mirrored), (-1, COLUMNS)),
        ]
        return np.column_stack(columns).astype(np.float32)


def letter_ngrams(words: Strings, *orders: int) -> list[NGram]:
    """A model of each order. Words in alphabetical order are quicker to count."""
    return Corpus.cut(words.take(alphabetical(words))).ngrams(*orders)


def weighted_letter_ngram(words: WordCounts) -> list[NGram]:
    """A letter n-gram model in which a word counts log2(count + 1) times."""
    return letter_ngrams(words.take(repeated_ids(words).data), LETTER_ORDER)


def morph_corpus(words: WordCounts, alpha: float, seed: int, job: Job) -> Corpus:
    """The words as Baseline cuts them with the corpus weight `alpha`."""
    segmenter = train_baseline(words, alpha, seed, job).training_cutter()
    return job.run("cutting", partial(Corpus.cut, words, segmenter))
