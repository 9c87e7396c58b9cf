"""A tokenizer that gets more tokens. Its files are edited, so its components and ids stay."""

import json
import os
import pathlib
import warnings
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.files import Path
from morfcore.tokenizer.formats import folder, huggingface, vocabulary_files
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers import words
from morfcore.tokenizer.trainers.counting import Splitting
from morfcore.tokenizer.types.bpe import UNSUPPORTED_OPTIONS, BpePipeline
from morfcore.tokenizer.types.native import Json, NativePipeline

# The steps of a tokenizer that was converted from SentencePiece, and the form that they imply.
SENTENCEPIECE_FORMS = {"Precompiled": "nfkc", "NFKC": "nfkc", "NFC": "nfc"}
SPACING_STEPS = {"Prepend", "Replace", "Strip", "Metaspace", "WhitespaceSplit", "Digits"}
# SentencePiece's usual rules turn these into spaces, or drop them.
NORMALIZED_AWAY = {*map(chr, [*range(0x20), *range(0x7F, 0xA0), *range(0x200B, 0x2010)])}
NORMALIZED_AWAY |= {*"\u1680\u2028\u2029\ufeff\ufffd"}
LAST_BEFORE_TIMESTAMPS = "<|notimestamps|>"  # in Whisper
WEIGHT_SUFFIXES: tuple[str, ...] = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".h5")
WEIGHT_SUFFIXES += (".msgpack", ".ot", ".onnx", ".gguf", ".tflite", ".index.json")
LONGEST_LETTER = 4  # bytes
LARGEST_COPIED = 1 << 26  # bytes; a larger file is no part of a tokenizer


