"""Tables of word beginnings and endings, and a rule that cuts words by them."""

from array import array
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple, Self

from morfcore.core._sorting import grouped
from morfcore.core._strings import Strings
from morfcore.models._segmenter import Segmenter
from morfcore.models.affixes._packing import pack_table, unpack_table
from morfcore.models.affixes._stripping import Stripper, TableTrie, VarietyCutter
from morfcore.models.base import BaseModel
from morfcore.models.container import unpack_numbers, unpack_strings
from morfcore.words._orthography import Orthography

# By the name of a rule of cutting: its kernel, and the names of the tables that this takes.
KERNELS: dict[str, Callable[..., Segmenter]] = {"affixes": Stripper, "variety": VarietyCutter}
TABLE_NAMES = {
    "affixes": ("suffix_stems", "suffixes", "prefix_stems", "prefixes"),
    "variety": ("beginnings", "endings"),
}


class Table(NamedTuple):
    """Strings in code point order. String i has the numbers items[starts[i]:starts[i + 1]]."""

    strings: Strings
    starts: "array[int]"
    items: "array[int]"

    @classmethod
    def of_groups(cls, groups: Sequence[Collection[str]]) -> Self:
        """Each string, but for the empty one, with the numbers of the groups that hold it."""
        strings: list[str] = []
        numbers = array("i")
        for number, group in enumerate(groups):
            members = [string for string in group if string]
            strings += members
            numbers += array("i", [number]) * len(members)
        return cls(*grouped(Strings(strings), numbers))

    @classmethod
    def of_values(cls, strings: Strings, values: "array[int]") -> Self:
        """Strings that are in order already, each with one number."""
        return cls(strings, array("i", range(len(strings) + 1)), array("i", values))

    @classmethod
    def unpack(cls, sections: Mapping[str, bytes], name: str) -> Self:
        """The table of this name in the sections of a model file."""
        if name in sections:
            return cls(*unpack_table(sections[name]))
        # Earlier files hold plain arrays.
        rows = (unpack_numbers(sections[f"{name}.{part}"], "i") for part in ("starts", "items"))
        return cls(unpack_strings(sections, f"{name}."), *rows)


def build_cutter(
    tables: Mapping[str, Table], orthography: Orthography, cutting: Mapping[str, Any]
) -> Segmenter:
    """The kernel that `cutting["by"]` names. The other keys of `cutting` are its arguments."""
    rule = dict(cutting)
    by = rule.pop("by")
    tries = [TableTrie(*tables[name]) for name in TABLE_NAMES[by]]
    return KERNELS[by](tries, orthography.binding, **rule)


class AffixModel(BaseModel):
    """A model that strips known affixes, or cuts by successor and predecessor variety."""

    kind = "edges"  # the name in model files, for the two ends of a word

    def __init__(
        self,
        tables: Mapping[str, Table],
        cutter: Segmenter,
        orthography: Orthography,
        details: Mapping[str, Any],
    ) -> None:
        """`tables` are the cutter's, and "morphs" with their counts."""
        super().__init__(orthography, details)
        self._tables, self._cutter = tables, cutter

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """Rebuild a model from a file. Raises ValueError if the tables do not fit together."""
        names = [*TABLE_NAMES[details["cutting"]["by"]], "morphs"]
        tables = {name: Table.unpack(sections, name) for name in names}
        if len(tables["morphs"].items) != len(tables["morphs"].strings):
            raise ValueError("there must be one count for each morph")
        return cls(
            tables, build_cutter(tables, orthography, details["cutting"]), orthography, details
        )

    def sections(self) -> dict[str, bytes]:
        """The tables, for a model file."""
        return {name: pack_table(*self._tables[name]) for name in sorted(self._tables)}

    @property
    def cutter(self) -> Segmenter:
        """The kernel that cuts folded words."""
        return self._cutter

    def lexicon(self) -> dict[str, int]:
        """The morphs of the training words, each word counted once."""
        morphs, _, counts = self._tables["morphs"]
        return dict(zip(morphs, counts, strict=True))

    def __len__(self) -> int:
        return len(self._tables["morphs"].strings)
