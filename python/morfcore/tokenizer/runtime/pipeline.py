"""All that decides a tokenizer's ids, apart from any file format."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders

LOWER_CASE_FORMS = ("lowercase", "turkish")  # in the second, I is the capital of ı
FORMS = ("none", "nfc", "nfkc", *LOWER_CASE_FORMS)


class Normalizer(NamedTuple):
    """What is done to the text between added tokens, before it is split."""

    form: str = "none"  # one of FORMS
    prefix_space: bool = False
    sign_is_space: bool = False  # whether a space sign in the text reads as a space

    def apply(self, text: str) -> str:
        """The text as the model sees it, but for the prefix space."""
        if self.form in LOWER_CASE_FORMS:  # letter by letter: blind to a final sigma, and one for İ
            text = text.replace("I", "ı") if self.form == "turkish" else text
            text = text.replace("Σ", "σ").replace("İ", "i").lower()
        elif self.form != "none":
            text = unicodedata.normalize("NFC" if self.form == "nfc" else "NFKC", text)
        if self.sign_is_space:
            text = text.replace(SPACE_SIGN, " ")
        return text

    def changes_text(self) -> bool:
        """Whether `apply` can have any effect."""
        return self.form != "none" or self.sign_is_space


@dataclass(frozen=True)
class Pipeline(ABC):
    """A model with the steps around it. Each type of tokenizer is a subclass, in `types`."""

    tokens: Sequence[str]  # by id, as files write them
    added: Mapping[str, int]  # the tokens that are taken out of the text first, with their ids
    special_ids: frozenset[int]  # those of them that decoding may skip
    pattern: Pattern
    normalizer: Normalizer
    opening: Sequence[int] = ()  # the ids that the template puts before a text
    closing: Sequence[int] = ()  # the ids that it puts after a text
    # The first release's `Tokenizer` broke ties in its own way, looked for no added tokens in the
    # text, and kept a space sign apart from a space. No file can say so.
    as_first_release: bool = False

    @abstractmethod
    def encoders(self, sampling: "Sampling | None") -> "TextEncoders":
        """What turns texts into ids. Threads may share it."""

    @abstractmethod
    def spelling(self, token: str) -> bytes:
        """The bytes that a token of the model stands for."""

    def spellings(self) -> list[bytes]:
        """The text of each id, in UTF-8, or a part of such text."""
        spelled = list(map(self.spelling, self.tokens))
        for token, id in self.added.items():
            spelled[id] = token.encode()
        return spelled

    def count_unknown(self, ids: "Ids") -> int:
        """How many of the ids stand for characters that the tokenizer lacks."""
        return 0

    def check(self) -> None:
        """Refuse what encoding could not take."""
        "".join(self.tokens).encode()  # This refuses other types, and lone surrogates.
        if "" in self.tokens or len(set(self.tokens)) < len(self.tokens):
            raise MorfcoreError("a token is empty, or listed twice")
        self._require_ids(*self.opening, *self.closing)

    def _require_ids(self, *ids: int) -> None:
        for id in ids:
            if not isinstance(id, int) or id not in range(len(self.tokens)):
                raise MorfcoreError(f"no token has the id {id!r}")


def require_tokens(needed: set[str], known: Collection[str]) -> None:
    """Refuse a tokenizer that lacks one of the needed tokens."""
    if missing := needed.difference(known):
        raise MorfcoreError(f"the token {min(missing)!r} is missing")
