"""The steps of Varjokallio and Klakow (2016) that do not depend on the language model."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from math import inf, log

import numpy as np

from morfcore.core._sorting import shuffled_ids
from morfcore.core._strings import Strings
from morfcore.errors import MorfcoreError
from morfcore.expansion._language_model import LanguageModel
from morfcore.expansion._scorer import Scorer
from morfcore.expansion._spelling import is_word
from morfcore.expansion.symbols import Corpus, repeated_ids, train_baseline
from morfcore.expansion.task import (
    MorphSettings,
    NewWords,
    Task,
    add_unseen,
    best_of,
    masked,
    set_of,
)
from morfcore.models.base import BaseModel
from morfcore.settings import setting

SAMPLES_PER_WORD = 10  # by default, this many are drawn for each word asked for
FEWEST_SAMPLES = 20_000
PAPER_SAMPLES = 10_000_000
BATCHES = 16  # a round has a fixed number, so that the result does not depend on the threads
FEWEST_DRAWS, MOST_DRAWS = 1 << 10, 1 << 15  # the bounds on the size of a batch
LEAST_YIELD = 0.01  # sampling stops when a smaller share of a round's draws is new
SURPLUS = 1.2  # the list of the best words is cut back when it is this many times too long
# Segmentations this far below the last word that is kept are not followed: in a first pass, which
# most samples fail, and in the score of those that pass.
ROUGH_MARGIN, FINE_MARGIN = log(5), log(1000)


class SamplingSettings(MorphSettings):
    """The settings of every method that samples from a model over morphs."""

    samples: int | None = setting(
        None,
        int,
        "distinct new words to draw from each model; the paper's is 10000000 (default: 10 x size)",
        above=0,
        below=1e8,
    )
    alpha: float = setting(0.8, float, "the corpus weight of the segmentation", above=0, below=1e6)

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        if self.morphs is not None and self.alpha != SamplingSettings.alpha:
            raise MorfcoreError("alpha applies only without morphs, to a new Baseline model")


def morph_corpus(task: Task, settings: SamplingSettings, seed: int) -> tuple[BaseModel, Corpus]:
    """A model, and the words as it cuts them, repeated by their log frequencies and shuffled."""
    ids = repeated_ids(task.words)
    words = task.words.take(ids[shuffled_ids(len(ids), seed)].data)
    model = settings.given_model()
    if model is None:
        trained = train_baseline(task.words, settings.alpha, settings.seed, task.job)
        model, segmenter = trained.model, trained.training_cutter()
    else:
        segmenter = model.segmenter
    return model, task.job.run("cutting", partial(Corpus.cut, words, segmenter))


def sample_and_rerank(
    task: Task,
    settings: SamplingSettings,
    models: Sequence[LanguageModel],
    reranker: LanguageModel,
    seeds: Iterator[int],
) -> NewWords:
    """Draw new words from each model, and keep the most probable under `reranker` (section 2.3)."""
    size = settings.size
    samples = settings.samples or default_samples(size)
    scorer = Scorer(reranker)
    best: dict[str, float] = {}
    cutoff = -inf
    # Only the best are kept as the samples come, so one model's list is in memory at a time.
    for model in models:
        for words in sample(task, model, samples, seeds):
            words, scores = score_above(task.quiet(), scorer, words, cutoff)
            for word, score in zip(words, scores, strict=True):
                if score > cutoff and is_word(word):
                    best.setdefault(word, score)
            if len(best) > SURPLUS * size:
                cutoff = np.partition(np.fromiter(best.values(), float), -size)[-size]
                best = {word: score for word, score in best.items() if score >= cutoff}
    return NewWords(best_of(best.items(), size))


def default_samples(size: int) -> int:
    """How many words to draw from each model, for a list of `size`."""
    most = max(PAPER_SAMPLES, 2 * size)
    return min(max(SAMPLES_PER_WORD * size, FEWEST_SAMPLES), most)


def score_above(
    task: Task, scorer: Scorer, words: Strings, cutoff: float
) -> tuple[Strings, list[float]]:
    """The words that may reach the cutoff, and their log probabilities."""
    if cutoff > -inf:
        rough = task.score(partial(scorer.score, floor=cutoff - ROUGH_MARGIN), words)
        words = masked(words, rough > cutoff - ROUGH_MARGIN)
    return words, task.score(partial(scorer.score, floor=cutoff - FINE_MARGIN), words).tolist()


def sample(
    task: Task, model: LanguageModel, samples: int, seeds: Iterator[int]
) -> Iterator[Strings]:
    """Distinct new words, a round at a time, until there are enough or the model has few more."""
    stage = f"sampling the {type(model).__name__.lower()}"
    seen = set_of(task.known)
    seen.absorb(Strings([""]))  # a model may end a word at once
    left = samples
    while left:
        draws = min(left, samples // 2) // BATCHES
        draws = min(max(draws, FEWEST_DRAWS), MOST_DRAWS)
        batch_seeds = list(islice(seeds, BATCHES))
        batches = task.job.quiet().map(stage, partial(model.sample, draws), batch_seeds)
        words = add_unseen(seen, batches)
        exhausted = len(words) < LEAST_YIELD * draws * BATCHES
        if len(words) > left:
            words = words.take(np.arange(left, dtype=np.int32).data)
        yield words
        left = 0 if exhausted else left - len(words)
        task.job.progress(stage, samples - left, samples)
