"""Finding an n-gram model's most probable words, by a search down to a threshold."""

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.expansion._ngram import NGram
from morfcore.expansion.task import set_of, without

FIRST_THRESHOLD, LOWEST_THRESHOLD = 1e-5, 1e-30  # the probability that a word must reach


def threshold_search(
    model: NGram, wanted: int, known: WordCounts, lowest: float = LOWEST_THRESHOLD
) -> Strings:
    """Tune a threshold until about `wanted` new words pass it. Known and repeated ones stay."""
    limit = 3 * (wanted + len(known))

    def search(threshold: float) -> tuple[Strings, int]:
        words = model.search(threshold, limit)
        return words, len(words) - int(np.count_nonzero(known.counts_of(words)))

    threshold = FIRST_THRESHOLD
    words, new = search(threshold)
    while new < 0.8 * wanted and threshold > lowest and len(words) < limit:
        threshold = max(threshold * max(new / wanted, 0.2), lowest)
        words, new = search(threshold)
    while new > 2 * wanted and threshold >= FIRST_THRESHOLD:
        fewer, new = search(1.5 * threshold)
        if new >= 0.8 * wanted:  # many words may have the same probability
            words, threshold = fewer, 1.5 * threshold
    return words


def most_probable(model: NGram, wanted: int, known: WordCounts) -> Strings:
    """About `wanted` distinct words that are not `known`, in no order."""
    return set_of(without(threshold_search(model, wanted, known), known))
