"""The one rule: a file is a word list, or text, only where no other reading is plausible.

Three shapes pass: a column of words; a table with one column that can be the words and at most one
that can be their counts; and lines without columns, which are text. Any other table is refused.
"""

import re
from collections.abc import Iterable

from morfcore.errors import MorfcoreError
from morfcore.io.gold import notations
from morfcore.io.grid import DELIMITERS, Grid, Lines, Row, share, split_lines, without_comments
from morfcore.io.grid import SeveralColumns as SeveralColumns
from morfcore.io.settings import SourceSettings
from morfcore.io.word_lists import SEPARATORS, ListLayout

MOST_TITLES = 10
SURE_RANKS = 30  # rows; so many numbers that rise by one are no counts
SURE_LABELS = 8  # rows; in fewer, counts may be as small and even as labels are
HIGHEST_LABEL = 10
SPREAD = 20  # the highest count is at least so many times the lowest, and a measure is not
WORD_NAMES = re.compile(r"(?i)(word|token|type|term|form|word[ _]?form|morph)s?")
COUNT_NAMES = re.compile(r"(?i)counts?|freq\.?|frequency|occurrences|n")
RANK_NAMES = re.compile(r"(?i)|rank|(.*_)?id|index|no\.?|#")
TEXT_NAMES = re.compile(r"(?i)(.*_)?(text|sentence|content|title|body)")
LABEL_NAMES = re.compile(r"(?i)(.*_)?(label|class|score|rating|stars|year|len|length|level)")
KNOWN_NAMES = (WORD_NAMES, COUNT_NAMES, RANK_NAMES, TEXT_NAMES, LABEL_NAMES)
TAG = re.compile(r"[A-Z\W]*|noun|verb|adj|adv|pron")
SENTENCE_MARK = re.compile(r"[^\W\d][,;!?。，、！？；។။།]")
NOT_A_WORD = re.compile(r" |\w[.]$|=\d")
COUNT_OR_GAP = re.compile(r"(?i)\b\d|^(nan|n/?a|null|none|inf)$")


def detect(lines: Lines, name: str, settings: SourceSettings) -> ListLayout | None:
    """The layout of a word list, given a file's first lines; None for running text."""
    lines = without_comments(lines)
    if grid := find_grid(lines, settings.separators() or SEPARATORS):
        word, counts = word_column(grid), count_columns(grid)
        if word is None or are_phrases(grid.cells(word)) or len(counts) > 1:
            raise grid.refusal(name)
        if counts and _are_labels(grid, counts[0]):
            raise grid.refusal(name)
        has_counts = counts and not _are_line_numbers(grid, counts[0])
        return grid.word_list(word, counts[0] if has_counts else None)
    if table := _column_of_words(lines):
        return table
    _refuse_numbered(lines, name)
    return None


def find_grid(lines: Lines, separators: Iterable[str] = SEPARATORS) -> Grid | None:
    """The table that the lines make with the first separator that gives one."""
    for separator in separators:
        grid = split_lines(lines, separator)
        if grid.width == 1:
            continue
        found = _delimited_table(grid) if separator in DELIMITERS else _spaced_list(grid)
        if found and len(found.titles) <= MOST_TITLES:
            return found
    return None


def _delimited_table(grid: Grid) -> Grid | None:
    """Unlike the commas of prose, those of a table have a header, numbers or an even shape."""
    grid = below_heading(grid)
    rows, separator = grid.body, grid.separator
    is_tight = share(re.search(rf"[{separator}](?!\s|$|\d+\s)", row.line) for row in rows) > 0.5
    is_punctuation = separator in ",;" and not is_tight
    if grid.header and _names_columns(grid.header):
        is_sentence = is_punctuation and not all(map(str.isidentifier, grid.names()))
        if not is_sentence and share(separator not in row.line for row in rows) < 0.5:
            return grid
    if is_punctuation and are_phrases([max(row.fields, key=len) for row in rows]):
        return None
    if numeric := grid.numeric_columns():
        is_number = len(numeric) == grid.width and separator != "\t"  # 1,000
        is_table = not is_number and share(row.has_number(numeric[0]) for row in rows) > 0.25
    elif separator == "\t":
        is_table = share(len(list(filter(None, row.fields))) > 1 for row in rows) > 0.8
    else:
        is_even = len(rows) > 1 and share(len(row.fields) == grid.width for row in rows) > 0.9
        is_table = is_even and not is_punctuation
    return grid if is_table else None


