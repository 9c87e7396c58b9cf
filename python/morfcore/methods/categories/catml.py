"""Categories-ML (Creutz and Lagus 2004): no prior, so rules decide what is split and joined."""

from morfcore.core._counter import WordCounts
from morfcore.methods.categories.settings import CategorySettings
from morfcore.methods.categories.trainer import Trainer
from morfcore.methods.job import Job, Trained

SETTINGS = CategorySettings
ANNOTATIONS = "refused"
MOST_JOINS = 20  # no word has more joins than this
RESEGMENTATIONS = 3


def train(words: WordCounts, settings: CategorySettings, job: Job) -> Trained:
    """Tag, split redundant morphs, join non-morphemes (the paper's "noise"), and resegment."""
    words.flatten_counts()
    trainer = Trainer(words, settings, job)
    trainer.from_tags = True
    trainer.estimate()
    trainer.retag_until_stable()
    trainer.from_tags = False  # otherwise a morph joined from non-morphemes would remain one
    _split_redundant(trainer)
    for _ in range(MOST_JOINS):
        if not trainer.over_words("joining", trainer.corpus.join_nonmorphemes):
            break
        trainer.reestimate()
    _split_redundant(trainer)  # joining has glued affixes to short stems
    trainer.from_tags = True
    trainer.nonmorphemes = settings.keep_nonmorphemes
    trainer.estimate()
    for _ in range(RESEGMENTATIONS):
        trainer.resegment()
    return trainer.finish("catml")


def _split_redundant(trainer: Trainer) -> None:
    """Replace the morphs that consist of two others by those."""
    for span in trainer.spans("splitting", trainer.splits.list_candidates(with_uses=False)):
        trainer.splits.decompose(*span)
    trainer.corpus.expand(everything=False)
    trainer.reestimate()
