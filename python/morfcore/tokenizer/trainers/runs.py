"""Sums by unit, kept in code point order. So threads can sort their own, and sums need no index."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._sorting import alphabetical
from morfcore.core._strings import Strings
from morfcore.core.threads import stream
from morfcore.tokenizer.trainers._runs import unite
from morfcore.tokenizer.trainers.units import Array


class Run(NamedTuple):
    """Distinct strings in code point order, and arrays that have a number for each."""

    texts: Strings
    columns: list[Array]

    def plus(self, other: "Run") -> "Run":
        """The strings of both, with the sums of their numbers."""
        texts, own_ids, other_ids = unite(self.texts, other.texts)
        columns = [np.zeros(len(texts)) for _ in self.columns]
        for sums, own, others in zip(columns, self.columns, other.columns, strict=True):
            sums[own_ids] = own
            sums[other_ids] += others
        return Run(texts, columns)


def sum_counts(counters: list[WordCounts]) -> Run:
    """One run, whose column has the counts. Each counter is sorted on a thread, and used up."""
    runs: list[Run] = []
    taken = (counters.pop() for _ in range(len(counters)))
    stream(taken, [_sorted] * len(counters), runs.append)
    while len(runs) > 1:
        runs.append(runs.pop(0).plus(runs.pop(0)))
    return runs[0]


def _sorted(counts: WordCounts) -> Run:
    counts.drop_index()
    order = alphabetical(counts)
    return Run(counts.take(order), [np.asarray(counts.count_array(), float)[np.asarray(order)]])


class RunningSum:
    """A sum of any number of runs. Only runs of like sizes are added, which keeps the work low."""

    def __init__(self) -> None:
        self._runs: list[Run] = []  # each more than twice the size of the next

    def add(self, run: Run) -> None:
        """Add a run with the same columns as the others."""
        while self._runs and len(self._runs[-1].texts) <= 2 * len(run.texts):
            run = self._runs.pop().plus(run)
        self._runs.append(run)

    def total(self) -> Run:
        """All runs as one."""
        return reduce(Run.plus, reversed(self._runs)) if self._runs else Run(Strings(), [])
