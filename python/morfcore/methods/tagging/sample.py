"""The words that a tagger learns from, with ids for all their substrings."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.core._sorting import shuffled_ids
from morfcore.core.locks import cached_property
from morfcore.methods.tagging._substrings import Substrings

Array = NDArray[Any]
PAD = ord(" ")
HYPHENS = [ord(hyphen) for hyphen in "-\u2010\u2011"]
CELLS_PER_WORD = 200  # on average, at most; memory follows the square of a word's length


def shuffled(size: int, seed: int) -> Array:
    """The numbers below `size`; unlike NumPy's generators, in the same order in every version."""
    return np.asarray(shuffled_ids(size, seed % 2**64))


def ranges(sizes: Array) -> tuple[Array, Array]:
    """For ranges of these sizes end to end: each item's range, and its place in that."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]


def cell_of(start: Any, stop: Any) -> Any:
    """The place of a span among a word's spans, as in _substrings.pxd; for numbers or arrays."""
    return stop * (stop - 1) // 2 + start


class Spans(NamedTuple):
    """Substrings of some words, counted with the pads."""

    words: Array  # an index into those words
    starts: Array
    stops: Array
    ids: Array


class Sample:
    """The most frequent words and any required ones, the shortest first. None may be too long.

    The words lie end to end, each between two pads. An array "by letter" has an item for each of
    those letters and pads; one about cuts speaks of the cut before the letter. _substrings.pxd
    explains the arrays that come from `table`.
    """

    def __init__(
        self, words: WordCounts, size: int, seed: int, required: Collection[str] = ()
    ) -> None:
        counts = np.asarray(words.count_array())
        order = shuffled(len(words), seed)  # so that no part of the alphabet wins the ties
        order = order[np.argsort(-counts[order], kind="stable")[:size]]
        frequent = [words[id] for id in order.tolist()]
        cells = np.cumsum([(len(word) + 2) * (len(word) + 3) // 2 for word in frequent])
        fitting = frequent[: np.searchsorted(cells, CELLS_PER_WORD * size) + 1]
        chosen = list(dict.fromkeys([*fitting, *required]))
        by_length = np.argsort(np.fromiter(map(len, chosen), np.int32), kind="stable")
        self.words = sorted(chosen, key=len)
        # The numbers of the words that were chosen for their counts, the most frequent first
        self.by_frequency = np.argsort(by_length)[: len(fitting)]
        self.word_counts = np.zeros(len(chosen))  # 0 for a word that is only required
        self.word_counts[self.by_frequency] = counts[order[: len(fitting)]]
        del order, frequent, fitting, chosen  # the table needs their memory
        self.table = table = Substrings(self.words)
        self.letters, self.starts = np.asarray(table.letters), np.asarray(table.starts)
        self.sizes, self.counts = np.asarray(table.sizes), np.asarray(table.counts)
        self.places, self.parents = np.asarray(table.places), np.asarray(table.parents)
        self.widths = np.diff(self.starts)  # of the words, with their pads

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The place of each word in `words`."""
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def text(self) -> str:
        """`letters` as a string."""
        return "".join(f" {word} " for word in self.words)

    @cached_property
    def pads(self) -> Array:
        """Where the pads are in `letters`."""
        return np.concatenate([self.starts[:-1], self.starts[1:] - 1])

    @cached_property
    def hyphens(self) -> Array:
        """By letter, whether it is a hyphen."""
        return np.isin(self.letters, HYPHENS)

    @cached_property
    def letter_counts(self) -> Array:
        """How often each code point occurs, without the pads."""
        return np.bincount(np.delete(self.letters, self.pads), minlength=self.letters.max() + 1)

    @cached_property
    def bits(self) -> Array:
        """By letter, its surprisal: a measure of length that suits any script. Pads have none."""
        counts = self.letter_counts
        bits: Array = np.log2(counts.sum() / np.maximum(counts, 1))[self.letters]
        bits[self.pads] = 0
        return bits

    @cached_property
    def entropy(self) -> float:
        """The entropy of a letter, in bits; at least 1."""
        return max(float(self.bits.sum() / self.letter_counts.sum()), 1)

    def strings(self, ids: Array) -> list[str]:
        """The substrings that have these ids."""
        places, sizes = self.places[ids].tolist(), self.sizes[ids].tolist()
        return [self.text[at : at + size] for at, size in zip(places, sizes, strict=True)]

    def ids(self, words: Array, starts: Array | int, stops: Array) -> Array:
        """The ids of spans of the padded words, which are given by number. None may be empty."""
        cells = np.asarray(self.table.triangles)[words] + cell_of(starts, stops)
        ids: Array = np.asarray(self.table.cells)[cells]
        return ids

    def spans(self, words: Array, longest: int = LONGEST_TAGGED_WORD + 2) -> Spans:
        """All substrings of these padded words, up to a length."""
        owners, lasts = ranges(self.widths[words])
        ends, shorter = ranges(np.minimum(lasts + 1, longest))
        owners, starts, stops = owners[ends], lasts[ends] - shorter, lasts[ends] + 1
        return Spans(owners, starts, stops, self.ids(words[owners], starts, stops))
