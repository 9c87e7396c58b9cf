r"""Toolbox and other text whose lines start with a marker: `\tx` for words, `\mb` for morphemes.

An analysis is written close, `m-esi-yan`, or spaced as in Toolbox, `m- esi -yan`, and so are its
glosses. What a line has for one token of the text is a cell.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from morfcore.errors import MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.interlinear.bundles import (
    JOINERS,
    Bundle,
    Cells,
    Field,
    find_bundles,
    find_fields,
    find_markers,
    find_rulers,
    is_analysis,
)
from morfcore.io.interlinear.columns import (
    Width,
    columns_of,
    entries_of,
    laid_out,
    split_under,
    texts_of,
)
from morfcore.io.interlinear.tokens import (
    PLACEHOLDER,
    Filler,
    Sentence,
    Token,
    completed_glosses,
    known,
    spliced,
    without_punctuation,
)
from morfcore.io.settings import Tiers

LINE_END = re.compile(r"\r\n?|\n")
STAR = "*"  # Toolbox puts it before what it fails to parse, and people before a doubtful form
UNKNOWN = "***"  # Toolbox's mark for a missing gloss
SIGNS = "".join(JOINERS)

Change = tuple[int, int, str]  # a span of the file, and its new text


class Column(NamedTuple):
    """A token of the text, with its cells; "" for a gap."""

    written: str
    morphemes: str
    glosses: str


class Paired(NamedTuple):
    """A bundle with the cells of its morphemes and its glosses; None where they do not pair up."""

    bundle: Bundle
    morphemes: Cells | None
    glosses: Cells | None
    columns: list[Column]


def read(text: str, name: str, tiers: Tiers, guesses: bool = False) -> Iterator[Sentence]:
    """Each line of text with its words. The format has no mark for `guesses`."""
    document = Document(text, name, tiers, required=tiers)
    return map(document.sentence, document.lines)


def fill(text: str, name: str, tiers: Tiers, filler: Filler) -> str:
    """Add or complete the lines of morphemes and of glosses under each line of text."""
    required = Tiers(tiers.text, translation=tiers.translation)
    document = Document(text, name, tiers, required)
    changes = (change for line in document.lines for change in document.changes(line, filler))
    return spliced(text, sorted(changes, key=lambda change: change[:2]))


class Document:
    """The lines of a file, and the style in which they are written."""

    def __init__(self, text: str, name: str, tiers: Tiers, required: Tiers) -> None:
        fields = list(find_fields(text))
        self.markers = find_markers(fields, name, tiers, required)
        bundles = find_bundles(fields, self.markers)
        self.rulers = find_rulers(bundles, self.markers.morphemes)
        self.lines = list(map(self._pair, bundles))
        if unpaired := [line.bundle.text.line for line in self.lines if line.morphemes is None]:
            notice = "lines whose words and analyses do not pair up are passed over"
            notice = f"{name}:{unpaired[0]}: {notice}: {len(unpaired):,}"
            warnings.warn(notice, MorfcoreWarning, stacklevel=2)
        analyses = {column.morphemes for line in self.lines for column in line.columns}
        spaced = sum(" " in one for one in analyses)
        close = sum(" " not in one and "-" in one.strip("-") for one in analyses)
        self.is_spaced = spaced > close or (not close and "\\_sh " in text[:100])
        self.newline = found[0] if (found := LINE_END.search(text)) else "\n"
        self._token, self._filled = cache(self._read_column), cache(self._fill_column)  # most recur

    def sentence(self, line: Paired) -> Sentence:
        """A line's words, with their analyses and glosses."""
        tokens = [token for token in map(self._token, line.columns) if token.word]
        is_misglossed = line.morphemes is not None and line.glosses is None
        is_misglossed |= any(token.is_misglossed for token in tokens)
        text = line.bundle.text
        return Sentence(
            text.line, text.value.strip(), tokens, line.bundle.translation, is_misglossed
        )

    def changes(self, line: Paired, filler: Filler) -> Iterator[Change]:
        """What fills in a bundle."""
        if line.morphemes is None:
            return
        completed = filler(self.sentence(line), tagged=self.is_spaced)
        tokens = iter(completed)
        adds_morphemes, are_paired = not any(line.morphemes), line.glosses is not None
        adds_glosses = (
            are_paired and not any(line.glosses or ()) and any(t.glosses for t in completed)
        )
        columns = []
        for column in line.columns:
            if self._token(column).word:
                column = self._filled(column, next(tokens))
            elif adds_morphemes:  # a new line repeats the punctuation of the line above it
                column = column._replace(morphemes=column.written)
            if not are_paired:
                column = column._replace(glosses="")
            elif adds_glosses and not column.glosses:
                column = self._with_some_gloss(column)
            columns.append(column)
        if columns != line.columns:
            yield from self._written(line, columns)

    def _pair(self, bundle: Bundle) -> Paired:
        rows = [texts_of(bundle.text.value, bundle.tokens)]
        morphemes = bundle.cells(self.markers.morphemes, self.rulers)
        glosses = bundle.cells(self.markers.glosses, self.rulers)
        for marker, cells in ((self.markers.morphemes, morphemes), (self.markers.glosses, glosses)):
            field = bundle.fields.get(marker)
            rows.append(texts_of(field.value, cells) if field and cells else [""] * len(rows[0]))
        return Paired(bundle, morphemes, glosses, list(map(Column, *rows)))

    def _read_column(self, column: Column) -> Token:
        word = without_punctuation(column.written)
        analysis = _analysis(word, column.morphemes) if word and column.morphemes else None
        if analysis is None or not column.glosses:
            return Token(word, analysis)
        if not self._is_spaced(column):
            return Token(word, analysis).with_written_glosses(_close_glosses(column))
        glosses = split_under(column.morphemes, column.glosses)
        if glosses is None:
            return Token(word, analysis, is_misglossed=True)
        entries = column.morphemes.split()
        places = leipzig.entry_places(analysis, entries)
        ordered = tuple("" if at is None else known(glosses[at].strip(SIGNS)) for at in places)
        return Token(word, analysis, glosses=ordered)

    def _is_spaced(self, column: Column) -> bool:
        """Whether each morpheme of a word is an entry of its own."""
        entries = column.morphemes.split()
        return len(entries) > 1 or (self.is_spaced and len(leipzig.parse(column.morphemes)) == 1)

    def _fill_column(self, column: Column, token: Token) -> Column:
        assert token.analysis is not None
        if _is_placeholder(column.morphemes, token.word):
            if self.is_spaced:
                morphemes = " ".join(entry for entry, _ in leipzig.to_entries(token.analysis))
            else:
                morphemes = leipzig.write(token.analysis.parts)
            column = Column(column.written, morphemes, column.glosses)
            if any(known(entry.strip(SIGNS)) for entry in column.glosses.split()):
                return column  # the user has glossed the word, by an analysis that we do not know
            if column.glosses and any(token.glosses):
                column = column._replace(glosses="")
        elif (own := self._token(column)).analysis is None or own.is_misglossed:
            return column
        if not token.glosses:
            return column
        if self._is_spaced(column):
            return column._replace(glosses=_spaced_glosses(column, token))
        return column._replace(glosses=completed_glosses(column.glosses, token))

    def _with_some_gloss(self, column: Column) -> Column:
        """Punctuation stands for itself, and a doubtful analysis gets a mark, so that all pair."""
        if not column.morphemes:
            return column
        unknown = UNKNOWN if self.is_spaced else leipzig.UNKNOWN
        is_word = self._token(column).word
        return column._replace(glosses=unknown if is_word else column.morphemes)

    def _written(self, line: Paired, columns: list[Column]) -> Iterator[Change]:
        """In columns if the file has them, or if only they show whose a cell is."""
        bundle, (_, morphemes, glosses) = line.bundle, zip(*columns, strict=True)
        tiers = [(self.markers.morphemes, line.morphemes, morphemes)]
        if any(glosses):
            tiers.append((self.markers.glosses, line.glosses, glosses))
        fields = [bundle.text, *filter(None, (bundle.fields.get(tier[0]) for tier in tiers))]
        has_gaps = any(
            text and not cell
            for _, cells, texts in tiers
            if cells and any(cells)
            for cell, text in zip(cells, texts, strict=True)
        )
        can_align = all(field.is_one_line and "\t" not in field.value for field in fields)
        if (self.is_spaced or has_gaps) and can_align:
            values = self._aligned(line, columns)
        else:
            values = {
                marker: _with_cells(bundle.fields.get(marker), cells or [], texts)
                for marker, cells, texts in tiers
            }
        above = bundle.fields.get(self.markers.morphemes, bundle.text)
        for marker, value in values.items():
            field = bundle.text if marker == self.markers.text else bundle.fields.get(marker)
            if field is None:
                yield above.end, above.end, f"{self.newline}\\{marker}{value}"
            elif value.rstrip() != field.value.rstrip():
                yield field.start, field.end, value

    def _aligned(self, line: Paired, columns: list[Column]) -> dict[str, str]:
        """The new value of each field that is in columns. All are widened where a cell needs it."""
        bundle, markers = line.bundle, self.markers
        upper = bundle.fields.get(markers.morphemes, bundle.text)
        fitting = (
            ruler for ruler in self.rulers if bundle.by_columns(upper, ruler) == line.morphemes
        )
        ruler = next(fitting, self.rulers[0])
        others = {}
        for marker, field in bundle.fields.items():
            cells = bundle.by_columns(field, ruler) or []
            if marker not in markers and sum(map(bool, cells)) >= min(len(columns), 2):
                others[marker] = texts_of(field.value, cells)
        table = []
        for old, new, *below in zip(line.columns, columns, *others.values(), strict=True):
            tiers = [new.morphemes, new.glosses, *below]
            table.append([new.written, *(tiers if new == old else _widened(tiers, ruler.width))])
        rows = dict(zip([*markers[:3], *others], zip(*table, strict=True), strict=True))
        rows = {marker: row for marker, row in rows.items() if any(row)}
        places = bundle.columns(ruler)
        margin = max(places[0], *(ruler.indent(marker) + 1 for marker in rows))
        lines = zip(rows, laid_out(list(rows.values()), places, ruler.width), strict=True)
        return {marker: " " * (margin - ruler.indent(marker)) + text for marker, text in lines}


