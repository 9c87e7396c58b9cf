"""Hugging Face's tokenizers package, 0.x or 1.x, which runs the files that the kernels do not."""

import json
import secrets
from collections.abc import Sequence
from typing import Any

from morfcore.errors import MorfcoreError

INSTALLING = "pip install 'morfcore[tokenizers]'"


class PackageTokenizer:
    """The package's tokenizer of a tokenizer.json, without its template. Threads may share it."""

    def __init__(self, description: str, allow_special: bool = True) -> None:
        """Unless `allow_special`, the names of special tokens are encoded as other text is."""
        try:
            import tokenizers
        except ImportError:
            raise MorfcoreError(f"this kind of tokenizer needs: {INSTALLING}") from None
        if not allow_special:
            description = _with_secret_names(description)
        self._options = {"add_special_tokens": False}
        try:
            loaded = tokenizers.Tokenizer.from_str(description)
            if hasattr(loaded, "compile"):  # from 1.0 on
                loaded, self._options["encode_special_tokens"] = loaded.compile(), not allow_special
            else:
                loaded.encode_special_tokens = not allow_special
        except BaseException as fault:
            raise _refusal(fault, "this file") from None
        self._loaded = loaded

    def tokens(self) -> list[str]:
        """The token of each id; an empty one where the ids have a gap."""
        ids = self._loaded.get_vocab().values()
        if max(ids, default=0) > 2 * len(ids):
            raise MorfcoreError("most ids have no token")
        return [self._loaded.id_to_token(id) or "" for id in range(max(ids, default=-1) + 1)]

    def encode(self, text: str) -> Sequence[int]:
        """The ids of a text."""
        try:
            ids: Sequence[int] = self._loaded.encode(text, **self._options).ids
        except BaseException as fault:
            raise _refusal(fault, "a text") from None
        return ids

    def decode(self, ids: Sequence[int], skip_special_tokens: bool) -> str:
        """The text of some ids."""
        return str(self._loaded.decode(ids, skip_special_tokens=skip_special_tokens))


def _with_secret_names(description: str) -> str:
    """A unigram model would find the special tokens among its own, so no text may name them."""
    parsed: dict[str, Any] = json.loads(description)
    if not isinstance(parsed["model"]["vocab"], list):
        return description
    secret, names = secrets.token_hex(8), {}
    for entry in parsed.get("added_tokens", []):
        if entry["special"]:
            entry["content"] = names.setdefault(entry["content"], f"{secret}{entry['id']}")
    rows = parsed["model"]["vocab"]
    parsed["model"]["vocab"] = [(names.get(token, token), score) for token, score in rows]
    return json.dumps(parsed)


def _refusal(fault: BaseException, what: str) -> BaseException:
    """The package raises bare exceptions, and its panics are not even those."""
    if not isinstance(fault, Exception) and type(fault).__name__ != "PanicException":
        return fault
    return MorfcoreError(f"the tokenizers package refuses {what}: {' '.join(str(fault).split())}")
