"""Opening a source of any kind as blocks of running text, or of the rows of a word list."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from morfcore.core._strings import count_lines
from morfcore.errors import MorfcoreError, line_error
from morfcore.io import foreign, interlinear
from morfcore.io.files import (
    STANDARD_STREAM,
    Block,
    Path,
    compression,
    display_name,
    numbered_lines,
    read_chunks,
    text_blocks,
    whole_lines,
    with_plain_newlines,
)
from morfcore.io.grid import DELIMITERS, Lines, without_comments
from morfcore.io.interlinear import Tiers
from morfcore.io.settings import SourceSettings
from morfcore.io.summary import warn_of_skipped
from morfcore.io.word_lists import ONE_COLUMN, SEPARATORS, ListLayout

if TYPE_CHECKING:
    from morfcore.io.declared import TextColumn
    from morfcore.io.records import Batch, Records

SAMPLE_LINES = 200
SAMPLE_BYTES = 1 << 20
ARROW_FORMATS = {b"PAR1\x15": "Parquet", b"ARROW1\0": "Arrow", b"\xff\xff\xff\xff": "Arrow stream"}
JSON_SUFFIXES = (".jsonl", ".ndjson")
RECORD_SUFFIXES = (*JSON_SUFFIXES, ".parquet", ".arrow", ".feather")
ENTRIES = ListLayout("\t", optional_count=False, literal=True)  # what a column of entries becomes
EMPTY_CELLS = "rows without a word"
REPLACEMENT = "\ufffd".encode()


class Contents(NamedTuple):
    """What a source holds."""

    kind: str  # in words for the user
    table: ListLayout | None  # None for running text
    blocks: Iterator[Block]


class Opener:
    """Opens one source, and counts what its blocks leave out as they are read."""

    wants_text = False  # whether a word list is of no use to the caller

    def __init__(self, name: str, settings: SourceSettings) -> None:
        self.name, self.settings = name, settings
        self.skipped = Counter[str]()

    def open_file(self, path: Path) -> Contents:
        """A file of any kind."""
        chunks = read_chunks(path)
        start = next(chunks, b"")
        foreign.refuse_binary(start, self.name)
        for signature, kind in ARROW_FORMATS.items():
            if start.startswith(signature):
                return self._open_arrow(path, kind)
        breaks = b"\n\r" if self.settings.utterance_ids else b"\n\r "
        return self.open_lines(self.decode(chain([start], chunks), breaks))

    def decode(self, chunks: Iterable[bytes], breaks: bytes) -> Iterator[Block]:
        """A file's bytes as text."""
        encoding, errors = self.settings.encoding, self.settings.encoding_errors
        for block in text_blocks(chunks, self.name, encoding, errors, breaks, may_replace=True):
            if errors == "replace":
                self.skipped["bytes replaced by U+FFFD"] += block.text.count(REPLACEMENT)
            yield block

    def open_lines(self, blocks: Iterator[Block]) -> Contents:
        """Text of any kind, which its first lines decide."""
        from morfcore.io import declared, layout, pronunciations  # late: `segment` needs none

        name, settings = self.name, self.settings
        lines, blocks = first_lines(with_plain_newlines(blocks))
        refuse_nul(lines, name)
        if not lines:
            return Contents("running text", None, blocks)
        kind = find_interlinear([line for _, line in lines], name, settings)
        if kind is not None:
            return Contents(kind.DESCRIPTION, None, self.sentences(kind, blocks))
        may_be_json = settings.format == "auto" or settings.names_columns()
        if settings.format == "jsonl" or (may_be_json and is_json(lines, name)):
            from morfcore.io.records import from_json_lines

            return self.open_records(from_json_lines(blocks, name, settings), "JSON Lines")
        if not settings.names_columns():
            if text := declared.default_column(lines, settings, self._is_table(), self.wants_text):
                return self._open_column(text, blocks)
            if settings.format == "auto":
                foreign.refuse_markup([line for _, line in lines], name)
            if settings.format == "text" or settings.utterance_ids:
                return Contents("running text", None, blocks)
            if settings.format == "lexicon" or (
                settings.format == "auto" and pronunciations.is_lexicon(lines)
            ):
                words = pronunciations.headwords(whole_lines(blocks, name), self.skipped)
                return Contents("a pronunciation lexicon", ONE_COLUMN._replace(literal=True), words)
            if settings.format != "list":
                layout.refuse_analyses(lines, name)
        return self._open_layout(lines, blocks)

    def sentences(self, kind: interlinear.Format, blocks: Iterable[Block]) -> Iterator[Block]:
        """The text in an interlinear file, a sentence a line."""
        found = kind.read(whole_text(blocks), self.name, Tiers(self.settings.text_tier))
        text = "".join(f"{' '.join(sentence.text.split())}\n" for sentence in found)
        yield Block(text.encode("utf-8", "surrogatepass"), 1)

    def open_records(self, records: "Records", kind: str) -> Contents:
        """A column of text; or of entries, if they have counts or the format is `list`."""
        if self.settings.count_column is not None or self.settings.format == "list":
            rows = map(self._entry_rows, records.batches)
            return Contents(f"{kind}, with words in column {records.column!r}", ENTRIES, rows)
        blocks = self.plain_cells(self._text_of(records.batches))
        return Contents(f"{kind}, with text in column {records.column!r}", None, blocks)

    def plain_cells(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """The text of cells, with one kind of line end."""
        return with_plain_newlines(blocks)

    def _text_of(self, batches: Iterable["Batch"]) -> Iterator[Block]:
        """Cells as the lines of a file."""
        for batch in batches:
            if lines := batch.arrow_lines():
                yield Block(lines, batch.numbers[0])
            elif cells := batch.texts:
                try:
                    text = "\n".join([*cells, ""])
                except TypeError:  # rare, and so not looked for in each cell beforehand
                    text = "\n".join([*map(self.cell_text, batch.numbers, cells), ""])
                yield Block(text.encode("utf-8", "surrogatepass"), batch.numbers[0])

    def skip_titles(self, titles: Sequence[str], may_be_entries: bool = False) -> None:
        """Count the lines above a table."""
        if titles:
            advice = ", which --format list keeps" if may_be_entries else ""
            self.skipped[f"heading lines from {titles[0][:40]!r}{advice}"] += len(titles)

    def _open_layout(self, lines: Lines, blocks: Iterator[Block]) -> Contents:
        from morfcore.io import declared

        found = self._find_layout(without_comments(lines))
        if found is None:
            return Contents("running text", None, blocks)
        if isinstance(found, declared.TextColumn):
            return self._open_column(found, blocks)
        literal = self.settings.format == "list"
        table = found._replace(literal=literal, total_row=not literal)
        number, line = lines[0]
        if line.startswith("sep="):  # Excel's note of the separator
            table = table._replace(first_line=max(table.first_line, number + 1))
        return Contents(f"a {table.describe()}", table, blocks)

    def _open_column(self, column: "TextColumn", blocks: Iterator[Block]) -> Contents:
        from morfcore.io import records

        self.skip_titles(column.grid.titles)
        kind = f"a {SEPARATORS[column.grid.separator]}-separated table"
        return self.open_records(records.from_csv(blocks, self.name, column), kind)

    def _is_table(self) -> bool:
        return self.settings.format != "auto" or plain_suffix(self.name) in (".csv", ".tsv")

    def _find_layout(self, lines: Lines) -> "ListLayout | TextColumn | None":
        from morfcore.io import declared, layout

        if self.settings.names_columns():
            return declared.chosen_columns(lines, self.name, self.settings)
        if self.settings.format == "list":
            return declared.literal_list(lines, self.name)
        table = layout.detect(lines, self.name, self.settings)
        if table is None and self._is_table():
            fault = "this is a table of one column of text, or of uneven rows"
            advice = "choose the column with --column, or all of it with --format text"
            raise MorfcoreError(f"{self.name}: {fault}; {advice}")
        return table

    def _open_arrow(self, path: Path, kind: str) -> Contents:
        from morfcore.io import records

        if path == STANDARD_STREAM or compression(path) or not os.path.isfile(path):
            advice = "which is read only from a file, and not a compressed one"
            raise MorfcoreError(f"{self.name}: this is {kind}, {advice}")
        if self.settings.format not in ("auto", "list", "text"):
            raise MorfcoreError(f"{self.name}: this is {kind}; leave out --format")
        return self.open_records(
            records.from_arrow_file(path, kind, self.name, self.settings), kind
        )

    def cell_text(self, number: int, cell: Any) -> str:
        """A list gives a line for each item, and a missing value nothing."""
        if isinstance(cell, str):
            return cell
        if is_missing(cell):
            self.skipped[EMPTY_CELLS] += 1
            return ""
        if isinstance(cell, list) or getattr(cell, "ndim", 0) == 1:
            return "\n".join(self.cell_text(number, item) for item in cell)
        fault = f"expected text, found {str(cell)[:40]!r}"
        if isinstance(cell, dict) and cell:
            fault += f"; add one of its fields to --column, as in NAME.{list(cell)[-1]}"
        raise line_error(self.name, number, " ".join(fault.split()))

    def _entry_rows(self, batch: "Batch") -> Block:
        """A row of `ENTRIES` for each cell, on the line of the cell's own number."""
        rows: list[str] = []
        counts = batch.counts or [1] * len(batch.texts)
        for number, cell, count in zip(batch.numbers, batch.texts, counts, strict=True):
            rows += [""] * (number - batch.numbers[0] - len(rows))
            if is_missing(cell):
                self.skipped[EMPTY_CELLS] += 1
            else:
                entry = " ".join(self.cell_text(number, cell).split())
                rows.append(" ".join(str(count).split()) + f"\t{entry}")
        first = batch.numbers[0] if rows else 1
        return Block("\n".join([*rows, ""]).encode("utf-8", "surrogatepass"), first)


def first_lines(blocks: Iterator[Block]) -> tuple[Lines, Iterator[Block]]:
    """A sample that does not depend on how a pipe delivers its bytes, and all blocks again."""
    head, size, newlines = [], 0, 0
    for block in blocks:
        head.append(block)
        size, newlines = size + len(block.text), newlines + count_lines(block.text)
        if size >= SAMPLE_BYTES or newlines >= 3 * SAMPLE_LINES:
            break
    start = b"".join(block.text[:SAMPLE_BYTES] for block in head)[:SAMPLE_BYTES]
    start = b"\n".join(start.split(b"\n", 3 * SAMPLE_LINES)[: 3 * SAMPLE_LINES])
    whole_letters = start.decode("utf-8", "ignore").encode()
    lines = list(islice(numbered_lines([Block(whole_letters, 1)]), SAMPLE_LINES))
    return lines, chain(head, blocks)


def whole_text(blocks: Iterable[Block]) -> str:
    """All blocks as one string."""
    return b"".join(block.text for block in blocks).decode("utf-8", "surrogatepass")


def find_interlinear(
    lines: Sequence[str], name: str, settings: SourceSettings
) -> interlinear.Format | None:
    """The kind of interlinear text that a file with these first lines is, if any."""
    if settings.names_columns() or settings.utterance_ids:
        return None
    return interlinear.find_format(lines, name, settings.format)


def refuse_nul(lines: Lines, name: str) -> None:
    """Refuse what was decoded without a fault, and is still no text."""
    if any("\0" in line for _, line in lines):
        fault = "holds NUL bytes, so it is binary, or needs --encoding utf-16-le or utf-16-be"
        raise MorfcoreError(f"{name}: {fault}")


def is_json(lines: Lines, name: str) -> bool:
    """Whether the lines are JSON Lines. Other JSON is refused."""
    start = "".join(line.strip()[:40] for _, line in lines[:3])
    if lines and lines[0][1].strip() != "{" and re.match(r'\{\s*["}]', start):
        return True
    if re.match(r'\{\s*"|\[\s*([{\[]\s*"|"[^"]*("\s*[,\]]|$))', start):
        advice = "write it as JSON Lines, with one object a line"
        raise MorfcoreError(f"{name}: this is a JSON document; {advice}")
    return plain_suffix(name) in JSON_SUFFIXES


def plain_suffix(name: str) -> str:
    """The last suffix that is not a compression's, in lower case."""
    if compression(name):
        name = os.path.splitext(name)[0]
    return os.path.splitext(name)[1].lower()


def is_missing(cell: object) -> bool:
    """Whether a cell is None, NaN or pandas' NA."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>"))


def text_to_segment(path: Path, settings: SourceSettings, breaks: bytes) -> Iterator[Block]:
    """A file's text as it is, or the text in its records.

    Only a name or a setting says that there are records, so that a pipe's lines need not wait.
    """
    opener = Opener(display_name(path), settings)
    has_records = settings.format == "auto" and plain_suffix(opener.name) in RECORD_SUFFIXES
    is_whole = settings.format in ("auto", "text", *interlinear.FORMATS)
    if not has_records and is_whole and settings.column is None:
        chunks = read_chunks(path)
        start = next(chunks, b"")
        foreign.refuse_binary(start, opener.name)
        yield from opener.decode(chain([start], chunks), breaks)
    else:
        contents = opener.open_file(path)
        if contents.table is not None:
            fault = f"this is {contents.kind}, and no column of text"
            if settings.column is not None and contents.table.separator in DELIMITERS:
                fault += "; pass --format text to take the column as text"
            raise MorfcoreError(f"{opener.name}: {fault}")
        yield from contents.blocks
    warn_of_skipped(opener.name, opener.skipped)
