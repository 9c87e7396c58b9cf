"""A fresh start for a search that has stalled on text without spaces.

Algorithm 1 cuts a string in two only if a half is known already. Among long runs that are all
different none is, so they stay whole. EM+Prune finds recurring strings wherever they lie.
"""

from morfcore.methods.baseline import epochs
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.methods.job import Job
from morfcore.methods.weighing import CostSettings
from morfcore.models.unigram.model import Decoding
from morfcore.orthography.conventions import alphabet_of

LONG_WORD = 17  # a mean word length, in letters, that suggests unspaced text; Inuktitut has 14
LONG_MORPH = 10  # the letters from which a morph counts as long
STALLED_SHARE = 0.01  # of the words' bytes; long lists of real words have under 0.002


def is_stalled(trees: SplitTrees, alpha: float) -> bool:
    """Whether the words are too long to be words, or much text lies in long morphs used once."""
    words = trees.words
    may_be_long = words.text_bytes > LONG_WORD * len(words)  # saves counting the letters
    if may_be_long and sum(alphabet_of(words).values()) > LONG_WORD * words.total:
        return True
    long_morph = int(LONG_MORPH * max(1, alpha))  # a high corpus weight asks for long morphs
    return trees.unshared_bytes(long_morph) > STALLED_SHARE * words.text_bytes


def restart_if_stalled(
    trees: SplitTrees, settings: CostSettings, decoding: Decoding, job: Job
) -> bool:
    """If the search has stalled, take EM+Prune's cuts if they are better, and tell if so."""
    if not is_stalled(trees, settings.alpha):
        return False
    from morfcore.methods.emprune.training import fit_if_shorter

    pruner = fit_if_shorter(trees.words, trees.lexicon(), settings, decoding, job)
    if pruner is None:
        return False
    job.follow("new start", epochs.imposed(trees, pruner.lattice()))
    trees.make_forced_cuts()
    return True
