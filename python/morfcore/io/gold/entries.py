"""The entries in a file of analyses, whose rows are all read in one way."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, takewhile

from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.io import leipzig
from morfcore.io.gold import marked
from morfcore.io.gold.alignment import align
from morfcore.io.gold.morphemes import parse_analyses
from morfcore.io.gold.notations import (
    Analyses,
    counted_analyses,
    find_notation,
    has_cut,
    is_segmentation,
    parse_entry,
    spell,
    split_cells,
    surface_analyses,
)
from morfcore.io.gold.tables import Layout, find_layout, fitting_layouts, spelling_size
from morfcore.io.leipzig import Morphemes

Rows = Sequence[tuple[int, str]]  # lines with their numbers
NumberedAnalysis = tuple[int, str, Morphemes]  # the number of a line, its word, and an analysis

MOST_HEADING_ROWS = 5
MOST_NAMED_LINES = 20
SAMPLE_ROWS = 60
COLUMN_NAMES = "word|token|form|segment|morph|analys"
WORD_HEADER = "(word|token|form|unsegmented)s?"
TABULAR = re.compile(r"^[^\s,;{]+[,;]\S|\t")  # unlike running text and JSON
DRAFT_NAMES = "propos|suggest|correct|predict|guess|auto|gold|manual"


def read_analyses(lines: Iterable[tuple[int, str]], name: str) -> Analyses:
    """For Morfessor's interface, where an analysis must spell its word."""
    found: Analyses = {}
    for _, word, analysis in read_entries(lines, name, must_spell=True):
        morphs, known = tuple(map(leipzig.letters, analysis.parts)), found.setdefault(word, [])
        if "".join(morphs) != word:  # it differs in case, or has a zero
            morphs = tuple(filter(None, align(word, leipzig.sounded(morphs)) or [word]))
        if morphs not in known:
            known.append(morphs)
    return found


def read_entries(
    lines: Iterable[tuple[int, str]], name: str, fuzzy: bool = False, must_spell: bool = False
) -> Iterator[NumberedAnalysis]:
    """Each word with each of its analyses. Comments and a heading are passed over.

    A file is Morfessor's `count m1 + m2`, or marks the cuts within its words, or is a table.
    """
    rows = [(number, line) for number, line in lines if not _is_blank(line)]
    if not rows:
        raise MorfcoreError(f"{name}: holds no words")
    texts = [line for _, line in rows]
    sample = texts[:SAMPLE_ROWS]
    title = _heading(rows, lambda line: "+" in line or bool(counted_analyses(line)))
    if is_segmentation(texts[len(title) :]) and not any(parse_entry(row[1]) for row in title):
        _warn_of_heading(title, name)
        body = rows[len(title) :]
        return _with_words((row[0], one) for row in body for one in marked.counted_words(row[1]))
    layout = find_layout(sample)
    if not any(has_cut(surface_analyses(*layout.split(line))) for line in sample):
        _refuse_counts(rows[len(title) :], name)
        is_tabular = 2 * sum(bool(TABULAR.search(line.strip())) for line in sample) > len(sample)
        if not is_tabular and (split := marked.find_style(sample, texts)):
            words = ((row[0], one) for row in rows for one in marked.cut_words(*row, split, name))
            return _with_words(words)
    return _read_table(rows, layout, name, fuzzy, must_spell)


def _with_words(analyses: Iterable[tuple[int, Morphemes]]) -> Iterator[NumberedAnalysis]:
    return ((number, leipzig.spelled(one.parts), one) for number, one in analyses)


def _refuse_counts(rows: Rows, name: str) -> None:
    """Refuse a word list, and `count m1 + m2` with a malformed row."""
    if all([len(morphs) for morphs in counted_analyses(line)] == [1] for _, line in rows):
        raise MorfcoreError(f"{name}: this is a word list with counts, and holds no cuts")
    bad_rows = [row for row in rows if not counted_analyses(row[1])]
    if 0 < 2 * len(bad_rows) <= len(rows) and any(has_cut(counted_analyses(x)) for _, x in rows):
        raise _refusal(name, bad_rows, "'count morph + morph'")


def _read_table(
    rows: Rows, layout: Layout, name: str, fuzzy: bool, must_spell: bool
) -> Iterator[NumberedAnalysis]:
    heading = _heading(rows, lambda line: _is_entry(line, layout))
    _warn_of_heading(heading, name)
    header, body = heading[-1][1] if heading else "", rows[len(heading) :]
    if layout.is_spread:  # only by spelling can morphs be told from the cells that follow them
        spread = (layout.cells(line) for _, line in body)
        has_remarks = any(0 < spelling_size(word, cells) < len(cells) for word, cells in spread)
        must_spell = must_spell or has_remarks or layout.word > layout.morphs
    if not (entries := _with_alternatives(body, header, layout, name)):
        _refuse_rivals(body, layout, name)
        entries = [layout.split(line) for _, line in body]
    to_plain = find_notation(entries)
    bad_rows = []
    for (number, line), (word, text) in zip(body, entries, strict=True):
        analyses = parse_analyses(word, to_plain(text), fuzzy) if word else []
        if not analyses or (must_spell and not spell(word, to_plain(text))):
            bad_rows.append((number, line))
        yield from ((number, word, analysis) for analysis in analyses)
    if bad_rows:
        raise _refusal(name, bad_rows, layout.describe(must_spell))


