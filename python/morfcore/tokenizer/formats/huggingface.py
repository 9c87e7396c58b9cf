"""A pipeline as a tokenizer.json of stock components, and back.

Reading compares each component with those that writing can give, and refuses any other.
"""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import BLANK_AND_WORD, EXPRESSIONS, SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import FORMS, LOWER_CASE_FORMS, Normalizer
from morfcore.tokenizer.types.bpe import BpePipeline
from morfcore.tokenizer.types.native import Json, NativePipeline, byte_level_step, replace_step
from morfcore.tokenizer.types.table import TYPES

LENGTH_RULES = ("truncation", "padding")
MATCHING_FLAGS = ("single_word", "lstrip", "rstrip")
BPE_OPTIONS = ("dropout", "continuing_subword_prefix", "end_of_word_suffix", "ignore_merges")
PRECOMPILED_HINT = (
    "morfcore can extend a tokenizer with these SentencePiece rules, such as XLM-R's,"
    " but encoding with it needs Hugging Face's tokenizers; or name its SentencePiece .model"
)


def describe(pipeline: NativePipeline, separator: int | None) -> Json:
    """The contents of tokenizer.json. `separator` is the id between the texts of a pair."""
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            _added_token(token, id, id in pipeline.special_ids)
            for token, id in pipeline.added.items()
        ],
        "normalizer": _normalizer(type(pipeline), pipeline.normalizer),
        "pre_tokenizer": _pre_tokenizer(pipeline.pattern),
        "post_processor": _template(pipeline, separator),
        "decoder": pipeline.decoder_json(pipeline.normalizer, pipeline.added),
        "model": pipeline.model_json(),
    }


def parse(description: Json) -> NativePipeline:
    """The inverse of `describe`. Malformed contents raise what indexing them raises."""
    kind, model = model_type(description), description["model"]
    pattern, normalizer = find_pattern(description), find_normalizer(description)
    if normalizer is None:
        raise unsupported("normalizer", description["normalizer"])
    if pattern is None:
        raise unsupported("pre_tokenizer", description.get("pre_tokenizer"))
    entries, decoder = description.get("added_tokens", []), description.get("decoder") or {}
    if not kind.accepts_decoder(decoder, normalizer, [entry["content"] for entry in entries]):
        raise unsupported("decoder", decoder)
    for name in filter(description.get, LENGTH_RULES):
        raise MorfcoreError(f"{name} is not supported; to go without it, set it to null")
    for entry in entries:
        flags = [*MATCHING_FLAGS, "normalized"] if description.get("normalizer") else MATCHING_FLAGS
        for flag in filter(entry.get, flags):
            raise MorfcoreError(f"{flag} on the token {entry['content']!r} is not supported")
    opening, closing = _template_ids(description.get("post_processor"))
    ids = token_ids(description)
    if sorted(ids.values()) != list(range(len(ids))):
        raise MorfcoreError("the ids have gaps or repeats")
    pipeline = kind(
        sorted(ids, key=ids.__getitem__),
        {entry["content"]: ids[entry["content"]] for entry in entries},
        frozenset(ids[entry["content"]] for entry in entries if entry["special"]),
        pattern,
        normalizer,
        opening,
        closing,
    )
    return pipeline.with_model(model)


def add_special_token(description: Json, token: str, id: int) -> None:
    """List one more among the added tokens, and in a decoder that names them."""
    kind, normalizer = model_type(description), find_normalizer(description)
    entries = description.setdefault("added_tokens", [])
    added = [entry["content"] for entry in entries]
    if normalizer is not None and description.get("decoder") == kind.decoder_json(
        normalizer, added
    ):
        description["decoder"] = kind.decoder_json(normalizer, [*added, token])
    entries.append(_added_token(token, id, is_special=True))


def model_type(description: Json) -> type[NativePipeline]:
    """The class of the model. Early files do not name their model's type."""
    model = description["model"]
    name = model.get("type") or ("BPE" if "merges" in model else "unk_id" in model and "Unigram")
    classes = {row.pipeline.json_name: row.pipeline for row in TYPES.values()}
    if name not in classes:
        raise MorfcoreError(
            f"the model {name or 'WordPiece'} is not supported; {' and '.join(sorted(classes))} are"
        )
    for option in filter(model.get, BPE_OPTIONS):
        raise MorfcoreError(f"BPE with {option} is not supported")
    return classes[name]


def token_ids(description: Json) -> dict[str, int]:
    """The id of each token, with the added ones."""
    listed = description["model"]["vocab"]
    ids = listed if isinstance(listed, dict) else {row[0]: id for id, row in enumerate(listed)}
    if len(ids) < len(listed):
        raise MorfcoreError("a token is listed twice")
    return {entry["content"]: entry["id"] for entry in description.get("added_tokens", [])} | ids


def find_pattern(description: Json) -> Pattern | None:
    """The pattern that the pre-tokenizer applies, if it is a known one."""
    found = _essentials(description.get("pre_tokenizer"))
    patterns = model_type(description).patterns
    normalizer = find_normalizer(description) or Normalizer()
    for pattern in patterns:
        if pattern == Pattern.METASPACE and not normalizer.sign_is_space:
            continue  # Metaspace would turn the space that stands for a sign into a sign again
        if _essentials(_pre_tokenizer(pattern)) == found:
            return pattern
    return None


