"""What the whole word list says about boundaries and morphs, for the CRF to weigh.

Each piece of evidence is itself a set of tagger weights, so their weighted sum is one too: the
saved model needs neither the word list nor the sampler.
"""

from collections.abc import Iterator

import numpy as np

from morfcore.core._constants import STM
from morfcore.methods.tagging._tagger import MORPH_OFFSET
from morfcore.methods.tagging.bayes import UnsupervisedFit
from morfcore.methods.tagging.labels import Uses
from morfcore.methods.tagging.sample import PAD, Array, Sample
from morfcore.methods.tagging.weights import Distilled, Weights, feature_keys

LEXICON_THRESHOLDS = (0.25, 0.6)  # at which `bayes` gives a fine and a coarse lexicon


def gather(unsupervised: UnsupervisedFit) -> list[Weights]:
    """All pieces of evidence. The first is the tagger of `bayes`."""
    return [
        unsupervised.weights.plus([unsupervised.revision]),
        *_kinds_of_cut(unsupervised),
        *_varieties(unsupervised.sample),
        *_lexicons(unsupervised),
        *_listed_words(unsupervised.sample),
    ]


def _kinds_of_cut(unsupervised: UnsupervisedFit) -> list[Weights]:
    """A tagger for each kind of cut that the chains make, since annotators heed some only."""
    sample, seed = unsupervised.sample, unsupervised.settings.seed
    kinds, voters = list(unsupervised.posterior.kinds), unsupervised.posterior.voters
    return unsupervised.job.map(
        "evidence", lambda kind: Distilled(sample, kind / voters, seed).weights, kinds
    )


def _varieties(sample: Sample) -> Iterator[Weights]:
    """Successor and predecessor variety (Harris 1955), and whether a side is a word itself.

    For a short morph, they are its accessor varieties (Feng et al. 2004).
    """
    sizes, ids = sample.sizes, np.arange(len(sample.sizes))
    opens = sample.letters[sample.places] == PAD
    closes = sample.letters[sample.places + sizes - 1] == PAD
    words = opens & closes & (sizes > 1)
    without_first = np.zeros_like(ids)
    without_first[sizes > 1] = sample.ids_at(sample.places[sizes > 1] + 1, sizes[sizes > 1] - 1)
    heads = sample.parents, opens & ~closes, feature_keys(ids, sizes)
    tails = without_first, closes & ~opens, feature_keys(ids, 0)
    as_morph = feature_keys(ids, MORPH_OFFSET)
    for shorter, is_side, at_cut in (heads, tails):
        variety = _log(np.bincount(shorter, minlength=len(ids)))
        for band in (sizes <= 3, (sizes > 3) & (sizes <= 5), sizes > 5):
            yield _masked_weights(at_cut, is_side & (variety > 0) & band, variety)
        is_word = np.isin(ids, shorter[words])
        for band in (sizes == 4, sizes > 4):
            yield _masked_weights(at_cut, is_word & band)
        for band in (sizes <= 2, (sizes > 2) & (sizes <= 4), (sizes > 4) & (sizes <= 6)):
            yield _masked_weights(as_morph, band & ~opens & ~closes & (variety > 0), variety)


def _lexicons(unsupervised: UnsupervisedFit) -> Iterator[Weights]:
    """How often a string is a morph of each category, and whether it is a stem that recurs."""
    sample = unsupervised.sample
    model = unsupervised.model("bayes", unsupervised.weights, LEXICON_THRESHOLDS[0])
    for threshold in LEXICON_THRESHOLDS:
        found = Uses.of(sample, model.with_threshold(threshold).cutter)
        counts = found.counts(found.voted_labels(sample, unsupervised.posterior.categories))
        keys = feature_keys(found.ids, MORPH_OFFSET)
        for uses in counts.T:
            yield _masked_weights(keys, uses > 1, _log(uses) / 2)
        yield _masked_weights(keys, counts[:, STM] > 1)


def _listed_words(sample: Sample) -> Iterator[Weights]:
    """Whether a morph is a word itself: one of three letters, or a longer one."""
    ids = np.sort(sample.ids(np.arange(len(sample.words)), 1, sample.widths - 1))
    for band in (sample.sizes[ids] == 3, sample.sizes[ids] > 3):
        yield _masked_weights(feature_keys(ids, MORPH_OFFSET), band)


def _log(counts: Array) -> Array:
    logs: Array = np.log(np.maximum(counts, 1))
    return logs


def _masked_weights(keys: Array, chosen: Array, values: Array | float = 1.0) -> Weights:
    return Weights(keys[chosen], np.broadcast_to(values, keys.shape)[chosen])