def _with_alternatives(body: Rows, header: str, layout: Layout, name: str) -> list[tuple[str, str]]:
    """The entries, if further columns hold only alternatives, and those only for some words."""
    if layout != Layout(layout.separator) or re.search(DRAFT_NAMES, header.lower()):
        return []
    table = [split_cells(line, layout.separator) for _, line in body]
    wide = [cells for cells in table if len(cells) > 2]
    are_analyses = (surface_analyses(row[0], cell) for row in wide for cell in row[2:] if cell)
    if not 0 < len(wide) < len(table) or not all(are_analyses):
        return []
    notice = (
        f"{name}: column 3 has further analyses, as for {wide[0][0][:40]!r},"
        " and both count as right; put corrections in column 2"
    )
    warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return [("".join(cells[:1]), ", ".join(filter(None, cells[1:]))) for cells in table]


def _refuse_rivals(body: Rows, layout: Layout, name: str) -> None:
    """Refuse a row with morphs in a second column, or with one in each of several."""
    for number, line in body:
        cells = split_cells(line, layout.separator)
        if len(cells) <= max(2, layout.word, layout.morphs):
            continue
        word, text = cells[layout.word], cells[layout.morphs]
        others = [(at, cell) for at, cell in enumerate(cells) if cell and at != layout.word]
        for (at, cell), joined in zip(others, accumulate(cell for _, cell in others), strict=True):
            if at != layout.morphs and has_cut(surface_analyses(word, cell)):
                first, second = sorted([layout.morphs + 1, at + 1])
                fault = f"columns {first} and {second} each hold morphs; keep only the right one"
                raise line_error(name, number, fault)
            if joined == word != cell and not layout.is_spread and not spell(word, text):
                raise _refusal(name, [(number, line)], layout.describe(must_spell=False))


def _heading(rows: Rows, is_entry: Callable[[str], bool]) -> Rows:
    """The rows above the first entry, if that is near the top."""
    first_rows = rows[: MOST_HEADING_ROWS + 1]
    above = list(takewhile(lambda row: not is_entry(row[1]), first_rows))
    return above if len(above) < len(first_rows) else []


def _warn_of_heading(heading: Rows, name: str) -> None:
    """It may be an entry with a slip, unless its last row names the columns."""
    if heading and not re.search(COLUMN_NAMES, heading[-1][1].lower()):
        for number, line in heading:
            notice = f"{name}:{number}: taken for a heading: {line.strip()[:60]!r}"
            warnings.warn(notice, MorfcoreWarning, stacklevel=2)


def _is_entry(line: str, layout: Layout) -> bool:
    """Whether a row at the top of a table is neither a title nor a header."""
    word, text = layout.split(line.lower())
    fits = (surface_analyses(*other.split(line)) for other in fitting_layouts(line))
    if surface_analyses(word, text) or any(map(has_cut, fits)):
        return True
    names_columns = any(one not in word for one in re.findall(COLUMN_NAMES, text))
    analyses = parse_analyses(word, text) if word else []
    if not analyses or names_columns or re.fullmatch(WORD_HEADER, word):
        return False
    morphemes = leipzig.sounded(analyses[0].parts)
    is_phrase = " " in (text if layout.separator == " " else word)
    return (len(morphemes) > 1 and not is_phrase) or bool(align(word, morphemes))


def _is_blank(line: str) -> bool:
    if line.lstrip('"').startswith("#"):  # a comment, unless it analyses a word such as #tag
        return line.startswith("# ") or not any(fitting_layouts(line))
    return not line.strip(',;\t "') or line.isspace()


def _refusal(name: str, bad_rows: Rows, expected: str) -> MorfcoreError:
    (number, line), *later = bad_rows[: MOST_NAMED_LINES + 1]
    fault = f"expected {expected}, found {line.strip()[:60]!r}"
    if len(re.findall(r"[^\s,;]+", line)) == 1:
        fault += " (a word of one morph is written twice)"
    if later:
        noun = "lines" if len(later) > 1 else "line"
        fault += f"; see also {noun} {', '.join(str(row[0]) for row in later)}"
    return line_error(name, number, fault)