def _spaced_list(grid: Grid) -> Grid | None:
    """Spaces and colons part columns only where most lines are numbers beside a word or two."""
    numeric = grid.numeric_columns()
    words = [at for at in range(grid.width) if at not in numeric]
    if not numeric or not 1 <= len(words) <= 2:
        return None
    grid = below_heading(grid)
    has_tags = any(_are_tags(grid, at, words, most_variety=0.3) for at in words)
    if grid.separator == " " and numeric in ([0], [grid.width - 1]) and not has_tags:
        grid = grid._replace(width=2, body=[_in_two(row, numeric == [0]) for row in grid.body])
        numeric = [min(numeric[0], 1)]
    rows = [row for row in grid.body if len(row.fields) > 1 or grid.separator == ":"]
    full = [row for row in rows if len(row.fields) == grid.width and row.has_number(numeric[0])]
    entries = [max(row.fields, key=len) for row in full]
    # A sentence or two may have a number in the same place, as in `Apollo 13 flew`.
    is_too_short = grid.width > 2 and len(full) <= (len(words) if len(numeric) == 1 else 1)
    is_chance = is_too_short or len(full) < len(grid.titles)
    if is_chance or 2 * len(full) <= len(rows) or are_phrases(entries):
        return None
    return grid


def _in_two(row: Row, count_first: bool) -> Row:
    """`7 New York` as a count and one entry."""
    if len(row.fields) <= 2:
        return row
    if count_first:
        return row._replace(fields=[row.fields[0], " ".join(row.fields[1:])])
    return row._replace(fields=[" ".join(row.fields[:-1]), row.fields[-1]])


def below_heading(grid: Grid) -> Grid:
    """The grid below its titles and header."""
    rows, numeric = grid.body, grid.numeric_columns()
    if not numeric:
        at = next((at for at, row in enumerate(rows) if len(row.fields) >= grid.width), 0)
        return grid.below(at + 1, True) if rows and _is_header(rows[at], rows[at + 1 :]) else grid
    size = 0
    while size < len(rows) and not _may_be_entry(rows[size], grid, numeric):
        size += 1
        if len(rows[size - 1].fields) == grid.width and _names_columns(rows[size - 1]):
            break
    width = len(rows[size - 1].fields)
    has_header = width == grid.width or (width > grid.width and grid.separator != " ")
    below = grid.below(size, has_header)
    if below.header and not _names_columns(below.header):  # it might be an entry, so it is counted
        return below._replace(titles=(*below.titles, below.header.line.strip()))
    return below


def _may_be_entry(row: Row, grid: Grid, numeric: list[int]) -> bool:
    """An entry whose count is bad or missing must not pass for a title."""
    if len(row.fields) == 1:
        is_word = len(row.fields[0].split()) == 1 and not row.fields[0].endswith(":")
        return is_word and (grid.separator == " " or grid.separator in row.line)
    if grid.separator == " " and numeric[0] > 0:  # `New York 7`, but not `Word counts of 2024`
        return len(row.fields) <= grid.width + 1 and row.fields[-1][:1].isdigit()
    cells = [row.fields[at] for at in numeric if at < len(row.fields)]
    return any(map(COUNT_OR_GAP.search, cells))


def _names_columns(row: Row) -> bool:
    fields = [field for field in row.fields if len(field) > 1]  # N is also a tag
    is_short = all(len(field.split()) <= 3 for field in fields)
    return is_short and any(names.fullmatch(field) for names in KNOWN_NAMES for field in fields)


def _is_header(row: Row, below: list[Row]) -> bool:
    """Without numbers, a header has a usual name, or is single words above sentences."""
    if any(other.fields[-1:] == row.fields[-1:] for other in below):  # as a tag is repeated
        return False
    are_sentences = share(len(other.line.split()) > 3 for other in below) > 0.8
    return _names_columns(row) or (are_sentences and all(map(str.isidentifier, row.fields)))


def word_column(grid: Grid) -> int | None:
    """The only column that holds more than numbers and tags, or the one that is named so."""
    numeric = grid.numeric_columns()
    others = [at for at in range(grid.width) if at not in numeric]
    if (named := grid.named(WORD_NAMES, others)) is not None:
        has_text = grid.named(TEXT_NAMES, others) is not None  # in `id,type,text`, types are tags
        return None if has_text or _are_tags(grid, named, others, most_variety=0.3) else named
    words = [at for at in others if not _are_tags(grid, at, others, most_variety=0.7)]
    return words[0] if numeric and len(words) == 1 else None


def _are_tags(grid: Grid, column: int, columns: list[int], most_variety: float) -> bool:
    """Tags vary less than another of the columns does, or are in capitals where that is not."""
    cells = set(grid.cells(column)) - {""}
    rivals = [set(grid.cells(at)) for at in columns if at != column]
    if are_phrases(cells):
        return False
    if all(map(TAG.fullmatch, cells)):
        return not all(TAG.fullmatch(cell) for rival in rivals for cell in rival)
    return any(len(cells) <= most_variety * len(rival) for rival in rivals)


def are_phrases(cells: Iterable[str]) -> bool:
    """Whether most cells are more than an entry of a word list."""
    return share(len(cell.split()) > 2 or SENTENCE_MARK.search(cell) for cell in cells) > 0.5


