"""A tokenizer that gets more tokens. Its file is edited, so its components and ids stay."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.tokenizer.formats import folder, huggingface
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer, tokens_of_merges
from morfcore.tokenizer.trainers.candidates import Alphabet
from morfcore.tokenizer.trainers.counting import Splitting

# What training takes SentencePiece's usual normalizer and pre-tokenizer to do.
LIKE_SENTENCEPIECE = Normalizer("nfkc", prefix_space=True, sign_is_space=True)


class Base:
    """A tokenizer.json with byte-level BPE or a unigram model, and the config beside it."""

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
        with folder.reading(path, "a tokenizer.json with its config"):
            self._config = dict(json.loads(contents.get(folder.CONFIG, b"{}")))
            self._role_map = dict(json.loads(contents.get(folder.ROLE_MAP, b"{}")))
            self._description = json.loads(contents[folder.DESCRIPTION])
            self._model = self._description["model"]
            self.type = huggingface.model_type(self._description)
            self.ids = huggingface.token_ids(self._description)
            self.size = max(self.ids.values()) + 1
            self._added = [entry["content"] for entry in self._description.get("added_tokens", [])]
            self.splitting = self._splitting()
            if self.type == "bpe":
                self.merges = huggingface.merge_pairs(self._model)
                folder.require_tokens(tokens_of_merges(self.merges), self.ids)
            else:
                self._read_unigram()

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

    def add_merges(self, merges: Sequence[tuple[str, str]]) -> None:
        """New merges come last, so they only join tokens that the old ones would have given."""
        new_ids = {"".join(pair): id for id, pair in enumerate(merges, self.size)}
        self._model["vocab"] = dict(sorted((self.ids | new_ids).items(), key=lambda item: item[1]))
        self._model["merges"] = [" ".join(pair) for pair in (*self.merges, *merges)]

    def add_tokens(self, scores: Mapping[str, float]) -> None:
        """Added tokens that follow the model's own join them, or they would lose their ids."""
        rows = self._model["vocab"]
        later = sorted(self.ids.keys() - self.scores.keys(), key=self.ids.__getitem__)
        rows += [[token, 0.0] for token in later] + [list(row) for row in scores.items()]

    def files(self, config: Mapping[str, Any]) -> dict[str, bytes]:
        """The folder's contents by name."""
        self._model["type"] = "BPE" if self.type == "bpe" else "Unigram"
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
        if self.type == "unigram" and "Metaspace" in json.dumps(self._description["pre_tokenizer"]):
            return Splitting(Pattern.WORDS, LIKE_SENTENCEPIECE, self._added)
        part = "pre_tokenizer" if pattern is None else "normalizer"
        raise huggingface.unsupported(part, self._description.get(part))

    def _read_unigram(self) -> None:
        self.scores = {str(token): float(score) for token, score in self._model["vocab"]}
        if len(self.ids) < self.size:
            raise MorfcoreError("the ids have gaps or repeats")
        drops_blanks = self.splitting.normalizer == LIKE_SENTENCEPIECE
        # A character that would be unknown is priced as its bytes, which makes it worth a token.
        self.alphabet = Alphabet(banned=r"\s\s|[\t\r\n]" if drops_blanks else "")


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
