"""Finding the entries in a file of analyses: below which heading, and in which columns."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, product, takewhile
from typing import NamedTuple

from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.io import leipzig
from morfcore.io.gold import marked
from morfcore.io.gold.alignment import align
from morfcore.io.gold.lines import Analysed, parse_loosely, with_details
from morfcore.io.gold.morphemes import with_tags
from morfcore.io.gold.notations import (
    MOST_COLUMNS,
    SEPARATORS,
    TAG,
    Analyses,
    Columns,
    Entry,
    counted_analyses,
    filled_fields,
    has_cut,
    is_segmentation,
    parse_cells,
    parse_entry,
    possible_columns,
)
from morfcore.io.leipzig import Morphemes

Rows = Sequence[tuple[int, str]]  # lines with their numbers
NumberedAnalysis = tuple[int, str, Morphemes]  # the number of a line, its word, and an analysis
Parser = Callable[[str], Entry | None]

MOST_HEADING_ROWS = 5
MOST_NAMED_LINES = 20
SAMPLE_ROWS = 60
COLUMN_NAMES = "word|token|form|segment|morph|analys"
WORD_HEADER = "(word|token|form|unsegmented)s?"
DRAFT_NAMES = "propos|suggest|correct|predict|guess|auto|gold|manual"


class Layout(NamedTuple):
    """How to read the rows of a table."""

    parse: Parser  # of those whose morphs spell their word
    columns: Columns | None = None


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
    """Each word with each of its analyses. Comments and a heading are passed over."""
    rows = [(number, line) for number, line in lines if not _is_blank(line)]
    if not rows:
        raise MorfcoreError(f"{name}: holds no words")
    texts = [line for _, line in rows]
    if is_segmentation(texts):
        analyses = ((number, one) for number, line in rows for one in _counted_morphemes(line))
    elif split := marked.find_style(texts[:SAMPLE_ROWS], texts):
        analyses = ((row[0], one) for row in rows for one in marked.cut_words(*row, split, name))
    else:
        return _entries_in_columns(rows, _choose_layout(texts, name), name, fuzzy, must_spell)
    return ((number, leipzig.spelled(one.parts), one) for number, one in analyses)


def _counted_morphemes(line: str) -> Iterator[Morphemes]:
    if TAG.search(line) and not line.lstrip().startswith("#"):
        return map(with_tags, marked.split_counted(line))
    return map(Morphemes, counted_analyses(line))


def _entries_in_columns(
    rows: Rows, layout: Layout, name: str, fuzzy: bool, must_spell: bool
) -> Iterator[NumberedAnalysis]:
    def read(line: str) -> Analysed | None:
        if entry := layout.parse(line):
            return with_details(line, entry, layout.columns, fuzzy)
        return None if must_spell else parse_loosely(line, layout.columns)

    def is_entry(line: str) -> bool:
        return bool(layout.parse(line)) or _is_no_heading(line, read(line))

    body = rows[_heading_size(rows, is_entry, name) :]
    for number, line in body:
        if not (analysed := read(line)):
            raise _refusal(name, [row for row in body if not read(row[1])])
        yield from ((number, analysed.word, analysis) for analysis in analysed.analyses)
    if all([len(morphs) for morphs in counted_analyses(line)] == [1] for _, line in body):
        raise MorfcoreError(f"{name}: this is a word list with counts, and holds no cuts")


def _is_no_heading(line: str, analysed: Analysed | None) -> bool:
    """Whether a row whose morphemes do not spell its word is an entry all the same."""
    if analysed is None or re.fullmatch(WORD_HEADER, analysed.word.lower()):
        return False
    word, (first, *_) = analysed
    if _is_misspelled_entry(f"{word} {leipzig.spelled(first.parts)}"):
        return True
    is_marked = any(mark in line for mark in ("\t", "@@", *leipzig.SIGNS))
    is_named = re.search(COLUMN_NAMES, line.lower())
    return is_marked and len(first.parts) > 1 and " " not in word and not is_named


def _choose_layout(lines: list[str], name: str) -> Layout:
    """Columns are chosen once for a file: in a single row, a lemma can pass for an analysis."""
    sample = lines[:SAMPLE_ROWS]

    def fit(parse: Parser) -> tuple[int, int]:
        entries = list(filter(None, map(parse, sample)))
        return len(list(filter(has_cut, entries))), len(entries)

    candidates = dict.fromkeys(chain.from_iterable(map(possible_columns, sample)))
    best = max(candidates, key=lambda columns: fit(columns.parse), default=None)
    if best is None:
        return Layout(parse_cells)
    cuts, entries = fit(best.parse)
    if not cuts:
        return max(Layout(parse_cells), Layout(best.parse, best), key=lambda one: fit(one.parse)[1])
    if fit(parse_entry)[1] > entries:
        return Layout(parse_entry)
    return _beside_other_columns(best, lines, name)


def _beside_other_columns(best: Columns, lines: list[str], name: str) -> Layout:
    """Further columns may hold remarks, alternatives for some words, or a rival analysis."""
    wide = [line for line in lines if len(filled_fields(line, best.separator)) > 2]
    if not wide:
        return Layout(lambda line: best.parse(line) or parse_entry(line), best)
    first = next(at for at, line in enumerate(lines) if best.parse(line))
    header, body = "".join(lines[:first][-1:]).lower(), lines[first:]
    others = [best._replace(morphs=at) for at in range(MOST_COLUMNS) if at not in best[1:]]
    for_some_words = not any(all(map(one.parse, body)) for one in others)
    if for_some_words and not re.search(DRAFT_NAMES, header) and all(map(parse_entry, body)):
        _warn_of_alternatives(best, others, wide, name)
        return Layout(parse_entry)
    if rivals := [one for one in others if any(has_cut(one.parse(line)) for line in wide)]:
        listed = " and ".join(str(one.morphs + 1) for one in sorted([best, *rivals]))
        raise MorfcoreError(f"{name}: columns {listed} each hold morphs; keep only the right one")
    return Layout(best.parse, best)


def _warn_of_alternatives(best: Columns, others: list[Columns], rows: list[str], name: str) -> None:
    """They may be meant as corrections of what stands beside them."""
    for row, other in product(rows, others):
        if (entry := other.parse(row)) and best.parse(row) not in (None, entry):
            notice = (
                f"{name}: column {other.morphs + 1} has further analyses, as for {entry[0][:40]!r},"
                f" and both count as right; put corrections in column {best.morphs + 1}"
            )
            warnings.warn(notice, MorfcoreWarning, stacklevel=2)
            return


def _heading_size(rows: Rows, is_entry: Callable[[str], bool], name: str) -> int:
    """The number of rows above the first entry. An entry with a slip must not pass for a title."""
    above = list(takewhile(lambda row: not is_entry(row[1]), rows[: MOST_HEADING_ROWS + 1]))
    slips = [row for row in above if _is_misspelled_entry(row[1])]
    unnamed = [row for row in above if not re.search(COLUMN_NAMES, row[1].lower())]
    if slips or len(above) > min(MOST_HEADING_ROWS, len(rows) - 1):
        raise _refusal(name, slips or unnamed or above)
    if above and above[-1] in unnamed:  # above a header that names its columns stand only titles
        separator = next((mark for mark in SEPARATORS if mark in rows[len(above)][1]), "\t")
        tabular = [row for row in above if len(filled_fields(row[1], separator)) > 1]
        if len(tabular) > 1:  # a table has one header
            raise _refusal(name, [row for row in tabular if row in unnamed] or unnamed)
        for number, line in unnamed:
            notice = f"{name}:{number}: taken for a heading: {line.strip()[:60]!r}"
            warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    return len(above)


def _is_blank(line: str) -> bool:
    if line.lstrip('"').startswith("#"):  # a comment, unless it analyses a word such as #tag
        return line.startswith("# ") or not (parse_cells(line) or any(possible_columns(line)))
    return not line.strip(',;\t "')


def _is_misspelled_entry(line: str) -> bool:
    word, *morphs = re.split(r"[\s,;]+", line.strip().lower())
    spelled = "".join(morphs)
    alike = spelled[:3] == word[:3] or spelled[-3:] == word[-3:]
    return alike and len(word) > 2 and not re.fullmatch(WORD_HEADER, word)


def _refusal(name: str, bad_rows: Rows) -> MorfcoreError:
    (number, line), *later = bad_rows[: MOST_NAMED_LINES + 1]
    fault = f"expected a word and its morphs, found {line.strip()[:60]!r}"
    if len(re.findall(r"[^\s,;]+", line)) == 1:
        fault += " (a word of one morph is written twice)"
    if later:
        noun = "lines" if len(later) > 1 else "line"
        fault += f"; see also {noun} {', '.join(str(row[0]) for row in later)}"
    return line_error(name, number, fault)
