"""All that decides a tokenizer's ids, apart from any file format."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeAlias

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN

if TYPE_CHECKING:
    from morfcore.tokenizer.runtime.encoders import Ids, Sampling, TextEncoders

Span: TypeAlias = tuple[int, int]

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

    def keeps_length(self) -> bool:
        """Whether `apply` gives one letter for each letter."""
        return self.form not in ("nfc", "nfkc")


class TextDecoder(Protocol):
    """Turns ids into text. A wrong id is an IndexError, an OverflowError or a TypeError."""

    def decode(self, ids: Iterable[int]) -> str:
        """The text."""

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        """The tokens' bytes end to end."""


@dataclass(frozen=True)
class Pipeline(ABC):
    """A model with the steps around it. Each type of tokenizer is a subclass, in `types`."""

    tokens: Sequence[str]  # by id, as files write them
    added: Mapping[str, int]  # the tokens that are taken out of the text first, with their ids
    special_ids: frozenset[int]  # those of them that are found only if allowed, and may be skipped
    pattern: Pattern
    normalizer: Normalizer
    opening: Sequence[int] = ()  # the ids that the template puts before a text
    closing: Sequence[int] = ()  # the ids that it puts after a text
    # The first release's `Tokenizer` broke ties in its own way, and kept a space sign apart from a
    # space. No file can say so.
    as_first_release: bool = False

    @abstractmethod
    def encoders(self, sampling: "Sampling | None", allow_special: bool) -> "TextEncoders":
        """What turns texts into ids. Threads may share it."""

    def decoder(self, skip_special_tokens: bool) -> TextDecoder:
        """What turns ids into text. Threads may share it."""
        from morfcore.tokenizer.runtime._decoding import Decoder

        skipped, normalizer = self.special_ids if skip_special_tokens else (), self.normalizer
        spellings = (b"" if id in skipped else text for id, text in enumerate(self.spellings()))
        has_prefixes = normalizer.prefix_space and not normalizer.sign_is_space
        before_prefix = set(self.added.values() if has_prefixes else ()).difference(skipped)
        return Decoder(spellings, normalizer.prefix_space, before_prefix)

    @abstractmethod
    def aligner(self, allow_special: bool) -> "Callable[[str, Ids], list[Span]]":
        """What finds the offsets in a text of its ids, given without those of the template."""

    def sought(self, allow_special: bool) -> Mapping[str, int]:
        """The added tokens that encoding looks for in the text."""
        if allow_special:
            return self.added
        return {token: id for token, id in self.added.items() if id not in self.special_ids}

    def fallback_ids(self) -> Sequence[int]:
        """The ids that stand in for letters without a token: those of bytes, or the unknown one."""
        return ()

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


def any_of(tokens: Iterable[str]) -> re.Pattern[str]:
    """An expression of one group, which finds the leftmost of some tokens, and then the longest."""
    choices = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    return re.compile(f"({choices or '(?!)'})")


def require_tokens(needed: set[str], known: Collection[str]) -> None:
    """Refuse a tokenizer that lacks one of the needed tokens."""
    if missing := needed.difference(known):
        raise MorfcoreError(f"the token {min(missing)!r} is missing")
