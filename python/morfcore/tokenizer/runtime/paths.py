"""The best cuts of single strings under a unigram model that is at hand only as its scores."""

import math
from collections.abc import Mapping


class BestPaths:
    """Viterbi search that remembers each prefix, since the strings to cut share most of theirs."""

    def __init__(self, scores: Mapping[str, float], unknown: float = -math.inf) -> None:
        """`unknown` is the score of a letter that has none."""
        self._scores, self._unknown = scores, unknown
        self._best = {"": (0.0, 0)}  # the highest sum, and where its last piece starts

    def score(self, text: str) -> float:
        """The highest sum of the scores of a text's pieces."""
        if text not in self._best:
            last = len(text) - 1
            best = self.score(text[:last]) + self._scores.get(text[last], self._unknown), last
            for start in range(last):
                if (score := self._scores.get(text[start:])) is not None:
                    best = max(best, (self.score(text[:start]) + score, start))
            self._best[text] = best
        return self._best[text][0]

    def pieces(self, text: str) -> list[str]:
        """The pieces that have that sum."""
        self.score(text)
        start = self._best[text][1]
        return [*self.pieces(text[:start]), text[start:]] if text else []
