"""CSV and TSV files, and plain files of which the user has named a column."""

import re
from collections.abc import Iterator

from morfcore.errors import line_error
from morfcore.io._cells import column_cells
from morfcore.io._rows import RowError
from morfcore.io.columns import DEFAULT_COLUMN, SeveralColumns, find_column
from morfcore.io.files import LONGEST_LINE, Block, as_lines, lines_from, peek, take
from morfcore.io.grid import COUNT_NAMES, WORD_NAMES, Grid, most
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
    head, blocks = peek(as_lines(file.blocks(), file.name))
    grid = _find_grid(head.replace(b"\r\n", b"\n"), file)
    names = grid.names()
    if not grid.body and not grid.header:
        return Contents(file.format.description, iter(()))
    has_default = DEFAULT_COLUMN in map(str.casefold, names)
    wanted = settings.column or (DEFAULT_COLUMN if has_default else None)
    word, count = _choose_columns(grid, wanted, file)
    takes_text = file.use is Use.TEXT or settings.format == "text"
    is_list = count is not None or settings.format == "list" or not wanted
    if grid.separator not in DELIMITERS and file.use is Use.TEXT:
        raise file.refusal("its columns are parted by spaces", "leave out --column")
    if grid.separator not in DELIMITERS or (is_list and not takes_text):
        return word_list(file, grid.word_list(word, None if takes_text else count), blocks)
    file.skip_titles(grid.titles)
    kind = f"a {SEPARATORS[grid.separator]}-separated table" if len(names) > 1 else "a table"
    return read_cells(file, kind, names[word] or str(word + 1), _batches(blocks, file, grid, word))


def _find_grid(head: bytes, file: Input) -> Grid:
    """The grid whose header has the wanted name; or else the one with the most regular rows."""
    settings = file.settings
    named = (settings.column or DEFAULT_COLUMN, settings.count_column)
    names = [name.casefold() for name in named if name and not name.isdecimal()]
    # A quoted cell may hold line breaks, which would look like rows here.
    unbroken = QUOTED_CELL.sub(lambda cell: cell[0].replace(b"\n", b" "), head)

    def fit(grid: Grid) -> tuple[int, ...]:
        is_delimited = grid.separator in DELIMITERS
        if is_delimited and grid.header and grid.header.has_name(names):
            return 2, grid.width, grid.separator in grid.header.line
        if grid.is_table() and (is_delimited or grid.numeric or settings.names_columns()):
            return 1, is_delimited, len(grid.regular)
        # A spreadsheet pads a single column with the separators of the empty ones beside it.
        is_padded = grid.width == 1 and grid.separator.encode() in head
        is_ragged = most(row.fields[1:] for row in grid.body) and not settings.names_columns()
        return 0, grid.separator in ";," and (is_padded or is_ragged)

    marks = "\t" if settings.format == "tsv" else SEPARATORS
    grids = (Grid(unbroken if _has_quotes(mark, file) else head, mark, names) for mark in marks)
    return max(grids, key=fit)


def _choose_columns(grid: Grid, wanted: str | None, file: Input) -> tuple[int, int | None]:
    """The column of the words or the text, and that of any counts."""
    names, cells, counted = grid.names(), grid.first_row(), file.settings.count_column
    words = [find_column(wanted, names, file, cells)] if wanted else grid.word_columns()
    if counted:
        counts = [find_column(counted, names, file, cells)]
    elif wanted:
        others = [at for at in grid.numeric if at not in words and grid.has_words(words[0])]
        counts = grid.named(COUNT_NAMES, others)[:1]
    else:
        counts = grid.count_columns()
        is_list = counts or grid.width == 1 or grid.named(WORD_NAMES, words)
        if not is_list or not words or (cells and not grid.has_words(words[0])):
            raise SeveralColumns.of(file, names, cells)
    if len(words) != 1 or len(counts) > 1:
        raise SeveralColumns.of(file, names, cells)
    if words == counts:
        fault = f"column {words[0] + 1} cannot hold both the words and the counts"
        raise file.refusal(fault, "choose another")
    return words[0], counts[0] if counts else None


def _has_quotes(separator: str, file: Input) -> bool:
    """Between tabs, a quotation mark is a character like any other unless the file is CSV."""
    return separator in ",;|" or file.format.name == "csv"


def _batches(blocks: Iterator[Block], file: Input, grid: Grid, column: int) -> Iterator[Batch]:
    is_header_quoted = grid.header is not None and grid.header.line.startswith('"')
    quotes = _has_quotes(grid.separator, file) or is_header_quoted
    width = len(grid.names())
    if quotes:
        remedy = "put each cell that holds a separator, a quotation mark or a line break in quotes"
        if grid.separator == "\t":
            remedy += ", or pass --format tsv if no cell is quoted"
    else:
        remedy = "mend the line, or pass --format csv if cells are in quotes"
    unread, line = b"", grid.first_line
    blocks = lines_from(blocks, grid.first_line)
    for block in blocks:
        # As much again is read, so that a long cell is not scanned anew for each of its blocks.
        text = b"".join([unread, block.text, *(more.text for more in take(blocks, len(unread)))])
        try:
            starts, cells, size = column_cells(text, ord(grid.separator), quotes, column, width)
        except RowError as error:
            offset, fault = error.args
            raise line_error(file.name, line + offset, f"{fault}; {remedy}") from None
        numbers = [line + start for start in starts]
        if not quotes and file.settings.format != "tsv" and b'""' in text:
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
