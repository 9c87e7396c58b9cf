"""What the three category methods share: their start, and the steps of their schedules."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.core.threads import stream
from morfcore.io.files import display_name
from morfcore.methods.baseline.training import BaselineSettings, train
from morfcore.methods.categories._hmm import ListSegmenter
from morfcore.methods.categories._joins import Joins
from morfcore.methods.categories._splits import Splits
from morfcore.methods.categories.estimation import default_parameters, new_corpus
from morfcore.methods.categories.model import LAST_RESORT, CategoryModel, Hmm, ListedWords
from morfcore.methods.categories.settings import CategorySettings
from morfcore.methods.categories.tagged_text import read_analyses
from morfcore.methods.job import Job, Span, Trained
from morfcore.methods.weighing import weighed_copy
from morfcore.models._segmenter import Segmenter
from morfcore.models._tokens import TokenSegmenter
from morfcore.models.base import BaseModel
from morfcore.models.foreign import morfessor_text
from morfcore.models.loading import open_model_or_text
from morfcore.models.model import Model, base_of
from morfcore.orthography.definition import AS_GIVEN

ITEMS_PER_STEP = 8192  # words or moves between two checks for Ctrl-C
STABLE_SHARE = 0.005  # the share of words that may still change their tags
MOST_TAGGINGS = 20
UNLIMITED = 2**31 - 1  # a limit on the changes in a pass that is never reached


def default_threshold(types: int) -> float:
    """The perplexity threshold for so many word types, as fitted to lists of 1,500 to 250,000."""
    return round(max(2.0, math.pow(types / 600, 2 / 3)), 1)


class Trainer:
    """Holds the tagged words. After each step, the HMM is estimated from them anew."""

    def __init__(
        self,
        words: WordCounts,
        settings: CategorySettings,
        job: Job,
        alpha: float = 1.0,
        hierarchical: bool = False,
    ) -> None:
        self.words = words
        self.settings = settings
        self.job = job
        self.from_tags = False  # whether emissions follow the tags, and not just the features
        self.nonmorphemes = True  # whether a morph may be a non-morpheme
        self.binding = job.binding_in(words)
        first = self._first_cuts()
        if self.binding and settings.start_from is not None:  # its cuts may be forbidden here
            first = TokenSegmenter(first, AS_GIVEN.replace(binding=self.binding))
        self.corpus = new_corpus(words, hierarchical, alpha, self.binding)
        self.lexicon = self.corpus.lexicon
        self.splits = Splits(self.corpus)
        self.joins = Joins(self.corpus)
        self.over_words("starting", partial(self.corpus.recut, first, split_hyphens=True))
        self.threshold = settings.perplexity_threshold or default_threshold(len(words))
        self.lexicon.parameters = default_parameters(self.threshold, settings.length_threshold)
        self.corpus.count_morphs()
        self.corpus.estimate_untagged()
        self.retag_until_stable()

    def _first_cuts(self) -> Segmenter:
        """The segmenter that `start_from` names, or else a Baseline trained on the word types."""
        path = self.settings.start_from
        if path is None:
            types = weighed_copy(self.words, "types")
            chosen = BaselineSettings(seed=self.settings.seed or 0)
            return train(types, chosen, self.job.preliminary()).training_cutter()
        if isinstance(path, Model):
            return base_of(path).cutter
        opened = open_model_or_text(path, self.job.encoding)
        if isinstance(opened, BaseModel):
            return opened.cutter
        blocks = list(opened)
        name = display_name(path)
        orthography = self.job.orthography
        as_trained = orthography.replace(marks=None)  # the training words keep even stray marks
        _, listed = read_analyses(blocks, name, as_trained, tagged=False)
        return ListSegmenter(*listed, morfessor_text.read(blocks, name, orthography).cutter)

    def spans(self, stage: str, size: int) -> Iterator[Span]:
        """Ranges that cover `size` items; progress is shown between them."""
        return self.job.spans(stage, size, ITEMS_PER_STEP)

    def over_words(self, stage: str, work: Callable[[int, int], Any], threads: int = 1) -> int:
        """Call `work(start, stop)` on ranges that cover all words, and add up the results."""
        spans = self.spans(stage, len(self.words))
        results: list[int | None] = []
        stream(spans, [lambda span: work(*span)] * threads, results.append)
        return sum(result or 0 for result in results)

    def estimate(self) -> None:
        """Set the HMM's probabilities from the words as they are tagged."""
        self.corpus.estimate(from_tags=self.from_tags, nonmorphemes=self.nonmorphemes)

    def retag(self) -> int:
        """Tag by Viterbi search and estimate. Return how many words changed."""
        changed = self.over_words("tagging", self.corpus.retag, self.job.threads)
        self.estimate()
        return changed

    def retag_until_stable(self) -> None:
        """Tag and estimate in turn until the tags are stable."""
        for _ in range(MOST_TAGGINGS):
            if self.retag() <= STABLE_SHARE * len(self.words):
                return

    def reestimate(self) -> None:
        """Bring counts, perplexities, probabilities and tags up to date after a change of cuts."""
        self.corpus.count_morphs()
        self.estimate()
        self.retag()

    def resegment(self) -> None:
        """Cut and tag each word anew, by Viterbi search over the known morphs."""
        hmm = Hmm(*self.lexicon.export())._replace(new_stem=LAST_RESORT)
        decoder = hmm.decoder(self.binding, expand=False, keep_nonmorphemes=True)
        self.over_words("resegmenting", partial(self.corpus.recut, decoder), self.job.threads)
        self.corpus.count_morphs()
        self.estimate()

    def join(self, limit: int = UNLIMITED) -> int:
        """Make a pass of at most `limit` joins, and return their number."""
        for span in self.spans("joining", self.joins.list_candidates()):
            self.joins.join(*span, limit)
        self.reestimate()
        return self.joins.changes

    def finish(self, method: str, listed: ListedWords | None = None, **training: float) -> Trained:
        """The model. `training` adds to the figures that it records."""
        settings = self.settings.record() | {"perplexity_threshold": self.threshold}
        training = {"words": len(self.words), "word_tokens": self.words.total, **training}
        details = {"method": method, "settings": settings, "training": training}
        hmm = Hmm(*self.lexicon.export())
        model = CategoryModel(hmm, listed or ListedWords.of([]), self.job.orthography, details)
        return Trained(model, lambda: model.cutter)
