"""The one loader: it opens every kind of model file, and never runs code from one."""

import os
import re
from collections.abc import Iterator
from itertools import chain, islice

from morfcore.errors import MorfcoreError
from morfcore.io.files import (
    Block,
    Path,
    display_name,
    read_chunks,
    text_blocks,
    with_plain_newlines,
)
from morfcore.io.formats import FORMATS, binary_format
from morfcore.models import container
from morfcore.models.base import BaseModel
from morfcore.models.kinds import unpack_model
from morfcore.models.model import Model, base_of
from morfcore.models.model import from_bytes as from_bytes  # pickles of format 1 name it here

# The first row, after any comments, ends in a category.
TAGGED_ROW = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s*+#.*+)*+\s*\d+[ \t].*\S/(?:PRE|STM|SUF|ZZZ|NON)[ \t]*$", re.MULTILINE
)
# The tokenizers that users may mistake for a model, by their first bytes.
REFUSED = {
    b"{": "JSON, not a model file that morfcore reads",
    b"\n\x0e\n\x05<unk>": "a SentencePiece model, which is a tokenizer and no model of morphs",
}


def load(path: Path, encoding: str = "utf-8") -> Model:
    """Open a model. That never runs code from the file.

    Args:
        path: A morfcore model, an exported lexicon, a segmentation (`count m1 + m2`, with or
            without tags), a pickle of Morfessor 2.0, or FlatCat's archive.
        encoding: That of a model in text.

    Returns:
        The model.

    >>> morfcore.train(WORDS).save("verbs.morf")
    >>> morfcore.load("verbs.morf").segment("talked")
    ['talk', 'ed']
    """
    return Model(as_model(path, encoding))


def as_model(model: Model | Path, encoding: str = "utf-8") -> BaseModel:
    """What the package works with, given a user's model or the name of its file."""
    if not isinstance(model, str | os.PathLike):
        return base_of(model)
    if os.path.isfile(os.path.join(model, "tokenizer.json")):
        fault = "this is a tokenizer's folder and no model of morphs; `encode` applies a tokenizer"
        raise MorfcoreError(f"{display_name(model)}: {fault}")
    opened = open_model_or_text(model, encoding)
    if not isinstance(opened, BaseModel):
        opened = _read_text_model(opened, display_name(model))
    opened.infer_marks()
    return opened


def open_model_or_text(
    path: Path, encoding: str, errors: str = "strict"
) -> BaseModel | Iterator[Block]:
    """A binary model, known by its first bytes; or else the file's text, in blocks of lines."""
    name = display_name(path)
    chunks = read_chunks(path)
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    binary = binary_format(first)
    if binary is FORMATS["model"] or (first and container.SIGNATURE.startswith(first)):
        return unpack_model(container.read_stated_size(chunks), name)
    if binary is FORMATS["pickle"]:
        from morfcore.models.foreign import morfessor_pickle

        found = morfessor_pickle.read(b"".join(chunks), name)
        if not isinstance(found, BaseModel):
            raise MorfcoreError(f"{name}: this pickle holds no Morfessor model")
        return found
    if binary is FORMATS["tar"]:  # FlatCat's archive
        from morfcore.methods.categories import tagged_text

        return tagged_text.read_archive(chunks, name, encoding)
    if binary:
        remedy = f"; {binary.remedy}" if binary is FORMATS["compressed"] else ", not a model file"
        raise MorfcoreError(f"{name}: this is {binary.description}{remedy}")
    for signature, kind in REFUSED.items():
        if first.startswith(signature):
            raise MorfcoreError(f"{name}: this is {kind}")
    if b"\0" in first and not _has_zero_bytes(encoding):
        raise MorfcoreError(f"{name}: not a model file: it is binary, or UTF-16 without --encoding")
    return with_plain_newlines(text_blocks(chunks, name, encoding, errors, b"\n\r"))


def _read_text_model(blocks: Iterator[Block], name: str) -> BaseModel:
    from morfcore.models.foreign import morfessor_text

    first = list(islice(blocks, 1))
    blocks = chain(first, blocks)
    if first and TAGGED_ROW.match(first[0].text):
        from morfcore.methods.categories import tagged_text

        return tagged_text.read(blocks, name)
    return morfessor_text.read(blocks, name)


def _has_zero_bytes(encoding: str) -> bool:
    """Whether ordinary text holds them in an encoding, as it does in UTF-16."""
    return b"\0" in "a".encode(encoding)
