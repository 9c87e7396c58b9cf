"""Plain files, which have no suffix or signature of another format: word lists, and text."""

import re
from collections.abc import Iterable, Iterator

from morfcore.errors import MorfcoreError
from morfcore.io import refusals
from morfcore.io.columns import SeveralColumns
from morfcore.io.files import Block, peek, with_plain_newlines
from morfcore.io.grid import NUMBER, Grid, first_lines, most
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.word_lists import ONE_COLUMN, SEPARATORS, ListLayout, has_single_words

SURE_ROWS = 10  # so many rows with a number in the same column are a table, and no chance
SURE_IDS = 30  # so many numbers that rise by one are no counts
DIGIT = re.compile(rb"[0-9]")
TWO_WORDS = re.compile(rb"\S[ \t]+\S")


def read_plain(file: Input) -> Contents:
    """A list with counts if the first megabyte is one, and otherwise text."""
    if file.use is Use.TEXT:
        return read_text(file)
    head, blocks = _peek_lines(file)
    if layout := find_list(head, file):
        return word_list(file, layout, blocks)
    if file.use is Use.WORDS:
        refusals.refuse_other_lines(head, file)
    return Contents("running text", blocks)


def read_text(file: Input) -> Contents:
    """The file as it is written."""
    return Contents("running text", file.blocks())


def read_list(file: Input) -> Contents:
    """A list in which every line is an entry. Only one with counts may have a header."""
    if file.use is Use.TEXT:
        return read_text(file)
    head, blocks = _peek_lines(file)
    return word_list(file, _declared_layout(head, file)._replace(total_row=False), blocks)


def word_list(file: Input, layout: ListLayout, blocks: Iterator[Block]) -> Contents:
    """The contents of a file that is a list with this layout."""
    file.skip_titles(layout.titles)
    layout = layout._replace(literal=layout.literal or file.settings.format == "list")
    return Contents(f"a {layout.describe()}", with_plain_newlines(blocks), layout)


def are_all_lists(files: Iterable[Input]) -> bool:
    """Whether the plain files of a folder are lists. They are refused only if none is text."""
    refusal = None
    for file in files:
        head, _ = _peek_lines(file)
        try:
            if not find_list(head, file) and not has_lone_words(head):  # those fit either way
                if file.use is Use.WORDS:
                    refusals.refuse_other_lines(head, file)
                return False
        except MorfcoreError as fault:
            refusal = refusal or fault
    if refusal:
        raise refusal
    return True


def find_list(head: bytes, file: Input) -> ListLayout | None:
    """The layout of a list with counts, if these first lines are one.

    Below a title and a header, every line must be a lone word or have its count in the same column,
    and most entries must be single words. A file that only just fails is refused, since its reader
    would want neither a word list with a line less nor a text of numbers.
    """
    if not (grid := _numeric_grid(head)):
        return None
    try:
        layout = _counted_layout(grid, file)
        return layout if layout and has_single_words(head, layout, file.name) else None
    except MorfcoreError:
        # The rows of a table have different words, unlike `Chapter 1`, `Chapter 2`.
        words = {tuple(f for f in row.fields if not NUMBER.fullmatch(f)) for row in grid.regular}
        if len(words) > 1 and 2 * len(words) > len(grid.body):
            raise
        return None


def has_lone_words(head: bytes) -> bool:
    """Whether no line has more than one word."""
    return not TWO_WORDS.search(head)


def _peek_lines(file: Input) -> tuple[bytes, Iterator[Block]]:
    head, blocks = peek(file.blocks())
    return next(with_plain_newlines([Block(head, 1)])).text, blocks


def _numeric_grid(head: bytes) -> Grid | None:
    """Of the grids with numbers beside words, the one with the most rows of single words."""
    if not DIGIT.search(head):
        return None
    separators = [mark for mark in SEPARATORS if mark.encode() in head or mark == " "]
    grids = [Grid(head, separator) for separator in separators]
    grids = [grid for grid in grids if 0 < len(grid.numeric) < grid.width]

    def single_words(grid: Grid) -> int:
        return sum(len(cell.split()) == 1 for cell in grid.cells(grid.word_columns()[0]))

    return max(grids, key=single_words, default=None)


def _counted_layout(grid: Grid, file: Input) -> ListLayout | None:
    """The one way in which a grid is a list with counts. A table that has none is refused."""
    is_named = grid.header is not None and grid.header.is_header()
    if not is_named and len(grid.titles) >= max(len(grid.regular), 1):
        return None
    word, count = grid.list_columns() or (0, None)
    if count is not None and (grid.has_words(word) or not grid.regular):
        are_ids = len(grid.regular) >= SURE_IDS and grid.steps(count) == {1}
        if is_named or not are_ids:
            return grid.word_list(word, count)
    is_prose = grid.separator in " :" and len(grid.word_columns()) > 2
    is_delimited = grid.separator == "\t" or (is_named and grid.separator != " ")
    if is_delimited or (len(grid.regular) >= SURE_ROWS and not is_prose):
        raise SeveralColumns.of(file, grid.names(), grid.first_row())
    return None


def _declared_layout(head: bytes, file: Input) -> ListLayout:
    grid = _numeric_grid(head)
    if grid and grid.is_table() and (grid.separator not in " :" or len(grid.word_columns()) == 1):
        if not (columns := grid.list_columns()):
            raise SeveralColumns.of(file, grid.names(), grid.first_row())
        layout = grid.word_list(*columns)
        has_only_header = grid.separator != " " and grid.titles == (layout.header,)
        if layout.titles and not has_only_header:
            return layout._replace(first_line=1, header="", titles=())
        return layout
    phrases = [row for _, line in first_lines(head) if len(row := line.split()) > 1]
    if most(NUMBER.fullmatch(row[0]) for row in phrases):
        return ListLayout(word_column=1, count_column=0)
    if most(NUMBER.fullmatch(row[-1]) for row in phrases):
        return ListLayout(word_column=0, count_column=1)
    return ONE_COLUMN
