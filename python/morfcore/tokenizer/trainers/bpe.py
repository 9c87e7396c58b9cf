"""Learns byte-pair merges that join within morphs first.

Each boundary's probability is judged alone, so related words get rival cuts, and BPE would spend
tokens on both. So a small unigram model first settles on cuts that reuse few pieces. Merges then
join within those pieces, and after that join whole ones.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import BYTE_LETTERS, BYTE_TOKENS, Normalizer, Pipeline
from morfcore.tokenizer.trainers import unigram
from morfcore.tokenizer.trainers._merging import Merger
from morfcore.tokenizer.trainers.candidates import Alphabet
from morfcore.tokenizer.trainers.units import Array

GUIDE_SHARE = 0.55  # the unigram model's tokens for each merge
GUIDE_MORPH_WEIGHT = 0.5  # its morph weight, over ours
PENALTY = 4.0  # in occurrences, of a merge across a cut that does not join two whole pieces
EXTENDING_PENALTY = 0.5
PROGRESS_STEP = 1024


def guide_cuts(task: unigram.Task) -> Array:
    """For each offset into the units' text, and for its end: whether a piece starts there."""
    cuts = np.zeros(len(task.probabilities), bool)
    if not task.morph_weight:
        return cuts
    smaller = task._replace(
        new_tokens=max(int(GUIDE_SHARE * task.new_tokens), 1),
        morph_weight=GUIDE_MORPH_WEIGHT * task.morph_weight,
    )
    scores = unigram.learn_tokens(smaller, alphabet=Alphabet(), base={}, thorough=False)
    guide = Pipeline(
        "unigram",
        [*BYTE_TOKENS, *(token.replace(" ", SPACE_SIGN) for token in scores)],
        {},
        frozenset(),
        Pattern.WORDS,
        Normalizer(),
        scores=[min(scores.values())] * len(BYTE_TOKENS) + [*scores.values()],
        byte_fallback=True,
    )
    widths = np.array([len(spelling) for spelling in guide.spellings()])
    ids = np.concatenate(Codec(guide).encode_batch(task.units.texts, 1))
    cuts[0] = cuts[np.cumsum(widths[ids])] = True
    return cuts


def learn_merges(
    task: unigram.Task,
    ids: Mapping[str, int],
    earlier: Sequence[tuple[str, str]],
    forbidden: Collection[str],
) -> list[tuple[str, str]]:
    """The merges to follow the `earlier` ones; each makes a token that `ids` lacks."""
    units, cuts, count = task.units, guide_cuts(task), task.new_tokens
    byte_ids = np.array([ids[letter] for letter in BYTE_LETTERS], np.int32)
    # Earlier merges know nothing of the cuts, so few of their tokens would pass as whole pieces.
    penalty = EXTENDING_PENALTY if earlier else PENALTY
    merger = Merger(units.texts, units.weights, cuts.view(np.uint8), penalty, byte_ids)
    for left, right in earlier:
        merger.merge(ids[left], ids[right], ids[left + right])
    tokens = {id: token for token, id in ids.items()}
    taken = {*ids, *forbidden}
    first_id = max(tokens) + 1
    merges: list[tuple[str, str]] = []
    while len(merges) < count and (pair := merger.best()):
        left, right = tokens[pair[0]], tokens[pair[1]]
        if left + right in taken:
            continue
        id = first_id + len(merges)
        merger.merge(*pair, id)
        tokens[id] = left + right
        taken.add(left + right)
        merges.append((left, right))
        if len(merges) % PROGRESS_STEP == 0:
            task.observer.progress("merging", len(merges), count)
    return merges
