"""Learns byte-pair merges that join within morphs first.

Each boundary's probability is judged alone, so related words get rival cuts, and BPE would spend
tokens on both. So a small unigram model first settles on cuts that reuse few pieces. Merges then
join within those pieces, and after that join whole ones.
"""

import math
import re
import warnings
from array import array
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from morfcore.core._strings import Strings
from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import Team, stop_if_cancelled
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.models.unigram._lattice import Lattice
from morfcore.tokenizer.runtime.codec import Codec
from morfcore.tokenizer.runtime.patterns import JOINER, SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Normalizer, require_tokens
from morfcore.tokenizer.trainers import words
from morfcore.tokenizer.trainers._merging import Merger
from morfcore.tokenizer.trainers.boundaries import OUTSIDE, boundary_probabilities, piece_ends
from morfcore.tokenizer.trainers.candidates import RARITY, CharacterCoverage
from morfcore.tokenizer.trainers.extending import BaseTokenizer
from morfcore.tokenizer.trainers.job import SelectionTask, TokenizerJob
from morfcore.tokenizer.trainers.selection import Effort, learn_tokens
from morfcore.tokenizer.trainers.units import Array, widths
from morfcore.tokenizer.types.bpe import (
    BYTE_LETTERS,
    HEADER_START,
    BpePipeline,
    merge_pairs,
    tokens_of_merges,
)

GUIDE_SHARE = 0.55  # the unigram model's tokens for each merge
GUIDE_MORPH_WEIGHT = 0.5  # the unigram model's morph weight, as a share of the one given
# It learns from this many units, or from so many for each merge if that is more.
GUIDE_UNITS = 200_000
GUIDE_UNITS_PER_TOKEN = 6
GUIDE_EFFORT = Effort(candidates=15, first_shrink=0.4, trial_shrink=0, exchanges=(), epochs=1)
# A merge across a cut loses this many occurrences, unless it joins two whole pieces.
PENALTY = 4.0
MILD_PENALTY = 1.0  # in its place, where the training text would grow by more than the budget
BUDGET = 0.003
# Earlier merges know nothing of any guide's pieces. So a further merge gains this much, in tokens,
# where it removes a cut inside a morph, and loses several times as much at a morph boundary.
EXTENDING_BONUS = 0.12
BOUNDARY_LOSS = 5.0
NO_TOKEN = -1  # starts at an offset inside a token
MERGES_PER_STEP = 512  # progress and Ctrl-C get their turn between steps
# Some runtimes know only the published patterns, so conjuncts earn another, and emoji do not.
CONJUNCT = re.compile(f"[\u0600-\u1fff]{JOINER}")


def train(job: TokenizerJob) -> BpePipeline:
    """A token's id is its rank in tiktoken. Special tokens come last, unless they are ordered."""
    specials = job.settings.specials()
    fixed = len(BYTE_LETTERS) + len(specials)
    task = job.task(job.splitting, fixed)
    merges = _affordable_merges(task, specials)
    # The guide grows with the size asked for, so a size that is reached may not be reached again.
    while 0 < len(merges) < task.new_tokens:
        task = task._replace(new_tokens=len(merges))
        merges = _affordable_merges(task, specials)
    job.check_size(fixed + len(merges))
    merged = list(map("".join, merges))
    spelled = BpePipeline.spelling(BYTE_LETTERS[ord(" ")].join(merged)).decode(errors="replace")
    joins = bool(CONJUNCT.search(spelled))
    first, last = (specials, []) if job.settings.orders_specials() else ([], specials)
    pipeline = job.pipeline(BpePipeline, [*first, *BYTE_LETTERS, *merged, *last], joins)
    return replace(pipeline, merges=merges)


