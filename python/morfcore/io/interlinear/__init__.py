"""Interlinear text: FLEx exports, Toolbox files and CoNLL-U, to read and to fill in.

Each kind is a module with a `DESCRIPTION`, `read` and `fill`, which is imported when it is needed.
"""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from morfcore.errors import MorfcoreError

if TYPE_CHECKING:
    from morfcore.io.interlinear.tokens import Analyser, Sentence

FORMATS = {"flextext": "flex", "toolbox": "toolbox", "conllu": "conllu"}
OPENING_LINES = 10
LEAST_MARKED = 0.4  # of the lines of a Toolbox file
LEAST_TOKENS = 0.8  # of the lines of a treebank that are no comments
ELAN = "an ELAN file; export it from ELAN as a FLEx file or a Toolbox file (File > Export As)"


class Tiers(NamedTuple):
    """The names that the user gave; None for the usual ones."""

    text: str | None = None
    morphemes: str | None = None


USUAL_TIERS = Tiers()


class Format(Protocol):
    """A module for one kind of file. `text` is a whole file, and `name` is for messages."""

    DESCRIPTION: str

    def read(self, text: str, name: str, tiers: Tiers) -> "Iterator[Sentence]":
        """The sentences, with their words and the analyses that those have."""

    def fill(self, text: str, name: str, tiers: Tiers, analyse: "Analyser") -> str:
        """The file with analyses for the words that lack one, and no other change."""


def find_format(lines: Sequence[str], name: str, chosen: str = "auto") -> Format | None:
    """The kind of a file with these first lines, none of them blank; None for any other file."""
    if chosen == "auto":
        chosen = _recognise(lines, name)
    if chosen not in FORMATS:
        return None
    return cast(Format, import_module(f"{__name__}.{FORMATS[chosen]}"))


def _recognise(lines: Sequence[str], name: str) -> str:
    opening = "".join(line[:1000] for line in lines[:OPENING_LINES])
    if opening.lstrip().startswith("<"):
        if "<ANNOTATION_DOCUMENT" in opening:
            raise MorfcoreError(f"{name}: this is {ELAN}")
        if "<interlinear-text" in opening:
            return "flextext"
    if opening.startswith("\\_sh "):  # Toolbox's own header
        return "toolbox"
    markers = [line.split()[0] for line in lines if line.startswith("\\")]
    if markers and sum(bool(re.fullmatch(r"\\[\w-]+", one)) for one in markers) > max(
        LEAST_MARKED * len(lines), 0.9 * len(markers)
    ):
        return "toolbox"
    rows = [line for line in lines if not line.startswith("#")]
    tokens = [row for row in rows if row.count("\t") == 9 and row[0].isdigit() and "\t_" in row]
    return "conllu" if len(tokens) > LEAST_TOKENS * len(rows) else ""
