"""The limits that training puts on words."""

import warnings
from bisect import bisect_left, bisect_right
from operator import neg

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning


def count_letters(words: WordCounts, longest: int, bits: int = 63) -> tuple[dict[str, float], int]:
    """The letter counts and the tokens of the words that can be trained on.

    If every word fell apart there would be as many morphs as letters, so those must fit in `bits`.
    """
    letters, tokens, types = words.letter_counts(longest)
    if not types:
        raise MorfcoreError(f"every word passes the limit of {longest} letters")
    if left_out := len(words) - types:
        notice = f"words of more than {longest} letters are left out of training: {left_out:,}"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    if sum(letters.values()) >= 2**bits:
        raise MorfcoreError(f"the corpus passes the limit of 2^{bits} letters; use smaller counts")
    return letters, tokens


def most_frequent(words: WordCounts, size: int) -> list[str]:
    """The most frequent words. Ties are sampled evenly, so as to span the alphabet."""
    ordered = words.sorted(by_count=True)
    if len(ordered) <= size:
        return list(ordered)
    counts = ordered.count_array()
    cutoff = -counts[size]  # negated, as the counts fall
    first_tied = bisect_left(counts, cutoff, key=neg)
    tied = bisect_right(counts, cutoff, key=neg) - first_tied
    wanted = size - first_tied
    chosen = [first_tied + n * tied // wanted for n in range(wanted)]
    return [ordered[id] for id in (*range(first_tied), *chosen)]
