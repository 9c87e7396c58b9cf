"""A pipeline as a tokenizer.json of stock components, and back.

Reading compares each component with those that writing can give. A file with any other is left to
the tokenizers package.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import BLANK_AND_WORD, EXPRESSIONS, SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import FORMS, LOWER_CASE_FORMS, Normalizer, Pipeline
from morfcore.tokenizer.runtime.tokenizers_package import PackageTokenizer
from morfcore.tokenizer.types.bpe import BpePipeline
from morfcore.tokenizer.types.huggingface import HuggingFacePipeline
from morfcore.tokenizer.types.native import Json, NativePipeline, byte_level_step, replace_step
from morfcore.tokenizer.types.table import TYPES

LENGTH_RULES = ("truncation", "padding")
MATCHING_FLAGS = ("single_word", "lstrip", "rstrip")


def describe(pipeline: NativePipeline, separator: int | None) -> Json:
    """The contents of tokenizer.json. `separator` is the id between the texts of a pair."""
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            added_token(token, id, id in pipeline.special_ids)
            for token, id in pipeline.added.items()
        ],
        "normalizer": _normalizer(type(pipeline), pipeline.normalizer),
        "pre_tokenizer": _pre_tokenizer(pipeline.pattern),
        "post_processor": _template(pipeline, separator),
        "decoder": pipeline.decoder_json(pipeline.normalizer, pipeline.added),
        "model": pipeline.model_json(),
    }


def parse(description: Json) -> Pipeline:
    """The inverse of `describe`, checked. Malformed contents raise what indexing them raises.

    Truncation and padding are left out, as transformers leaves them out unless it is asked.
    """
    with suppress(MorfcoreError):
        if native := _native_pipeline(description):
            native.check()
            return native
    pipeline = package_pipeline(description)
    pipeline.check()
    return pipeline


def _native_pipeline(description: Json) -> NativePipeline | None:
    """The pipeline for the kernels, if they have all of its components."""
    kind = model_type(description)
    pattern, normalizer = find_pattern(description), find_normalizer(description)
    if pattern is None or normalizer is None:
        return None
    entries, decoder = description.get("added_tokens", []), description.get("decoder") or {}
    if not kind.accepts_decoder(decoder, normalizer, [entry["content"] for entry in entries]):
        return None
    flags = [*MATCHING_FLAGS, "normalized"] if description.get("normalizer") else MATCHING_FLAGS
    if any(entry.get(flag) for entry in entries for flag in flags):
        return None
    ids = token_ids(description)
    pipeline = kind(
        sorted(ids, key=ids.__getitem__),
        {entry["content"]: ids[entry["content"]] for entry in entries},
        frozenset(ids[entry["content"]] for entry in entries if entry["special"]),
        pattern,
        normalizer,
        *_template_ids(description.get("post_processor")),
    )
    return pipeline.with_model(description["model"])


def package_pipeline(description: Json) -> HuggingFacePipeline:
    """The pipeline that the tokenizers package runs."""
    model, entries = description["model"], description.get("added_tokens", [])
    text = json.dumps(description | dict.fromkeys(LENGTH_RULES))
    tokens = PackageTokenizer(text).tokens()
    ids = {token: id for id, token in enumerate(tokens)}
    added = {entry["content"]: ids[entry["content"]] for entry in entries}
    return HuggingFacePipeline(
        tokens,
        added,
        frozenset(added[entry["content"]] for entry in entries if entry["special"]),
        Pattern.WORDS,
        Normalizer(),
        *_template_ids(description.get("post_processor")),
        description=text,
        unknown_id=model.get("unk_id", ids.get(model.get("unk_token"))),
        is_byte_level=is_byte_level(description),
        byte_fallback=bool(model.get("byte_fallback")),
        inner_prefix=model.get("continuing_subword_prefix") or "",
        final_suffix=model.get("end_of_word_suffix") or "",
    )


def add_special_token(description: Json, token: str, id: int) -> None:
    """List one more among the added tokens, and in a decoder that names them."""
    kind, normalizer = model_type(description), find_normalizer(description)
    entries = description.setdefault("added_tokens", [])
    added = [entry["content"] for entry in entries]
    if normalizer is not None and description.get("decoder") == kind.decoder_json(
        normalizer, added
    ):
        description["decoder"] = kind.decoder_json(normalizer, [*added, token])
    entries.append(added_token(token, id, is_special=True))


def model_type(description: Json) -> type[NativePipeline]:
    """The class of the model. Early files do not name their model's type."""
    model = description["model"]
    name = model.get("type") or ("BPE" if "merges" in model else "unk_id" in model and "Unigram")
    classes = {row.pipeline.json_name: row.pipeline for row in TYPES.values()}
    if name not in classes:
        known = " and ".join(sorted(classes))
        raise MorfcoreError(f"its model is {name or 'WordPiece'}; only {known} can be extended")
    return classes[name]