def _analysis(word: str, text: str) -> leipzig.Morphemes | None:
    entries = text.split()
    is_unsure = any(PLACEHOLDER.fullmatch(entry) or entry.startswith(STAR) for entry in entries)
    if is_unsure or not any(map(is_analysis, entries)):
        return None
    if len(entries) == 1:
        return leipzig.Morphemes(leipzig.parse(without_punctuation(text) or text))
    if any(entry in JOINERS for entry in entries):
        return leipzig.Morphemes(leipzig.parse("".join(entries)))
    return leipzig.from_entries(word, [(entry, "") for entry in entries])


def _close_glosses(column: Column) -> str:
    """A cell of glosses, without the punctuation that it shares with its morphemes."""
    core = without_punctuation(column.morphemes) or column.morphemes
    before, _, after = column.morphemes.partition(core)
    return column.glosses.removeprefix(before).removesuffix(after)


def _is_placeholder(cell: str, word: str) -> bool:
    """Whether nothing is lost if an analysis takes its place."""
    return not cell or bool(PLACEHOLDER.fullmatch(cell)) or cell.lower() == STAR + word.lower()


def _spaced_glosses(column: Column, token: Token) -> str:
    """A gloss for each entry, with the entry's signs. Those that the cell has stay."""
    assert token.analysis is not None
    entries = column.morphemes.split()
    given = split_under(column.morphemes, column.glosses) or [""] * len(entries)
    chosen = dict(zip(leipzig.entry_places(token.analysis, entries), token.glosses, strict=True))
    glosses = []
    for at, (entry, gloss) in enumerate(zip(entries, given, strict=True)):
        if not gloss or (chosen.get(at) and not known(gloss.strip(SIGNS))):
            new = ".".join(chosen.get(at, "").split()) or UNKNOWN
            gloss = entry if entry in JOINERS else entry.replace(entry.strip(SIGNS), new, 1)
        glosses.append(gloss)
    if glosses == given:
        return column.glosses
    return ("  " if any(" " in gloss for gloss in glosses) else " ").join(glosses)


def _widened(cells: Sequence[str], width: Width) -> list[str]:
    """A token's cell of morphemes and those below it, with each entry under its morpheme."""
    upper = cells[0]
    split = [split_under(upper, cell) for cell in cells]
    places = columns_of(upper, entries_of(upper), width)
    lines = iter(laid_out(list(filter(None, split)), places, width))
    return [next(lines) if entries else cell for cell, entries in zip(cells, split, strict=True)]


def _with_cells(field: Field | None, cells: Cells, texts: Sequence[str]) -> str:
    """A field's value with new texts in its cells, and the same spaces between them."""
    if field is None or not any(cells):
        return " " + " ".join(filter(None, texts))
    changes, done = [], 0
    for cell, text in zip(cells, texts, strict=True):
        if cell:
            done = cell[1]
            changes.append((*cell, text))
        elif text:
            changes.append((done, done, f" {text}"))
    return spliced(field.value, changes)
