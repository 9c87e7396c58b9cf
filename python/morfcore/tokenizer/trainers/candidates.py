"""The strings that a unigram model may take as tokens."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.trainers._candidates import find_candidates
from morfcore.tokenizer.trainers.units import Array, Units

RARITY = 30  # a candidate may be this many times rarer than if all tokens were used alike
MOST_PER_TOKEN = 25  # candidates are kept for each token to be chosen
USUAL_COVERAGE = 0.9995
UNWRITABLE = SPACE_SIGN + "\0"  # no token of a SentencePiece model can hold these
SURROGATE = re.compile("[\ud800-\udfff]")  # no file can hold one


class CharacterCoverage(NamedTuple):
    """What to do about single characters."""

    coverage: float | None = None
    byte_fallback: bool = True
    banned: str = ""  # a regular expression for what no new token may hold
    is_known: Callable[[str], bool] = lambda _: False  # whether a string must keep its old tokens


class Candidates(NamedTuple):
    """Strings in code point order."""

    texts: list[str]
    weights: Array  # of all their occurrences
    required: Array  # whether each must be a token


def gather(
    units: Units,
    count: int,
    min_count: int,
    alphabet: CharacterCoverage,
    base: Mapping[str, float],
    forbidden: Collection[str],
) -> Candidates:
    """The tokens of `base`, and enough others to choose `count` from, if the text has them."""
    for least_weight in (units.weights.sum() / (RARITY * count), 0):
        texts, weights = find_candidates(
            units.texts, units.weights, units.counts, least_weight, min_count
        )
        found = dict(zip(texts, weights, strict=True))
        letters = {text: weight for text, weight in found.items() if len(text) == 1}
        banned = {*UNWRITABLE, *filter(SURROGATE.match, letters)}
        if alphabet.banned:
            banned.update(filter(re.compile(alphabet.banned).search, letters))
        required = _required_letters(letters, banned, count, alphabet, base)
        if not alphabet.byte_fallback:
            banned |= letters.keys() - required - base.keys()
        patterns = [f"[{re.escape(''.join(banned))}]", alphabet.banned]
        is_banned = re.compile("|".join(filter(None, patterns))).search
        optional = [
            text
            for text in found
            if not (text in base or text in required or text in forbidden or is_banned(text))
            and not alphabet.is_known(text)
        ]
        if len(optional) + len(required) >= count:
            break
    if len(optional) > MOST_PER_TOKEN * count:
        optional.sort(key=found.__getitem__, reverse=True)
        del optional[MOST_PER_TOKEN * count :]
    chosen = sorted([*optional, *required, *base])
    return Candidates(
        chosen,
        np.array([found.get(text, 0) for text in chosen]),
        np.array([text in required or text in base for text in chosen]),
    )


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
