"""Tables of word beginnings and endings, and a rule that cuts words by them."""

from collections.abc import Callable, Mapping
from typing import Any, Self

from morfcore.methods.affixes._stripping import Stripper, VarietyCutter
from morfcore.methods.affixes._tables import Table
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.models.container import unpack_numbers, unpack_strings
from morfcore.orthography._orthography import Orthography

# By the name of a rule of cutting: its kernel, and the names of the tables that this takes.
KERNELS: dict[str, Callable[..., Segmenter]] = {"affixes": Stripper, "variety": VarietyCutter}
TABLE_NAMES = {
    "affixes": ("suffix_stems", "suffixes", "prefix_stems", "prefixes"),
    "variety": ("beginnings", "endings"),
}


def _stored_table(sections: Mapping[str, bytes], name: str) -> Table:
    """Read a table from its packed section, or from the plain arrays of an older model file."""
    if name in sections:
        return Table(sections[name])
    rows = (unpack_numbers(sections[f"{name}.{part}"], "i") for part in ("starts", "items"))
    return Table.of_rows(unpack_strings(sections, f"{name}."), *rows)


def build_cutter(
    tables: Mapping[str, Table], orthography: Orthography, cutting: Mapping[str, Any]
) -> Segmenter:
    """The kernel that `cutting["by"]` names. The other keys of `cutting` are its arguments."""
    rule = dict(cutting)
    by = rule.pop("by")
    return KERNELS[by]([tables[name] for name in TABLE_NAMES[by]], orthography.binding, **rule)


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
        tables = {name: _stored_table(sections, name) for name in names}
        morphs, _, counts = tables["morphs"].rows()
        if len(counts) != len(morphs):
            raise ValueError("there must be one count for each morph")
        return cls(
            tables, build_cutter(tables, orthography, details["cutting"]), orthography, details
        )

    def sections(self) -> dict[str, bytes]:
        """The tables, for a model file."""
        return {name: self._tables[name].packed for name in sorted(self._tables)}

    @property
    def cutter(self) -> Segmenter:
        """The kernel that cuts folded words."""
        return self._cutter

    def lexicon(self) -> dict[str, int]:
        """The morphs of the training words, each word counted once."""
        morphs, _, counts = self._tables["morphs"].rows()
        return dict(zip(morphs, counts, strict=True))

    def __len__(self) -> int:
        return len(self._tables["morphs"])
