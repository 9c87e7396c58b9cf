"""Telling what kind of file a source of words is, from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from morfcore._rows import split_row
from morfcore.errors import MorfcoreError, line_error
from morfcore.words.notations import COUNTED, parse_entry, possible_columns

SAMPLE_LINES = 200
MOST_TITLE_LINES = 10
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space", ":": "colon"}
WORD_HEADERS = re.compile(r"(word|token|type|term|form|word[ _]?form)s?", re.IGNORECASE)
COUNT_HEADERS = re.compile(r"counts?|freq\.?|frequency|occurrences|n", re.IGNORECASE)
RANK_HEADERS = re.compile(r"|rank|id|index|no\.?|#", re.IGNORECASE)
SURE_RANKS = 30  # rows; so many numbers that rise by one are no counts
# Wider than what passes as a count, so that a bad count is refused and not taken for a word.
NUMBER = re.compile(r"[-+]?\d[\d.,'\s]*(?:[eE][-+]?\d+)?%?")
BAD_COUNT = re.compile(r"\d|#|(nan|n/?a|null|none|inf(inity)?)$", re.IGNORECASE)
RULE = re.compile(r"[-=+|:\s]+")
COMMENT = re.compile(r'"?#(?:\s|#|$)|sep=.$')
NUMBERED_TEXT = (
    "holds numbers beside phrases; pass --utterance-ids if they number the lines, --format list if"
    " they are counts, or --format text to read them as text"
)
SENTENCE_MARKS = re.compile(r"[,;!?。，、！？；។။།]")


class AmbiguousList(MorfcoreError):
    """A word list for certain, but with more than one column that may hold the counts."""


class Table(NamedTuple):
    """The columns of a word list."""

    separator: str = " "  # a space stands for any run of white space
    columns: int = 2
    word_column: int = 1
    count_column: int | None = 0
    optional_count: bool = True
    quotes: bool = False
    first_line: int = 1
    header: str = ""  # the last of the lines above the first

    def describe(self) -> str:
        if self.count_column is None:
            kind = "word list without counts"
        else:
            kind = f"word list with counts in column {self.count_column + 1}"
        if self.columns > 2:
            kind += f", words in column {self.word_column + 1}"
        if self.separator != " ":
            kind += f", {SEPARATORS[self.separator]}-separated"
        return kind + (f", below the heading {self.header[:40]!r}" if self.header else "")


class Row(NamedTuple):
    number: int
    line: str
    fields: list[str]

    def numbers(self) -> list[int]:
        return [i for i, field in enumerate(self.fields) if NUMBER.fullmatch(field)]


def detect(lines: Sequence[tuple[int, str]], name: str, surely_list: bool) -> Table | None:
    """The columns of a word list, or None for running text. Other files are refused by name."""
    lines = [(number, line[:1000]) for number, line in lines if not COMMENT.match(line)]
    if not lines:
        return Table(" ", 1, 0, None)
    if not surely_list:
        refuse_analyses(lines, name)
    for separator in SEPARATORS:
        if any(separator in line for _, line in lines) or separator == " ":
            table = _with_columns(_rows(lines, separator), separator, name, surely_list)
            if table:
                return table
    if not surely_list:
        _refuse_numbers(lines, name)
    return _one_column(lines, surely_list)


def _rows(lines: Sequence[tuple[int, str]], separator: str) -> list[Row]:
    quotes = _uses_quotes([line for _, line in lines], separator)
    rows = (Row(number, line, split_row(line, separator, quotes)) for number, line in lines)
    return [row for row in rows if row.fields]


def _uses_quotes(lines: Sequence[str], separator: str) -> bool:
    """Outside CSV, quotation marks are mostly part of the words."""
    return separator in ",;" or _most(['"' in line for line in lines])


def _most(answers: Sequence[bool], share: float = 0.5) -> bool:
    return sum(answers) > share * len(answers)


def _with_columns(rows: list[Row], separator: str, name: str, surely_list: bool) -> Table | None:
    wide = [row for row in rows if len(row.fields) > 1]
    if not wide or (separator != " " and not _most([len(row.fields) > 1 for row in rows], 0.4)):
        return None
    # Counted from the end, so that in a short file a title loses a tie.
    columns = Counter(len(row.fields) for row in reversed(wide)).most_common(1)[0][0]
    full = [row for row in wide if len(row.fields) == columns]
    votes = Counter(column for row in full for column in row.numbers())
    numeric = [column for column, count in votes.most_common() if 2 * count >= len(full)]
    if not numeric:
        return _named_column(rows, columns, separator)
    fitting = [row for row in full if numeric[0] in row.numbers()]
    start = _first_of_body(rows, fitting, numeric[0], separator)
    titles, body = rows[:start], rows[start:]
    spaced = separator in " :"
    if (
        start > MOST_TITLE_LINES
        or len(fitting) <= sum(len(row.fields) > 1 for row in body) / 2
        or (spaced and not surely_list and not _is_more_than_chance(fitting, titles, columns))
    ):
        return None
    header = titles[-1].fields if titles and len(titles[-1].fields) >= columns else []
    word = _word_column(fitting, numeric, header)
    if word is None:
        return None
    if not surely_list and _most([len(row.fields[word].split()) > 2 for row in fitting]):
        if spaced:
            return None
        raise MorfcoreError(f"{name}: {NUMBERED_TEXT}")
    count = _count_column(fitting, [column for column in numeric if column != word], header, name)
    optional = separator == " " and any(len(row.fields) == 1 and not row.numbers() for row in body)
    quotes = _uses_quotes([row.line for row in rows], separator)
    heading = titles[-1].line.strip() if titles else ""
    return Table(separator, columns, word, count, optional, quotes, body[0].number, heading)


def _is_more_than_chance(fitting: list[Row], titles: list[Row], columns: int) -> bool:
    """A few sentences may have numbers in the same place too."""
    if columns == 2:
        return len(fitting) >= len(titles)
    words = columns - len(fitting[0].numbers())
    return words <= 2 and len(fitting) > max(len(titles), words)


def _first_of_body(rows: list[Row], fitting: list[Row], column: int, separator: str) -> int:
    """Leading rows are titles, unless rows of their shape stand among the data as well."""

    def shape(row: Row) -> tuple[int, bool, bool]:
        numbers = row.numbers()
        return min(len(row.fields), 3), 0 in numbers, len(row.fields) - 1 in numbers

    start = rows.index(fitting[0])
    usual = {shape(row) for row in rows[start:] if row.numbers() or separator == " "}
    usual.discard((2, False, False))
    for i, row in enumerate(rows[:start]):
        names = (_named(WORD_HEADERS, row.fields), _named(COUNT_HEADERS, row.fields))
        if None not in names and (separator != " " or len(row.fields) == len(fitting[0].fields)):
            return i + 1 + bool(RULE.fullmatch(rows[i + 1].line))
    while start and (shape(rows[start - 1]) in usual or _is_bad_count(rows[start - 1], column)):
        start -= 1
    return start


def _is_bad_count(row: Row, column: int) -> bool:
    return len(row.fields) == 2 > column and bool(BAD_COUNT.match(row.fields[column]))


def _named(pattern: re.Pattern[str], header: list[str]) -> int | None:
    return next((i for i, title in enumerate(header) if pattern.fullmatch(title)), None)


def _word_column(rows: list[Row], numeric: list[int], header: list[str]) -> int | None:
    columns = [[row.fields[i] for row in rows] for i in range(len(rows[0].fields))]
    named = _named(WORD_HEADERS, header)
    if named is not None and named < len(columns) and named not in numeric[:1]:
        return named
    # Words vary more than tags do.
    variety = [
        len({cell for cell in cells if cell and not NUMBER.fullmatch(cell)}) for cells in columns
    ]
    return variety.index(max(variety)) if any(variety) else None


def _count_column(rows: list[Row], numeric: list[int], header: list[str], name: str) -> int | None:
    named = _named(COUNT_HEADERS, header)
    if named in numeric:
        return named
    numeric = [i for i in numeric if not (header and RANK_HEADERS.fullmatch(header[i]))]
    if len(rows) >= SURE_RANKS:
        numeric = [i for i in numeric if not _is_rank([row.fields[i] for row in rows])]
    if len(numeric) > 1:
        numeric = [i for i in numeric if not _is_rank([row.fields[i] for row in rows])] or numeric[
            -1:
        ]
    if len(numeric) > 1:
        numeric = [i for i in numeric if all(row.fields[i].isdigit() for row in rows)] or numeric
    if len(numeric) > 1:
        fault = "several columns hold numbers; put a header above them that names one 'count'"
        raise AmbiguousList(line_error(name, rows[0].number, fault))
    return numeric[0] if numeric else None


def _is_rank(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(b) - int(a) == 1 for a, b in pairwise(cells))


def _named_column(rows: list[Row], columns: int, separator: str) -> Table | None:
    """A table without numbers is told from text by its header."""
    for row in rows[:MOST_TITLE_LINES]:
        word = _named(WORD_HEADERS, row.fields)
        if separator not in " :" and len(row.fields) == columns and word is not None:
            quotes = _uses_quotes([row.line for row in rows], separator)
            return Table(
                separator, columns, word, None, False, quotes, row.number + 1, row.line.strip()
            )
    return None


def _one_column(lines: Sequence[tuple[int, str]], surely_list: bool) -> Table | None:
    padded = (
        mark for mark in ",;" if _most([line.rstrip().endswith(mark) for _, line in lines], 0.9)
    )
    separator = next(padded, " ")
    rows = _rows(lines, separator)
    single = [len(" ".join(row.fields).split()) == len(row.fields) == 1 for row in rows]
    start = single.index(True) if True in single[:MOST_TITLE_LINES] else 0
    if surely_list or not all(single[start:]) or len(rows) - start < 3 * start:
        start = 0
    plain = [
        one and not SENTENCE_MARKS.search(row.fields[0])
        for one, row in zip(single, rows, strict=True)
    ]
    if not (surely_list or _most(plain[start:], 0.7)):
        return None
    words = [row.fields[0] for row in rows[start : start + 2]]
    if len(words) == 2 and WORD_HEADERS.fullmatch(words[0]) and words[0].lower()[:4] == "word":
        start += words[1].lower()[:3] != "wor"  # beside its relatives, it is an entry
    quotes = _uses_quotes([row.line for row in rows], separator)
    heading = rows[start - 1].line.strip() if start else ""
    return Table(separator, 1, 0, None, True, quotes, rows[start].number if rows else 1, heading)


def refuse_analyses(lines: Sequence[tuple[int, str]], name: str) -> None:
    sample = [line for _, line in lines if not COMMENT.match(line)]
    if any(" + " in line for line in sample) and all(map(COUNTED.fullmatch, sample)):
        kind = "a segmentation (count morph + morph), which loads as a model"
    elif _most([_is_annotation(line) for line in sample[:20]]):
        kind = "an annotation file (a word, then its morphs)"
    else:
        return
    raise MorfcoreError(f"{name}: this is {kind}, not a word list or text")


def _is_annotation(line: str) -> bool:
    if any(map(str.isdigit, line.lstrip()[:1] + line.rstrip()[-1:])):
        return False
    return bool(parse_entry(line) or next(possible_columns(line), None))


def _refuse_numbers(lines: Sequence[tuple[int, str]], name: str) -> None:
    """The last guard: a list in a layout that we do not know must not pass for text."""
    tokens = [re.findall(r"\w+", line) for _, line in lines]
    numbers = [sum(map(str.isdecimal, line)) for line in tokens]
    mostly_numbers = _most([n > 0 for n in numbers], 0.6) and 4 * sum(numbers) >= sum(
        map(len, tokens)
    )
    numbered = _most([bool(re.match(r"\s*\d+\s+\S", line)) for _, line in lines], 0.9)
    if numbered and len(lines) > 2:
        raise MorfcoreError(f"{name}: {NUMBERED_TEXT}")
    if mostly_numbers and sum(numbers) > 2:
        raise MorfcoreError(
            f"{name}: holds many numbers, but not in a column of counts; write one 'count word'"
            " a line, or pass --format text to read the numbers as text too"
        )
