"""The limits that training puts on words."""

import warnings

from morfcore._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning


def report_long_words(given: int, kept: int, longest: int) -> None:
    if not kept:
        raise MorfcoreError(f"every word passes the limit of {longest} letters")
    if kept < given:
        notice = f"words of more than {longest} letters are left out of training: {given - kept:,}"
        warnings.warn(notice, MorfcoreWarning, stacklevel=3)


def count_letters(words: WordCounts, longest: int, bits: int = 63) -> tuple[dict[str, float], int]:
    """The letter counts and the tokens of the words that can be trained on.

    If every word fell apart there would be as many morphs as letters, so those must fit in `bits`.
    """
    letters, tokens, types = words.letter_counts(longest)
    report_long_words(len(words), types, longest)
    if sum(letters.values()) >= 2**bits:
        raise MorfcoreError(f"the corpus passes the limit of 2^{bits} letters; use smaller counts")
    return letters, tokens
