"""A lexicon of morphs with counts, which cuts a word into its most probable sequence of them."""

from array import array
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore._lattice import Lattice
from morfcore._strings import Strings
from morfcore.models.container import little_endian
from morfcore.models.model import Model


class UnigramModel(Model):
    kind = "unigram"

    def __init__(
        self,
        morphs: Strings,
        counts: "array[int]",
        folding: Folding,
        details: Mapping[str, Any],
    ) -> None:
        """`morphs` are in code point order."""
        super().__init__(folding, details)
        self._morphs, self._counts = morphs, counts

    @classmethod
    def from_counts(cls, morphs: WordCounts, folding: Folding, details: Mapping[str, Any]) -> Self:
        ordered = morphs.sorted(by_count=False)
        return cls(ordered, ordered.count_array(), folding, details)

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], folding: Folding, details: Mapping[str, Any]
    ) -> Self:
        morphs = Strings.unpack(sections["letters"], little_endian(array("I", sections["ends"])))
        model = cls(morphs, little_endian(array("q", sections["counts"])), folding, details)
        model.segmenter  # noqa: B018 (building it checks the order and the counts)
        return model

    def sections(self) -> dict[str, bytes]:
        letters, ends = self._morphs.pack()
        return {
            "letters": letters,
            "ends": little_endian(ends).tobytes(),
            "counts": little_endian(self._counts).tobytes(),
        }

    @cached_property
    def segmenter(self) -> Lattice:
        return Lattice(self._morphs, array("d", self._counts), self.folding)

    def lexicon(self) -> dict[str, int]:
        return dict(zip(self._morphs, self._counts, strict=True))

    def __len__(self) -> int:
        return len(self._morphs)
