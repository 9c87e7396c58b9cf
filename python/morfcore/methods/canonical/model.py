"""A tagger with what annotations teach beside cuts: labels, and the morphemes behind the morphs."""

from array import array
from collections.abc import Mapping
from typing import Any, Self

from morfcore.core._strings import Strings, StringSet
from morfcore.core.locks import cached_property
from morfcore.errors import MorfcoreError
from morfcore.methods.canonical._corrections import CorrectedSegmenter
from morfcore.methods.canonical._restorer import Restorer
from morfcore.methods.canonical._statistics import Statistics
from morfcore.methods.canonical.restoring import Restoring, TokenRestorer
from morfcore.methods.tagging.model import TaggerModel
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.models.container import pack_numbers, pack_strings, unpack_numbers, unpack_strings
from morfcore.orthography._orthography import Orthography

PREFIX = "annotated."  # sections without this prefix belong to the tagger
STATISTICS_TABLES = (
    "examples",
    "listed",
    "sources",
    "targets",
)  # in the order that `Statistics` takes
TABLES = (
    "words",  # the annotated words, as training folds them
    "plans",  # the masks of their cuts and tags, as `CorrectedSegmenter` takes them
    "tagged",  # the morphs that have a tag
    "entries",  # annotated words, as they were written
    "analyses",  # their parts, with `leipzig.AFFIX` between
    *STATISTICS_TABLES,
)
WEIGHT_SCALE = 1024  # a weight is stored as a whole number of 16 bits


class CanonicalModel(BaseModel):
    """The model of `crf`. `details["restoring"]` holds the fields of `Restoring`."""

    kind = "annotated"
    further_abilities = (*TaggerModel.further_abilities, "morphemes")

    def __init__(
        self,
        tagger: BaseModel,
        tables: Mapping[str, Strings],
        categories: bytes,
        weights: "array[int]",
        details: Mapping[str, Any],
    ) -> None:
        super().__init__(tagger.orthography, details)
        self._tagger, self._tables = tagger, tables
        self._categories, self._weights = categories, weights
        self._restoring = Restoring(**details["restoring"])
        self._cutter = CorrectedSegmenter(
            tagger.cutter,
            StringSet(tables["words"]),
            tables["plans"],
            StringSet(tables["tagged"]),
            categories,
            self._kernel if self._restoring.cuts else None,
        )

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """The tables for restoring are checked when they are first used."""
        others = {name: data for name, data in sections.items() if not name.startswith(PREFIX)}
        tagger = TaggerModel.from_sections(others, orthography, details)
        tables = {name: unpack_strings(sections, f"{PREFIX}{name}.") for name in TABLES}
        weights = unpack_numbers(sections[f"{PREFIX}weights"], "h")
        return cls(tagger, tables, sections[f"{PREFIX}categories"], weights, details)

    def sections(self) -> dict[str, bytes]:
        """The tagger's sections, and this model's own."""
        sections: dict[str, bytes] = {}
        for name in TABLES:
            sections |= pack_strings(self._tables[name], f"{PREFIX}{name}.")
        sections[f"{PREFIX}categories"] = self._categories
        sections[f"{PREFIX}weights"] = pack_numbers(self._weights)
        return sections | self._tagger.sections()

    @property
    def cutter(self) -> Segmenter:
        """The tagger's cutter, corrected by the annotations."""
        return self._cutter

    @cached_property
    def restorer(self) -> TokenRestorer:
        """What finds the morphemes of a token."""
        return TokenRestorer(self._tables, self._kernel, self._restoring, self)

    @cached_property
    def _kernel(self) -> Restorer:
        """The first half of the weights is the lattice's, and the second the classifier's."""
        weights = array("f", [weight / WEIGHT_SCALE for weight in self._weights])
        half = len(weights) // 2
        try:
            stats = Statistics(*(self._tables[name] for name in STATISTICS_TABLES))
            return Restorer(stats, weights[:half], weights[half:], self._restoring.trust)
        except (ValueError, TypeError) as fault:
            raise MorfcoreError(f"the model file is malformed: {fault}") from None

    def infer_marks(self) -> None:
        """The tagger reads words as this model does."""
        super().infer_marks()
        self._tagger.orthography = self.orthography

    def annotated_words(self) -> frozenset[str]:
        """The folded words whose annotations the model learned from."""
        return frozenset(
            [*self._tables["words"], *map(self.orthography.fold, self._tables["entries"])]
        )

    def boundary_probabilities(self, word: str) -> list[float]:
        """The tagger's probability of a boundary after each letter but the last."""
        return self._tagger.boundary_probabilities(word)

    def with_threshold(self, threshold: float) -> Self:
        """A model whose tagger cuts at this threshold, but not in annotated words."""
        tagger = self._tagger.with_threshold(threshold)
        chosen = {"threshold": tagger.details["settings"]["threshold"]}
        details = self.details | {"settings": self.details["settings"] | chosen}
        details["restoring"] = self._restoring._replace(cuts=False)._asdict()
        other = type(self)(tagger, self._tables, self._categories, self._weights, details)
        other.spellings = self.spellings
        return other

    def lexicon(self) -> Mapping[str, float]:
        """The tagger's morphs, with their counts."""
        return self._tagger.lexicon()

    def labelled_lexicon(self) -> Mapping[tuple[str, str], float]:
        """The tagger's morphs, with their counts in each category."""
        return self._tagger.labelled_lexicon()

    def __len__(self) -> int:
        return len(self._tagger)