def _affordable_merges(task: SelectionTask, specials: Collection[str]) -> list[tuple[str, str]]:
    """Merges that follow the guide as firmly as the budget allows, beside those of plain BPE."""
    known = [*BYTE_LETTERS, *specials]
    if not task.morph_weight:
        return learn_merges(task, _merger(task, known))
    cuts, attempts = guide_cuts(task), {}
    total_bytes = float((task.units.weights * widths(task.units.texts)).sum())

    def attempt(penalty: float, observer: Observer) -> tuple[list[tuple[str, str]], float]:
        merger = _merger(task, known, cuts=cuts, penalty=penalty)
        merges = learn_merges(task._replace(observer=observer), merger)
        return merges, total_bytes - merger.saved

    def attempt_part(part: int, _parts: int) -> None:
        attempts[part] = attempt(0, QUIET) if part else attempt(PENALTY, task.observer)

    with Team(min(task.threads, 2)) as team:
        team.run(attempt_part, 2)
    (merges, length), (_, plain_length) = attempts[0], attempts[1]
    if length > (1 + BUDGET * task.morph_weight**2) * plain_length:
        return attempt(MILD_PENALTY, task.observer)[0]
    return merges


def extend(job: TokenizerJob, base: BaseTokenizer) -> None:
    """New merges come last, so they only join tokens that the old ones would have given.

    SentencePiece's BPE starts from characters. It is trained as the byte-level BPE that equals it.
    """
    with base.reading():
        earlier = merge_pairs(base.model)
        require_tokens(tokens_of_merges(earlier), base.ids)
    signs, task = base.served_signs(), job.task(base.splitting, base.size)
    parts_words = words.parts_at_marks(task.units)
    task = task._replace(units=words.only_words(task.units, signs))
    if base.is_byte_level:
        letters, tokens = [], list(base.ids)
        merges = _further_merges(task, base, tokens, earlier, signs)
    else:
        letters = _missing_letters(task, {" ", *signs, *base.ids})
        tokens = [_to_byte_level(token) for token in (*base.ids, *letters)]
        spelling = [_to_byte_level(one) for one in (*base.ids, *letters) if len(one) == 1]
        earlier = [
            *dict.fromkeys((one[:at], one[at]) for one in spelling for at in range(1, len(one))),
            *((_to_byte_level(left), _to_byte_level(right)) for left, right in earlier),
        ]
        task = task._replace(new_tokens=task.new_tokens - len(letters))
        merges = [
            (_from_byte_level(left), _from_byte_level(right))
            for left, right in _further_merges(task, base, tokens, earlier, signs)
        ]
    new = [*letters, *map("".join, merges)]
    if parts_words:
        _report_parted_words(base.size + len(new), job.settings.vocab_size)
    job.check_size(base.size + len(new))
    ids = base.ids | {token: id for id, token in enumerate(new, base.size)}
    base.model["vocab"] = dict(sorted(ids.items(), key=lambda item: item[1]))
    has_pairs = any(isinstance(merge, list) for merge in base.model["merges"][:1])
    base.model["merges"] += merges if has_pairs else map(" ".join, merges)


def _further_merges(
    task: SelectionTask,
    base: BaseTokenizer,
    tokens: Sequence[str],
    earlier: Sequence[tuple[str, str]],
    signs: Collection[str],
) -> list[tuple[str, str]]:
    """The merges to follow the `earlier` ones, of a byte-level BPE with these tokens."""
    if not len(task.units.texts):
        return []
    # Some bytes and parts of characters are needed to spell the units, but no merge may use them.
    helpers = {*BYTE_LETTERS, *map("".join, earlier)}.difference(tokens)
    old = BpePipeline(
        [*tokens, *sorted(helpers)],
        {},
        frozenset(),
        base.splitting.pattern,
        Normalizer(),
        merges=earlier,
        ignore_merges=bool(base.model.get("ignore_merges")),
    )
    ids = np.concatenate(Codec(old).encode_batch(task.units.texts, 1))
    sizes = np.array([len(old.spelling(token)) for token in old.tokens])[ids]
    first = np.full(task.units.texts.text_bytes, NO_TOKEN, np.int32)
    first[np.cumsum(sizes) - sizes] = ids
    is_banned = re.compile(words.banning(signs)).search

    def may_join(left: str, right: str) -> bool:
        text = old.spelling(left + right).decode(errors="surrogateescape")
        return helpers.isdisjoint((left, right)) and not is_banned(text)

    merger = _merger(task, old.tokens, first=first, bonuses=_bonuses(task), may_join=may_join)
    return learn_merges(task, merger)


