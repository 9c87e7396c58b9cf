"""All that decides a tokenizer's ids, apart from any file format."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN

UNKNOWN_PENALTY = 10.0  # decoders score an unknown character this far below the lowest token
LOWER_CASE_FORMS = ("lowercase", "turkish")  # in the second, I is the capital of ı
FORMS = ("none", "nfc", "nfkc", *LOWER_CASE_FORMS)
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]  # of a unigram model
_BYTE_OF_TOKEN = {token: bytes([byte]) for byte, token in enumerate(BYTE_TOKENS)}

# Byte-level BPE writes each byte as a visible letter: its own in Latin-1, or else one from U+0100.
_HIDDEN = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
BYTE_LETTERS = [chr(256 + _HIDDEN.index(b) if b in _HIDDEN else b) for b in range(256)]
_BYTE_OF_LETTER = {letter: byte for byte, letter in enumerate(BYTE_LETTERS)}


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


class Pipeline(NamedTuple):
    """A unigram or BPE model, with the steps around it."""

    type: str  # unigram, bpe, or sentencepiece for a model that only that package can run
    tokens: Sequence[str]  # by id, as files write them
    added: Mapping[str, int]  # the tokens that are taken out of the text first, with their ids
    special_ids: frozenset[int]  # those of them that decoding may skip
    pattern: Pattern
    normalizer: Normalizer
    opening: Sequence[int] = ()  # the ids that the template puts before a text
    closing: Sequence[int] = ()  # and after it
    scores: Sequence[float] = ()  # unigram: by id
    unknown_id: int = 0  # unigram
    byte_fallback: bool = False  # unigram
    merges: Sequence[tuple[str, str]] = ()  # bpe: by rank
    proto: bytes = b""  # sentencepiece: the model's file
    # The first release's `Tokenizer` broke ties in its own way, looked for no added tokens in the
    # text, and kept a space sign apart from a space. No file can say so.
    as_first_release: bool = False

    def spellings(self) -> list[bytes]:
        """The text of each id, in UTF-8, or a part of such text."""
        if self.type == "bpe":
            spelled = [byte_level_spelling(token) for token in self.tokens]
        else:
            spelled = [self._unigram_spelling(token) for token in self.tokens]
        for token, id in self.added.items():
            spelled[id] = token.encode()
        return spelled

    def _unigram_spelling(self, token: str) -> bytes:
        if not (self.byte_fallback and token in _BYTE_OF_TOKEN):
            return token.replace(SPACE_SIGN, " ").encode()
        if token == BYTE_TOKENS[ord(" ")] and not self.normalizer.sign_is_space:
            return SPACE_SIGN.encode()
        return _BYTE_OF_TOKEN[token]


def tokens_of_merges(merges: Iterable[tuple[str, str]]) -> set[str]:
    """The tokens that byte-level BPE with these merges must have."""
    return {*BYTE_LETTERS, *(token for pair in merges for token in (*pair, "".join(pair)))}


def byte_level_spelling(token: str) -> bytes:
    """The bytes that a token of byte-level BPE stands for."""
    try:
        return bytes([_BYTE_OF_LETTER[letter] for letter in token])
    except KeyError:
        return token.encode()
