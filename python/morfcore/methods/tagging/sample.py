"""The words that a tagger learns from, with ids for all their substrings."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from morfcore.core._constants import LONGEST_TAGGED_WORD
from morfcore.core._counter import WordCounts
from morfcore.core._sorting import shuffled_ids
from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.core.threads import stream
from morfcore.methods.tagging._substrings import Substrings

Array = NDArray[Any]
Item = TypeVar("Item")
Result = TypeVar("Result")

PAD = ord(" ")
HYPHENS = [ord(hyphen) for hyphen in "-\u2010\u2011"]
BLOCK = 1024  # the words in one thread's task
CELLS_PER_WORD = 200  # on average, at most; memory follows the square of a word's length


def shuffled(size: int, seed: int) -> Array:
    """The numbers below `size`; unlike NumPy's generators, in the same order in every version."""
    return np.asarray(shuffled_ids(size, seed % 2**64))


def ranges(sizes: Array) -> tuple[Array, Array]:
    """For ranges of these sizes end to end: each item's range, and its place in that."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]


def most_frequent(words: WordCounts, size: int, seed: int) -> Array:
    """The ids of so many words, by falling count. No part of the alphabet wins the ties."""
    counts, ids = np.asarray(words.count_array()), shuffled(len(words), seed)
    if size < len(words):
        ids = ids[(counts >= np.partition(counts, -size)[-size])[ids]]
    frequent: Array = ids[np.argsort(-counts[ids], kind="stable")[:size]]
    return frequent


def lengths(strings: Strings) -> Array:
    """The number of letters in each string. None may be empty."""
    text, ends = strings.pack()
    starts_letter = np.frombuffer(text, np.uint8) & 0xC0 != 0x80
    letters: Array = starts_letter.cumsum(dtype=np.int32)[np.asarray(ends) - 1]
    return np.diff(letters, prepend=0)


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
        self,
        words: WordCounts,
        size: int,
        seed: int,
        required: Collection[str] = (),
        threads: int = 1,
    ) -> None:
        self.threads = threads
        frequent = most_frequent(words, size, seed)
        widths = lengths(words.take(frequent.data)) + 2
        cells = np.cumsum(widths * (widths + 1) // 2)
        fitting = frequent[: np.searchsorted(cells, CELLS_PER_WORD * size) + 1]
        chosen = words.take(fitting.data)
        if required:
            chosen = Strings(dict.fromkeys([*chosen, *required]))
        by_length = np.argsort(lengths(chosen).astype(np.uint8), kind="stable").astype(np.int32)
        self.words = chosen.take(by_length.data)
        # The numbers of the words that were chosen for their counts, the most frequent first
        self.by_frequency = np.argsort(by_length)[: len(fitting)]
        self.word_counts = np.zeros(len(chosen))  # 0 for a word that is only required
        self.word_counts[self.by_frequency] = np.asarray(words.count_array())[fitting]
        self.table = table = Substrings(self.words, self.spread)
        self.letters, self.starts = np.asarray(table.letters), np.asarray(table.starts)
        self.sizes, self.counts = np.asarray(table.sizes), np.asarray(table.counts)
        self.places, self.parents = np.asarray(table.places), np.asarray(table.parents)
        self.widths = np.diff(self.starts)  # of the words, with their pads

    def spread(self, work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """Apply `work` to the items, on the threads that the sample was given."""
        results: list[Result] = []
        stream(items, [work] * min(self.threads, len(items)), results.append)
        return results

    def by_blocks(self, work: Callable[[int, int], Array]) -> Array:
        """Join what `work` gives for the words from each start up to its stop."""
        size = len(self.words)
        firsts = range(0, size, BLOCK)
        return np.concatenate(self.spread(lambda at: work(at, min(at + BLOCK, size)), firsts))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The place of each word in `words`."""
        return {word: number for number, word in enumerate(self.words)}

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
        ids = np.flatnonzero(self.sizes == 1)
        counts = np.bincount(self.letters[self.places[ids]], self.counts[ids]).astype(np.int64)
        counts[PAD] = 0
        return counts

    @cached_property
    def bits(self) -> Array:
        """By letter, its surprisal: a measure of length that suits any script. Pads have none."""
        return self._surprisals().astype(np.float32).take(self.letters)

    @cached_property
    def entropy(self) -> float:
        """The entropy of a letter, in bits; at least 1."""
        return max(float(np.average(self._surprisals(), weights=self.letter_counts)), 1)

    def _surprisals(self) -> Array:
        counts = self.letter_counts
        return np.where(counts > 0, np.log2(counts.sum() / np.maximum(counts, 1)), 0)

    def strings(self, ids: Array) -> Strings:
        """The substrings that have these ids."""
        return self.table.strings(ids.astype(np.int32))

    def alphabetical(self, ids: Array) -> Array:
        """The order that sorts these ids by the code points of their strings."""
        ranks = np.asarray(self.table.ranks)[self.places[ids]].astype(np.int64)
        return np.argsort(ranks << 8 | self.sizes[ids])

    def ids_at(self, places: Array, sizes: Array | int) -> Array:
        """The ids of the strings that start at these letters. None may be empty."""
        cells = np.asarray(self.table.rows).take(places) + sizes - 1
        ids: Array = np.asarray(self.table.cells).take(cells)
        return ids

    def ids(self, words: Array, starts: Array | int, stops: Array) -> Array:
        """The ids of spans of the padded words, which are given by number. None may be empty."""
        return self.ids_at(self.starts.take(words) + starts, stops - starts)

    def spans(self, words: Array, longest: int = LONGEST_TAGGED_WORD + 2) -> Spans:
        """All substrings of these padded words, up to a length."""
        owners, lasts = ranges(self.widths[words])
        ends, shorter = ranges(np.minimum(lasts + 1, longest))
        owners, starts, stops = owners[ends], lasts[ends] - shorter, lasts[ends] + 1
        return Spans(owners, starts, stops, self.ids(words[owners], starts, stops))
