"""A lexicon of morphs with counts, which cuts a word into its most probable sequence of them."""

import re
from array import array
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.core.seeds import random_state
from morfcore.errors import MorfcoreError
from morfcore.models import token_scores
from morfcore.models._segmenter import Segmenter
from morfcore.models._tokens import TokenSegmenter
from morfcore.models.base import BaseModel
from morfcore.models.container import pack_numbers, pack_strings, unpack_numbers, unpack_strings
from morfcore.models.unigram._lattice import Lattice, Sampler
from morfcore.models.unigram._ranking import Ranker
from morfcore.models.unigram._rules import CutRules
from morfcore.orthography._binding import Binding
from morfcore.orthography._orthography import Orthography

HIGHEST_POWER = 1e6  # the highest power to which sampling raises probabilities
HIGHEST_SMOOTHING = 1e6


class Decoding(NamedTuple):
    """What a word's lattice depends on, beside the morphs. The fields are keys in model files."""

    force_cuts: str = ""  # letters that are always morphs of their own
    forbid_cuts: str | None = None  # a pattern for the two letters around a forbidden cut
    as_morfessor2: bool = False  # only that program's lattice uses the fields below
    smoothing: float = 0.0  # added to each count; above 0, any string may be a morph
    longest: int = 30  # the most letters in a morph
    words: int = 0  # the number of word tokens in training
    weight: float = 1.0  # the corpus weight

    def is_plain(self) -> bool:
        """Whether it has no effect on the lattice, so that a model file need not hold it."""
        return not (self.force_cuts or self.forbid_cuts or self.as_morfessor2)

    def needs_only_counts(self) -> bool:
        """Whether a program that has only the morphs and their counts can cut alike."""
        return not (self.forbid_cuts or self.smoothing)

    def rules(self, binding: Binding = Binding.NOTHING) -> CutRules | None:
        """The rules for cuts, or None if any cut may be made."""
        if not (self.force_cuts or self.forbid_cuts or binding):
            return None
        try:
            return CutRules(self.force_cuts, self.forbid_cuts, binding)
        except re.error as fault:
            raise ValueError(fault) from None

    def lattice(self, morphs: Strings, counts: "array[int]", rules: CutRules | None) -> Lattice:
        """The lattice of morphs that are in code point order."""
        if not self.as_morfessor2:
            return Lattice(morphs, array("d", counts), rules)
        from morfcore.models.unigram._smoothing import SmoothedLattice

        return SmoothedLattice(
            morphs, array("d", counts), rules, self.words, self.weight, self.smoothing, self.longest
        )


class UnigramModel(BaseModel):
    """Morphs that occur independently, each as often as its count says (eq. 5 of the report)."""

    kind = "unigram"
    further_abilities = (
        "boundary_probabilities",
        "nbest",
        "log_probability",
        "sample",
        "with_smoothing",
    )

    def __init__(
        self,
        morphs: Strings,
        counts: "array[int]",
        orthography: Orthography,
        details: Mapping[str, Any],
    ) -> None:
        """`morphs` are in code point order."""
        super().__init__(orthography, details)
        self._morphs = morphs
        self._counts = counts
        self.decoding = Decoding(**details.get("decoding", {}))

    @classmethod
    def from_counts(
        cls,
        morphs: WordCounts,
        orthography: Orthography,
        details: Mapping[str, Any],
        decoding: Decoding | None = None,
    ) -> Self:
        """The model of morphs in any order."""
        ordered = morphs.sorted(by_count=False)
        if decoding is not None and not decoding.is_plain():
            details = {**details, "decoding": decoding._asdict()}
        return cls(ordered, ordered.count_array(), orthography, details)

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """The model that `sections` stored."""
        counts = unpack_numbers(sections["counts"], "q")
        model = cls(unpack_strings(sections), counts, orthography, details)
        model.cutter  # noqa: B018 (building it checks the order and the counts)
        return model

    def sections(self) -> dict[str, bytes]:
        """The morphs and their counts, for a model file."""
        return pack_strings(self._morphs) | {"counts": pack_numbers(self._counts)}

    @cached_property
    def cutter(self) -> Lattice:
        """The lattice, which cuts folded words."""
        rules = self.decoding.rules(self.orthography.binding)
        return self.decoding.lattice(self._morphs, self._counts, rules)

    def lexicon(self) -> dict[str, int]:
        """Each morph with its count, in code point order."""
        return dict(zip(self._morphs, self._counts, strict=True))

    def __len__(self) -> int:
        return len(self._morphs)

    def ranker(self, n: int) -> Ranker:
        """What gives the `n` most probable cuts of a token, each with its log probability."""
        if n < 1:
            raise MorfcoreError(f"n must be from 1 up, not {n}")
        return Ranker(self.cutter, self.orthography, n)

    def log_probability(self, word: str) -> float:
        """The log of the sum of the probabilities of a word's cuts."""
        return token_scores.log_probability(
            word, self.orthography, lambda w: -self.cutter.total_cost(w)
        )

    def boundary_probabilities(self, word: str) -> list[float]:
        """The probability of a cut after each letter but the last."""
        return token_scores.boundary_probabilities(
            word, self.orthography, self.cutter.boundary_probabilities
        )

    def sampler(self, power: float, seed: int) -> Segmenter:
        """A segmenter that draws cuts in proportion to their probability to a power."""
        if not 0 < power < HIGHEST_POWER:
            raise MorfcoreError(
                f"the sampling power must be above 0 and below a million, not {power}"
            )
        return TokenSegmenter(Sampler(self.cutter, power, random_state(seed)), self.orthography)

    def with_smoothing(self, smoothing: float) -> "UnigramModel":
        """The same morphs in Morfessor 2.0's lattice, where any string may be a new morph."""
        if not 0 <= smoothing < HIGHEST_SMOOTHING:
            raise MorfcoreError(f"smoothing must be from 0 to a million, not {smoothing}")
        training = self.details.get("training", {})
        decoding = self.decoding._replace(as_morfessor2=True, smoothing=float(smoothing))
        if not self.decoding.as_morfessor2:
            decoding = decoding._replace(
                words=training.get("word_tokens", 0), weight=training.get("alpha", 1.0)
            )
        details = self.details | {"decoding": decoding._asdict()}
        smoothed = UnigramModel(self._morphs, self._counts, self.orthography, details)
        smoothed.spellings = self.spellings
        return smoothed
