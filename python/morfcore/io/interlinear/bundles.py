r"""The bundles of a Toolbox file: a line of text, `\tx`, with the lines that stand under it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from morfcore.errors import MorfcoreError
from morfcore.io.interlinear.columns import (
    RULERS,
    Ruler,
    Span,
    cells_under,
    columns_of,
    entries_of,
)
from morfcore.io.interlinear.tokens import PLACEHOLDER, without_punctuation
from morfcore.io.settings import Tiers

# The usual markers of text, the likeliest first, each with those of its morphemes and its glosses.
USUAL_MARKERS = {
    "tx": ("mb", "ge"),
    "t": ("m", "g"),
    "txt": ("mb", "ge"),
    "text": ("mb", "ge"),
    "gla": ("m", "glb"),
}
MORPHEME_MARKERS = ("mb", "m", "mr", "mo", "morph", "mph")
GLOSS_MARKERS = ("ge", "g", "gl", "gls", "gloss", "glb", "gn")
TRANSLATION_MARKERS = ("ft", "l", "f", "fte", "tr", "trans", "glft", "fn")
RECORD_MARKER = "ref"
# A field runs on over lines without a marker.
FIELD = re.compile(
    r"(?:^|(?<=[\r\ufeff]))\\(\S+)([^\r\n]*(?:(?:\r\n?|\n)[^\\\r\n][^\r\n]*)*)", re.M
)
JOINERS = ("-", "=", "~")
SAMPLED_BUNDLES = 200  # so many show how a file measures its columns

Cells = list[Span | None]  # for each token of a line of text, its span in another line


class Field(NamedTuple):
    """A marker with what follows it."""

    marker: str
    value: str
    line: int
    start: int  # of the value in the file

    @property
    def end(self) -> int:
        """The place in the file after the value."""
        return self.start + len(self.value)

    @property
    def is_one_line(self) -> bool:
        """Whether it does not run on."""
        return "\n" not in self.value and "\r" not in self.value


class Markers(NamedTuple):
    """The markers of a file's tiers. It need have only the first."""

    text: str
    morphemes: str
    glosses: str
    translation: str


class Bundle(NamedTuple):
    """A line of text, and the fields from there up to the next."""

    text: Field
    tokens: list[Span]
    fields: dict[str, Field]  # the first with each marker
    translation: str

    def columns(self, ruler: Ruler) -> list[int]:
        """The column of each token."""
        return columns_of(self.text.value, self.tokens, ruler.width, ruler.indent(self.text.marker))

    def by_columns(self, field: Field, ruler: Ruler) -> Cells | None:
        """The cells of a field, if each starts right under its token."""
        if not (self.text.is_one_line and field.is_one_line):
            return None
        return cells_under(
            self.columns(ruler), field.value, ruler.width, ruler.indent(field.marker)
        )

    def cells(self, marker: str, rulers: Sequence[Ruler]) -> Cells | None:
        """The cells of a tier, by their columns or their order; None if neither pairs them."""
        field = self.fields.get(marker)
        entries = entries_of(field.value) if field else []
        if not field or not entries:
            return [None] * len(self.tokens)
        groups = _grouped(field.value, entries)
        if len(groups) == len(entries) == len(self.tokens) and "  " not in field.value:
            return list(entries)
        # In a line that is not aligned at all, the first token would get every entry.
        trials = filter(None, (self.by_columns(field, ruler) for ruler in rulers))
        fitting = (one for one in trials if sum(map(bool, one)) > 1 or len(groups) == 1)
        aligned = next(fitting, None)
        if aligned and all(aligned):
            return aligned
        is_spaced = _has_affix(field.value) and not _has_affix(self.text.value)
        if len(entries) == len(self.tokens) and not is_spaced:
            return list(entries)
        if len(groups) == len(self.tokens):
            return list(groups)
        words = [span for span in self.tokens if without_punctuation(self.text.value[slice(*span)])]
        groups = [span for span in groups if is_analysis(field.value[slice(*span)])]
        if len(groups) == len(words):
            return list(map(dict(zip(words, groups, strict=True)).get, self.tokens))
        return aligned


