"""The measures of the SIGMORPHON 2022 shared task (Batsuren et al. 2022), on morphemes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from morfcore.io.gold.analyses import Gold
from morfcore.io.gold.boundaries import Cuts, scored_words, weighted_sums

SEPARATOR = "|"  # the task's script counts one edit for a missing cut


class MorphemeScores(NamedTuple):
    """How well morphemes agree with a gold standard. All but the last two are from 0 to 1.

    Attributes:
        precision: The share of the proposed morphemes that are right, and in the right order.
        recall: The share of the right morphemes that were proposed.
        f: Their harmonic mean.
        exact: The share of the words whose morphemes are all right.
        distance: The mean number of letters and cuts to change in a word's analysis.
        words: The number of gold words that were scored.
    """

    precision: float
    recall: float
    f: float
    exact: float
    distance: float
    words: int


class MatchCounts(NamedTuple):
    """What one word adds to the measures. Summed over words, the first four give F."""

    right: int
    proposed: int
    found: int
    wanted: int
    exact: bool
    distance: int


def score_morphemes(
    gold: Gold, predicted: Cuts, weights: Mapping[str, int] | None = None
) -> MorphemeScores:
    """Each word is scored against its nearest gold alternative, and counts by its weight."""
    words = scored_words(gold, predicted, weights, shortest=1)
    tallies = [(weight, tally(gold[word], predicted.get(word, ()))) for word, weight in words]
    right, proposed, _, wanted, exact, distance = weighted_sums(tallies)
    total = sum(weight for _, weight in words)
    precision, recall, f = right / (proposed or 1), right / wanted, 2 * right / (proposed + wanted)
    return MorphemeScores(precision, recall, f, exact / total, distance / total, len(words))


def tally(alternatives: Sequence[Sequence[str]], found: Sequence[str]) -> MatchCounts:
    """One word's counts."""
    tallies = []
    for wanted in alternatives:
        right = _in_common(wanted, found)
        distance = _edit_distance(SEPARATOR.join(wanted), SEPARATOR.join(found))
        tallies.append(MatchCounts(right, len(found), right, len(wanted), distance == 0, distance))
    return max(tallies, key=lambda one: (one.right / (one.proposed + one.wanted), -one.distance))


def _in_common(first: Sequence[str], second: Sequence[str]) -> int:
    """The length of the longest common subsequence."""
    row = [0] * (len(second) + 1)
    for one in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if one == other else max(above[at + 1], row[at]))
    return row[-1]


def _edit_distance(first: str, second: str) -> int:
    """Levenshtein's, with a column of the table in the bits of numbers (Myers 1999, Hyyrö 2001)."""
    if first == second:
        return 0
    places: dict[str, int] = {}
    for at, letter in enumerate(first):
        places[letter] = places.get(letter, 0) | 1 << at
    column = (1 << len(first)) - 1
    rises, falls = column, 0  # where a cell is one more, or one less, than the cell above it
    for letter in second:
        matches = places.get(letter, 0)
        as_diagonal = (((matches & rises) + rises) ^ rises) | matches | falls
        # The same against the cell to the left, a row further down; the top row always rises.
        row_rises = (falls | ~(as_diagonal | rises)) << 1 | 1
        row_falls = (rises & as_diagonal) << 1
        rises = (row_falls | ~(as_diagonal | row_rises)) & column
        falls = row_rises & as_diagonal & column
    return len(second) + rises.bit_count() - falls.bit_count()
