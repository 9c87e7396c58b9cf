"""A tagger with what annotations teach beside cuts: labels, and the morphemes behind the morphs."""

from array import array
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from morfcore.core._strings import Strings, StringSet
from morfcore.core.locks import cached_property
from morfcore.errors import MorfcoreError
from morfcore.io.interlinear.tokens import bare_sentence
from morfcore.methods.canonical._corrections import CorrectedSegmenter
from morfcore.methods.canonical._descent import widened
from morfcore.methods.canonical._restorer import Restorer
from morfcore.methods.canonical._statistics import Statistics
from morfcore.methods.canonical.restoring import RestorerSettings, TokenRestorer
from morfcore.methods.tagging.model import TaggerModel
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.models.container import pack_numbers, pack_strings, unpack_numbers, unpack_strings
from morfcore.models.kinds import MALFORMED
from morfcore.orthography._orthography import Orthography

if TYPE_CHECKING:
    from morfcore.methods.glossing.glosser import Glosser
    from morfcore.segmenting.filling import Completer

PREFIX = "annotated."  # sections without this prefix belong to the tagger
GLOSS_PREFIX = f"{PREFIX}glossing."
# These are in the order that `Statistics` takes.
STATISTICS_TABLES = ("examples", "listed", "sources", "targets")
TABLES = (
    "words",  # the annotated words, as training folds them
    "plans",  # the masks of their cuts and tags, as `CorrectedSegmenter` takes them
    "tagged",  # the morphs that have a tag
    "entries",  # annotated words, as they were written
    "analyses",  # their parts, with `leipzig.AFFIX` between
    *STATISTICS_TABLES,
)


class CanonicalModel(BaseModel):
    """The model of `crf`. `details["restoring"]` holds the fields of `RestorerSettings`."""

    kind = "annotated"
    further_abilities = (*TaggerModel.further_abilities, "morphemes")

    def __init__(
        self,
        tagger: BaseModel,
        tables: Mapping[str, Strings],
        categories: bytes,
        weights: "array[int]",
        gloss_sections: Mapping[str, bytes],
        details: Mapping[str, Any],
    ) -> None:
        super().__init__(tagger.orthography, details)
        self._tagger, self._tables = tagger, tables
        self._categories, self._weights = categories, weights
        self._gloss_sections = gloss_sections
        self._restoring = RestorerSettings(**details["restoring"])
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
        """The tables for restoring and for glossing are checked when they are first used."""
        others = {name: data for name, data in sections.items() if not name.startswith(PREFIX)}
        tagger = TaggerModel.from_sections(others, orthography, details)
        tables = {name: unpack_strings(sections, f"{PREFIX}{name}.") for name in TABLES}
        weights = unpack_numbers(sections[f"{PREFIX}weights"], "h")
        glosses = {
            name.removeprefix(GLOSS_PREFIX): data
            for name, data in sections.items()
            if name.startswith(GLOSS_PREFIX)
        }
        return cls(tagger, tables, sections[f"{PREFIX}categories"], weights, glosses, details)

    def sections(self) -> dict[str, bytes]:
        """The tagger's sections, and this model's own."""
        sections: dict[str, bytes] = {}
        for name in TABLES:
            sections |= pack_strings(self._tables[name], f"{PREFIX}{name}.")
        sections[f"{PREFIX}categories"] = self._categories
        sections[f"{PREFIX}weights"] = pack_numbers(self._weights)
        sections |= {GLOSS_PREFIX + name: data for name, data in self._gloss_sections.items()}
        return sections | self._tagger.sections()

    @property
    def cutter(self) -> Segmenter:
        """The tagger's cutter, corrected by the annotations."""
        return self._cutter

    @cached_property
    def restorer(self) -> TokenRestorer:
        """What finds the morphemes of a token."""
        return TokenRestorer(self._tables, self._kernel, self._restoring, self)

    @property
    def abilities(self) -> frozenset[str]:
        """It glosses only if its annotations had glosses."""
        return super().abilities | ({"gloss"} if self._gloss_sections else set())

    @cached_property
    def glosser(self) -> "Glosser":
        """What chooses the glosses of a sentence's morphemes."""
        from morfcore.methods.glossing.glosser import Glosser

        self.require("gloss")
        try:
            return Glosser.from_sections(self._gloss_sections)
        except MALFORMED as fault:
            raise MorfcoreError(f"the model file is malformed: {fault}") from None

    def gloss(self, sentence: str, translation: str) -> list[list[tuple[str, str | None]]]:
        """For each word of a sentence, its morphemes with their glosses."""
        self.require("gloss")
        tokens = self._completer.complete(bare_sentence(sentence, translation))
        pairs = (zip(token.morphemes, token.glosses, strict=True) for token in tokens)
        return [[(morpheme, gloss or None) for morpheme, gloss in word] for word in pairs]

    @cached_property
    def _completer(self) -> "Completer":
        from morfcore.segmenting.filling import Completer
        from morfcore.segmenting.settings import AnalysisSettings

        return Completer(self, AnalysisSettings())

    @cached_property
    def _kernel(self) -> Restorer:
        """The first half of the weights is the lattice's, and the second the classifier's."""
        weights = widened(self._weights)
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

    def probabilities_in(self, words: Strings, threads: int = 1) -> "array[float]":
        """The same for many words at once."""
        return self._tagger.probabilities_in(words, threads)

    def with_threshold(self, threshold: float) -> Self:
        """A model whose tagger cuts at this threshold, but not in annotated words."""
        tagger = self._tagger.with_threshold(threshold)
        chosen = {"threshold": tagger.details["settings"]["threshold"]}
        details = self.details | {"settings": self.details["settings"] | chosen}
        details["restoring"] = self._restoring._replace(cuts=False)._asdict()
        other = type(self)(
            tagger, self._tables, self._categories, self._weights, self._gloss_sections, details
        )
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
