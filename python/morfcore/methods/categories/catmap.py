"""Categories-MAP (Creutz and Lagus 2005): a morph is spelled out, or consists of two others."""

from collections.abc import Callable
from functools import partial

from morfcore.core._counter import WordCounts
from morfcore.methods.categories.settings import CodeLengthSettings
from morfcore.methods.categories.trainer import UNLIMITED, Trainer
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import weigh_in_place

SETTINGS = CodeLengthSettings
ANNOTATIONS = "refused"
# Passes of joining, passes of splitting, and the number of word types for each change in a pass.
ROUNDS = ((10, 7, 100), (8, 6, 10))
RESEGMENTATIONS = 3


def train(words: WordCounts, settings: CodeLengthSettings, job: Job) -> Trained:
    """Split all morphs; then join, split and resegment, in two rounds.

    The paper's last step, expansion into the finest morphs, is left to the model.
    """
    weigh_in_place(words, settings.counts)
    trainer = Trainer(words, settings, job, settings.alpha, hierarchical=True)
    _restructure(trainer, UNLIMITED)
    trainer.corpus.expand(everything=True)
    trainer.reestimate()
    for joins, splits, words_per_change in ROUNDS:
        limit = max(1, len(words) // words_per_change)
        _repeat(trainer.join, joins, limit)
        _repeat(partial(_split, trainer), splits, limit)
        for _ in range(RESEGMENTATIONS):
            trainer.resegment()
    return trainer.finish("catmap")


def _repeat(run: Callable[[int], int], passes: int, limit: int) -> None:
    """A pass that stays below its limit has been through all candidates, and is the last."""
    for _ in range(passes):
        if run(limit) < limit:
            return


def _restructure(trainer: Trainer, limit: int) -> None:
    """A pass that gives morphs their cheapest forms."""
    for span in trainer.spans("splitting", trainer.splits.list_candidates(with_uses=False)):
        trainer.splits.restructure(*span, limit)


def _split(trainer: Trainer, limit: int) -> int:
    """Restructure and retag. Return the number of changes."""
    _restructure(trainer, limit)
    trainer.estimate()  # the cuts, and so the perplexities, are as they were
    trainer.retag()
    return trainer.splits.changes
