"""The first lines of a file as rows and columns, below any title and header."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise, takewhile
from typing import NamedTuple

from morfcore.io._rows import split_row
from morfcore.io.word_lists import ListLayout

SAMPLE_LINES = 200
MOST_TITLES = 10
COMMENT = re.compile(r'"?#+ |sep=.$')  # the second is Excel's note of the separator
RULE = re.compile(r"[-=+|:\s]+")  # under the header of a Markdown table
# Wider than what passes as a count, so that a bad count is refused and not taken for a word.
NUMBER = re.compile(r"[-+]?[0-9][0-9.,'\s]*(?:[eE][-+]?[0-9]+)?%?")
COUNT_OR_GAP = re.compile(r"(?i)\b\d|^(nan|n/?a|null|none|inf)$")
TAG = re.compile(r"[A-Z]+[0-9]?|[-_.]*|(?i:noun|verb|adj|adv|pron|[nva])")
WORD_NAMES = re.compile(r"(?i)(word|token|term|form|word[ _]?form|morph)s?")
COUNT_NAMES = re.compile(r"(?i)counts?|freq\.?|frequency|occurrences|n")
NOT_COUNT_NAMES = re.compile(
    r"(?i)|#|no\.?|(.*_)?(rank|id|index|label|class|score|rating|stars|year|len|length|level)"
)
TEXT_NAMES = re.compile(r"(?i)(.*_)?(text|sentence|content|title|body)")


class Row(NamedTuple):
    """A line of a file, cut into fields."""

    number: int
    line: str
    fields: list[str]

    def has_name(self, names: Collection[str]) -> bool:
        """Whether a field is one of `names`, which are case-folded."""
        return any(field.casefold() in names for field in self.fields)

    def is_header(self) -> bool:
        """Whether a field is a usual name of a column, and none is a number."""
        usual = (WORD_NAMES, COUNT_NAMES, NOT_COUNT_NAMES, TEXT_NAMES)
        fields = [field for field in self.fields if len(field) > 1]  # N is also a tag
        is_named = any(name.fullmatch(field) for name in usual for field in fields)
        return is_named and not self.has_number()

    def has_number(self) -> bool:
        """Whether any field is one."""
        return any(map(NUMBER.fullmatch, self.fields))


class Grid:
    """The rows that one separator makes of a file's first lines.

    Attributes:
        width: The commonest number of fields, among the rows that have several.
        numeric: The columns that hold a number in most rows of that width.
        body: The rows below the titles and the header.
        regular: Those of them that have that width, and a number in each of those columns.
        header: The row that names the columns, if any.
        titles: The lines above the body that might have been entries.
    """

    def __init__(self, head: bytes, separator: str, names: Collection[str] = ()) -> None:
        """`names` are case-folded names of columns, by which the header is found."""
        lines = first_lines(head)
        self.separator = separator
        # Outside CSV, quotation marks are mostly part of the words.
        self.quotes = separator in ",;" or most('"' in line for _, line in lines)
        self.body = self._rows(lines)
        # A list may begin with any number of words that have no count.
        several = [row for row in self.body if len(row.fields) > 1]
        if not several and separator == " ":
            several = self._rows(first_lines(head, rb"\S[ \t]+\S"))
        # They are counted from the end, so that in a short file a title loses a tie.
        widths = Counter(len(row.fields) for row in reversed(several))
        self.width = max(widths, key=widths.__getitem__, default=1)
        full = [row for row in several if len(row.fields) == self.width]
        full = list(filter(Row.has_number, full)) or full
        self.numeric = [
            at for at in range(self.width) if most(NUMBER.fullmatch(row.fields[at]) for row in full)
        ]
        size, has_header = self._find_heading(names)
        above, self.body = self.body[:size], self.body[size:]
        self.first_line = 2 if head.removeprefix(b"\xef\xbb\xbf").startswith(b"sep=") else 1
        if above:
            has_rule = self.body and RULE.fullmatch(self.body[0].line)
            self.first_line = (self.body.pop(0) if has_rule else above[-1]).number + 1
        self.header = above[-1] if has_header else None
        if self.header and (len(self.header.fields) == 1 or not self.body):
            self.width, self.numeric = len(self.header.fields), []
        if self.header and (self.header.is_header() or self.header.has_name(names)):
            above.pop()  # any other might be an entry, so it is counted as a title
        self.titles = tuple(row.line.strip() for row in above if not RULE.fullmatch(row.line))
        self.regular = list(filter(self._is_regular, self.body))

    def names(self) -> list[str]:
        """The name of each column, or an empty string."""
        names = self.header.fields if self.header else []
        return names + [""] * (self.width - len(names))

    def first_row(self) -> list[str]:
        """The cells of the first regular row, by which a message shows the columns."""
        return self.regular[0].fields if self.regular else []

    def cells(self, column: int) -> list[str]:
        """A column's cells, in the regular rows."""
        return [row.fields[column] for row in self.regular if column < len(row.fields)]

    def is_table(self) -> bool:
        """Whether most rows have the same several columns, or there is only their header."""
        return self.width > 1 and (2 * len(self.regular) > len(self.body) or not self.body)

    def has_words(self, column: int) -> bool:
        """Whether most cells of a column are single words."""
        return most(len(cell.split()) == 1 for cell in self.cells(column))

    def word_columns(self) -> list[int]:
        """The columns that may hold a list's words: the one named so, or those without tags."""
        others = [at for at in range(self.width) if at not in self.numeric]
        untagged = [at for at in others if not all(map(TAG.fullmatch, self.cells(at)))]
        return self.named(WORD_NAMES, others) or untagged or others

    def count_columns(self) -> list[int]:
        """The columns that may hold counts: the one named so, or those without ranks or shares."""
        if named := self.named(COUNT_NAMES, self.numeric):
            return named
        others = self.named(NOT_COUNT_NAMES, self.numeric) if self.header else []
        numeric = [at for at in self.numeric if at not in others]
        whole = [at for at in numeric if not any("." in cell for cell in self.cells(at))] or numeric
        return [at for at in whole if min(self.steps(at), default=0) <= 0] or whole

    def list_columns(self) -> tuple[int, int | None] | None:
        """The column of a list's words and that of any counts, unless either has a rival."""
        words, counts = self.word_columns(), self.count_columns()
        if len(words) != 1 or len(counts) > 1:
            return None
        return words[0], counts[0] if counts else None

    def steps(self, column: int) -> set[int]:
        """By how much the whole numbers of a column differ from one row to the next."""
        values = [int(cell) for cell in self.cells(column) if re.fullmatch(r"[0-9]{1,19}", cell)]
        return {second - first for first, second in pairwise(values)}

    def named(self, pattern: re.Pattern[str], columns: Iterable[int]) -> list[int]:
        """Those of the columns that have such a name."""
        names = self.names()
        return [at for at in columns if pattern.fullmatch(names[at])]

    def word_list(self, word_column: int, count_column: int | None) -> ListLayout:
        """How to read the file as a word list with these columns."""
        return ListLayout(
            separator=self.separator,
            columns=self.width,
            word_column=word_column,
            count_column=count_column,
            quotes=self.quotes,
            first_line=self.first_line,
            header=self.header.line.strip() if self.header else "",
            titles=self.titles,
            total_row=True,
        )

    def _rows(self, lines: Iterable[tuple[int, str]]) -> list[Row]:
        rows = (Row(at, line, split_row(line, self.separator, self.quotes)) for at, line in lines)
        return [row for row in rows if row.fields]

    def _is_regular(self, row: Row) -> bool:
        is_full = len(row.fields) == self.width
        return is_full and all(NUMBER.fullmatch(row.fields[at]) for at in self.numeric)

    def _find_heading(self, names: Collection[str]) -> tuple[int, bool]:
        """The number of rows above the first entry, and whether the last of them is a header."""
        top = self.body[: MOST_TITLES + 1]
        for at, row in enumerate(top):
            if row.has_name(names):
                return at + 1, True
            if len(row.fields) >= self.width > 1 and (row.is_header() or row.has_number()):
                break  # below this row, the name would be a cell
        if not self.numeric:
            at = next((at for at, row in enumerate(top) if len(row.fields) >= self.width), 0)
            if self.width == 1:
                at = next((at for at, row in enumerate(top) if " " not in row.fields[0]), 0)
            has_header = bool(top) and (top[at].is_header() or self._names_sentences(at))
            return (at + 1, True) if has_header else (0, False)
        above = list(takewhile(lambda row: not self._is_regular(row), top))
        size = len(list(takewhile(lambda row: not self._may_be_entry(row), above)))
        for at, row in enumerate(above):
            if len(row.fields) >= self.width and row.is_header():
                size = max(size, at + 1)
        if not 0 < size <= MOST_TITLES:
            return 0, False
        while size > 1 and RULE.fullmatch(top[size - 1].line):
            size -= 1
        width = len(top[size - 1].fields)
        return size, width == self.width or (width > self.width and self.separator != " ")

    def _names_sentences(self, at: int) -> bool:
        """Whether a row is single words, and each row below it has a phrase."""
        below = [" ".join(row.fields).split() for row in self.body[at + 1 :]]
        are_phrases = most(len(words) > self.width for words in below)
        return are_phrases and all(map(str.isidentifier, self.body[at].fields))

    def _may_be_entry(self, row: Row) -> bool:
        """An entry whose count is bad or missing must not pass for a title."""
        if len(row.fields) == 1:
            is_word = len(row.fields[0].split()) == 1 and not row.fields[0].endswith(":")
            return is_word and (self.separator == " " or self.separator in row.line)
        if self.separator == " " and self.numeric[0] > 0:  # `New York 7`, but not a longer title
            return len(row.fields) <= self.width + 1 and row.fields[-1][:1].isdigit()
        return any(
            COUNT_OR_GAP.search(row.fields[at]) for at in self.numeric if at < len(row.fields)
        )


def first_lines(head: bytes, holding: bytes = rb"\S") -> list[tuple[int, str]]:
    """The first lines that hold a pattern and are no comments, with their numbers."""
    pattern, lines = re.compile(holding), list[tuple[int, str]]()
    number, start = 1, 0
    while len(lines) < SAMPLE_LINES and (found := pattern.search(head, start)):
        number += head.count(b"\n", start, found.start())
        first = head.rfind(b"\n", 0, found.start()) + 1
        start = head.find(b"\n", found.start()) % (len(head) + 1)
        line = head[first:start].decode("utf-8", "replace").removeprefix("\ufeff")
        if line.strip() and not COMMENT.match(line):
            lines.append((number, line))
    return lines


def most(answers: Iterable[object]) -> bool:
    """Whether more than half of the answers are true."""
    return sum(1 if answer else -1 for answer in answers) > 0
