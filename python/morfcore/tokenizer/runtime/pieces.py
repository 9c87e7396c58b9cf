"""The best cut of one string under a unigram model that is being edited, without any kernel."""

import math
from collections.abc import Mapping


def best_pieces(text: str, scores: Mapping[str, float], unknown: float) -> tuple[float, list[str]]:
    """The highest sum of scores, and its pieces. A letter without a score has that of `unknown`."""
    best: list[tuple[float, list[str]]] = [(0.0, [])]  # for each length of a prefix
    for stop in range(1, len(text) + 1):
        highest, chosen = -math.inf, stop - 1
        for start in range(stop):
            score = scores.get(text[start:stop], unknown if start == stop - 1 else -math.inf)
            if best[start][0] + score > highest:
                highest, chosen = best[start][0] + score, start
        best.append((highest, [*best[chosen][1], text[chosen:stop]]))
    return best[-1]
