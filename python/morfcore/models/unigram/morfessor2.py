"""All that Morfessor 2.0 keeps of a model, as plain data."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from morfcore.core._counter import WordCounts
from morfcore.core.locks import cached_property
from morfcore.errors import MorfcoreError
from morfcore.models.base import BaseModel
from morfcore.models.unigram.model import Decoding, UnigramModel
from morfcore.orthography._lists import fold_words
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.alphabet import Alphabet
from morfcore.orthography.conventions import implied_orthography
from morfcore.orthography.definition import COMPOSED

TrainingWord = tuple[int, Sequence[str]]  # a training word's count and morphs


class TrainingState(NamedTuple):
    """What is needed to train further. Words of atoms are in their stand-ins."""

    forced: str = ""  # letters that are always morphs of their own
    skips: bool = False  # its option `use_skips`
    tuples: bool = False  # whether the user's words are tuples of atoms
    updater: tuple[str, dict[str, Any]] | None = None  # the class and attributes that tune alpha
    annotations: dict[str, list[list[str]]] | None = None
    given_weight: float | None = None  # the annotations' weight; None if automatic
    annotation_weight: float = 1.0  # the one in use
    annotated_uses: dict[str, int] | None = None  # each morph's uses in the chosen analyses


class Morfessor2Model(UnigramModel):
    """A unigram model that keeps its training words, unless it was reduced."""

    kind = "morfessor2"
    _words = b""  # the JSON of `state`

    @classmethod
    def build(
        cls,
        morphs: WordCounts,
        rows: Iterable[TrainingWord] | None,
        decoding: Decoding,
        trainer: TrainingState,
    ) -> Self:
        """The model of these morphs. `rows` is None if it was reduced to segmenting only."""
        listed = None if rows is None else list(rows)
        training = {
            "words": len(listed) if listed else listed,
            "word_tokens": decoding.words,
            "alpha": decoding.weight,
        }
        details = {"method": "baseline", "settings": {"cost": "morfessor2"}, "training": training}
        # Input is composed only if the morphs are, as they would not match otherwise.
        _, decomposed = fold_words(morphs, COMPOSED)
        compose = len(decomposed) == 0
        orthography = implied_orthography(morphs, Orthography(compose=compose))
        model = cls.from_counts(morphs, orthography, details, decoding._replace(as_morfessor2=True))
        model._words = json.dumps([trainer._asdict(), listed], ensure_ascii=False).encode(
            "utf-8", "surrogatepass"
        )
        return model

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """The model that `sections` stored."""
        model = super().from_sections(sections, orthography, details)
        model._words = sections["words"]
        return model

    def sections(self) -> dict[str, bytes]:
        """A unigram model's sections, and one for the training words."""
        return super().sections() | {"words": self._words}

    @cached_property
    def state(self) -> tuple[TrainingState, list[TrainingWord] | None]:
        """The trainer and the words, parsed at first use, as segmenting needs neither."""
        try:
            trainer, rows = json.loads(self._words)
            if not all(count > 0 and "".join(morphs) for count, morphs in rows or ()):
                raise ValueError("a word is empty")
            return TrainingState(**trainer), rows
        except (ValueError, TypeError, RecursionError) as fault:
            raise MorfcoreError(f"the model's training words are malformed: {fault}") from None

    def training_words(self) -> Iterable[TrainingWord]:
        """The count and the morphs of each training word."""
        _, rows = self.state
        return rows or super().training_words()

    def with_atoms(self, alphabet: Alphabet, separator: str | None = None) -> BaseModel:
        """The model as the native commands should see it."""
        if not alphabet.stand_ins:
            return self
        from morfcore.models.separated import SeparatedModel

        return SeparatedModel(self, alphabet, separator or "_", self.details)