def _bonuses(task: SelectionTask) -> Array:
    """For each offset into the units' text: what a merge gains by removing a cut there."""
    units, chances = task.units, boundary_probabilities(task.units, task.morphs, task.threads)[:-1]
    gains = np.where(chances == OUTSIDE, 0, 1 - chances - BOUNDARY_LOSS * chances)
    weights = np.repeat(units.morph_weights, widths(units.texts))
    bonuses: Array = (task.morph_weight * EXTENDING_BONUS * weights * gains).astype(np.float32)
    return bonuses


def _missing_letters(task: SelectionTask, known: Collection[str]) -> list[str]:
    """The characters that are frequent enough for a token, and have none."""
    weights: dict[str, float] = defaultdict(float)
    for text, weight in zip(task.units.texts, task.units.weights.tolist(), strict=True):
        for letter in text:
            if letter not in known and letter.isprintable():
                weights[letter] += weight
    least = max(task.units.weights.sum() / (RARITY * task.new_tokens), task.min_count)
    frequent = sorted((one for one in weights if weights[one] >= least), key=weights.__getitem__)
    return frequent[::-1][: task.new_tokens // 2]


def _to_byte_level(token: str) -> str:
    return "".join(BYTE_LETTERS[byte] for byte in token.replace(SPACE_SIGN, " ").encode())


def _from_byte_level(token: str) -> str:
    return BpePipeline.spelling(token).decode().replace(" ", SPACE_SIGN)


def _report_parted_words(size: int, wanted: int) -> None:
    cause = (
        "the tokenizer's split pattern parts words at combining marks, such as vowel signs,"
        " and no token can cross them"
    )
    if size < wanted:
        raise MorfcoreError(f"{cause}; with this text, vocab_size can be at most {size:,}")
    warnings.warn(f"{cause}; most words will still take several", MorfcoreWarning, stacklevel=1)


def guide_cuts(task: SelectionTask) -> Array:
    """For each offset into the units' text, and for its end: whether a piece starts there."""
    smaller = task._replace(
        units=task.units.sample(max(GUIDE_UNITS, GUIDE_UNITS_PER_TOKEN * task.new_tokens)),
        new_tokens=max(int(GUIDE_SHARE * task.new_tokens), 1),
        morph_weight=GUIDE_MORPH_WEIGHT * task.morph_weight,
    )
    scores = learn_tokens(smaller, alphabet=CharacterCoverage(), base={}, effort=GUIDE_EFFORT)
    pieces = sorted(scores)
    guide = Lattice(Strings(pieces), array("d", [math.exp(scores[one]) for one in pieces]), total=1)
    cuts = piece_ends(task.units.texts, guide, task.threads)
    cuts[0] = True
    return cuts


def _merger(task: SelectionTask, known: Sequence[str], **rules: Any) -> Merger:
    texts, weights, _, counts = task.units
    return Merger(
        texts,
        weights,
        counts,
        known,
        least_count=task.min_count,
        barred_starts=[HEADER_START],
        **rules,
    )


def learn_merges(task: SelectionTask, merger: Merger) -> list[tuple[str, str]]:
    """A merge for each new token, as far as the text has frequent pairs."""
    merges: list[tuple[str, str]] = []
    while more := merger.learn(min(MERGES_PER_STEP, task.new_tokens - len(merges))):
        stop_if_cancelled()
        merges += more
        task.observer.progress("merging", len(merges), task.new_tokens)
    return merges
