"""The first lines of a file as rows and columns, and the refusal that lists the columns."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from morfcore.errors import MorfcoreError
from morfcore.io._rows import split_row
from morfcore.io.columns import list_columns
from morfcore.io.files import LONGEST_LINE
from morfcore.io.word_lists import ListLayout

Lines: TypeAlias = Sequence[tuple[int, str]]  # with their numbers, and without blank ones

DELIMITERS = "\t;,|"  # the separators of CSV; white space and colons part only word lists
COMMENT = re.compile(r'"?#+ |sep=.$|;;;(\s|$)')
RULE = re.compile(r"[-=+|:\s]+")  # under the header of a Markdown table
# Wider than what passes as a count, so that a bad count is refused and not taken for a word.
NUMBER = re.compile(r"[-+]?\d[\d.,'\s]*(?:[eE][-+]?\d+)?%?")
CHOOSE_COLUMN = "choose the words or the text with --column"
CHOOSE_COUNTS = ", and any counts with --count-column"


class SeveralColumns(MorfcoreError):
    """A table in which the user must choose the words or the counts."""

    def without_counts(self) -> "SeveralColumns":
        """The refusal for a command that takes no counts."""
        return SeveralColumns(str(self).removesuffix(CHOOSE_COUNTS))


class Row(NamedTuple):
    """A line of a file, cut into fields."""

    number: int
    line: str
    fields: list[str]

    def has_number(self, column: int) -> bool:
        """Whether the row has this column, with a number in it."""
        return column < len(self.fields) and NUMBER.fullmatch(self.fields[column]) is not None


class Grid(NamedTuple):
    """The first rows of a table."""

    separator: str
    quotes: bool  # cells may be quoted as in CSV
    width: int
    body: list[Row]
    header: Row | None = None
    titles: tuple[str, ...] = ()  # the lines above the body that might have been entries
    first_line: int = 1  # the number of the first line below the titles and the header

    def below(self, size: int, has_header: bool) -> "Grid":
        """The grid whose first `size` rows are titles, and the last of those perhaps a header."""
        if size == 0:
            return self
        above, body = self.body[:size], self.body[size:]
        first_line = above[-1].number + 1
        header = above.pop() if has_header else None
        if body and RULE.fullmatch(body[0].line):
            first_line = body.pop(0).number + 1
        titles = tuple(row.line.strip() for row in above if not RULE.fullmatch(row.line))
        return self._replace(body=body, header=header, titles=titles, first_line=first_line)

    def names(self) -> list[str]:
        """The name of each column, or an empty string."""
        return self.header.fields if self.header else [""] * self.width

    def examples(self) -> list[str]:
        """A cell of each column."""
        return next((row.fields for row in self.body if len(row.fields) >= self.width), [])

    def cells(self, column: int) -> list[str]:
        """A column's cells, in the rows that have every column."""
        return [row.fields[column] for row in self.body if column < len(row.fields) == self.width]

    def numeric_columns(self) -> list[int]:
        """The columns that mostly hold numbers."""
        columns = range(self.width)
        return [at for at in columns if share(map(NUMBER.fullmatch, self.cells(at))) >= 0.5]

    def named(self, pattern: re.Pattern[str], columns: Iterable[int]) -> int | None:
        """The first of the columns that has such a name."""
        names = self.names()
        return next((at for at in columns if pattern.fullmatch(names[at])), None)

    def word_list(self, word_column: int, count_column: int | None) -> ListLayout:
        """How to read the file as a word list with these columns."""
        has_bare_words = any(len(row.fields) == 1 and not row.has_number(0) for row in self.body)
        return ListLayout(
            separator=self.separator,
            columns=self.width,
            word_column=word_column,
            count_column=count_column,
            optional_count=has_bare_words and self.separator == " ",
            quotes=self.quotes,
            first_line=self.first_line,
            header=self.header.line.strip() if self.header else "",
            titles=self.titles,
        )

    def refusal(self, name: str) -> SeveralColumns:
        """The one refusal of a table: it lists the columns, and names the options that choose."""
        fault = f"this is a table with the columns {list_columns(self.names(), self.examples())}"
        advice = CHOOSE_COLUMN
        if self.numeric_columns():
            advice += CHOOSE_COUNTS
        elif not self.header:
            advice += ", or all of it with --format text"
        return SeveralColumns(f"{name}: {fault}; {advice}")


def share(answers: Iterable[object]) -> float:
    """The share of answers that are true; 0 if there are none."""
    counted = Counter(map(bool, answers))
    return counted[True] / max(counted.total(), 1)


def without_comments(lines: Lines) -> Lines:
    """The lines that say what a file is."""
    return [(number, line) for number, line in lines if not COMMENT.match(line)]


def split_lines(lines: Lines, separator: str) -> Grid:
    """The rows that are not empty, in a grid as wide as most of those with several fields."""
    # Outside CSV, quotation marks are mostly part of the words.
    quotes = separator in ",;" or share('"' in line for _, line in lines) > 0.5
    rows = [Row(number, line, split_row(line, separator, quotes)) for number, line in lines]
    if separator in DELIMITERS and any(line.count('"') % 2 for _, line in lines):
        rows = csv_rows(lines, separator) or rows  # a quoted cell may hold line breaks
    rows = [row for row in rows if row.fields]
    # Counted from the end, so that in a short file a title loses a tie.
    widths = Counter(len(row.fields) for row in reversed(rows) if len(row.fields) > 1)
    return Grid(separator, quotes, max(widths, key=widths.__getitem__, default=1), rows)


def csv_reader(lines: Iterable[str], separator: str, quotes: bool) -> Any:
    """A strict reader of CSV whose cells may be as long as our lines."""
    import csv

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    return csv.reader(
        lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )


def csv_rows(lines: Lines, separator: str) -> list[Row]:
    """The rows, if the lines are well-formed CSV. The last may be cut off within a cell."""
    import csv

    reader = csv_reader((f"{line}\n" for _, line in lines), separator, quotes=True)
    rows, start = [], 0
    try:
        for fields in reader:
            rows.append(Row(*lines[start], [field.strip() for field in fields]))
            start = reader.line_num
    except csv.Error:
        is_cut_off = reader.line_num == len(lines) and len(rows) > 1
        is_a_word = f'{separator}"{separator}' in f"{separator}{lines[start][1]}{separator}"
        if is_a_word or not is_cut_off:
            return []
    return rows
