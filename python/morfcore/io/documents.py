"""Files as the documents that a tokenizer encodes: lines, records or whole files."""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, TypeAlias

from morfcore.errors import MorfcoreError
from morfcore.io.contents import EMPTY_CELLS, SAMPLE_BYTES, Contents, is_json, whole_text
from morfcore.io.files import (
    LONGEST_LINE,
    Block,
    Path,
    display_name,
    whole_lines,
    with_plain_newlines,
)
from morfcore.io.grid import Lines, SeveralColumns
from morfcore.io.settings import SourceSettings
from morfcore.io.verbatim import VerbatimOpener
from morfcore.settings import setting

if TYPE_CHECKING:
    from morfcore.io.records import Batch, Records

# Some documents: as strings, or as lines of UTF-8, which need no Python object each.
Documents: TypeAlias = list[str] | bytes


class DocumentSettings(SourceSettings):
    """Where the documents are in a file."""

    left_out = ("count_column", "morpheme_tier", "utterance_ids")

    documents: str = setting(
        "lines",
        str,
        "in plain text, a document is each line without its end, or each file as it is",
        choices=("lines", "files"),
    )


class DocumentOpener(VerbatimOpener):
    """Keeps all text: a word list is lines like any others."""

    wants_text = True

    def __init__(self, path: Path, settings: DocumentSettings) -> None:
        super().__init__(display_name(path), settings, is_file=True)
        self._path, self._is_one_document = path, settings.documents == "files"
        self._records: Records | None = None

    def documents(self) -> Iterator[Documents]:
        """All documents of the file, in order. An empty line or cell is an empty document."""
        try:
            contents = self.open_file(self._path)
        except SeveralColumns as refusal:
            raise refusal.without_counts() from None
        if contents.table is not None:
            advice = "choose the column with --column, or all of it with --format text"
            raise MorfcoreError(f"{self.name}: this is {contents.kind}; {advice}")
        if self._records is not None:
            yield from map(self._texts, self._records.batches)
            if missing := self.skipped.pop(EMPTY_CELLS, 0):
                self.skipped["missing texts, whose rows stay as documents"] = missing
        elif self._is_one_document:
            yield [whole_text(self._within_limit(contents.blocks))]
        else:
            lines = whole_lines(_with_line_feeds(contents.blocks), self.name)
            yield from (block.text for block in lines)

    def open_records(self, records: "Records", kind: str) -> Contents:
        """Keep the records, since their text in blocks does not show where each ends."""
        self._records = records
        return super().open_records(records, kind)

    def shows_structure(self, lines: Lines) -> bool:
        """Only JSON Lines are known by their contents, and not where each file is a document."""
        if self.settings.format == "text" or self._is_one_document:
            return False
        try:
            return is_json(lines, self.name)
        except MorfcoreError as fault:
            raise MorfcoreError(f"{fault}, or take it as text with --format text") from None

    def _texts(self, batch: "Batch") -> list[str]:
        return list(map(self.cell_text, batch.numbers, batch.cells()))

    def _within_limit(self, blocks: Iterator[Block]) -> Iterator[Block]:
        size = 0
        for block in blocks:
            size += len(block.text)
            if size > LONGEST_LINE:
                fault = f"one document passes the limit of {LONGEST_LINE >> 20} MB"
                raise MorfcoreError(f"{self.name}: {fault}; split it, or encode its lines")
            yield block


def _with_line_feeds(blocks: Iterator[Block]) -> Iterator[Block]:
    """A lone CR ends a line only in a file without LF, or parallel texts would fall out of step."""
    head, size = [], 0
    for block in blocks:
        head.append(block)
        size += len(block.text)
        if b"\n" in block.text or size >= SAMPLE_BYTES:
            break
    start = b"".join(block.text for block in head)
    if b"\r" in start and b"\n" not in start:
        yield from with_plain_newlines(chain(head, blocks))
        return
    for text, line in chain(head, blocks):
        yield Block(text.replace(b"\r\n", b"\n") if b"\r" in text else text, line)
