"""Semi-supervised: a CRF on letter contexts (after Ruokolainen et al. 2016) and evidence."""

import warnings
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import sqrt
from typing import Any

import numpy as np

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.gold.boundaries import score
from morfcore.io.gold.notations import Analyses
from morfcore.methods.job import Job, Trained
from morfcore.methods.tagging.bayes import SamplerSettings, UnsupervisedFit
from morfcore.methods.tagging.evidence import gather
from morfcore.methods.tagging.likelihood import Likelihood
from morfcore.methods.tagging.model import THRESHOLD, TaggerModel
from morfcore.methods.tagging.sample import Array, Sample, shuffled
from morfcore.methods.tagging.weights import Weights, word_features
from morfcore.settings import setting

FOLDS = 5
PENALTIES = (1.2, 0.4)  # these L2 penalties fall, since each fit starts from the last
THRESHOLDS = (0.5, 0.45, 0.4, 0.35, 0.3)
# Fewer annotations than this choose worse settings than the usual ones.
FEWEST_TO_CHOOSE, USUAL_PENALTY, USUAL_THRESHOLD = 200, 0.6, 0.5
FEWEST_TO_TRUST = 50  # fewer annotations move the model only part of the way from `bayes`
FORCING_WEIGHT = 60.0  # this outweighs all that is learned
MOST_VALIDATED = 2000  # at most this many annotations choose the settings


class CrfSettings(SamplerSettings):
    """The settings of `crf`."""

    threshold: float | None = setting(
        None, float, f"{THRESHOLD.help} (default: by cross-validation)", above=0, below=1
    )


SETTINGS = CrfSettings
ANNOTATIONS = "required"


def train(words: WordCounts, settings: CrfSettings, job: Job) -> Trained:
    """Learn a tagger from the job's annotations, and from the words."""
    annotations = usable_annotations(job.annotations or {})
    unsupervised = UnsupervisedFit(words, settings, job, annotations)
    model = fit_crf(unsupervised, gather(unsupervised), annotations, settings.threshold)
    return Trained(model, lambda: model.cutter)


def usable_annotations(annotations: Analyses) -> Analyses:
    """The annotations that the CRF can learn from, sorted. It warns of others."""
    kept = {
        word: analyses
        for word, analyses in sorted(annotations.items())
        if len(word) <= LONGEST_TAGGED_WORD and word.split() == [word]
    }
    unfit = f"hold a space or more than {LONGEST_TAGGED_WORD} letters"
    if not any(len(word) > 1 for word in kept):
        raise MorfcoreError(f"no annotation is of use: all have one letter, or {unfit}")
    if left_out := len(annotations) - len(kept):
        notice = f"{left_out:,} annotated words are left out, as they {unfit}"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return {word: analyses for word, analyses in kept.items() if len(word) > 1}


def fit_crf(
    unsupervised: UnsupervisedFit,
    evidence: list[Weights],
    annotations: Analyses,
    threshold: float | None = None,
) -> TaggerModel:
    """The model of the method `crf`. The annotated words must be in the sample."""
    many = len(annotations) >= FEWEST_TO_CHOOSE
    penalties: Sequence[float] = PENALTIES if many else [USUAL_PENALTY]
    thresholds: Sequence[float] = THRESHOLDS if many else [USUAL_THRESHOLD]
    if threshold is not None:
        thresholds = [threshold]
    facts: dict[str, Any] = {"annotations": len(annotations)}
    penalty, threshold = penalties[0], thresholds[0]
    listed, sample = list(annotations), unsupervised.sample
    words = [listed[at] for at in shuffled(len(listed), unsupervised.settings.seed)]
    gold = {word: annotations[word] for word in words[:MOST_VALIDATED]}
    likelihood = Likelihood(sample, gold, evidence)
    if len(gold) >= FOLDS:
        f, penalty, threshold = _cross_validate(
            likelihood, gold, penalties, thresholds, unsupervised.job
        )
        facts["cross_validated_f"] = round(f, 4)
    if len(gold) < len(annotations):
        del likelihood  # the next needs its memory
        likelihood = Likelihood(sample, annotations, evidence)
    parameters = _fit_with_shrinkage(likelihood, np.ones(len(annotations), bool), penalty)
    weights = likelihood.weights(parameters).plus([_forced_cuts(sample, annotations)])
    del likelihood  # its memory is needed for the model
    return unsupervised.model("crf", weights, threshold, penalty=penalty, **facts)


def _fit_with_shrinkage(
    likelihood: Likelihood, chosen: Array, penalty: float, start: Array | None = None
) -> Array:
    """The parameters from the words of a mask. A handful of words is often a misleading one."""
    parameters = likelihood.fit(chosen, penalty, start)
    shrinkage = max(1 - sqrt(chosen.sum() / FEWEST_TO_TRUST), 0)
    return parameters + shrinkage * (likelihood.centre - parameters)


def _forced_cuts(sample: Sample, annotations: Analyses) -> Weights:
    """Features on whole words, so that each annotated one is cut as its first analysis says."""
    keys = word_features(sample, np.array([sample.numbers[word] for word in annotations]))
    ends = {word: set(accumulate(map(len, analyses[0]))) for word, analyses in annotations.items()}
    cuts = [at in ends[word] for word in annotations for at in range(1, len(word))]
    return Weights(keys, np.where(cuts, FORCING_WEIGHT, -FORCING_WEIGHT))


def _cross_validate(
    likelihood: Likelihood,
    gold: Analyses,
    penalties: Sequence[float],
    thresholds: Sequence[float],
    job: Job,
) -> tuple[float, float, float]:
    """The best F on held-out words of the likelihood's `gold`, with its penalty and threshold."""
    words = list(gold)

    def hold_out(fold: int) -> list[dict[str, Array]]:
        found, parameters = [], None
        chosen = np.arange(len(words)) % FOLDS != fold
        of_fold = likelihood.tallying(chosen)
        for penalty in penalties:
            parameters = _fit_with_shrinkage(of_fold, chosen, penalty, parameters)
            held_out = of_fold.probabilities(parameters)[fold::FOLDS]
            found.append(dict(zip(words[fold::FOLDS], held_out, strict=True)))
        return found

    folds = job.map("cross-validating", hold_out, range(FOLDS))
    trials = []
    for penalty, parts in zip(penalties, zip(*folds, strict=True), strict=True):
        for threshold in thresholds:
            cuts = {
                word: _cut(word, after > threshold)
                for part in parts
                for word, after in part.items()
            }
            trials.append((score(gold, cuts).f, penalty, threshold))
    return max(trials)


def _cut(word: str, after: Array) -> list[str]:
    ends = [0, *(at for at in range(1, len(word)) if after[at - 1]), len(word)]
    return [word[start:stop] for start, stop in pairwise(ends)]
