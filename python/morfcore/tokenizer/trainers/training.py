"""From text and settings to a tokenizer: the path of the API and of the commands."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from morfcore.core.progress import Observer
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import Source
from morfcore.settings import refuse_others
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.trainers.counting import TrainingData
from morfcore.tokenizer.trainers.extending import BaseTokenizer, check_output
from morfcore.tokenizer.trainers.job import TokenizerJob
from morfcore.tokenizer.trainers.settings import (
    ROLES,
    TokenizerSettings,
)
from morfcore.tokenizer.types.table import TYPES

SETTING_GROUPS = (TokenizerSettings, SourceSettings)


def train_files(
    source: Source,
    output: Path | None,
    options: Mapping[str, Any],
    threads: int | None,
    observer: Observer,
) -> folder.Contents:
    """Learn a tokenizer. With `output`, its files are written too."""
    refuse_others(options, "train_tokenizer", *SETTING_GROUPS)
    settings = TokenizerSettings.pick(options)
    if output is not None:
        folder.check_writable(output)
    config = _given_config(settings)
    corpus = TrainingData(
        source, SourceSettings.pick(options), settings.weights, settings.temperature
    )
    job = TokenizerJob(corpus, settings, settings.normalize, thread_count(threads), observer)
    if settings.extend is None:
        if output is not None:
            folder.check_model_type(output, {})
        pipeline = import_module(TYPES[settings.type].trainer).train(job)
        files = folder.files_of(pipeline, settings.roles(), config)
    else:
        if output is not None:
            check_output(settings.extend, output)
        base = _prepared(BaseTokenizer(settings.extend), settings, options)
        import_module(TYPES[base.type.name].trainer).extend(job, base)
        files = base.files(config)
    if output is not None:
        folder.write(output, files)
    return files


def _prepared(
    base: BaseTokenizer, settings: TokenizerSettings, given: Mapping[str, Any]
) -> BaseTokenizer:
    """The tokenizer to extend, with the special tokens that are given, and not the default ones."""
    if given.get("type", base.type.name) != base.type.name:
        raise MorfcoreError(f"the tokenizer to extend is {base.type.name}; leave out the type")
    settings.replace(type=base.type.name)  # refuses what does not apply to that type
    if "unk_token" in given:
        raise MorfcoreError("unk_token does not apply with extend, which keeps the tokenizer's own")
    roles = {role: given[f"{role}_token"] for role in ROLES if f"{role}_token" in given}
    base.add_special_tokens(roles, settings.special_tokens)
    if settings.vocab_size <= base.size:
        fault = f"vocab_size is the new total, so it must be above {base.size:,}"
        raise MorfcoreError(f"with extend, {fault}, and not {settings.vocab_size:,}")
    return base


def _given_config(settings: TokenizerSettings) -> dict[str, Any]:
    """What the settings add to the config for transformers."""
    config: dict[str, Any] = {}
    if settings.max_length is not None:
        config["model_max_length"] = settings.max_length
    if settings.chat_template is not None:
        with folder.reading(settings.chat_template, "a chat template in UTF-8"):
            template = folder.read_bytes(settings.chat_template).decode("utf-8-sig")
        config["chat_template"] = template.replace("\r\n", "\n")
    return config
