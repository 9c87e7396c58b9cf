"""Any model, over letters of several characters that a separator parts: `k_a_tt_i`."""

import json
from collections.abc import Mapping
from typing import Any, Self

from morfcore.core.locks import cached_property
from morfcore.models._segmenter import Segmenter
from morfcore.models._separated import SeparatedSegmenter
from morfcore.models.base import BaseModel
from morfcore.models.kinds import unpack_model
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.alphabet import UNKNOWN, Alphabet


class SeparatedModel(BaseModel):
    """`inner` has learned the words with one stand-in, from `alphabet`, for each long letter."""

    kind = "separated"

    def __init__(
        self, inner: BaseModel, alphabet: Alphabet, separator: str, details: Mapping[str, Any]
    ) -> None:
        keep_case = not inner.orthography.lowercase
        orthography = inner.orthography.replace(
            whole_tokens=True, keep_case=keep_case, respelled=""
        )
        super().__init__(orthography, details)
        self.inner, self.alphabet, self.letter_separator = inner, alphabet, separator

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        separator, *letters = json.loads(sections["letters"])
        model = cls(unpack_model(sections["model"]), Alphabet(letters), separator, details)
        model.orthography = orthography
        model.cutter  # noqa: B018 (building it checks the letters)
        return model

    def sections(self) -> dict[str, bytes]:
        letters = json.dumps([self.letter_separator, *self.alphabet.stand_ins])
        return {"letters": letters.encode(), "model": self.inner.to_bytes()}

    def around(self, inner: Segmenter) -> Segmenter:
        """A segmenter of separated words, given one of their stand-ins."""
        return SeparatedSegmenter(inner, self.letter_separator, self.alphabet.stand_ins, UNKNOWN)

    @cached_property
    def cutter(self) -> Segmenter:
        return self.around(self.inner.cutter)

    def lexicon(self) -> dict[str, float]:
        join = self.letter_separator.join
        return {
            join(self.alphabet.decode(morph)): count
            for morph, count in self.inner.lexicon().items()
        }

    def __len__(self) -> int:
        return len(self.inner)
