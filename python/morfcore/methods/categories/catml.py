"""Categories-ML (Creutz and Lagus 2004): no prior, so rules decide what is split and joined."""

from morfcore._counter import WordCounts
from morfcore.methods.categories.trainer import CategorySettings, Trainer
from morfcore.methods.job import Job, Trained

SETTINGS = CategorySettings
ANNOTATIONS = "refused"
MOST_JOINS = 20  # in one word
RESEGMENTATIONS = 3


def train(words: WordCounts, settings: CategorySettings, job: Job) -> Trained:
    words.flatten_counts()
    trainer = Trainer(words, settings, job)
    for span in trainer.ranges("splitting", trainer.moves.plan_splits(False)):
        trainer.moves.decompose(*span)
    trainer.corpus.flatten(False)
    trainer.refresh()
    for _ in range(MOST_JOINS):
        if not trainer.over_words("joining", trainer.moves.join_noise):
            break
        trainer.refresh()
    noise = settings.keep_nonmorphemes
    trainer.corpus.estimate(from_tags=True, noise=noise)
    for _ in range(RESEGMENTATIONS):
        trainer.resegment(from_tags=True, noise=noise)
    return trainer.finish("catml")
