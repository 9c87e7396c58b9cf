"""FlatCat (Grönroos, Virpioja, Smit and Kurimo 2014): a flat lexicon, and optional annotations."""

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.io.gold.notations import Analyses
from morfcore.methods.categories.estimation import COUNT_BITS
from morfcore.methods.categories.model import ListedWords
from morfcore.methods.categories.settings import CodeLengthSettings
from morfcore.methods.categories.trainer import Trainer
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import weigh_in_place
from morfcore.settings import setting

EPOCHS = 4
RESEGMENTATIONS = 2
WORDS_PER_BETA = 5  # beta is the words divided by this, which suits 20 to 1,000 annotations


class FlatCatSettings(CodeLengthSettings):
    """The settings of `flatcat`. `annotation_weight` is the paper's beta."""

    annotation_weight: int | None = setting(
        None,
        int,
        "how many words an annotated one weighs (default: a fifth of all words)",
        above=0,
    )


SETTINGS = FlatCatSettings
ANNOTATIONS = "optional"


def train(words: WordCounts, settings: FlatCatSettings, job: Job) -> Trained:
    """Split, join and resegment in each epoch. Annotated words keep their analyses in the model."""
    annotations = job.annotations or {}
    if settings.annotation_weight and not annotations:
        raise MorfcoreError("annotation_weight applies only together with annotations")
    words.merge(WordCounts((word, 1) for word in annotations if not words.get(word)))
    weigh_in_place(words, settings.counts)
    beta = settings.annotation_weight or max(1, words.total // WORDS_PER_BETA)
    if annotations and beta * sum(map(len, annotations)) >= 2**COUNT_BITS:
        raise MorfcoreError(f"the annotations weigh more than 2^{COUNT_BITS} letters")
    trainer = Trainer(words, settings, job, settings.alpha)
    for _ in range(EPOCHS):
        if annotations:
            _choose_analyses(trainer, annotations, beta)
        for span in trainer.spans("splitting", trainer.splits.list_candidates(with_uses=True)):
            trainer.splits.split(*span)
        trainer.reestimate()
        trainer.join()
        for _ in range(RESEGMENTATIONS):
            trainer.resegment()
    if not annotations:
        return trainer.finish("flatcat")
    analyses = (trainer.corpus.analysis(id) for id, word in enumerate(words) if word in annotations)
    listed = ListedWords.of(analysis for analysis in analyses if analysis)
    return trainer.finish("flatcat", listed, annotated_words=len(annotations), beta=beta)


def _choose_analyses(trainer: Trainer, annotations: Analyses, beta: int) -> None:
    """Give each annotated word the most probable of its analyses."""
    annotate = trainer.corpus.annotate
    for alternatives in annotations.values():
        costs = [annotate(morphs, beta) for morphs in alternatives]
        annotate(alternatives[costs.index(min(costs))], beta)
    trainer.reestimate()
    trainer.from_tags = True  # annotations show affixes that the features would call non-morphemes
