"""The columns of a word list, and counting its rows."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from morfcore.core._counter import WordCounts
from morfcore.core.threads import stream
from morfcore.errors import line_error
from morfcore.io._rows import RowCounter, RowError
from morfcore.io.files import Block, lines_from, whole_lines

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", ":": "colon", " ": "space"}


class ListLayout(NamedTuple):
    """The columns of a word list. The defaults are Morfessor's: a word after an optional count."""

    separator: str = " "  # a space stands for any run of white space
    columns: int = 2
    word_column: int = 1
    count_column: int | None = 0
    optional_count: bool = True
    quotes: bool = False
    first_line: int = 1
    header: str = ""
    titles: tuple[str, ...] = ()  # the lines above the first that name no known column
    literal: bool = False  # every line that can be an entry is one
    total_row: bool = False  # the last row may be a spreadsheet's sum
    counts_last: bool = True  # `talo 12` has a count, also in a list without counts

    def describe(self) -> str:
        """How the list is read, in words for the user."""
        if self.count_column is None:
            kind = "word list without counts"
        else:
            kind = f"word list with counts in column {self.count_column + 1}"
        if self.columns > 2:
            kind += f", words in column {self.word_column + 1}"
        if self.separator != " ":
            kind += f", {SEPARATORS[self.separator]}-separated"
        if self.header:
            kind += f", below the header {self.header[:40]!r}"
        return kind


ONE_COLUMN = ListLayout(columns=1, word_column=0, count_column=None)


def count_rows(
    words: WordCounts, blocks: Iterable[Block], table: ListLayout, name: str, threads: int = 1
) -> Counter[str]:
    """Add a list's entries to `words`. Return the number of skipped rows, by cause."""
    rows = RowCounter(words, table)

    def add(block: Block) -> None:
        try:
            rows.add(block.text)
        except RowError as fault:
            raise line_error(name, block.line + fault.args[0], fault.args[1]) from None

    # One thread decompresses and decodes while another parses.
    body = lines_from(whole_lines(blocks, name), table.first_line)
    stream(body, [lambda block: block] * min(threads, 2), add)
    return Counter(rows.skipped())
