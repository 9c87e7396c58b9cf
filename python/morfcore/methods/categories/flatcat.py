"""FlatCat (Grönroos, Virpioja, Smit and Kurimo 2014): a flat lexicon, and optional annotations."""

from dataclasses import dataclass

from morfcore._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.methods.categories.trainer import CostSettings, Trainer, weigh
from morfcore.methods.job import Job, Trained
from morfcore.models.categories import Listing

@dataclass(frozen=True, kw_only=True)
class FlatCatSettings(CostSettings):
    pass

SETTINGS = FlatCatSettings
ANNOTATIONS = "optional"
EPOCHS = 4

def train(words: WordCounts, settings: FlatCatSettings, job: Job) -> Trained:
    weigh(words, settings.counts)
    trainer = Trainer(words, settings, job, settings.alpha)
    for _ in range(EPOCHS):
        for span in trainer.ranges("splitting", trainer.moves.plan_splits(True)):
            trainer.moves.split(*span)
        trainer.refresh()
        trainer.join()
        trainer.resegment()
        trainer.resegment()
    return trainer.finish("flatcat")