def find_fields(text: str) -> Iterator[Field]:
    """The fields of a whole file."""
    line, done = 1, 0
    for found in FIELD.finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        yield Field(found[1], found[2], line, found.start(2))


def find_markers(fields: list[Field], name: str, tiers: Tiers, required: Tiers) -> Markers:
    """The markers that `tiers` names, or the usual ones. The file must have those of `required`."""
    present = dict.fromkeys(field.marker for field in fields)
    if not present:
        raise MorfcoreError(f"{name}: no line starts with a marker, such as \\tx")

    def choose(named: str | None, *usual: str) -> str:
        return named.lstrip("\\") if named else next(filter(present.__contains__, usual), usual[0])

    listed = f"its markers are {', '.join(list(present)[:30])}"
    for tier in filter(None, required):
        if choose(tier) not in present:
            raise MorfcoreError(f"{name}: has no tier {tier!r}; {listed}")
    text = choose(tiers.text, *USUAL_MARKERS)
    if text not in present:
        raise MorfcoreError(f"{name}: name the tier of its words with --text-tier; {listed}")
    morphemes, glosses = USUAL_MARKERS.get(text, USUAL_MARKERS["tx"])
    morphemes = choose(tiers.morphemes, morphemes, *MORPHEME_MARKERS)
    unused = (one for one in (glosses, *GLOSS_MARKERS) if one not in (text, morphemes))
    translation = choose(tiers.translation, *TRANSLATION_MARKERS)
    return Markers(text, morphemes, choose(tiers.glosses, *unused), translation)


def find_bundles(fields: list[Field], markers: Markers) -> list[Bundle]:
    """A sentence that is wrapped within a record has one translation, after its last bundle."""
    has_records = any(field.marker == RECORD_MARKER for field in fields)
    bundles: list[Bundle] = []
    below: dict[str, Field] = {}
    translation = ""
    for field in reversed(fields):
        if field.marker == markers.text:
            bundles.append(Bundle(field, entries_of(field.value), below, translation))
            below, translation = {}, translation if has_records else ""
        elif field.marker == markers.translation:
            translation = field.value.strip()
        elif field.marker == RECORD_MARKER:
            translation = ""
        else:
            below[field.marker] = field
    return bundles[::-1]


def find_rulers(bundles: list[Bundle], marker: str) -> list[Ruler]:
    """All rulers, with those first by which most cells of a tier are aligned."""
    sample = [bundle for bundle in bundles if marker in bundle.fields][:SAMPLED_BUNDLES]

    def aligned_cells(ruler: Ruler) -> int:
        lines = (bundle.by_columns(bundle.fields[marker], ruler) or () for bundle in sample)
        return sum(bool(cell) for cells in lines for cell in cells)

    return sorted(RULERS, key=aligned_cells, reverse=True)


def is_analysis(entry: str) -> bool:
    """Whether an entry belongs to a word, and is not punctuation."""
    return bool(without_punctuation(entry) or (entry != "?" and PLACEHOLDER.fullmatch(entry)))


def _has_affix(line: str) -> bool:
    entries = (entry for entry in line.split() if entry not in JOINERS)
    return any(entry.startswith(JOINERS) or entry.endswith(JOINERS) for entry in entries)


def _grouped(line: str, entries: list[Span]) -> list[Span]:
    """The spans of whole words: an affix's sign joins it to its neighbour."""
    groups = [entries[0]]
    for start, end in entries[1:]:
        if line.startswith(JOINERS, start) or line.endswith(JOINERS, 0, groups[-1][1]):
            groups[-1] = groups[-1][0], end
        else:
            groups.append((start, end))
    return groups
