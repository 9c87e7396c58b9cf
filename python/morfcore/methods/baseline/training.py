"""Morfessor Baseline (Creutz and Lagus 2005): sections 3 and 4 of the report.

`start_search` builds the splitting trees, `Search.run` improves them epoch by epoch, and
`trained_model` makes their leaves the lexicon of a unigram model.
"""

from functools import partial
from typing import TYPE_CHECKING, Any, cast

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.io.gold.analyses import fold_analyses, read_gold
from morfcore.methods.baseline import epochs
from morfcore.methods.baseline._search import RandomCuts
from morfcore.methods.baseline._trees import SplitTrees, TreeSegmenter
from morfcore.methods.baseline.restart import cuts_if_stalled
from morfcore.methods.baseline.search import Search
from morfcore.methods.baseline.settings import BaselineSettings as BaselineSettings
from morfcore.methods.baseline.supervision import Supervision
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import (
    VOCABULARY_MARGIN,
    CostSettings,
    checked_letter_counts,
    empty_cost,
    mean_count,
    weigh_in_place,
)
from morfcore.models.base import BaseModel
from morfcore.models.model import Model, base_of
from morfcore.models.unigram.model import Decoding, UnigramModel
from morfcore.settings import Settings

if TYPE_CHECKING:
    from morfcore.methods.baseline.tuning import Goal

SETTINGS = BaselineSettings
ANNOTATIONS = "optional"

FIRST_MEAN_COUNT = 10  # what a word weighs, on average, when tuning for a size starts


def train(words: WordCounts, settings: BaselineSettings, job: Job) -> Trained:
    """Train a model. It takes over `words`, as `table.Method.train` describes."""
    weigh_in_place(words, settings.counts)
    if job.annotations:
        words.merge(WordCounts((word, 1) for word in job.annotations if not words.get(word)))
    has_start = settings.random_cuts or settings.smoothing or settings.start_from is not None
    if settings.search == "viterbi" and not (has_start or settings.force_cuts or job.annotations):
        raise MorfcoreError("the viterbi search finds no cut by itself; give it random_cuts")
    search = start_search(words, settings, job)
    if settings.search == "online":
        _read_online(search, settings)
    else:
        search.restart = partial(cuts_if_stalled, search, settings)
        for _ in search.run():
            pass
    return trained_model(search, settings, "baseline")


def start_search(words: WordCounts, settings: BaselineSettings, job: Job) -> Search:
    """A search before its first epoch, on words that are weighed already. They stay as they are."""
    if settings.annotation_weight and not job.annotations:
        raise MorfcoreError("annotation_weight applies only together with annotations")
    decoding = Decoding(
        force_cuts=settings.force_cuts,
        forbid_cuts=settings.forbid_cuts,
        as_morfessor2=settings.cost == "morfessor2" or bool(settings.smoothing),
        smoothing=settings.smoothing or 0.0,
    )
    if settings.start_from is None:
        letters, tokens = checked_letter_counts(words)
        cost = empty_cost(settings, letters, tokens)
        rules = decoding.rules(job.binding_in(words))
        trees = SplitTrees(words, cost, rules, empty=settings.search == "online")
    else:
        trees = _continued_trees(words, settings, decoding, job)
    search = Search(trees, job, settings.search, settings.alpha, settings.seed)
    search.finish = settings.finish
    search.max_epochs = settings.max_epochs
    search.decoding = decoding
    search.goal = _goal(settings, job)
    if job.vocab_size and settings.counts == "tokens":  # the scale of the counts must not matter
        search.alpha *= min(1, FIRST_MEAN_COUNT / mean_count(words))
    if job.annotations:
        search.supervision = Supervision(job.annotations, settings.annotation_weight)
    if settings.random_cuts:
        cuts = RandomCuts(settings.random_cuts, settings.seed % epochs.SEEDS, trees.rules)
        job.follow("random cuts", epochs.imposed(trees, cuts))
    return search


def _read_online(search: Search, settings: BaselineSettings) -> None:
    if search.goal or search.supervision or settings.max_epochs or settings.finish:
        raise MorfcoreError("the online search is one pass, with no annotations or tuning")
    search.trees.cost.set_weight(settings.alpha)
    search.job.follow("reading", epochs.online(search.trees, settings.seed % epochs.SEEDS))


def trained_model(search: Search, settings: Settings, method: str) -> Trained:
    """The unigram model of the search as it stands, with a record of its training."""
    trees, restart = search.trees, search.last_restart
    morphs, cost = (restart.morphs, restart.cost) if restart else (trees.lexicon(), trees.cost)
    training = {
        "words": len(trees.words),
        "word_tokens": trees.cost.words,
        "alpha": search.alpha,
        "bits": round(cost.bits(), 1),
        "epoch_bits": [round(bits, 1) for bits in search.history],
    }
    details = {"method": method, "settings": settings.record(), "training": training}
    decoding = search.decoding._replace(words=trees.cost.words, weight=search.alpha)
    model = UnigramModel.from_counts(morphs, search.job.orthography, details, decoding)
    return Trained(model, lambda: restart.cutter if restart else TreeSegmenter(trees, model.cutter))


def inherited_options(earlier: BaseModel) -> dict[str, Any]:
    """The settings of a model to continue. They hold unless the user gives others."""
    from morfcore.models.unigram.morfessor2 import Morfessor2Model

    if earlier.letter_separator:
        raise MorfcoreError("a model with a letter separator cannot be continued")
    facts = earlier.info()
    own = {**facts.get("settings", {}), **facts.get("decoding", {}), **facts.get("training", {})}
    if isinstance(earlier, Morfessor2Model):
        own["force_cuts"] = earlier.state[0].forced
    kept = [*CostSettings.declared, "force_cuts", "forbid_cuts", "smoothing"]
    return {name: own[name] for name in kept if own.get(name)}


def _continued_trees(
    words: WordCounts, settings: BaselineSettings, decoding: Decoding, job: Job
) -> SplitTrees:
    """A model keeps no words, so its morphs, with their counts, stand in for them."""
    earlier = base_of(cast(Model, settings.start_from))
    both = WordCounts((morph, round(count)) for morph, count in earlier.lexicon().items())
    morphs = len(both)
    morph_tokens = both.total
    word_tokens = earlier.info().get("training", {}).get("word_tokens", morph_tokens)
    both.merge(words)
    letters, tokens = checked_letter_counts(both)
    tokens += word_tokens - morph_tokens
    trees = SplitTrees(
        both, empty_cost(settings, letters, tokens), decoding.rules(job.binding_in(both))
    )
    trees.cost.words = tokens
    job.follow("earlier cuts", epochs.imposed(trees, earlier.cutter, first=morphs))
    return trees


def _goal(settings: BaselineSettings, job: Job) -> "Goal | None":
    """What the corpus weight is tuned for, if anything."""
    if settings.tune_on is None and not (settings.morph_length or job.vocab_size):
        return None
    from morfcore.methods.baseline import tuning

    if job.vocab_size and (settings.tune_on is not None or settings.morph_length):
        raise MorfcoreError("vocab_size excludes tune_on and morph_length")
    if job.vocab_size:
        return tuning.lexicon_size(job.vocab_size, VOCABULARY_MARGIN * job.vocab_size + 1)
    if settings.tune_on is not None:
        return tuning.balance(
            fold_analyses(read_gold(settings.tune_on, job.encoding), job.orthography)
        )
    return tuning.morph_length(settings.morph_length or 0)
