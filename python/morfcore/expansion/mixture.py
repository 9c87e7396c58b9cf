"""The method `mixture`: several models propose words, and a ranker learns how far to trust each.

The rare words of a text are the best sample there is of the words that it lacks. They are held out
a fold at a time; the ranker learns to tell them from the other candidates that the rest give.
"""

from functools import partial
from itertools import islice
from math import ceil, inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._counter import WordCounts
from morfcore.core._sorting import shuffled_ids
from morfcore.core._strings import Strings
from morfcore.expansion._spelling import is_word
from morfcore.expansion.candidates import CandidateModels
from morfcore.expansion.ensemble import Ensemble, Examples
from morfcore.expansion.task import (
    ExpansionSettings,
    NewWords,
    Task,
    masked,
    seed_stream,
    set_of,
    without,
)

Fold = NDArray[np.int32]  # the ids of the words that it holds out

SETTINGS = ExpansionSettings

FOLDS = 5
ENOUGH_HELD_OUT = 15_000  # no further fold is used once so many words are held out
LARGEST_FOLD = 45_000  # a fold holds out at most so many words
FEWEST_POSITIVES = 100  # with fewer positive examples, the letter model ranks alone
NEGATIVES = 60_000  # all folds together sample this many negative examples
SMALLEST_SIZE = 50_000  # a smaller size gets the top of the result for this one
WORDS_PER_NEW = 12  # the search aims at one new word or more for so many known ones
PROPOSALS = 2  # each model proposes this many words for each word asked for
LONGEST_DETAILED = 50_000  # on more words, the detailed models cost too much for their gain
LONGEST_RETRAINED = 800_000  # on more words, one fold's models also serve for the whole list


class FoldResult(NamedTuple):
    """The models trained without a fold's words, their candidates, and the labelled examples."""

    models: CandidateModels
    candidates: Strings  # the proposed words, none of which is known
    examples: Examples


def expand(task: Task, settings: ExpansionSettings) -> NewWords:
    """Propose candidates, and rank them by the probability of being the next new word."""
    seeds = seed_stream(settings.seed)
    folds = held_out_folds(task.words, next(seeds))
    if len(task.words) > LONGEST_RETRAINED:
        models, candidates, only = hold_out(task, settings, NEGATIVES, folds[0])
        examples = [only]
    else:
        examples = training_examples(task, settings, folds)
        models, proposals = propose(task, settings, task.words)
        candidates = unknown_proposals(task, proposals)
    if not len(candidates):
        return NewWords([])

    positives = sum(len(fold.positive) for fold in examples)
    if positives >= FEWEST_POSITIVES and any(len(fold.negative) for fold in examples):
        ensemble = Ensemble(examples, seeds, task.job)
        scores = task.score(lambda words: ensemble.log_odds(models.features(words)), candidates)
    else:
        scores = task.score(models.letters.score, candidates)

    # The candidates share the chance that a new word is among them, as the held-out words show it.
    recall = (positives + 1) / (sum(map(len, folds)) + 2)
    log_total = task.job.run("summing", lambda: np.logaddexp.reduce(scores))
    order = task.job.run("sorting", lambda: np.argsort(-scores, kind="stable"))
    scores += log(recall) - log_total
    ranked = ((candidates[id], float(scores[id])) for id in order)
    valid = ((word, score) for word, score in ranked if is_word(word) and score > -inf)
    return NewWords(list(islice(valid, settings.size)))


def propose(
    task: Task, settings: ExpansionSettings, words: WordCounts
) -> tuple[CandidateModels, list[Strings]]:
    """The models of some of the task's words, and what they propose."""
    # The folds must have the features of the whole list, whatever their own length.
    detailed = len(task.words) <= LONGEST_DETAILED
    models = CandidateModels(words, detailed, settings.seed, task.job)
    wanted = PROPOSALS * max(settings.size, SMALLEST_SIZE, len(task.words) // WORDS_PER_NEW)
    return models, models.propose(wanted, task.known, task.job)


def unknown_proposals(task: Task, proposals: list[Strings]) -> Strings:
    """The distinct proposals that are not known."""
    new = set_of(*task.job.map("sifting", partial(without, known=task.known), proposals))
    new.drop_index()
    return new


def held_out_folds(words: WordCounts, seed: int) -> list[Fold]:
    """Equal shares of the rarer half of the words, or of enough of the rarest; or none if few."""
    counts = np.asarray(words.count_array())
    highest = counts[max(len(counts) // 2, len(counts) - FOLDS * LARGEST_FOLD)]
    rare = np.flatnonzero(counts <= highest).astype(np.int32)
    if len(rare) < FEWEST_POSITIVES:
        return []
    rare = rare[shuffled_ids(len(rare), seed)]
    needed = min(FOLDS, ceil(ENOUGH_HELD_OUT * FOLDS / len(rare)))
    return [np.sort(rare[fold::FOLDS][:LARGEST_FOLD]) for fold in range(needed)]


def training_examples(task: Task, settings: ExpansionSettings, folds: list[Fold]) -> list[Examples]:
    """The examples of each fold."""
    if not folds:
        return []
    # The folds divide the threads among them; a long list has one fold, which takes them all.
    job = task.job.quiet()._replace(threads=max(1, task.job.threads // len(folds)))
    trial = partial(hold_out, task._replace(job=job), settings, NEGATIVES // len(folds))
    return task.job.map("holding out", lambda fold: trial(fold).examples, folds)


def hold_out(task: Task, settings: ExpansionSettings, negatives: int, fold: Fold) -> FoldResult:
    """Train models without the words of a fold, and label what they propose."""
    rest = np.delete(np.arange(len(task.words), dtype=np.int32), fold)
    models, proposals = propose(task, settings, task.words.select(rest.data))
    held_out = task.words.select(fold.data)
    positive = set_of(*(masked(one, np.asarray(held_out.counts_of(one)) > 0) for one in proposals))
    candidates = unknown_proposals(task, proposals)
    negative = candidates.take(shuffled_ids(len(candidates), settings.seed % 2**64)[:negatives])
    features = task.job.map("describing", models.features, [positive, negative])
    return FoldResult(models, candidates, Examples(*features))
