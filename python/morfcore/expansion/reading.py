"""Reading a text for expansion, with or without the conventions of speech transcripts."""

import os
import re
from collections.abc import Mapping

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.errors import MorfcoreError
from morfcore.io.contents import SAMPLE_LINES, Contents, Opener
from morfcore.io.files import Block, Path
from morfcore.io.reader import Reader, Source
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Files, WithOptions, names_files
from morfcore.io.summary import Summary
from morfcore.settings import setting

# Tags such as <noise> and [laugh]; then hesitations, which have a dash at either edge.
NOT_SPEECH = re.compile(rb"<[^\s<>]*>|\[[^\s\[\]]*\]|(?<!\S)(?:-\S*|\S*-[.,;:!?]*)(?!\S)")
ID_OR_NOT_SPEECH = re.compile(rb"(?m)^([ \t]*\S+)|" + NOT_SPEECH.pattern)


class TextSettings(ReadSettings):
    left_out = ("min_count", "letter_separator", "scheduler")
    transcripts: bool = setting(
        False, bool, "read speech transcripts: drop <tags>, [tags], hesita- -tions and asterisks"
    )

    def check(self) -> None:
        super().check()
        if self.transcripts and (
            self.format in ("list", "lexicon") or self.count_column is not None
        ):
            raise MorfcoreError("transcripts are running text, and cannot be read as a list")


class TranscriptReader(Reader):
    """The preprocessing of Varjokallio and Klakow (2016), section 3.1."""

    def add_counts(self, counts: Mapping[str, int]) -> Summary:
        raise MorfcoreError("transcripts are running text, and cannot be given as counts")

    def add_contents(self, contents: Contents, opener: Opener) -> Summary:
        """Count the words that were spoken in full."""
        table = contents.table
        if table and table.columns > 1:
            raise MorfcoreError(f"{opener.name}: this is {contents.kind}, and no transcript")
        spoken = (Block(self._spoken(text), line) for text, line in contents.blocks)
        kind = contents.kind if table is None else "running text"
        return super().add_contents(Contents(kind, None, spoken), opener)

    def _spoken(self, text: bytes) -> bytes:
        text = text.replace(b"*", b"")
        if self.settings.utterance_ids:  # an id must stay, or the first word would pass for it
            return ID_OR_NOT_SPEECH.sub(rb"\1 ", text)
        return NOT_SPEECH.sub(b" ", text)


class LexiconFinder(Reader):
    """Notes which of its files are pronunciation lexicons."""

    lexicons: tuple[Path, ...] = ()

    def add_file(self, path: Path) -> Summary:
        """Count the words of one file."""
        summary = super().add_file(path)
        if summary.kind == "a pronunciation lexicon":
            self.lexicons += (path,)
        return summary


def paths_in(*sources: Source | None) -> list[str]:
    """The files and folders that some sources name."""
    paths: list[str] = []
    for one in sources:
        source = one.source if isinstance(one, WithOptions) else one
        if isinstance(source, str | os.PathLike):
            paths.append(os.fspath(source))
        elif isinstance(source, list | tuple) and (
            isinstance(source, Files) or names_files(source[:SAMPLE_LINES])
        ):
            paths += map(os.fspath, source)
    return paths


def read_text(
    source: Source, settings: TextSettings, threads: int, observer: Observer
) -> WordCounts:
    """The words of a source, as they are written."""
    return read_with_lexicons(source, settings, threads, observer)[0]


def read_with_lexicons(
    source: Source, settings: TextSettings, threads: int, observer: Observer
) -> tuple[WordCounts, tuple[Path, ...]]:
    """The words of a source, and those of its files that also have their phones."""
    if settings.transcripts:
        return TranscriptReader(settings, threads, observer).read(source), ()
    reader = LexiconFinder(settings, threads, observer)
    return reader.read(source), reader.lexicons
