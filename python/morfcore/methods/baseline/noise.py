"""Lists of random strings, such as hashes. They have no morphs but their letters.

The search would stall on them, and EM+Prune then take long to prune every substring away.
"""

from collections import Counter
from itertools import pairwise
from math import log, sqrt

from morfcore.core._counter import WordCounts
from morfcore.methods.baseline.stalling import LONG_MORPH
from morfcore.orthography.conventions import alphabet_of

SAMPLE_BYTES = 50_000
PER_CELL = 5  # pairs, on average in the row of each letter; the G-test is not valid with fewer
DEVIATIONS = 4  # by which G may exceed its mean for independent letters


def is_noise(words: WordCounts) -> bool:
    """Whether the words are long, and each letter is independent of the one before it."""
    if words.text_bytes <= LONG_MORPH * len(words):
        return False
    ids = range(0, len(words), words.text_bytes // SAMPLE_BYTES + 1)
    pairs = Counter(pair for id in ids for pair in pairwise(words[id]))
    letters = Counter(first for first, _ in pairs.elements())
    if pairs.total() < LONG_MORPH * len(ids) or min(letters.values()) < PER_CELL * len(letters):
        return False
    freedom = (len(letters) - 1) ** 2  # G's mean, and half its variance
    is_independent = _g_statistic(pairs) < freedom + DEVIATIONS * sqrt(2 * freedom)
    return is_independent and letters.keys() == alphabet_of(words).keys()


def _g_statistic(pairs: Counter[tuple[str, str]]) -> float:
    """Twice the log-likelihood ratio of dependence to independence (Dunning 1993)."""
    firsts: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    for (first, second), count in pairs.items():
        firsts[first] += count
        seconds[second] += count
    total = pairs.total()
    return 2 * sum(n * log(n * total / (firsts[a] * seconds[b])) for (a, b), n in pairs.items())
