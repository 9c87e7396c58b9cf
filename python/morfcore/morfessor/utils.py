"""Morfessor 2.0's `utils`, and the names that the modules of this package share."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import Any

MIRRORED_VERSION = "2.0.6"

LOGPROB_ZERO = 1_000_000  # the cost of what has no probability

Compound = Sequence[str]  # a string, or a tuple of atoms

show_progress_bar = True  # scripts switch it off; this API never draws one


def get_version() -> str:
    """The version of Morfessor that this package stands in for."""
    return MIRRORED_VERSION


def zlog(x: float) -> float:
    """The cost of a probability in nats, or `LOGPROB_ZERO` for 0."""
    return LOGPROB_ZERO if x == 0 else -log(x)


def ngrams(sequence: Iterable[Any], n: int = 2) -> Iterator[tuple[Any, ...]]:
    """Each run of `n` items."""
    run: deque[Any] = deque(maxlen=n)
    for item in sequence:
        run.append(item)
        if len(run) == n:
            yield tuple(run)


def minargmin(sequence: Iterable[Any]) -> tuple[Any, int | None]:
    """The least item and its first index, or (None, None)."""
    return min(((item, at) for at, item in enumerate(sequence)), default=(None, None))
