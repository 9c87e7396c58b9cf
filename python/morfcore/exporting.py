"""Writing a model in the formats of other tools."""

import json
import struct
import sys
import tempfile
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from morfcore._counter import WordCounts
from morfcore._render import MarkedText
from morfcore.errors import MorfcoreError
from morfcore.files import Path, write_atomically
from morfcore.methods.job import Job
from morfcore.models.model import Model
from morfcore.models.styles import ALIASES, STYLES
from morfcore.models.unigram import UnigramModel
from morfcore.parallel import thread_count
from morfcore.settings import check_choice
from morfcore.version import __version__
from morfcore.vocabulary import FIRST_BYTE, SPACE, SPACE_ID, SPECIALS, Vocabulary, as_unigram

if TYPE_CHECKING:
    from morfcore.words.reader import Source

# Each format, with the options that apply to it.
FORMATS = {
    "tokenizers": ("size", "text"),
    "sentencepiece": ("size", "text"),
    "morfessor": ("text",),
    "lexicon": (),
    "kaldi": ("style",),
}
KALDI_STYLE = "+m+"


def export(
    model: Model,
    to: str,
    path: Path,
    *,
    size: int | None = None,
    text: "Source | None" = None,
    style: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Write a model as `tokenizers`, `sentencepiece`, `morfessor`, `lexicon` or `kaldi`."""
    check_choice("the format", to, FORMATS)
    for name, value in {"size": size, "text": text, "style": style}.items():
        if value is not None and name not in FORMATS[to]:
            raise MorfcoreError(f"{name} does not apply to the format {to}")
    if "size" in FORMATS[to]:
        tokens = vocabulary(as_unigram(model), size, text, encoding)
        write = _tokenizer_json if to == "tokenizers" else _sentencepiece_model
        content = write(tokens, model.folding.lowercase)
    else:
        if to == "morfessor":
            lines = _text_model(model, text, encoding)
        else:
            lines = _table(model) if to == "lexicon" else _units(model, style or KALDI_STYLE)
        content = "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")
    with write_atomically(path) as file:
        file.write(content)


def vocabulary(
    model: UnigramModel, size: int | None, text: "Source | None", encoding: str = "utf-8"
) -> Vocabulary:
    if text is None:
        return Vocabulary(model, size)
    if size is None:
        raise MorfcoreError("text applies only together with size")
    words = WordCounts(_words(model, text, encoding).items())
    starts = Job(model.folding, thread_count(None)).count_morphs(model.segmenter, words, True)
    return Vocabulary(model, size, dict(starts.items()))


def _words(model: Model, text: "Source", encoding: str) -> dict[str, int]:
    from morfcore.training import count

    folding = {"lowercase": model.folding.lowercase, "letter_separator": model.letter_separator}
    return count(text, threads=None, encoding=encoding, **folding)


def _tokenizer_json(tokens: Vocabulary, lowercase: bool) -> bytes:
    def replace(old: str, new: str) -> dict[str, object]:
        return {"type": "Replace", "pattern": {"String": old}, "content": new}

    folding = [{"type": "Lowercase"}, replace("i\u0307", "i")] if lowercase else []
    flags = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    strip = {"type": "Strip", "content": " ", "start": 1, "stop": 0}
    description = {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [
            {"id": id, "content": token, **flags, "special": True}
            for id, token in enumerate(SPECIALS)
        ],
        # Metaspace would not put its space before a text that starts with one, and so lose that.
        "normalizer": {
            "type": "Sequence",
            "normalizers": [*folding, {"type": "Prepend", "prepend": SPACE}, replace(" ", SPACE)],
        },
        "pre_tokenizer": {
            "type": "Metaspace",
            "replacement": SPACE,
            "prepend_scheme": "never",
            "split": True,
        },
        "post_processor": None,
        "decoder": {
            "type": "Sequence",
            "decoders": [replace(SPACE, " "), {"type": "ByteFallback"}, {"type": "Fuse"}, strip],
        },
        "model": {
            "type": "Unigram",
            "unk_id": 0,
            "byte_fallback": True,
            "vocab": list(zip(tokens.pieces, tokens.scores, strict=True)),
        },
    }
    return json.dumps(description, ensure_ascii=False).encode("utf-8", "replace")


def _sentencepiece_model(tokens: Vocabulary, lowercase: bool) -> bytes:
    """A ModelProto. The numbers are those of the fields in sentencepiece_model.proto."""
    normal, unknown, control, byte = 1, 2, 3, 6
    pieces = []
    for id, (piece, score) in enumerate(zip(tokens.pieces, tokens.scores, strict=True)):
        kind = (
            normal if id >= SPACE_ID else byte if id >= FIRST_BYTE else control if id else unknown
        )
        pieces.append(
            _message({1: _message({1: piece.encode("utf-8", "replace"), 2: score, 3: kind})})
        )
    unigram_model, byte_fallback, pad_id = (
        {3: 1, 4: len(pieces)},
        {35: True},
        {43: SPECIALS.index("<pad>")},
    )
    dummy_prefix, squeeze_spaces, escape_spaces = {3: True}, {4: False}, {5: True}
    normalizer = (
        {1: b"user_defined" if lowercase else b"identity"}
        | dummy_prefix
        | squeeze_spaces
        | escape_spaces
    )
    settings = _message(
        {2: _message(unigram_model | byte_fallback | pad_id), 3: _message(normalizer)}
    )
    # Messages that follow each other merge.
    return b"".join([*pieces, _lowercasing_normalizer() if lowercase else b"", settings])


def _message(fields: Mapping[int, int | float | bytes]) -> bytes:
    """Protocol Buffers' wire format; these few lines spare users its runtime."""

    def varint(number: int) -> bytes:
        return (
            bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)
        )

    def field(number: int, value: int | float | bytes) -> bytes:
        if isinstance(value, bytes):
            return varint(number << 3 | 2) + varint(len(value)) + value
        if isinstance(value, float):
            return varint(number << 3 | 5) + struct.pack("<f", value)
        return varint(number << 3) + varint(value)

    return b"".join(field(*item) for item in fields.items())


