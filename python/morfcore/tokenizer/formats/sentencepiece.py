"""A unigram pipeline as a ModelProto, and back. Numbers are sentencepiece_model.proto's.

A model that the kernels cannot run, such as one with SentencePiece's defaults, is left to the
sentencepiece package.
"""

import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from morfcore.errors import MorfcoreError
from morfcore.tokenizer.formats.protobuf import field, fields
from morfcore.tokenizer.runtime._units import Pattern, split_units
from morfcore.tokenizer.runtime.patterns import SPACE_SIGN
from morfcore.tokenizer.runtime.pipeline import LOWER_CASE_FORMS, Normalizer
from morfcore.tokenizer.runtime.sentencepiece_package import import_package, processor
from morfcore.tokenizer.types.sentencepiece import SentencePiecePipeline
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UnigramPipeline

PIECE, TRAINER, NORMALIZER = 1, 2, 3  # of ModelProto
TEXT, SCORE, KIND = 1, 2, 3  # of a piece
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, BYTE = 1, 2, 3, 4, 6  # its kinds
ADDED_KINDS = (UNKNOWN, CONTROL, USER_DEFINED)
MODEL_TYPE, VOCAB_SIZE, SPACE_AS_SUFFIX, BYTE_FALLBACK = 3, 4, 24, 35  # of TrainerSpec
ROLE_FIELDS = {"unk": (40, 45), "bos": (41, 46), "eos": (42, 47), "pad": (43, 48)}  # id and text
OWN_FIELDS = {MODEL_TYPE, VOCAB_SIZE, BYTE_FALLBACK, *chain(*ROLE_FIELDS.values())}
NAME, RULES, DUMMY_PREFIX, SQUEEZE_SPACES, ESCAPE_SPACES = 1, 2, 3, 4, 5  # of NormalizerSpec
UNIGRAM = 1
# By the name in the file. SentencePiece ships no rules for NFC.
FORMS = {b"identity": "none", b"nfkc": "nfkc", b"lowercase": "lowercase", b"turkish": "turkish"}


def model_proto(pipeline: UnigramPipeline, roles: Mapping[str, str]) -> bytes:
    """The model file. The pipeline's normal form must be among `FORMS`."""
    kinds = dict.fromkeys(BYTE_TOKENS if pipeline.byte_fallback else [], BYTE)
    # SentencePiece looks for a user's own symbols in the text, and never for control symbols.
    for token, id in pipeline.added.items():
        kinds[token] = CONTROL if id in pipeline.special_ids else USER_DEFINED
    kinds[pipeline.tokens[pipeline.unknown_id]] = UNKNOWN
    pieces = (
        field(TEXT, token.encode()) + field(SCORE, score) + field(KIND, kinds.get(token, NORMAL))
        for token, score in zip(pipeline.tokens, pipeline.scores, strict=True)
    )
    trainer = field(MODEL_TYPE, UNIGRAM) + field(VOCAB_SIZE, len(pipeline.tokens))
    trainer += field(BYTE_FALLBACK, pipeline.byte_fallback)
    for role, (id_field, text_field) in ROLE_FIELDS.items():
        trainer += field(id_field, pipeline.added[roles[role]] if role in roles else -1)
        if role in roles:
            trainer += field(text_field, roles[role].encode())
    normalizer = normalization_rules(pipeline.normalizer.form)
    normalizer += field(DUMMY_PREFIX, pipeline.normalizer.prefix_space)
    normalizer += field(SQUEEZE_SPACES, False) + field(ESCAPE_SPACES, True)
    body = b"".join(field(PIECE, piece) for piece in pieces)
    return body + field(TRAINER, trainer) + field(NORMALIZER, normalizer)


@cache
def normalization_rules(form: str) -> bytes:
    """The start of a NormalizerSpec."""
    if form == "none":
        return field(NAME, b"identity")
    sentencepiece = import_package(f"a unigram model with {form}")
    if form in LOWER_CASE_FORMS:
        with tempfile.TemporaryDirectory() as folder:
            with open(f"{folder}/rules.tsv", "w", encoding="ascii") as table:
                table.write(_lower_case_table(Normalizer(form)))
            normalizer = sentencepiece.SentencePieceNormalizer(rule_tsv=table.name)
    else:
        normalizer = sentencepiece.SentencePieceNormalizer(rule_name=form)
    proto = normalizer.serialized_model_proto()
    rules = dict(fields(dict(fields(bytes(proto)))[NORMALIZER]))[RULES]
    return field(NAME, form.encode()) + field(RULES, rules)


