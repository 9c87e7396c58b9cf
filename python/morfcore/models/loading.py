"""The one loader: it opens every kind of model file, and never runs code from one."""

from collections.abc import Iterator
from importlib import import_module
from itertools import chain

from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.files import Block, Path, display_name, read_chunks, text_blocks, with_plain_newlines
from morfcore.models import container, morfessor_text
from morfcore.models.model import Model

KINDS = {
    "unigram": "morfcore.models.unigram:UnigramModel",
    "tagger": "morfcore.models.tagger:TaggerModel",
}
FOREIGN = {
    b"\x80": "a Python pickle; have Morfessor write its text model (-S) instead",
    b"\x1f\x8b": "compressed; its name must end in .gz",
    b"PK\x03\x04": "a zip archive, not a model file",
    b"{": "JSON, not a model file that morfcore reads",
    b"\n\x0e\n\x05<unk>": "a SentencePiece model, which morfcore does not read",
}


def load(path: Path, encoding: str = "utf-8") -> Model:
    """Open a morfcore model, or a text model of Morfessor's in the given encoding."""
    opened = open_model(path, encoding)
    if isinstance(opened, Model):
        return opened
    return morfessor_text.read(opened, display_name(path), Folding())


def open_model(path: Path, encoding: str, errors: str = "strict") -> Model | Iterator[Block]:
    """A binary model, or else the file's text."""
    name, chunks = display_name(path), read_chunks(path)
    first = next(chunks, b"")
    if first and container.SIGNATURE.startswith(first[:5]):
        return from_bytes(b"".join([first, *chunks]), name)
    for signature, kind in FOREIGN.items():
        if first.startswith(signature):
            raise MorfcoreError(f"{name}: this is {kind}")
    if b"\0" in first and b"\0" not in "a".encode(encoding):
        raise MorfcoreError(f"{name}: not a model file: it is binary, or UTF-16 without --encoding")
    return with_plain_newlines(text_blocks(chain([first], chunks), name, encoding, errors, b"\n\r"))


def from_bytes(data: bytes, name: str = "the model") -> Model:
    try:
        header, sections = container.unpack(data)
        if header["kind"] not in KINDS:
            raise MorfcoreError(f"a model of kind {header['kind']!r} needs a newer morfcore")
        module, name_in_module = KINDS[header["kind"]].split(":")
        kind: type[Model] = getattr(import_module(module), name_in_module)
        model = kind.from_sections(sections, Folding(**header["text"]), header["details"])
        model.info()
    except MorfcoreError as fault:
        raise MorfcoreError(f"{name}: {fault}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as fault:
        raise MorfcoreError(f"{name}: the model file is malformed: {fault}") from None
    return model
