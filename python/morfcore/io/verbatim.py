"""Opening text exactly as it is written, for tokenizers: line ends, markup and source code too."""

from collections.abc import Iterator

from morfcore.errors import MorfcoreError
from morfcore.io.contents import (
    RECORD_SUFFIXES,
    Contents,
    Opener,
    first_lines,
    is_json,
    plain_suffix,
    refuse_nul,
)
from morfcore.io.files import Block
from morfcore.io.grid import Lines
from morfcore.io.settings import SourceSettings

BYTE_ORDER_MARK = "\ufeff".encode()


class VerbatimOpener(Opener):
    """Takes for running text all that is not records, or a word list with counts."""

    def __init__(
        self, name: str, settings: SourceSettings, is_file: bool, plain_lists: bool = False
    ) -> None:
        """`plain_lists` says that one word a line is a list too, and not text."""
        super().__init__(name, settings)
        self.is_file, self.plain_lists = is_file, plain_lists

    def open_lines(self, blocks: Iterator[Block]) -> Contents:
        """Text of any kind, which its name, the settings or its first lines decide."""
        lines, blocks = first_lines(blocks)
        if self._is_declared() or self.shows_structure(lines):
            return super().open_lines(blocks)
        if self.is_file:
            refuse_nul(lines, self.name)
        return Contents("running text", None, _without_byte_order_mark(blocks))

    def plain_cells(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """A cell keeps its own line ends."""
        return blocks

    def shows_structure(self, lines: Lines) -> bool:
        """Whether the first lines show records or a word list."""
        if self.settings.format == "text" or not (self.is_file or self.plain_lists):
            return False
        sample = "".join(f"{line}\n" for _, line in lines).encode()
        try:
            if self.is_file and is_json(lines, self.name):
                return True
            table = Opener(self.name, self.settings).open_lines(iter([Block(sample, 1)])).table
        except MorfcoreError:  # markup and the like, which is no source of words but is text
            return False
        return table is not None and (self.plain_lists or table.count_column is not None)

    def _is_declared(self) -> bool:
        if self.settings.format == "auto" and not self.settings.names_columns():
            return plain_suffix(self.name) in (*RECORD_SUFFIXES, ".csv", ".tsv")
        return self.settings.format != "text" or self.settings.names_columns()


def _without_byte_order_mark(blocks: Iterator[Block]) -> Iterator[Block]:
    if first := next(blocks, None):
        yield first._replace(text=first.text.removeprefix(BYTE_ORDER_MARK))
        yield from blocks
