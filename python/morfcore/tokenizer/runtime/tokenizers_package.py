"""Hugging Face's tokenizers package, 0.x or 1.x, which runs the files that the kernels do not."""

from collections.abc import Iterable, Sequence
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime.pipeline import Span, TextDecoder


class PackageTokenizer:
    """The package's tokenizer of a tokenizer.json, without its template. Threads may share it."""

    def __init__(self, description: str, allow_special: bool = True) -> None:
        """Unless `allow_special`, special tokens are not taken out of the text before the model."""
        try:
            import tokenizers
        except ImportError:
            raise MorfcoreError("this kind of tokenizer needs: pip install tokenizers") from None
        self._options = {"add_special_tokens": False}
        try:
            loaded = tokenizers.Tokenizer.from_str(description)
            if hasattr(loaded, "compile"):  # from 1.0 on
                loaded = loaded.compile()
                self._options["encode_special_tokens"] = not allow_special
            else:
                loaded.encode_special_tokens = not allow_special
        except BaseException as fault:
            raise _refusal(fault, "this file") from None
        self._loaded, self.has_offsets = loaded, hasattr(tokenizers.Encoding, "offsets")

    def tokens(self) -> list[str]:
        """The token of each id; an empty one where the ids have a gap."""
        ids = self._loaded.get_vocab().values()
        if max(ids, default=0) > 2 * len(ids):
            raise MorfcoreError("most ids have no token")
        return [self._loaded.id_to_token(id) or "" for id in range(max(ids, default=-1) + 1)]

    def encode(self, text: str) -> Sequence[int]:
        """The ids of a text."""
        return list(self._encoding(text).ids)

    def offsets(self, text: str) -> list[Span]:
        """Where each token lies in a text, if the package `has_offsets`."""
        return list(self._encoding(text).offsets)

    def decode(self, ids: Sequence[int], skip_special_tokens: bool) -> str:
        """The text of some ids."""
        return str(self._loaded.decode(ids, skip_special_tokens=skip_special_tokens))

    def _encoding(self, text: str) -> Any:
        if not isinstance(text, str):
            raise TypeError(f"a text must be a string, not {type(text).__name__}")
        try:
            return self._loaded.encode(text, **self._options)
        except BaseException as fault:
            raise _refusal(fault, "a text") from None


class PackageDecoder:
    """The package gives the text, and the tokens' spellings give the bytes."""

    def __init__(self, tokenizer: PackageTokenizer, spelling: TextDecoder, skips: bool) -> None:
        """If it `skips`, special tokens give nothing."""
        self._tokenizer, self._spelling, self._skips = tokenizer, spelling, skips

    def decode(self, ids: Iterable[int]) -> str:
        """The text of some ids."""
        listed = list(ids.tolist() if hasattr(ids, "tolist") else ids)
        self.decode_bytes(listed)  # This refuses a wrong id, which the package would pass over.
        return self._tokenizer.decode(list(map(int, listed)), self._skips)

    def decode_bytes(self, ids: Iterable[int]) -> bytes:
        """The tokens' bytes end to end."""
        return self._spelling.decode_bytes(ids)


def spelled_offsets(spellings: Sequence[bytes], text: str, ids: Iterable[int]) -> list[Span]:
    """Offsets where the package has none. But for spaces, the tokens must spell the text."""
    encoded = text.encode()
    origins = [place for place, letter in enumerate(text) for _ in letter.encode()] + [len(text)]
    spans, at = [], 0
    for id in ids:
        start, spelling = at, spellings[id]
        if not encoded.startswith(spelling, at):
            spelling = spelling.strip()
            while encoded[at : at + 1].isspace() and not encoded.startswith(spelling, at):
                start = at = at + 1
            if not encoded.startswith(spelling, at):
                fault = "this tokenizer changes the text, so its offsets need"
                raise MorfcoreError(f"{fault}: pip install 'tokenizers<1'")
        at += len(spelling)
        spans.append((origins[start], origins[at - 1] + 1 if spelling else origins[start]))
    return spans


def _refusal(fault: BaseException, what: str) -> BaseException:
    """The package raises bare exceptions, and its panics are not even those."""
    if not isinstance(fault, Exception) and type(fault).__name__ != "PanicException":
        return fault
    return MorfcoreError(f"the tokenizers package refuses {what}: {' '.join(str(fault).split())}")
