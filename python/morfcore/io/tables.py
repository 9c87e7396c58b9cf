"""CSV and TSV files, and plain files of which the user has named a column."""

import re
from collections.abc import Iterator

from morfcore.errors import line_error
from morfcore.io._cells import column_cells
from morfcore.io._rows import RowError
from morfcore.io.columns import DEFAULT_COLUMN, choose_columns, find_column
from morfcore.io.files import (
    LONGEST_LINE,
    Block,
    lines_from,
    peek,
    whole_lines,
    with_line_feeds,
    without_byte_order_mark,
)
from morfcore.io.grid import COUNT_NAMES, WORD_NAMES, Grid
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.plain import word_list
from morfcore.io.records import Batch, read_cells
from morfcore.io.word_lists import SEPARATORS

DELIMITERS = "\t;,|"  # the separators of CSV; white space and colons part only word lists
QUOTED_CELL = re.compile(rb'(?<![^\t;,|\n])"(?:[^"]++|"")*+"(?![^\t;,|\r\n])')
QUOTES_IN_QUOTES = re.compile(r'"[^"]*+(?:""[^"]*+)++"')


def read_table(file: Input) -> Contents:
    """The named column; or else the column `text`; or else the words and counts of a list."""
    settings = file.settings
    head, blocks = peek(without_byte_order_mark(with_line_feeds(file.blocks())))
    grid = _find_grid(head.replace(b"\r\n", b"\n"), file)
    if not grid.body and not grid.header:
        return Contents(file.format.description, iter(()))
    word, count = _choose_columns(grid, file)
    takes_text = file.use is Use.TEXT or settings.format == "text"
    is_list = count is not None or settings.format == "list" or _holds_entries(grid, word, file)
    if grid.separator not in DELIMITERS and file.use is Use.TEXT:
        raise file.refusal("its columns are parted by spaces", "leave out --column")
    if grid.separator not in DELIMITERS or (is_list and not takes_text):
        return word_list(file, grid.word_list(word, None if takes_text else count), blocks)
    file.skip_titles(grid.titles)
    name = grid.names()[word] or str(word + 1)
    description = f"a {SEPARATORS[grid.separator]}-separated table"
    return read_cells(file, description, name, _batches(blocks, file, grid, word))


def _find_grid(head: bytes, file: Input) -> Grid:
    """The grid whose header has the wanted name; or else the one with the most regular rows."""
    settings = file.settings
    named = (settings.column or DEFAULT_COLUMN, settings.count_column)
    names = [name.casefold() for name in named if name and not name.isdecimal()]
    # A quoted cell may hold line breaks, which would look like rows here.
    unbroken = QUOTED_CELL.sub(lambda cell: cell[0].replace(b"\n", b" "), head)
    grids = []
    for separator in "\t" if settings.format == "tsv" else SEPARATORS:
        lines = unbroken if _has_quotes(separator, file) else head
        grids.append(Grid(lines, separator, names))
    headed = [grid for grid in grids if names and grid.header and grid.header.is_header(names)]
    tables = [grid for grid in headed if grid.separator in DELIMITERS]
    if tables:
        return max(tables, key=lambda grid: (grid.width, grid.separator in grid.header.line))  # type: ignore[union-attr]
    tables = [
        grid
        for grid in grids
        if grid.width > 1
        and (grid.separator in DELIMITERS or grid.numeric or settings.names_columns())
        and 2 * len(grid.regular) > len(grid.body)
    ]
    if tables:
        return max(tables, key=lambda grid: (grid.separator in DELIMITERS, len(grid.regular)))
    # A spreadsheet pads a single column with the separators of the empty ones beside it.
    padded = [grid for grid in grids[1:3] if grid.width == 1 and grid.separator.encode() in head]
    return (padded or grids)[0]


def _choose_columns(grid: Grid, file: Input) -> tuple[int, int | None]:
    """The column of the words or the text, and that of any counts."""
    settings, names = file.settings, grid.names()
    cells = grid.regular[0].fields if grid.regular else ()
    counts = []
    if settings.count_column is not None:
        counts = [find_column(settings.count_column, names, file, cells)]
    if settings.column is not None or DEFAULT_COLUMN in map(str.casefold, names):
        words = [find_column(settings.column or DEFAULT_COLUMN, names, file, cells)]
        if not counts and grid.has_words(words[0]):
            counts = grid.named(COUNT_NAMES, [at for at in grid.numeric if at not in words])[:1]
    else:
        words, is_counted = grid.word_columns(), bool(counts)
        counts = counts or grid.count_columns()
        is_sure = counts or grid.width == 1 or grid.named(WORD_NAMES, words)
        if len(words) != 1 or len(counts) > 1 or not is_sure:
            raise choose_columns(file, grid)
        if grid.regular and not grid.has_words(words[0]) and not is_counted:
            raise choose_columns(file, grid)
    if words == counts:
        fault = f"column {words[0] + 1} cannot hold both the words and the counts"
        raise file.refusal(fault, "choose another")
    return words[0], counts[0] if counts else None


def _holds_entries(grid: Grid, column: int, file: Input) -> bool:
    """Whether the column was taken as that of a list, and not named as one of text."""
    return file.settings.column is None and grid.names()[column].casefold() != DEFAULT_COLUMN


def _has_quotes(separator: str, file: Input) -> bool:
    """Between tabs, a quotation mark is a character like any other unless the file is CSV."""
    return separator in ",;|" or file.format.name == "csv"


def _batches(blocks: Iterator[Block], file: Input, grid: Grid, column: int) -> Iterator[Batch]:
    is_header_quoted = grid.header is not None and grid.header.line.startswith('"')
    quotes = _has_quotes(grid.separator, file) or is_header_quoted
    is_declared = file.settings.format in ("csv", "tsv")
    if quotes:
        remedy = "put each cell that holds a separator, a quotation mark or a line break in quotes"
        if grid.separator == "\t":
            remedy += ", or pass --format tsv if no cell is quoted"
    else:
        remedy = "mend the line, or pass --format csv if cells are in quotes"
    unread, line = b"", grid.first_line
    for block in lines_from(whole_lines(blocks, file.name), grid.first_line):
        text = unread + block.text
        try:
            starts, cells, size = column_cells(
                text, ord(grid.separator), quotes, column, len(grid.names())
            )
        except RowError as error:
            raise line_error(
                file.name, line + error.args[0], f"{error.args[1]}; {remedy}"
            ) from None
        numbers = [line + start for start in starts]
        if not quotes and not is_declared and b'""' in text:
            _refuse_quoted_cells(numbers, cells, file)
        yield Batch(numbers, cells)
        unread, line = text[size:], line + text.count(b"\n", 0, size)
        if len(unread) > LONGEST_LINE:
            break
    if unread:
        raise line_error(file.name, line, f"a quotation mark is never closed; {remedy}")


def _refuse_quoted_cells(numbers: list[int], cells: list[str | None], file: Input) -> None:
    for number, cell in zip(numbers, cells, strict=True):
        if cell and QUOTES_IN_QUOTES.fullmatch(cell):
            remedy = "pass --format csv to undo that, or --format tsv to keep all quotation marks"
            raise line_error(file.name, number, f"a cell is quoted as in CSV; {remedy}")
