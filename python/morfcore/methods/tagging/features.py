"""What the chains and the word list say of each possible cut, in terms that suit any language.

A cut parts its word into a head and a tail. No feature names a letter or a morph, so weights
that were fitted on some languages apply to others.
"""

from typing import NamedTuple

import numpy as np

from morfcore.methods.tagging._chain import COMPOUND_CUT
from morfcore.methods.tagging._features import CutFeatures
from morfcore.methods.tagging.posterior import Posterior
from morfcore.methods.tagging.sample import Array, Sample


class Features(NamedTuple):
    """The inputs of the combiner."""

    local: CutFeatures  # describes the cuts of a few words at a time, as all would fill memory
    overall: Array  # figures of the whole list


def extract(sample: Sample, posterior: Posterior) -> Features:
    """The features of every cut in the sample. After any change, run bench/combiner.py."""
    local = CutFeatures(
        sample.table, posterior, sample.bits, sample.hyphens.view(np.uint8), sample.spread
    )
    votes, kinds = posterior.cuts.sum(), posterior.kinds.sum(1)
    overall = [
        np.log(_share(votes + 1, (sample.widths - 3).sum()) / sample.entropy),  # cuts per bit
        _share(local.votes_after_words(), votes),  # cuts that leave a word
        _share(kinds[COMPOUND_CUT], kinds.sum()),
    ]
    return Features(local, np.array(overall, np.float32))


def _share(part: float, whole: float) -> float:
    return part / max(whole, 1)