class BaseTokenizer:
    """A tokenizer.json and the files beside it. The trainer of its type edits `model`."""

    def __init__(self, path: Path) -> None:
        if not os.path.exists(path):
            fault = "no such folder or file; a tokenizer on the Hub must be downloaded first"
            raise MorfcoreError(f"{os.fspath(path)}: {fault}")
        contents = {**folder.read(path), **_files_beside(path)}
        if folder.DESCRIPTION not in contents:
            contents = dict(folder.completed(contents, folder.parse(contents, path)))
        self._path, self._contents = path, contents
        with self.reading():
            self._config = dict(json.loads(contents.get(folder.CONFIG, b"{}")))
            self._role_map = dict(json.loads(contents.get(folder.ROLE_MAP, b"{}")))
            self._description = folder.description_of(contents)
            self.model = self._description["model"]
            self.type = huggingface.model_type(self._description)
            self.is_byte_level = huggingface.is_byte_level(self._description)
            self._entries = self._description["added_tokens"]
            self.ids = huggingface.token_ids(self._description)
            self.size = len(self.ids)
            self._check()
            self.splitting = Splitting(*self._pattern_and_normalizer(), self._added())

    def reading(self) -> AbstractContextManager[None]:
        """A context in which a fault in the file's contents becomes one line that names it."""
        return folder.reading(self._path, "a tokenizer.json with its config")

    def add_special_tokens(self, roles: Mapping[str, str], others: Sequence[str]) -> None:
        """Those that are new get the next ids. An empty token takes a role away."""
        for token in filter(None, [*roles.values(), *others]):
            if token in self._added():
                continue
            if token in self.ids:
                raise MorfcoreError(f"{token!r} is an ordinary token of the tokenizer to extend")
            huggingface.add_special_token(self._description, token, self.size)
            if folder.LISTED_TOKENS in self._config:
                listed = {key: value for key, value in self._entries[-1].items() if key != "id"}
                self._config[folder.LISTED_TOKENS][str(self.size)] = listed
            self.ids[token] = self.size
            self.size += 1
        self.splitting = self.splitting._replace(added=self._added())
        # transformers 4 prefers the map of roles to the config, so both must tell the same.
        _name_special_tokens(self._config, roles, others)
        if self._role_map and (roles or others):
            _name_special_tokens(self._role_map, roles, others)
            self._contents[folder.ROLE_MAP] = folder.json_bytes(self._role_map, indent=2)

    def served_signs(self) -> set[str]:
        """The characters that no new token may hold."""
        texts = [token for token in self.ids if len(token) <= LONGEST_LETTER]
        if self.is_byte_level:
            texts = [BpePipeline.spelling(token).decode(errors="replace") for token in texts]
        spells_all = self.is_byte_level or bool(self.model.get("byte_fallback"))
        signs = words.served_signs([text for text in texts if len(text) == 1], spells_all)
        return signs | NORMALIZED_AWAY if "Precompiled" in self._steps() else signs

    def files(self, config: Mapping[str, Any]) -> dict[str, bytes]:
        """The folder's contents by name. A file that need not change keeps its bytes."""
        self.model["type"] = self.type.json_name
        contents = self._contents | {folder.DESCRIPTION: folder.json_bytes(self._description)}
        if "chat_template" in config:  # transformers would prefer the old one's file.
            contents.pop(folder.CHAT_TEMPLATE, None)
        whole = self._config | dict(config)
        if "tokenizer_class" not in whole and folder.MODEL_CONFIG not in contents:
            usual = folder.usual_roles(self._added())
            roles = {f"{role}_token": token for role, token in usual.items()}
            whole = {**roles, **whole, "tokenizer_class": folder.TOKENIZER_CLASS}
        if whole != json.loads(contents.get(folder.CONFIG, b"{}")):
            contents[folder.CONFIG] = folder.json_bytes(whole, indent=2)
        derived = self._derived_files(contents)
        for name in filter(folder.holds_vocabulary, list(contents)):
            old = contents.pop(name)
            with self.reading():
                new = derived.get(name) or vocabulary_files.updated(name, old, self._description)
            if new is None:
                fault = f"{name} cannot take the new tokens, and is left out"
                warnings.warn(f"{os.fspath(self._path)}: {fault}", MorfcoreWarning, stacklevel=1)
            else:
                contents[name] = new
        return contents

    def _derived_files(self, contents: folder.Contents) -> folder.Contents:
        """Our SentencePiece model or tiktoken's ranks, if the old tokenizer came with them."""
        if not contents.keys() & {folder.SENTENCEPIECE, folder.RANKS}:
            return {}
        pipeline = folder.parse(contents, self._path)
        if not isinstance(pipeline, NativePipeline):
            return {}
        return folder.files_of(pipeline, folder.roles_of(contents, pipeline.added), {})

    def _added(self) -> list[str]:
        return [entry["content"] for entry in self._entries]

    def _steps(self) -> list[str]:
        """The types of the steps that come before the model."""
        parts = (self._description.get("normalizer"), self._description.get("pre_tokenizer"))
        return [step["type"] for part in parts for step in huggingface.steps_of(part)]

    def _check(self) -> None:
        if LAST_BEFORE_TIMESTAMPS in self.ids:
            raise MorfcoreError(
                f"Whisper cannot be extended: it reads every id after {LAST_BEFORE_TIMESTAMPS}"
                " as a timestamp, and so it would read the new ones"
            )
        for option in filter(self.model.get, UNSUPPORTED_OPTIONS):
            raise MorfcoreError(f"BPE with {option} cannot be extended")
        if self.is_byte_level and self.type is not BpePipeline:
            raise MorfcoreError("a byte-level unigram model cannot be extended")

    def _pattern_and_normalizer(self) -> tuple[Pattern, Normalizer]:
        """How training is to see text, so that encoding can reach each token that it learns."""
        description, steps = self._description, self._steps()
        pattern = huggingface.find_pattern(_without_prefix_space(description))
        normalizer = huggingface.find_normalizer(description)
        if pattern is not None and normalizer is not None:
            return pattern, normalizer
        if self.is_byte_level:
            part = "split pattern" if pattern is None else "normalizer"
            raise MorfcoreError(f"it cannot be extended, since morfcore does not know its {part}")
        for step in steps:
            if step not in SPACING_STEPS and step not in SENTENCEPIECE_FORMS:
                raise MorfcoreError(f"it cannot be extended, since training lacks its step {step}")
        if not any(token.startswith(SPACE_SIGN) for token in self.ids):
            raise MorfcoreError("it cannot be extended, since its tokens do not mark spaces")
        form = next(filter(None, map(SENTENCEPIECE_FORMS.get, steps)), "none")
        return Pattern.JOINED_WORDS, Normalizer(form, prefix_space=True, sign_is_space=True)


def check_output(base: Path, output: Path) -> None:
    """Refuse to write over the tokenizer to extend, which a model's new rows are made from."""
    file = os.path.join(base, folder.DESCRIPTION) if os.path.isdir(base) else base
    places = filter(os.path.exists, (os.path.join(output, name) for name in folder.NAMES))
    if os.path.exists(file) and any(os.path.samefile(file, place) for place in places):
        fault = "this would replace the tokenizer to extend; write to another folder"
        raise MorfcoreError(f"{os.fspath(output)}: {fault}")


def _files_beside(path: Path) -> dict[str, bytes]:
    """The other files of a folder, but for a model's weights."""
    if not os.path.isdir(path):
        return {}
    return {
        entry.name: pathlib.Path(entry).read_bytes()
        for entry in sorted(os.scandir(path), key=lambda entry: entry.name)
        if entry.is_file()
        and not (entry.name in folder.NAMES or entry.name.startswith("."))
        and not entry.name.endswith(WEIGHT_SUFFIXES)
        and entry.stat().st_size <= LARGEST_COPIED
    }


def _without_prefix_space(description: Json) -> Json:
    """A space before each text, which RoBERTa's users often ask for, changes no other unit."""
    step = description.get("pre_tokenizer") or {}
    if step.get("type") != "ByteLevel":
        return description
    return description | {"pre_tokenizer": step | {"add_prefix_space": False}}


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