def _lower_case_table(normalizer: Normalizer) -> str:
    capitals = (letter for letter in map(chr, range(sys.maxunicode)) if letter.lower() != letter)
    return "".join(f"{ord(letter):X}\t{ord(normalizer.apply(letter)):X}\n" for letter in capitals)


def _rules_name(rules: Mapping[int, bytes]) -> bytes:
    """The first release gave its lower-casing rules no name of their own."""
    name = rules.get(NAME, b"identity")
    if name != b"user_defined":
        return name
    lower_case = dict(fields(normalization_rules("lowercase")))[RULES]
    return b"lowercase" if rules.get(RULES) == lower_case else name


def parse(proto: bytes) -> UnigramPipeline:
    """The inverse of `model_proto`. Malformed contents raise what indexing them raises."""
    parts = list(fields(proto))
    pieces = [dict(fields(value)) for number, value in parts if number == PIECE]
    trainer, rules = _spec(parts, TRAINER), _spec(parts, NORMALIZER)
    tokens = [piece[TEXT].decode() for piece in pieces]
    kinds = [piece.get(KIND, NORMAL) for piece in pieces]
    if trainer.get(SPACE_AS_SUFFIX) or not rules.get(ESCAPE_SPACES, True):
        fault = f"words do not start with {SPACE_SIGN}, as with treat_whitespace_as_suffix"
        raise MorfcoreError(f"SentencePiece is not supported where {fault}")
    added = {tokens[id]: id for id, kind in enumerate(kinds) if kind in ADDED_KINDS}
    pattern = _pattern([token for token, kind in zip(tokens, kinds, strict=True) if kind == NORMAL])
    form, prefix = FORMS.get(_rules_name(rules)), bool(rules.get(DUMMY_PREFIX, True))
    pipeline = UnigramPipeline(
        tokens,
        added,
        frozenset(added.values()),
        Pattern.METASPACE,
        Normalizer("none", prefix, sign_is_space=True),
        scores=[float(piece.get(SCORE, 0)) for piece in pieces],
        unknown_id=kinds.index(UNKNOWN),
        byte_fallback=bool(trainer.get(BYTE_FALLBACK)),
    )
    is_plain = trainer.get(MODEL_TYPE, UNIGRAM) == UNIGRAM and not rules.get(SQUEEZE_SPACES, True)
    # The package has rules of its own for a user's symbols. In our older files they are special.
    is_plain &= USER_DEFINED not in kinds or trainer.keys() <= OWN_FIELDS
    if form and pattern is not None and is_plain and {NORMAL, BYTE, *ADDED_KINDS}.issuperset(kinds):
        normalizer = Normalizer(form, prefix, sign_is_space=pattern == Pattern.METASPACE)
        return replace(pipeline, pattern=pattern, normalizer=normalizer)
    processor(proto)  # so that any refusal comes now
    # The package decodes a user's own symbols as it does any other piece.
    return replace(
        SentencePiecePipeline(**vars(pipeline), proto=proto),
        added={token: id for token, id in added.items() if SPACE_SIGN not in token},
        special_ids=frozenset(id for id in added.values() if kinds[id] != USER_DEFINED),
    )


def is_own(proto: bytes) -> bool:
    """Whether morfcore wrote the model. SentencePiece's trainer records more of its settings."""
    return MODEL_TYPE in (trainer := _spec(fields(proto), TRAINER)) and trainer.keys() <= OWN_FIELDS


def roles(proto: bytes) -> dict[str, str]:
    """The token that has each role in a model."""
    parts = list(fields(proto))
    pieces, trainer = [value for number, value in parts if number == PIECE], _spec(parts, TRAINER)
    usual = {"unk": 0, "bos": 1, "eos": 2, "pad": -1}
    ids = {role: trainer.get(id_field, usual[role]) for role, (id_field, _) in ROLE_FIELDS.items()}
    return {
        role: dict(fields(pieces[id]))[TEXT].decode()
        for role, id in ids.items()
        if id in range(len(pieces))
    }


def _spec(parts: Iterable[tuple[int, Any]], wanted: int) -> dict[int, Any]:
    return dict(fields(b"".join(value for number, value in parts if number == wanted)))


def _pattern(tokens: list[str]) -> Pattern | None:
    """One that no token crosses, so that splitting by it changes no ids."""
    texts = [token.replace(SPACE_SIGN, " ") for token in tokens]
    for pattern in (Pattern.WORDS, Pattern.JOINED_WORDS, Pattern.METASPACE):
        if all(len(split_units(text, pattern)) == 1 for text in texts):
            return pattern
    return None
