"""A boundary tagger with a lexicon of labelled morphs: the model of `bayes` and of `crf`."""

from array import array
from collections.abc import Mapping
from functools import partial
from itertools import accumulate, product
from typing import Any, Self

from morfcore.core._constants import LABELS
from morfcore.core._strings import Strings
from morfcore.core.threads import stream
from morfcore.methods.tagging._tagger import Gauge, Labeller, Scorer, Tagger
from morfcore.models import token_scores
from morfcore.models._tokens import TokenSegmenter
from morfcore.models.base import BaseModel
from morfcore.models.container import unpack_numbers
from morfcore.orthography._orthography import Orthography
from morfcore.settings import Setting

WORDS_PER_TASK = 1 << 13
THRESHOLD = Setting(
    0.4, float, "cut where a boundary is more probable than this; lower cuts more", above=0, below=1
)


class TaggerModel(BaseModel):
    """Cuts wherever the probability of a boundary passes a threshold."""

    kind = "tagger"
    further_abilities = ("boundary_probabilities", "with_threshold")

    def __init__(
        self, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> None:
        """`sections` are those of its model file."""
        super().__init__(orthography, details)
        self._sections = dict(sections)
        self._read_lexicon()
        weights, priors = (unpack_numbers(sections[name], "h") for name in ("weights", "priors"))
        # The section "taps" holds the number of features of each pattern.
        self._scorer = Scorer(
            self._strings("patterns"), sections["taps"], sections["offsets"], weights, priors
        )
        self._set_threshold(details["settings"]["threshold"])

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """The model that a file's sections hold."""
        return cls(sections, orthography, details)

    def sections(self) -> dict[str, bytes]:
        """The parts of the model's file."""
        return dict(self._sections)

    @property
    def cutter(self) -> Tagger:
        """The kernel, which cuts words that are already folded."""
        return self._tagger

    def with_threshold(self, threshold: float) -> Self:
        """A model that shares these weights. Lower thresholds gain recall and lose precision."""
        other = self._copy()
        other._set_threshold(threshold)
        return other

    def with_lexicon(self, sections: Mapping[str, bytes]) -> Self:
        """A model that shares these weights, and has other sections for its morphs and counts."""
        other = self._copy()
        other._sections = self._sections | dict(sections)
        other._read_lexicon()
        other._set_threshold(self.details["settings"]["threshold"])
        return other

    def _copy(self) -> Self:
        other = object.__new__(type(self))  # copy.copy would go through the model's bytes
        vars(other).update(vars(self))
        vars(other).pop("segmenter", None)
        return other

    def _strings(self, name: str) -> Strings:
        ends = array("I", accumulate(self._sections[f"{name}_bytes"]))
        return Strings.unpack(self._sections[name], ends)

    def _read_lexicon(self) -> None:
        self._morphs = self._strings("morphs")
        self._counts = unpack_numbers(self._sections["counts"], "I")
        self._labeller = Labeller(self._morphs, self._counts)

    def _set_threshold(self, threshold: float) -> None:
        threshold = THRESHOLD.check("threshold", threshold)
        settings = self.details["settings"] | {"threshold": threshold}
        self.details = self.details | {"settings": settings}
        self._tagger = Tagger(self._scorer, self._labeller, threshold, self.orthography.binding)

    def boundary_probabilities(self, word: str) -> list[float]:
        """The probability of a boundary after each letter but the last."""
        of_word = partial(self._scorer.probabilities, binding=self.orthography.binding)
        return token_scores.boundary_probabilities(word, self.orthography, of_word)

    def probabilities_in(self, words: Strings, threads: int = 1) -> "array[float]":
        """The same for many words at once: an item for each byte, and 1 for a word's last."""
        gauge, found = Gauge(self._scorer, self.orthography.binding), array("f")
        around = TokenSegmenter(gauge, self.orthography)

        def of_task(start: int) -> "array[float]":
            return gauge.probabilities(
                around, words, start, min(start + WORDS_PER_TASK, len(words))
            )

        stream(range(0, len(words), WORDS_PER_TASK), [of_task] * threads, found.extend)
        return found

    def lexicon(self) -> dict[str, int]:
        """The morphs of the sampled words, with their uses in all three categories."""
        return {
            morph: sum(self._counts[3 * id : 3 * id + 3]) for id, morph in enumerate(self._morphs)
        }

    def labelled_lexicon(self) -> dict[tuple[str, str], float]:
        """The morphs of the sampled words, with their uses in each category."""
        keys = product(self._morphs, LABELS[:3])
        return {key: count for key, count in zip(keys, self._counts, strict=True) if count}

    def __len__(self) -> int:
        return len(self._morphs)
