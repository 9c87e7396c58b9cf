"""The first Morfessor (Creutz and Lagus 2002), as Zeman's lecture gives it."""

from morfcore.core._counter import WordCounts
from morfcore.methods._costs import Cost
from morfcore.methods.baseline import epochs
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.methods.baseline.restart import cuts_if_stalled
from morfcore.methods.baseline.search import Search
from morfcore.methods.baseline.training import trained_model
from morfcore.methods.job import Job, Trained
from morfcore.methods.weighing import (
    CostSettings,
    WeighingSettings,
    checked_letter_counts,
    weigh_in_place,
)
from morfcore.models.unigram.model import Decoding
from morfcore.settings import setting


class OnlineSettings(WeighingSettings):
    """The settings of online-mdl."""

    letter_bits: float = setting(
        5.0, float, "the cost of a letter in the lexicon", above=0, below=1000
    )
    dreams: int = setting(4, int, "times to cut the words so far again", above=-1, below=65)
    seed: int = setting(0, int, "the seed of the random order of tokens")


SETTINGS = OnlineSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: OnlineSettings, job: Job) -> Trained:
    """Read the tokens once, splitting each as it comes. It takes over `words`."""
    weigh_in_place(words, settings.counts)
    checked_letter_counts(words)
    rules = Decoding().rules(job.binding_in(words))
    trees = SplitTrees(words, Cost(settings.letter_bits), rules, empty=True)
    trees.cost.set_weight(settings.alpha)
    job.follow("reading", epochs.online(trees, settings.seed % epochs.SEEDS, settings.dreams))
    search = Search(trees, job, alpha=settings.alpha)
    if cuts := cuts_if_stalled(search, CostSettings.pick(vars(settings))):
        job.follow("new start", epochs.imposed(trees, cuts.cutter))
    return trained_model(search, settings, "online-mdl")