def find_normalizer(description: Json) -> Normalizer | None:
    """What the normalizer does, if it is a known one."""
    kind = model_type(description)
    flags = (False, True) if kind.marks_spaces else (False,)
    for fields in product(FORMS, flags, flags):
        if _normalizer(kind, Normalizer(*fields)) == description.get("normalizer"):
            return Normalizer(*fields)
    return None


def unsupported(part: str, component: Json | None) -> MorfcoreError:
    """The error that names a component that is not supported."""
    component = component or {"type": "null"}
    members = next((value for value in component.values() if isinstance(value, list)), [])
    names = [one["type"] for one in members if "type" in one] or [component["type"]]
    hint = f"; {PRECOMPILED_HINT}" if "Precompiled" in names else ""
    return MorfcoreError(f"this {part} is not supported: {' + '.join(names)}{hint}")


def _essentials(component: Any) -> Any:
    """Without what cannot change the ids."""
    if isinstance(component, list):
        return list(map(_essentials, component))
    if not isinstance(component, dict):
        return component
    if component.get("type") == "ByteLevel":
        return byte_level_step(component.get("use_regex", True), component["add_prefix_space"])
    return {key: _essentials(value) for key, value in component.items()}


def _added_token(token: str, id: int, is_special: bool) -> Json:
    flags = dict.fromkeys([*MATCHING_FLAGS, "normalized"], False)
    return {"id": id, "content": token, **flags, "special": is_special}


def _split(pattern: str, kind: str) -> Json:
    return {"type": "Split", "pattern": {kind: pattern}, "behavior": "Isolated", "invert": False}


def _normalizer(kind: type[NativePipeline], normalizer: Normalizer) -> Json | None:
    steps: list[Json] = []
    if normalizer.form in LOWER_CASE_FORMS:
        steps += [replace_step("I", "ı")] if normalizer.form == "turkish" else []
        steps += [replace_step("İ", "i"), {"type": "Lowercase"}]
    elif normalizer.form != "none":
        steps.append({"type": normalizer.form.upper()})
    prefix = [{"type": "Prepend", "prepend": SPACE_SIGN}] if normalizer.prefix_space else []
    if normalizer.sign_is_space:
        steps += [*prefix, replace_step(" ", SPACE_SIGN)]
    elif kind.marks_spaces:
        # Spaces and space signs change places, so that a text that holds the sign comes back.
        steps += [
            replace_step(SPACE_SIGN, f" {SPACE_SIGN}"),
            replace_step(f" (?!{SPACE_SIGN})", SPACE_SIGN, "Regex"),
            replace_step(f" {SPACE_SIGN}", " "),
            *prefix,
        ]
    if len(steps) > 1:
        return {"type": "Sequence", "normalizers": steps}
    return steps[0] if steps else None


def _pre_tokenizer(pattern: Pattern) -> Json:
    if pattern == Pattern.GPT2:
        return byte_level_step(splits=True)
    if pattern in (Pattern.METASPACE, Pattern.BLANKS):
        if pattern == Pattern.METASPACE:
            words: Json = {"type": "Metaspace", "replacement": SPACE_SIGN}
            words |= {"prepend_scheme": "never", "split": True}
        else:
            words = _split(BLANK_AND_WORD, "Regex")
        # The second step keeps the text "<0x41>" from being read as the token of a byte.
        steps = [words, _split("<0x", "String")]
    elif pattern in BpePipeline.patterns:
        steps = [_split(EXPRESSIONS[pattern], "Regex"), byte_level_step(splits=False)]
    else:
        return _split(EXPRESSIONS[pattern], "Regex")
    return {"type": "Sequence", "pretokenizers": steps}


def _template(pipeline: NativePipeline, separator: int | None) -> Json | None:
    def specials(ids: Sequence[int], type_id: int) -> list[Json]:
        return [{"SpecialToken": {"id": pipeline.tokens[id], "type_id": type_id}} for id in ids]

    opening, closing = pipeline.opening, pipeline.closing
    between = [] if separator is None else [separator]
    names = {id: pipeline.tokens[id] for id in (*opening, *between, *closing)}
    if not names:
        return None
    first = [*specials(opening, 0), {"Sequence": {"id": "A", "type_id": 0}}]
    second = [{"Sequence": {"id": "B", "type_id": 1}}, *specials(closing, 1)]
    return {
        "type": "TemplateProcessing",
        "single": first + specials(closing, 0),
        "pair": first + specials(between, 0) + second,
        "special_tokens": {
            name: {"id": name, "ids": [id], "tokens": [name]} for id, name in names.items()
        },
    }


def _template_ids(processor: Mapping[str, Any] | None) -> tuple[list[int], list[int]]:
    if processor is None or processor["type"] == "ByteLevel":
        return [], []
    if processor["type"] != "TemplateProcessing":
        raise unsupported("post_processor", dict(processor))
    sides: list[list[int]] = [[]]
    for item in processor["single"]:
        if "Sequence" in item:
            sides.append([])
        else:
            sides[-1] += processor["special_tokens"][item["SpecialToken"]["id"]]["ids"]
    opening, closing = sides
    return opening, closing
