"""What all kinds of interlinear text have in common."""

import unicodedata
from collections.abc import Callable, Iterable
from typing import AnyStr, NamedTuple

from morfcore.io.leipzig import Morphemes

Analyser = Callable[[str], Morphemes]  # from a word to its analysis, with tags if there are any

LETTER_LIKE = "'’‘ʼ"  # many orthographies end a word in one of these


class Token(NamedTuple):
    """A word of a text."""

    word: str
    analysis: Morphemes | None
    is_presumed: bool = False  # to be one morph, only because the file does not split it


class Sentence(NamedTuple):
    """A line of a text, and its words without punctuation."""

    line: int  # its number in the file
    text: str
    tokens: list[Token]


def without_punctuation(token: str) -> str:
    """A token without the punctuation around it. Nothing is left of a token without a letter."""
    if not any(letter.isalnum() for letter in token):
        return ""
    signs = (sign for sign in token if unicodedata.category(sign).startswith("P"))
    return token.strip("".join(sign for sign in signs if sign not in LETTER_LIKE))


def spliced(text: AnyStr, changes: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """The text with something new in place of each span. The spans are in order."""
    pieces: list[AnyStr] = []
    done = 0
    for start, end, new in changes:
        pieces.extend((text[done:start], new))
        done = end
    pieces.append(text[done:])
    return text[:0].join(pieces)
