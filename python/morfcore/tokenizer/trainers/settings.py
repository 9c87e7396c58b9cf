"""The settings of tokenizer training."""

import os
from collections.abc import Sequence
from numbers import Real

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.sources import Source
from morfcore.models.model import Model
from morfcore.settings import Settings, setting
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.types.table import DEFAULT_TYPE, TYPES
from morfcore.tokenizer.types.unigram import BYTE_TOKENS

ROLES = ("unk", "bos", "eos", "pad", "mask")
SPECIALS = ("<unk>", "<s>", "</s>", "<pad>")  # the first tokens, if made from a model
MIN_COUNT = 5
LARGEST_FILE_WEIGHT = 1e9
# These settings are refused with a base, because an extended tokenizer keeps those of the base.
DECIDED_BY_BASE = (
    "template",
    "normalize",
    "single_digits",
    "prefix_space",
    "no_bytes",
)


class VocabularySettings(Settings):
    """The tokens of a tokenizer that is made from a model."""

    vocab_size: int | None = setting(
        None, int, "exactly this many tokens; needs --words (default: two a morph)", above=0
    )
    words: Source | None = setting(
        None, object, "typical text or a word list, which decides the tokens that are kept"
    )
    min_count: int = setting(
        MIN_COUNT, int, "with a size, a token of several characters must occur this often", above=0
    )
    special_tokens: Sequence[str] = setting(
        (), tuple, f"further tokens after {' '.join(SPECIALS)}; they get the last ids"
    )

    def check(self) -> None:
        """Refuse values that do not go together."""
        if (self.vocab_size is None) != (self.words is None):
            raise MorfcoreError("vocab_size and words go together: the words choose the tokens")
        if self.vocab_size is None and self.min_count != MIN_COUNT:
            raise MorfcoreError("min_count needs a vocab_size; without one, every morph is a token")
        tokens = [*SPECIALS, *BYTE_TOKENS, *self.special_tokens]
        if len(set(tokens)) < len(tokens) or any(
            t.split() != [t] or SPACE_SIGN in t for t in tokens
        ):
            raise MorfcoreError("special_tokens must be new, distinct and free of spaces")
        if wordlike := [token for token in tokens if token.isalnum() or len(token) == 1]:
            raise MorfcoreError(f"ordinary text may hold {wordlike[0]!r}; write <{wordlike[0]}>")


