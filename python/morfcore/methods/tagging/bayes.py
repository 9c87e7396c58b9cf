"""Unsupervised: boundaries from the posteriors of a model of prefixes, stems and suffixes."""

from collections.abc import Callable, Collection
from operator import call
from typing import Any

import numpy as np

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.methods.job import Job, Trained
from morfcore.methods.tagging.combiner import Combiner
from morfcore.methods.tagging.combiner_weights import TABLES
from morfcore.methods.tagging.features import extract
from morfcore.methods.tagging.frequency import Frequencies, FrequentCuts, revise
from morfcore.methods.tagging.model import THRESHOLD, TaggerModel
from morfcore.methods.tagging.posterior import PRIORS, Posterior, sample_posterior
from morfcore.methods.tagging.sample import Sample, most_frequent
from morfcore.methods.tagging.weights import Distilled, Weights, build, short_words_whole
from morfcore.orthography._lists import in_parts
from morfcore.settings import Settings, setting

COMBINER = Combiner.parse(TABLES)


class SamplerSettings(Settings):
    """What `bayes`, `crf` and `suggest` share."""

    chains: int = setting(len(PRIORS), int, "how many Markov chains to average", above=0, below=129)
    sample_size: int = setting(
        100_000, int, "learn from this many of the most frequent words", above=0, below=500_001
    )
    seed: int = setting(0, int, "the seed of the sampler")


class BayesSettings(SamplerSettings):
    """The settings of `bayes`."""

    threshold: float = setting(THRESHOLD.default, float, THRESHOLD.help, above=0, below=1)


SETTINGS = BayesSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: BayesSettings, job: Job) -> Trained:
    """Learn a tagger from the words alone."""
    model = UnsupervisedFit(words, settings, job).bayes(settings.threshold)
    return Trained(model, lambda: model.cutter)


def fit_tagger(
    sample: Sample, posterior: Posterior, combiner: Combiner, seed: int
) -> tuple[Weights, FrequentCuts]:
    """A tagger that imitates the combiner, and what there is to revise its frequent words by."""
    combined = combiner.probabilities(sample, extract(sample, posterior))
    steps: list[Callable[[], Any]] = [
        lambda: Distilled(sample, combined, seed),
        lambda: Frequencies(sample, combined),
    ]
    tagger, frequencies = sample.spread(call, steps)
    return tagger.weights, frequencies.cuts(tagger)


class UnsupervisedFit:
    """What can be learned from a word list without annotations.

    Markov chains vote on the cuts of a sample, which holds all `required` words. The combiner
    weighs their votes with statistics of the list, and a tagger's `weights` learn to imitate it.
    The `revision` corrects that tagger in the frequent words, by their counts.
    """

    def __init__(
        self, words: WordCounts, settings: SamplerSettings, job: Job, required: Collection[str] = ()
    ) -> None:
        self.settings, self.job = settings, job
        frequent_ids = np.sort(most_frequent(words, settings.sample_size, settings.seed))
        parts = in_parts(
            words.select(frequent_ids.data), LONGEST_TAGGED_WORD, job.orthography.binding
        )
        self.sample = Sample(parts, settings.sample_size, settings.seed, required, job.threads)
        self.posterior = sample_posterior(self.sample, settings.chains, settings.seed, job)
        self.weights, frequent = fit_tagger(self.sample, self.posterior, COMBINER, settings.seed)
        self.revision = revise(self.sample, frequent, COMBINER.revision)
        self.training = {"words": len(words), "sampled_words": len(self.sample.words)}

    def bayes(self, threshold: float) -> TaggerModel:
        """The model of the method `bayes`."""
        weights = self.weights.plus([self.revision, short_words_whole(self.sample)])
        return self.model("bayes", weights, threshold)

    def model(self, method: str, weights: Weights, threshold: float, **facts: Any) -> TaggerModel:
        """A model that cuts by any weights and labels as the chains do; it records the `facts`."""
        settings = self.settings.record() | {"threshold": threshold}
        details = {"method": method, "settings": settings, "training": self.training | facts}
        return build(self.sample, weights, self.posterior.categories, self.job.orthography, details)
