"""The strings that a unigram model may take as tokens."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from morfcore.core._sorting import alphabetical
from morfcore.core._strings import Strings, StringSet
from morfcore.core.threads import stream
from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.trainers._candidates import find_candidates, tally_letters
from morfcore.tokenizer.trainers.job import SelectionTask
from morfcore.tokenizer.trainers.units import Array, highest

RARITY = 30  # a candidate may be this many times rarer than if all tokens were used alike
PARTS_PER_THREAD = 3  # of the search; each reads all units, but more need less memory at once
USUAL_COVERAGE = 0.9995
UNWRITABLE = SPACE_SIGN + "\0"  # no token of a SentencePiece model can hold these
SURROGATE = re.compile("[\ud800-\udfff]")  # no file can hold one


class CharacterCoverage(NamedTuple):
    """What to do about single characters."""

    coverage: float | None = None
    byte_fallback: bool = True
    banned: str = ""  # a regular expression for what no new token may hold
    is_known: Callable[[str], bool] | None = None  # whether a string must keep its old tokens


class Candidates(NamedTuple):
    """Strings in code point order."""

    texts: Strings
    weights: Array  # of all their occurrences
    required: Array  # whether each must be a token


def gather(
    task: SelectionTask,
    alphabet: CharacterCoverage,
    base: Collection[str],
    forbidden: Collection[str],
    most: int,
) -> Candidates:
    """The tokens of `base`, the letters that must be tokens, and the `most` heaviest others."""
    units, count = task.units, task.new_tokens
    occurrences, letter_weights = tally_letters(units.texts, units.weights)
    letters = {chr(code): letter_weights[code] for code in np.flatnonzero(occurrences).tolist()}
    banned = {*UNWRITABLE, *filter(SURROGATE.match, letters)}
    if alphabet.banned:
        banned.update(filter(re.compile(alphabet.banned).search, letters))
    required = _required_letters(letters, banned, count, alphabet, base)
    if not alphabet.byte_fallback:
        banned |= letters.keys() - required - set(base)
    fixed = sorted([*required, *base])
    for least_weight in (units.weights.sum() / (RARITY * count), 0):
        texts = StringSet(fixed)  # its ids tell the fixed, the forbidden and the optional apart
        texts.absorb(Strings(forbidden))
        reserved = len(texts)
        weights = _add_frequent_strings(texts, task, least_weight, banned, occurrences)
        optional = _allowed(texts, np.arange(reserved, len(texts)), alphabet)
        if len(optional) + len(required) >= count:
            break
    chosen = np.concatenate([np.arange(len(fixed)), optional[highest(weights[optional], most)]])
    taken = texts.take(chosen.astype(np.int32).data)
    order = alphabetical(taken)
    chosen = chosen[np.asarray(order)]
    return Candidates(taken.take(order), weights[chosen], chosen < len(fixed))


def _add_frequent_strings(
    texts: StringSet,
    task: SelectionTask,
    least_weight: float,
    banned: Collection[str],
    occurrences: Array,
) -> Array:
    """Return the weights of all `texts`. Parts of the search take ranges of first letters."""
    units, flags = task.units, np.zeros(len(occurrences), np.uint8)
    flags[[*map(ord, banned)]] = True
    codes = np.flatnonzero(occurrences)
    sums = np.cumsum(occurrences[codes])
    shares = np.linspace(0, sums[-1], PARTS_PER_THREAD * task.threads + 1)[1:]
    edges = sorted({0, *(codes[np.searchsorted(sums, shares)] + 1).tolist()})
    ids, weights = [], []

    def search(span: tuple[int, int]) -> tuple[Strings, Array]:
        return find_candidates(
            units.texts, units.weights, units.counts, least_weight, task.min_count, flags, *span
        )

    def add(found: tuple[Strings, Array]) -> None:
        ids.append(np.asarray(texts.absorb(found[0])))
        weights.append(found[1])

    stream(pairwise(edges), [search] * task.threads, add)
    return np.bincount(np.concatenate(ids), np.concatenate(weights), len(texts))


def _allowed(texts: Strings, ids: Array, alphabet: CharacterCoverage) -> Array:
    """The ids of the strings that are neither banned nor known."""
    if alphabet.banned:
        is_banned = re.compile(alphabet.banned).search
        ids = ids[[not is_banned(texts[id]) for id in ids.tolist()]]
    if alphabet.is_known:
        ids = ids[[not alphabet.is_known(texts[id]) for id in ids.tolist()]]
    return ids


def _required_letters(
    letters: Mapping[str, float],
    banned: set[str],
    count: int,
    alphabet: CharacterCoverage,
    base: Collection[str],
) -> set[str]:
    """The space, and the most frequent characters up to the coverage, that `base` lacks."""
    falling = sorted(letters.keys() - banned, key=lambda letter: (-letters[letter], letter))
    coverage = alphabet.coverage or (USUAL_COVERAGE if alphabet.byte_fallback else 1)
    covered = len(falling)
    if falling and coverage < 1:
        sums = np.cumsum([letters[letter] for letter in falling])
        covered = int(np.searchsorted(sums, coverage * sums[-1])) + 1
    wanted = falling[:covered]
    if alphabet.byte_fallback:
        # Decoders shun a character without a token, even where its one byte would cost no more.
        wanted += [letter for letter in falling[covered:] if letter.isascii()]
    wanted = [letter for letter in dict.fromkeys([" ", *wanted]) if letter not in base]
    if alphabet.byte_fallback and alphabet.coverage is None:
        del wanted[max(count // 2, 1) :]
    if len(wanted) > count:
        raise MorfcoreError(
            f"the text needs {len(wanted):,} characters, and there is room for {count:,};"
            " raise vocab_size or lower character_coverage"
        )
    return set(wanted)