class TokenizerSettings(Settings):
    """What `morfcore tokenizer` takes as options, and `train_tokenizer` as keywords."""

    vocab_size: int = setting(
        32_000, int, "the exact number of tokens, with special tokens", above=0, below=2**22
    )
    type: str = setting(DEFAULT_TYPE, str, "the kind of model", choices=tuple(TYPES))
    morphs: Model | Path | None = setting(
        None, object, "a model to take morph boundaries from (default: learn them from the text)"
    )
    morph_weight: float = setting(
        1.0,
        float,
        "higher gives cuts nearer the morphs, and more tokens; 0 ignores morphs",
        above=-1e-300,
        below=100,
    )
    min_count: int = setting(
        MIN_COUNT, int, "a token of several characters must occur this often in the text", above=0
    )
    extend: Path | None = setting(None, object, "a tokenizer to add tokens to; its ids stay")
    weights: Sequence[float] = setting((), tuple, "how many times each file counts", metavar="X")
    temperature: float = setting(
        1.0,
        float,
        "a file's share is its size to the power 1/X; above 1 helps small ones",
        above=0.5,
    )
    special_tokens: Sequence[str] = setting(
        (),
        tuple,
        "further special tokens; if one of those below is among them, they get the first ids",
        metavar="TOKEN",
    )
    unk_token: str = setting("<unk>", str, "a unigram model's token for unknown characters")
    bos_token: str = setting("<s>", str, "the token that begins a text; '' for none")
    eos_token: str = setting("</s>", str, "the token that ends a text; '' for none")
    pad_token: str = setting("<pad>", str, "the token for padding; '' for none")
    mask_token: str = setting("", str, "the token for masked language models")
    template: str = setting(
        "none", str, "the tokens put around each text", choices=("none", "bos", "eos", "both")
    )
    chat_template: Path | None = setting(None, object, "a Jinja chat template, for transformers")
    max_length: int | None = setting(None, int, "the model's longest input, in tokens", above=0)
    normalize: str = setting("none", str, "a Unicode normal form", choices=("none", "nfc", "nfkc"))
    single_digits: bool = setting(False, bool, "make each digit a token of its own")
    prefix_space: bool = setting(
        False, bool, "unigram: read each text as if a space came first, as speech models do"
    )
    character_coverage: float | None = setting(
        None,
        float,
        "unigram: the share of the text whose characters must be tokens"
        " (default: 0.9995 as far as there is room; 1 with no bytes)",
        above=0,
    )
    no_bytes: bool = setting(False, bool, "unigram: rare characters are unknown, and not bytes")

    def check(self) -> None:
        """Refuse values that do not go together."""
        if self.character_coverage is not None and self.character_coverage > 1:
            raise MorfcoreError(
                f"character_coverage must be 1 or less, not {self.character_coverage}"
            )
        for weight in self.weights:
            if not (
                isinstance(weight, Real)
                and 1 / LARGEST_FILE_WEIGHT <= float(weight) <= LARGEST_FILE_WEIGHT
            ):
                raise MorfcoreError(f"weights must be numbers from 1e-9 to 1e9, not {weight!r}")
        for token in self.special_tokens:
            if not isinstance(token, str) or not token:
                raise MorfcoreError(
                    f"special_tokens takes strings that are not empty, not {token!r}"
                )
        kind = TYPES[self.type].pipeline
        for token in self.specials():
            if len(token) < 2 or not token.isprintable() or {" ", SPACE_SIGN} & set(token):
                fault = "a special token needs two or more printable characters, and no space"
                raise MorfcoreError(f"{token!r}: {fault}")
            if token.isalnum():
                raise MorfcoreError(f"ordinary text may hold {token!r}; write <{token}>")
            kind.check_special_token(token)
        for name in ("extend", "chat_template"):
            if not isinstance(getattr(self, name), str | os.PathLike | None):
                raise MorfcoreError(f"{name} takes a path; save it first")
        if self.extend is not None:
            self._refuse(DECIDED_BY_BASE, "with extend, which keeps the tokenizer's own")
        self._refuse(kind.refused_settings, f"to {self.type}")
        if not self.unk_token:
            raise MorfcoreError(f"a {self.type} model needs an unk_token")
        for role in ("bos", "eos"):
            if self.template in (role, "both") and role not in self.roles():
                raise MorfcoreError(f"the template {self.template} needs a {role}_token")
        if self.morphs is not None and not self.morph_weight:
            raise MorfcoreError("morphs has no effect with a morph_weight of 0")

    def _refuse(self, names: Sequence[str], where: str) -> None:
        for name in names:
            if getattr(self, name) != self.declared[name].default:
                raise MorfcoreError(f"{name} does not apply {where}")

    def roles(self) -> dict[str, str]:
        """The special token that has each of `ROLES`, where one does."""
        named = {role: getattr(self, f"{role}_token") for role in ROLES}
        if "unk_token" in TYPES[self.type].pipeline.refused_settings:
            del named["unk"]
        return {role: token for role, token in named.items() if token}

    def specials(self) -> list[str]:
        """All special tokens, in the order of their ids."""
        first = self.special_tokens if self.orders_specials() else ()
        return list(dict.fromkeys([*first, *self.roles().values(), *self.special_tokens]))

    def orders_specials(self) -> bool:
        """Whether `special_tokens` gives the first ids, which it does by naming a role's token."""
        return any(getattr(self, f"{role}_token") in self.special_tokens for role in ROLES)

    def pattern(self) -> Pattern:
        """How text is split into units."""
        usual, with_single_digits, *_ = TYPES[self.type].pipeline.patterns
        return with_single_digits if self.single_digits else usual
