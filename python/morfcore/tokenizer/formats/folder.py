"""The files of a tokenizer's folder."""

import json
import os
import re
import warnings
from base64 import b64encode
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from itertools import count
from typing import Any, TypeAlias

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io import files, writing
from morfcore.io.files import Path
from morfcore.tokenizer.formats import huggingface, sentencepiece
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import EXPRESSIONS
from morfcore.tokenizer.runtime.pipeline import Pipeline
from morfcore.tokenizer.types.bpe import BpePipeline
from morfcore.tokenizer.types.native import NativePipeline
from morfcore.tokenizer.types.unigram import UnigramPipeline

Contents: TypeAlias = Mapping[str, bytes]  # of a folder, by name

DESCRIPTION = "tokenizer.json"
CONFIG = "tokenizer_config.json"
MODEL_CONFIG = "config.json"
ADDED_IDS = "added_tokens.json"
SENTENCEPIECE = "unigram.model"  # Llama's loaders would take a tokenizer.model for BPE
RANKS = "ranks.tiktoken"
CHAT_TEMPLATE = "chat_template.jinja"
ROLE_MAP = "special_tokens_map.json"
SAVED_BESIDE = (CHAT_TEMPLATE, ROLE_MAP)  # by transformers, over the config
NAMES = (DESCRIPTION, CONFIG, SENTENCEPIECE, RANKS, *SAVED_BESIDE)
# Some programs read these in place of tokenizer.json. They are never written, so never removed.
OTHER_VOCABULARIES = ("vocab.json", "merges.txt", "vocab.txt", "tokenizer.model")
VOCABULARY_PATTERNS = (
    "vocab.*",
    "merges.txt",
    "*.model",
    "*.model.*",
    "*.tiktoken",
    "tekken*.json",
)
# For these, transformers 5 uses the model's own class of tokenizer, whatever the config names.
FORCED_TYPE = re.compile(rb'"model_type"\s*:\s*"(qwen2|qwen3_5\w*|qwen4_exp|siglip2)"')
# A protocol buffer that starts with a piece, which starts with its text.
SENTENCEPIECE_START = re.compile(rb"\n[\x05-\x7f]\n[\x01-\x7f].{1,127}?\x15", re.DOTALL)
JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(?!(id|text)")')  # not a row of JSON Lines
TOKENIZER_CLASS = "PreTrainedTokenizerFast"  # a model's own class may rebuild the components
LISTED_TOKENS = "added_tokens_decoder"  # With this in the config, transformers ignores ROLE_MAP.
GIVEN_KEYS = ("model_max_length", "chat_template")  # of the config, by the settings of training
ROLE_NAMES = {  # without brackets; the later name wins
    "unk": ("unk",),
    "bos": ("|endoftext|", "s"),
    "eos": ("|endoftext|", "/s"),
    "pad": ("pad",),
    "mask": ("mask",),
    "cls": ("cls",),
    "sep": ("sep",),
}
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


def check_normalization(form: str) -> None:
    """Fail before training if the SentencePiece model's rules cannot be had."""
    if form in sentencepiece.FORMS.values():
        sentencepiece.normalization_rules(form)


def files_of(
    pipeline: NativePipeline, roles: Mapping[str, str], config: Mapping[str, Any]
) -> Contents:
    """The folder's contents. `roles` names special tokens, as in {"eos": "</s>"}."""
    separator = pipeline.added[roles["eos"]] if "eos" in roles else None
    contents = {
        DESCRIPTION: json_bytes(huggingface.describe(pipeline, separator)),
        CONFIG: json_bytes(_own_config(pipeline, roles) | dict(config), indent=2),
    }
    if isinstance(pipeline, BpePipeline):
        contents[RANKS] = b"".join(
            b"%b %d\n" % (b64encode(spelling), id)
            for id, spelling in enumerate(pipeline.spellings())
            if pipeline.tokens[id] not in pipeline.added
        )
    if isinstance(pipeline, UnigramPipeline) and pipeline.normalizer.form in ("none", "nfkc"):
        contents[SENTENCEPIECE] = sentencepiece.model_proto(pipeline, roles)
    return contents


def _own_config(pipeline: Pipeline, roles: Mapping[str, str]) -> dict[str, Any]:
    special = [token for token, id in pipeline.added.items() if id in pipeline.special_ids]
    return {
        "tokenizer_class": TOKENIZER_CLASS,
        **{f"{role}_token": token for role, token in roles.items()},
        "additional_special_tokens": [token for token in special if token not in roles.values()],
        LISTED_TOKENS: {
            id: {"content": token, "normalized": False, "special": id in pipeline.special_ids}
            for token, id in pipeline.added.items()
        },
        "model_input_names": ["input_ids", "attention_mask"],
        "clean_up_tokenization_spaces": False,
    }


def json_bytes(value: object, indent: int | None = None) -> bytes:
    """JSON in UTF-8."""
    return json.dumps(value, ensure_ascii=False, indent=indent).encode()


def check_writable(folder: Path) -> None:
    """Fail now, and not after training, if the folder cannot be written."""
    writing.check_folder(folder, NAMES)


def write(folder: Path, contents: Contents) -> None:
    """No file is replaced until all are written, and none is lost that morfcore did not write.

    Another program's file that is in the way gets a new name.
    """
    check_model_type(folder, contents)
    new = {name: content for name, content in contents.items() if _may_write(folder, name)}
    places = {name: os.path.join(folder, name) for name in (*NAMES, *new)}
    old = {name: _as_stored(place) for name, place in places.items() if os.path.isfile(place)}
    own = _own_names(old)
    obsolete = own - new.keys()
    if CHAT_TEMPLATE not in new and b'"chat_template"' in new.get(CONFIG, b""):
        obsolete |= {CHAT_TEMPLATE} & old.keys()  # transformers would prefer it to the new one.
    changed = obsolete | {name for name in new.keys() & old.keys() if new[name] != old[name]}
    backups = {name: _backup_name(folder, name) for name in sorted(changed - own)}
    new |= {backup: old[name] for name, backup in backups.items()}
    blocks = {name: [content] for name, content in new.items()}
    writing.write_folder(folder, blocks, DESCRIPTION, obsolete)
    if backups:
        fault = f"the files that were in the way are now {', '.join(backups.values())}"
        warnings.warn(f"{os.fspath(folder)}: {fault}", MorfcoreWarning, stacklevel=1)
    others = (name for name in (*OTHER_VOCABULARIES, SENTENCEPIECE, RANKS) if name not in contents)
    if stale := [name for name in others if os.path.exists(os.path.join(folder, name))]:
        fault = f"some programs would read an older tokenizer from {' and '.join(stale)}"
        warnings.warn(f"{os.fspath(folder)}: {fault}", MorfcoreWarning, stacklevel=1)


def _as_stored(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _own_names(old: Contents) -> set[str]:
    """Those of the files that are just as morfcore writes them for their tokenizer."""
    own = set()
    with suppress(MorfcoreError, *MALFORMED):
        if SENTENCEPIECE in old and sentencepiece.is_own(old[SENTENCEPIECE]):
            own.add(SENTENCEPIECE)
    with suppress(MorfcoreError, *MALFORMED):
        config, pipeline = json.loads(old[CONFIG]), parse(old, DESCRIPTION)
        if isinstance(pipeline, NativePipeline):
            given = {key: config[key] for key in config if key in GIVEN_KEYS}
            again = files_of(pipeline, roles_of(old, pipeline.added), given)
            own |= {name for name in again if again[name] == old.get(name)}
            if json.loads(again[CONFIG]) | {LISTED_TOKENS: 0} == config | {LISTED_TOKENS: 0}:
                own.add(CONFIG)  # Release 0.2 listed no tokens, and extending moves keys.
    return own


def _backup_name(folder: Path, name: str) -> str:
    names = (f"{name}.bak{number if number > 1 else ''}" for number in count(1))
    return next(one for one in names if not os.path.lexists(os.path.join(folder, one)))


def check_model_type(folder: Path, contents: Contents) -> None:
    """Refuse a model's folder in which transformers would give this tokenizer other ids."""
    place = os.path.join(folder, MODEL_CONFIG)
    found = FORCED_TYPE.search(read_bytes(place)) if os.path.isfile(place) else None
    if not found or found[0] in contents.get(MODEL_CONFIG, b""):
        return
    if json_bytes(EXPRESSIONS[Pattern.QWEN]) not in contents.get(DESCRIPTION, b""):
        raise MorfcoreError(
            f"{place}: beside a model of type {found[1].decode()}, transformers 5 would split text"
            " as that model does, and give other ids; write the tokenizer to a folder of its own"
        )


def _may_write(folder: Path, name: str) -> bool:
    """A file that only came along with a tokenizer, such as a model's config, replaces none."""
    is_needed = name in (*NAMES, ADDED_IDS) or holds_vocabulary(name)
    return is_needed or not os.path.exists(os.path.join(folder, name))


def holds_vocabulary(name: str) -> bool:
    """Whether a file of this name, unlike tokenizer.json, would be outdated by added tokens."""
    return any(fnmatch(name, pattern) for pattern in VOCABULARY_PATTERNS)


def is_tokenizer(path: Path) -> bool:
    """Whether it is a folder, or starts like a tokenizer.json or a SentencePiece model."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return os.path.isdir(path)
    start = next(files.read_chunks(path), b"")
    return bool(JSON_START.match(start) or SENTENCEPIECE_START.match(start))


def read(path: Path) -> Contents:
    """The files of a folder; or a tokenizer.json or a SentencePiece model, as a folder names it."""
    if not os.path.isdir(path):
        content = read_bytes(path)
        return {DESCRIPTION if JSON_START.match(content) else SENTENCEPIECE: content}
    places = {name: os.path.join(path, name) for name in NAMES}
    contents = {name: read_bytes(place) for name, place in places.items() if os.path.isfile(place)}
    if DESCRIPTION not in contents:
        raise MorfcoreError(f"{os.fspath(path)}: this folder has no {DESCRIPTION}")
    return contents


def description_of(contents: Contents) -> dict[str, Any]:
    """tokenizer.json, with the tokens that only the config lists, since transformers adds them."""
    description: dict[str, Any] = json.loads(contents[DESCRIPTION])
    entries = description.setdefault("added_tokens", [])
    known = {entry["content"] for entry in entries}
    listed = json.loads(contents.get(CONFIG, b"{}")).get(LISTED_TOKENS, {})
    entries += [
        huggingface.added_token(listed[id]["content"], int(id), is_special=False) | listed[id]
        for id in sorted(listed, key=int)
        if listed[id]["content"] not in known
    ]
    return description


def parse(contents: Contents, path: Path) -> Pipeline:
    """What some files describe. `path` names them in messages."""
    with reading(path, "a tokenizer.json or a SentencePiece model"):
        if DESCRIPTION in contents:
            return huggingface.parse(description_of(contents))
        pipeline = sentencepiece.parse(contents[SENTENCEPIECE])
        pipeline.check()
    return pipeline


def completed(contents: Contents, pipeline: Pipeline) -> Contents:
    """With the files that transformers needs, where a single file was opened."""
    if DESCRIPTION in contents and CONFIG in contents:
        return contents
    roles = usual_roles(pipeline.added)
    if not isinstance(pipeline, NativePipeline):
        return {CONFIG: json_bytes(_own_config(pipeline, roles), indent=2), **contents}
    return {**files_of(pipeline, roles, {}), **contents}


def usual_roles(added: Collection[str]) -> dict[str, str]:
    """The roles that the names of special tokens suggest, such as <mask> or [MASK]."""
    named = {token.strip("<>[]").lower(): token for token in added}
    return {
        role: named[name] for role, names in ROLE_NAMES.items() for name in names if name in named
    }


def roles_of(contents: Contents, added: Collection[str]) -> dict[str, str]:
    """The token that has each role, as the files say, or else as the tokens' names suggest."""
    config = json.loads(contents.get(CONFIG, b"{}"))
    if LISTED_TOKENS not in config:
        config |= json.loads(contents.get(ROLE_MAP, b"{}"))
    roles = usual_roles(added)
    if DESCRIPTION not in contents and SENTENCEPIECE in contents:
        others = {role: roles[role] for role in roles.keys() - sentencepiece.ROLE_FIELDS}
        return others | sentencepiece.roles(contents[SENTENCEPIECE])
    named = {role: config[key] for role in ROLE_NAMES if (key := f"{role}_token") in config}
    if config.get("tokenizer_class") == TOKENIZER_CLASS:  # Only a model's own class has defaults.
        roles = {}
    for role, token in named.items():
        roles[role] = token["content"] if isinstance(token, dict) else token
    return {role: token for role, token in roles.items() if token}


def read_bytes(path: Path) -> bytes:
    """A whole file, decompressed."""
    return b"".join(files.read_chunks(path))


@contextmanager
def reading(path: Path, expected: str) -> Iterator[None]:
    """Turn a fault in a file's contents into one line that names the file."""
    try:
        yield
    except MorfcoreError as fault:
        raise MorfcoreError(f"{files.display_name(path)}: {fault}") from None
    except MALFORMED:
        raise MorfcoreError(f"{files.display_name(path)}: damaged, or not {expected}") from None