def _lowercasing_normalizer() -> bytes:
    try:
        import sentencepiece
    except ImportError:
        raise MorfcoreError(
            "exporting a lower-casing model needs: pip install sentencepiece"
        ) from None
    capitals = (letter for letter in map(chr, range(sys.maxunicode)) if letter.lower() != letter)
    with tempfile.TemporaryDirectory() as folder:
        with open(f"{folder}/rules.tsv", "w", encoding="ascii") as rules:
            rules.writelines(
                f"{ord(letter):X}\t{ord(letter.lower()[0]):X}\n" for letter in capitals
            )
        sentencepiece.set_min_log_level(2)
        return bytes(
            sentencepiece.SentencePieceNormalizer(rule_tsv=rules.name).serialized_model_proto()
        )


def _text_model(model: Model, text: "Source | None", encoding: str) -> Iterable[str]:
    """Words with their cuts. A model that keeps no words gives each morph as one."""
    yield f"# Output from morfcore {__version__}"
    rows = model.training_words()
    if text is not None:
        words = list(_words(model, text, encoding))
        rows = [(1, morphs) for morphs in model.segment_batch(words)]
    for count, morphs in rows:
        yield f"{count} {' + '.join(morphs)}"


def _table(model: Model) -> Iterable[str]:
    yield "morph\tcount"
    for morph, count in sorted(model.lexicon().items(), key=lambda item: -item[1]):
        # Quoted as in CSV, where a reader would otherwise take a quotation mark for its own.
        cell = '"' + morph.replace('"', '""') + '"' if '"' in morph else morph
        yield f"{cell}\t{count}"


def _units(model: Model, name: str) -> Iterable[str]:
    """Each morph, and each letter, in every form that `segment` can write."""
    style = STYLES.get(ALIASES.get(name, name))
    if style is None or name in ("report", "+", " + "):
        raise MorfcoreError(f"units need a style that marks them, not {name!r}")
    morphs = sorted({*model.lexicon(), *"".join(model.lexicon())})
    if model.letter_separator:
        singles = {x for morph in model.lexicon() for x in morph.split(model.letter_separator)}
        morphs = [
            m + end
            for m in sorted({*model.lexicon(), *singles})
            for end in ("", model.letter_separator)
        ]
    after, before = style.glue.split(" ")
    opening, *boundary = style.opening.split(" ")[::-1]
    forms = [(left, right) for left in (opening, before) for right in ("", after)]
    escaped = map(MarkedText(None, style).escaped, morphs)
    return dict.fromkeys([*boundary, *(left + m + right for m in escaped for left, right in forms)])