def count_columns(grid: Grid) -> list[int]:
    """The columns that may hold counts: the one named so, or those without ranks or fractions."""
    numeric = grid.numeric_columns()
    if (named := grid.named(COUNT_NAMES, numeric)) is not None:
        return [named]
    numeric = [at for at in numeric if not all(cell.endswith(".") for cell in grid.cells(at))]
    if grid.header:
        numeric = [at for at in numeric if not RANK_NAMES.fullmatch(grid.names()[at])]
    whole = [at for at in numeric if not any("." in cell for cell in grid.cells(at))] or numeric
    unranked = [at for at in whole if _values(grid, at) != sorted(set(_values(grid, at)))]
    return unranked or whole


def _values(grid: Grid, column: int) -> list[int]:
    return [int(cell) for cell in grid.cells(column) if re.fullmatch(r"\d{1,19}", cell)]


def _are_line_numbers(grid: Grid, column: int) -> bool:
    values = _values(grid, column)
    if len(values) < SURE_RANKS or COUNT_NAMES.fullmatch(grid.names()[column]):
        return False
    return values == list(range(values[0], values[0] + len(values)))


def _are_labels(grid: Grid, column: int) -> bool:
    """Whether numbers that no header calls counts lack their shape: sorted, uneven, or mostly 1."""
    title, values = grid.names()[column], _values(grid, column)
    if COUNT_NAMES.fullmatch(title):
        return False
    if LABEL_NAMES.fullmatch(title) or set(values) == {0, 1}:
        return True
    is_own_format = grid.separator == " " and column == 0 and not title  # as `count` writes it
    if is_own_format or len(values) < SURE_LABELS or values == sorted(values, reverse=True):
        return False
    if values.count(1) > 0.4 * len(values) and 0 not in values:
        return False
    return max(values) <= HIGHEST_LABEL or (title != "" and max(values) < SPREAD * min(values))


def _column_of_words(lines: Lines) -> ListLayout | None:
    # A spreadsheet pads the rows of a list with the separators of its empty columns.
    grid = split_lines(lines, " ")
    for mark in ",;":
        is_padded = share(line.rstrip().endswith(mark) for _, line in lines) > 0.7
        if is_padded and (padded := split_lines(lines, mark)).width == 1:
            grid = padded
    grid = grid.below(_heading_of_words(grid.body), has_header=False)._replace(width=1)
    entries = [" ".join(row.fields) for row in grid.body]
    if share(SENTENCE_MARK.search(one) or NOT_A_WORD.search(one) for one in entries) >= 0.3:
        return None
    return grid.word_list(0, None)


def _heading_of_words(rows: list[Row]) -> int:
    """The number of rows above a list without counts. `ad hoc` and `New York City` are entries."""
    entries = [" ".join(row.fields) for row in rows]
    size = next((at for at, entry in enumerate(entries[:MOST_TITLES]) if " " not in entry), 0)
    if size:
        is_name = entries[0].istitle() and not re.search("Word|List", entries[0])
        is_set_off = rows[size].number - rows[size - 1].number > 1  # by an empty line
        is_title = entries[0][0].isupper() and (is_set_off or not is_name)
        if not is_title or len(rows) < 4 * size or any(" " in one for one in entries[size:]):
            return 0
    header, following = [*entries[size : size + 2], "", ""][:2]
    is_header = re.fullmatch(r"(Words|WORDS?|[Ww]ord(_?form)?):?", header)
    if is_header and following and not following.lower().startswith("wor"):
        return size + 1  # beside its relatives, it is an entry
    return size


def _refuse_numbered(lines: Lines, name: str) -> None:
    """The last guard: ids, tags or a list in an unknown layout must not pass for text."""
    rows = [line.split() for _, line in lines]
    tokens = [re.findall(r"\w+", line[:1000]) for _, line in lines]
    if len(rows) < 3:
        return
    if share(len(row) > 1 and re.search(r"\d", row[0]) for row in rows) > 0.9:
        raise MorfcoreError(
            f"{name}: holds numbers beside phrases; pass --utterance-ids if they number the lines,"
            " --format list if they are counts, or --format text to read them as text"
        )
    if share(0 < len(row) <= 4 * sum(map(str.isdecimal, row)) for row in tokens) > 0.6:
        raise MorfcoreError(
            f"{name}: holds many numbers, but not in a column of counts; write one 'count word'"
            " a line, or pass --format text to read the numbers as text too"
        )
    if share(1 < len(row) < 5 and row[-1].isupper() and not row[0].isupper() for row in rows) > 0.8:
        raise split_lines(lines, " ").refusal(name)


def refuse_analyses(lines: Lines, name: str) -> None:
    """Refuse a segmentation or a gold standard, where words are expected."""
    if notations.is_segmentation([line for _, line in lines]):
        kind = "a segmentation (count morph + morph), which loads as a model"
    elif notations.are_annotations([line for _, line in without_comments(lines)]):
        kind = "an annotation file (a word, then its morphs)"
    else:
        return
    raise MorfcoreError(f"{name}: this is {kind}, not a word list or text")
