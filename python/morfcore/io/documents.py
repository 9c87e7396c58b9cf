"""Files as the documents that a tokenizer encodes: lines, records or whole files."""

from collections.abc import Iterator
from typing import TypeAlias

from morfcore.io.files import LONGEST_LINE, as_lines
from morfcore.io.inputs import Input
from morfcore.io.settings import SourceSettings
from morfcore.settings import setting

# Some documents: as strings, or as lines of UTF-8, which need no Python object each.
Documents: TypeAlias = list[str] | bytes


class DocumentSettings(SourceSettings):
    """Where the documents are in a file."""

    left_out = ("count_column", "morpheme_tier", "gloss_tier", "translation_tier", "utterance_ids")

    documents: str = setting(
        "lines",
        str,
        "in plain text, a document is each line without its end, or each file as it is",
        choices=("lines", "files"),
    )


def read_documents(file: Input, whole_files: bool) -> Iterator[Documents]:
    """All documents of a file, in order. An empty line or cell is an empty document."""
    contents = file.read()
    if contents.records is not None:
        yield from contents.records
    elif whole_files:
        yield [file.document(contents.blocks, LONGEST_LINE, "split it, or encode its lines")]
    else:
        for text, _ in as_lines(contents.blocks, file.name):
            yield text.replace(b"\r\n", b"\n") if b"\r" in text else text
