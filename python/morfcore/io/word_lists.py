"""The columns of a word list, and counting its rows."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from morfcore.core._counter import WordCounts
from morfcore.core.threads import Pool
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
    quotes: bool = False
    first_line: int = 1
    header: str = ""
    titles: tuple[str, ...] = ()  # the lines above the first that name no known column
    literal: bool = False  # every line that can be an entry is one
    total_row: bool = False  # the last row may be a spreadsheet's sum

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


ONE_COLUMN = ListLayout(columns=1, word_column=0, count_column=None, literal=True)
ENTRIES = ListLayout("\t", literal=True)  # the rows that other formats turn their entries into


def count_rows(
    words: WordCounts, blocks: Iterable[Block], table: ListLayout, name: str, threads: int = 1
) -> Counter[str]:
    """Add a list's entries to `words`. Return the number of skipped rows, by cause."""
    rows = RowCounter(words, table)
    add = partial(_add_block, rows, table, name)
    body = lines_from(whole_lines(blocks, name), table.first_line)
    for block in islice(body, 1 if threads > 1 else None):
        add(block)
    if second := next(body, None):
        with Pool([add]) as pool:  # it parses while this thread decompresses and decodes
            pool.stream(chain([second], body), lambda _: None)
    return Counter(rows.skipped())


def has_single_words(head: bytes, table: ListLayout, name: str) -> bool:
    """Whether most entries in the first lines of a list are single words. A bad row is refused."""
    rows = RowCounter(None, table)
    for block in lines_from([Block(head, 1)], table.first_line):
        _add_block(rows, table, name, block)
    return 2 * rows.phrases < rows.entries


def _add_block(rows: RowCounter, table: ListLayout, name: str, block: Block) -> None:
    try:
        rows.add(block.text)
    except RowError as error:
        line, fault = error.args
        remedy = "mend the line" if table.literal else "mend it, or pass --format text for no list"
        if "count '" in fault and not table.literal:
            column = f"--column {table.word_column + 1}"
            remedy = f"write the counts so, or pass --format text {column} for the words alone"
        raise line_error(name, block.line + line, f"{fault}; {remedy}") from None
