"""Learns byte-pair merges that join within morphs first.

Each boundary's probability is judged alone, so related words get rival cuts, and BPE would spend
tokens on both. So a small unigram model first settles on cuts that reuse few pieces. Merges then
join within those pieces, and after that join whole ones.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.patterns import JOINER, SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Normalizer, require_tokens
from morfcore.tokenizer.trainers import unigram
from morfcore.tokenizer.trainers._candidates import LONGEST_TOKEN
from morfcore.tokenizer.trainers._merging import Merger
from morfcore.tokenizer.trainers.candidates import Alphabet
from morfcore.tokenizer.trainers.extending import Base
from morfcore.tokenizer.trainers.job import Job, Task
from morfcore.tokenizer.trainers.units import Array
from morfcore.tokenizer.types.bpe import BYTE_LETTERS, BpePipeline, merge_pairs, tokens_of_merges
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UnigramPipeline

GUIDE_SHARE = 0.55  # the unigram model's tokens for each merge
GUIDE_MORPH_WEIGHT = 0.5  # the unigram model's morph weight, as a share of the one given
# A merge across a cut loses this many occurrences, unless it joins two whole pieces.
PENALTY = 4.0
EXTENDING_PENALTY = 0.5
PROGRESS_STEP = 1024
# Some runtimes know only the published patterns, so only conjuncts earn another, and not emoji.
CONJUNCT = re.compile(f"[\u0600-\u1fff]{JOINER}")
FIRST_BYTES = frozenset(BYTE_LETTERS[:0x80] + BYTE_LETTERS[0xC0:])  # of letters


def train(job: Job) -> BpePipeline:
    """A token's id is its rank in tiktoken. Special tokens come last, unless the user orders them."""
    specials, ids = job.settings.specials(), {letter: id for id, letter in enumerate(BYTE_LETTERS)}
    fixed = len(ids) + len(specials)
    merges = learn_merges(job.task(job.splitting, fixed), ids, [], specials)
    job.check_size(fixed + len(merges))
    merged = list(map("".join, merges))
    joins = any(CONJUNCT.search(BpePipeline.spelling(one).decode(errors="replace")) for one in merged)
    first, last = (specials, []) if job.settings.orders_specials() else ([], specials)
    pipeline = job.pipeline(BpePipeline, [*first, *BYTE_LETTERS, *merged, *last], joins)
    return replace(pipeline, merges=merges)


def extend(job: Job, base: Base) -> None:
    """New merges come last, so they only join tokens that the old ones would have given."""
    with base.reading():
        earlier = merge_pairs(base.model)
        require_tokens(tokens_of_merges(earlier), base.ids)
    task = job.task(base.splitting, base.size)
    merges = learn_merges(task, base.ids, earlier, base.splitting.added)
    job.check_size(base.size + len(merges))
    new_ids = {"".join(pair): id for id, pair in enumerate(merges, base.size)}
    base.model["vocab"] = dict(sorted((base.ids | new_ids).items(), key=lambda item: item[1]))
    base.model["merges"] = [" ".join(pair) for pair in (*earlier, *merges)]


def guide_cuts(task: Task) -> Array:
    """For each offset into the units' text, and for its end: whether a piece starts there."""
    cuts = np.zeros(len(task.probabilities), bool)
    if not task.morph_weight:
        return cuts
    smaller = task._replace(
        new_tokens=max(int(GUIDE_SHARE * task.new_tokens), 1),
        morph_weight=GUIDE_MORPH_WEIGHT * task.morph_weight,
    )
    scores = unigram.learn_tokens(smaller, alphabet=Alphabet(), base={}, thorough=False)
    guide = UnigramPipeline(
        [*BYTE_TOKENS, *(token.replace(" ", SPACE_SIGN) for token in scores)],
        {},
        frozenset(),
        Pattern.JOINED_WORDS,
        Normalizer(),
        scores=[min(scores.values())] * len(BYTE_TOKENS) + [*scores.values()],
        byte_fallback=True,
    )
    widths = np.array([len(spelling) for spelling in guide.spellings()])
    ids = np.concatenate(Codec(guide).encode_batch(task.units.texts, 1))
    cuts[0] = cuts[np.cumsum(widths[ids])] = True
    return cuts


def learn_merges(
    task: Task,
    ids: Mapping[str, int],
    earlier: Sequence[tuple[str, str]],
    forbidden: Collection[str],
) -> list[tuple[str, str]]:
    """The merges to follow the `earlier` ones; each makes a token that `ids` lacks."""
    units, cuts, count = task.units, guide_cuts(task), task.new_tokens
    byte_ids = np.array([ids[letter] for letter in BYTE_LETTERS], np.int32)
    # Earlier merges know nothing of the cuts, so few of their tokens would pass as whole pieces.
    penalty = EXTENDING_PENALTY if earlier else PENALTY
    merger = Merger(units.texts, units.weights, units.counts, cuts.view(np.uint8), penalty, task.min_count, byte_ids)
    for left, right in earlier:
        merger.merge(ids[left], ids[right], ids[left + right])
    tokens = {id: token for token, id in ids.items()}
    taken = {*ids, *forbidden}
    first_id = max(tokens) + 1
    merges: list[tuple[str, str]] = []
    while len(merges) < count and (pair := merger.best()):
        left, right = tokens[pair[0]], tokens[pair[1]]
        if left + right in taken or _is_too_long(left + right):
            continue
        id = first_id + len(merges)
        merger.merge(*pair, id)
        tokens[id] = left + right
        taken.add(left + right)
        merges.append((left, right))
        if len(merges) % PROGRESS_STEP == 0:
            task.observer.progress("merging", len(merges), count)
    return merges


def _is_too_long(token: str) -> bool:
    return len(token) > LONGEST_TOKEN and sum(byte in FIRST_BYTES for byte in token) > LONGEST_TOKEN
