"""A tokenizer that gets more tokens. Its file is edited, so its components and ids stay."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.tokenizer.formats import folder, huggingface
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers.counting import Splitting

# What training takes SentencePiece's usual normalizer and pre-tokenizer to do.
LIKE_SENTENCEPIECE = Normalizer("nfkc", prefix_space=True, sign_is_space=True)


class Base:
    """A tokenizer.json and the config beside it. The trainer of its type edits `model`."""

    def __init__(self, path: Path) -> None:
        if not os.path.exists(path):
            fault = "no such folder or file; a tokenizer on the Hub must be downloaded first"
            raise MorfcoreError(f"{os.fspath(path)}: {fault}")
        contents = folder.read(path)
        if folder.DESCRIPTION not in contents:
            contents = folder.completed(contents, folder.parse(contents, path))
        self._path = path
        self._derived = contents.keys() & {folder.SENTENCEPIECE, folder.RANKS}
        self._others = {name: contents[name] for name in folder.SAVED_BESIDE if name in contents}
        with self.reading():
            self._config = dict(json.loads(contents.get(folder.CONFIG, b"{}")))
            self._role_map = dict(json.loads(contents.get(folder.ROLE_MAP, b"{}")))
            self._description = json.loads(contents[folder.DESCRIPTION])
            self.model = self._description["model"]
            self.type = huggingface.model_type(self._description)
            self.ids = huggingface.token_ids(self._description)
            self.size = max(self.ids.values()) + 1
            self._added = [entry["content"] for entry in self._description.get("added_tokens", [])]
            self.splitting = self._splitting()

    def reading(self) -> AbstractContextManager[None]:
        """A context in which a fault in the file's contents becomes one line that names it."""
        return folder.reading(self._path, "a tokenizer.json with its config")

    def add_special_tokens(self, roles: Mapping[str, str], others: Sequence[str]) -> None:
        """Those that are new get the next ids. An empty token takes a role away."""
        for token in filter(None, [*roles.values(), *others]):
            if token in self._added:
                continue
            if token in self.ids:
                raise MorfcoreError(f"{token!r} is an ordinary token of the tokenizer to extend")
            huggingface.add_special_token(self._description, token, self.size)
            self._added.append(token)
            self.ids[token] = self.size
            self.size += 1
        self.splitting = self.splitting._replace(added=self._added)
        # transformers 4 prefers the map of roles to the config, so both must tell the same.
        _name_special_tokens(self._config, roles, others)
        if self._role_map:
            _name_special_tokens(self._role_map, roles, others)
            self._others[folder.ROLE_MAP] = folder.json_bytes(self._role_map, indent=2)

    def files(self, config: Mapping[str, Any]) -> dict[str, bytes]:
        """The folder's contents by name."""
        self.model["type"] = self.type.json_name
        roles = {f"{role}_token": token for role, token in folder.usual_roles(self._added).items()}
        if "chat_template" in config:  # transformers would prefer the old one's file
            self._others.pop(folder.CHAT_TEMPLATE, None)
        whole = {**roles, **self._config, **config, "tokenizer_class": folder.TOKENIZER_CLASS}
        contents = {
            **self._others,
            folder.DESCRIPTION: folder.json_bytes(self._description),
            folder.CONFIG: folder.json_bytes(whole, indent=2),
        }
        return contents | self._derived_files(contents, whole)

    def _derived_files(
        self, contents: folder.Contents, config: Mapping[str, Any]
    ) -> dict[str, bytes]:
        """The SentencePiece model or tiktoken's ranks, if the old tokenizer came with them."""
        if not self._derived:
            return {}
        named = {role: config.get(f"{role}_token", "") for role in folder.ROLE_NAMES}
        roles = {role: token for role, token in named.items() if token in self._added}
        written = folder.files_of(folder.parse(contents, self._path), roles, {})
        return {name: written[name] for name in self._derived if name in written}

    def _splitting(self) -> Splitting:
        pattern = huggingface.find_pattern(self._description)
        normalizer = huggingface.find_normalizer(self._description)
        if pattern is not None and normalizer is not None:
            return Splitting(pattern, normalizer, self._added)
        if self.type.marks_spaces and "Metaspace" in json.dumps(self._description["pre_tokenizer"]):
            return Splitting(Pattern.WORDS, LIKE_SENTENCEPIECE, self._added)
        part = "pre_tokenizer" if pattern is None else "normalizer"
        raise huggingface.unsupported(part, self._description.get(part))


def _name_special_tokens(
    config: dict[str, Any], roles: Mapping[str, str], others: Sequence[str]
) -> None:
    """Tell transformers of them. Its version 5 gave the list of others a new name."""
    config |= {f"{role}_token": token or None for role, token in roles.items()}
    if others:
        is_renamed = isinstance(config.get("extra_special_tokens"), list)
        key = "extra_special_tokens" if is_renamed else "additional_special_tokens"
        listed = config.get(key) or []
        config[key] = [*listed, *(token for token in others if token not in listed)]
