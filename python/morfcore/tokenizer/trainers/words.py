"""What an added token may hold. A model keeps what it knew if only the words of the new language
are cut anew, so spaces, digits and signs keep the tokens that they had.
"""

import re
import unicodedata
from collections.abc import Collection
from itertools import chain

import numpy as np

from morfcore.tokenizer.trainers.units import Units

JOINERS = "\u200c\u200d"  # Persian and Sinhala spell words with them.
# The signs in these blocks are not one script's own: Latin, punctuation and symbols, and emoji.
SHARED_BLOCKS = (range(0x370), range(0x2000, 0x2C00), range(0x1F000, 0x1FB00))
EMOJI_SELECTOR = "\ufe0f"
MANY_MARKS = 0.1  # of a text's units; English and Finnish have none, Hindi and Telugu over 0.3


def served_signs(letters: Collection[str], spells_all: bool) -> set[str]:
    """The characters to leave alone, given those with a token and whether bytes spell the rest."""
    shared = map(chr, chain(*SHARED_BLOCKS)) if spells_all else ()
    signs = {sign for sign in chain(letters, shared) if unicodedata.category(sign)[0] not in "LM"}
    return (signs | {EMOJI_SELECTOR}) - {" ", *JOINERS}


def banning(signs: Collection[str]) -> str:
    """A regular expression that finds one of the signs, or a space that does not start a token."""
    return f"[{re.escape(''.join(sorted(signs)))}]|(?s:.) "


def only_words(units: Units, signs: Collection[str]) -> Units:
    """Without the units that have nothing but these signs and spaces."""
    others = {" ", *signs}
    ids = np.flatnonzero([not others.issuperset(text) for text in units.texts]).astype(np.int32)
    return Units(units.texts.take(ids.data), *(column[ids] for column in units[1:]))


def parts_at_marks(units: Units) -> bool:
    """Whether many units start with a combining mark, which a split pattern took for a sign."""
    starts_with_mark = [unicodedata.category(text[0])[0] == "M" for text in units.texts]
    return bool(units.weights[starts_with_mark].sum() > MANY_MARKS * units.weights.sum())
