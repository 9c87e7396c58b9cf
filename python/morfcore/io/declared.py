"""Where the words are, when the user has named a column or a format, or a header has `text`."""

from typing import NamedTuple

from morfcore.errors import MorfcoreError
from morfcore.io import layout
from morfcore.io.columns import DEFAULT_COLUMN, find_column
from morfcore.io.grid import (
    DELIMITERS,
    Grid,
    Lines,
    csv_rows,
    share,
    split_lines,
    without_comments,
)
from morfcore.io.settings import SourceSettings
from morfcore.io.word_lists import ONE_COLUMN, SEPARATORS, ListLayout


class TextColumn(NamedTuple):
    """A column of running text in a CSV or TSV file."""

    grid: Grid
    column: int
    quotes: bool


def chosen_columns(lines: Lines, name: str, settings: SourceSettings) -> ListLayout | TextColumn:
    """The word list or the text that `--column` and `--count-column` name."""
    grid = _grid(lines, settings)
    count = None
    if settings.count_column is not None:
        count = find_column(settings.count_column, grid.names(), name, grid.examples())
    if settings.column is not None:
        word = find_column(settings.column, grid.names(), name, grid.examples())
    elif (only := layout.word_column(grid)) is not None:
        word = only
    else:
        raise grid.refusal(name)
    if word == count:
        raise MorfcoreError(f"{name}: column {word + 1} cannot hold both the words and the counts")
    if count is None and settings.format != "text" and not layout.are_phrases(grid.cells(word)):
        count = grid.named(layout.COUNT_NAMES, [at for at in grid.numeric_columns() if at != word])
    if count is not None or settings.format == "list" or grid.separator not in DELIMITERS:
        return grid.word_list(word, count)
    return _text_column(grid, word, lines, settings)


def default_column(
    lines: Lines, settings: SourceSettings, is_table: bool, wants_text: bool
) -> TextColumn | None:
    """The column `text` of a CSV or TSV file, unless it may hold the entries of a word list.

    `is_table` says that even one column is a table, and `wants_text` that no list is of use.
    """
    if settings.format not in ("auto", "csv", "tsv") or settings.utterance_ids:
        return None
    lines = without_comments(lines)
    if not any(DEFAULT_COLUMN in line.lower() for _, line in lines[: layout.MOST_TITLES + 1]):
        return None
    grid = layout.find_grid(lines, settings.separators() or DELIMITERS)
    if is_table and lines[0][1].strip(' "').lower() == DEFAULT_COLUMN:
        grid = split_lines(lines, "\t")._replace(width=1).below(1, has_header=True)
    names = [name.lower() for name in grid.names()] if grid else []
    if grid is None or names.count(DEFAULT_COLUMN) != 1:
        return None
    column = names.index(DEFAULT_COLUMN)
    has_counts = grid.named(layout.COUNT_NAMES, grid.numeric_columns()) is not None
    if wants_text or (layout.are_phrases(grid.cells(column)) and not has_counts):
        return _text_column(grid, column, lines, settings)
    return None


def _text_column(grid: Grid, column: int, lines: Lines, settings: SourceSettings) -> TextColumn:
    if grid.separator in ",;" or settings.format == "csv":
        return TextColumn(grid, column, quotes=settings.format != "tsv")
    is_well_quoted = settings.format != "tsv" and bool(csv_rows(lines, grid.separator))
    return TextColumn(grid, column, quotes=is_well_quoted)


def literal_list(lines: Lines, name: str) -> ListLayout:
    """The word list that `--format list` declares, in which every line is an entry."""
    grid = layout.find_grid(lines)
    if grid is None:
        return _counted_phrases(lines) or ONE_COLUMN
    word, counts = layout.word_column(grid), layout.count_columns(grid)
    if word is None and not grid.numeric_columns():
        return ONE_COLUMN
    if word is None or len(counts) > 1:
        raise grid.refusal(name)
    table = grid.word_list(word, counts[0] if counts else None)
    has_only_header = grid.separator != " " and grid.titles == (table.header,)
    if table.titles and not has_only_header:
        return table._replace(first_line=1, header="", titles=())
    return table


def _counted_phrases(lines: Lines) -> ListLayout | None:
    """A list of long entries, if most of them begin or end with a count."""
    rows = [row for row in split_lines(lines, " ").body if len(row.fields) > 1]
    if share(row.has_number(0) for row in rows) > 0.5:
        return ListLayout(word_column=1, count_column=0)
    if share(row.has_number(len(row.fields) - 1) for row in rows) > 0.5:
        return ListLayout(word_column=0, count_column=1)
    return None


def _grid(lines: Lines, settings: SourceSettings) -> Grid:
    """The table whose header has the given name; or else any that the lines make."""
    separators = settings.separators() or SEPARATORS
    grids = [split_lines(lines, separator) for separator in separators]
    for wanted in (settings.column, settings.count_column):
        if wanted and not wanted.isdecimal() and (grid := _below_name(grids, wanted)):
            return grid
    if grid := layout.find_grid(lines, separators):
        return grid
    for grid in grids:
        if grid.width > 1 and share(len(row.fields) == grid.width for row in grid.body) > 0.8:
            return grid
    return layout.below_heading(grids[0]._replace(width=1))


def _below_name(grids: list[Grid], wanted: str) -> Grid | None:
    found = []
    for grid in grids:
        for at, row in enumerate(grid.body[: layout.MOST_TITLES + 1]):
            if wanted.casefold() in map(str.casefold, row.fields):
                found.append(grid._replace(width=len(row.fields)).below(at + 1, has_header=True))
                break
    # A title may hold the name as one of its words.
    return min(found, key=lambda grid: (grid.separator in " :", grid.width == 1), default=None)