def token_ids(description: Json) -> dict[str, int]:
    """The id of each token, with the added ones."""
    listed = description["model"]["vocab"]
    ids = listed if isinstance(listed, dict) else {row[0]: id for id, row in enumerate(listed)}
    added = {entry["content"]: entry["id"] for entry in description.get("added_tokens", [])}
    if len(ids) < len(listed):
        raise MorfcoreError("a token is listed twice")
    ids = added | ids
    if sorted(ids.values()) != list(range(len(ids))):
        raise MorfcoreError("the ids have gaps or repeats")
    return ids


def steps_of(component: Json | None) -> Iterator[Json]:
    """A component itself or, for a sequence, the steps in it."""
    if component is not None and component["type"] == "Sequence":
        for member in next(value for value in component.values() if isinstance(value, list)):
            yield from steps_of(member)
    elif component is not None:
        yield component


def is_byte_level(description: Json) -> bool:
    """Whether tokens are written with one letter for each byte."""
    parts = (description.get("normalizer"), description.get("pre_tokenizer"))
    return any(step["type"] == "ByteLevel" for part in parts for step in steps_of(part))


def find_pattern(description: Json) -> Pattern | None:
    """The pattern that the pre-tokenizer applies, if it is a known one."""
    found = _id_relevant(description.get("pre_tokenizer"))
    patterns = model_type(description).patterns
    normalizer = find_normalizer(description) or Normalizer()
    for pattern in patterns:
        if pattern == Pattern.METASPACE and not normalizer.sign_is_space:
            continue  # Metaspace would turn the space that stands for a sign into a sign again
        if _id_relevant(_pre_tokenizer(pattern)) == found:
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


def _id_relevant(component: Any) -> Any:
    """Without what cannot change the ids."""
    if isinstance(component, list):
        return list(map(_id_relevant, component))
    if not isinstance(component, dict):
        return component
    if component.get("type") == "ByteLevel":
        return byte_level_step(component.get("use_regex", True), component["add_prefix_space"])
    if component.get("behavior") == "Removed" and component.get("invert"):
        expression = component["pattern"].get("Regex")
        if expression in EXPRESSIONS.values():  # Nothing lies between its matches.
            return _split(expression, "Regex")
    return {key: _id_relevant(value) for key, value in component.items()}


def added_token(token: str, id: int, is_special: bool) -> Json:
    """An entry of the list of added tokens, which matches just its own text."""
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
    elif pattern == Pattern.SMOLLM:
        steps = [{"type": "Digits", "individual_digits": True}, byte_level_step(splits=True)]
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


def _template_ids(processor: Json | None) -> tuple[list[int], list[int]]:
    """The ids that a post-processor puts before and after one text."""
    opening: list[int] = []
    closing: list[int] = []
    for step in steps_of(processor):
        if step["type"] in ("BertProcessing", "RobertaProcessing"):
            opening, closing = [step["cls"][1], *opening], [*closing, step["sep"][1]]
        elif step["type"] == "TemplateProcessing":
            sides: list[list[int]] = [[]]
            for item in step["single"]:
                if "Sequence" in item:
                    sides.append([])
                else:
                    sides[-1] += step["special_tokens"][item["SpecialToken"]["id"]]["ids"]
            before, after = sides
            opening, closing = before + opening, closing + after
        elif step["type"] != "ByteLevel":
            raise MorfcoreError(f"the post_processor {step['type']} is not supported")
    return opening, closing
