"""Reading a text for expansion, with or without the conventions of speech transcripts."""

import os
import re
from collections.abc import Mapping

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.errors import MorfcoreError
from morfcore.io.files import Block
from morfcore.io.inputs import Contents, Input
from morfcore.io.objects import is_file_name
from morfcore.io.reader import Reader
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Files, Source, WithOptions
from morfcore.settings import setting

# Tags such as <noise> and [laugh]; then hesitations, which have a dash at either edge.
NOT_SPEECH = re.compile(rb"<[^\s<>]*>|\[[^\s\[\]]*\]|(?<!\S)(?:-\S*|\S*-[.,;:!?]*)(?!\S)")
ID_OR_NOT_SPEECH = re.compile(rb"(?m)^([ \t]*\S+)|" + NOT_SPEECH.pattern)


class TextSettings(ReadSettings):
    """How the texts of expansion are read."""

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

    def add_counts(self, counts: Mapping[str, int]) -> None:
        raise MorfcoreError("transcripts are running text, and cannot be given as counts")

    def prepare(self, file: Input, contents: Contents) -> Contents:
        """Keep the words that were spoken in full."""
        description, blocks, layout, _ = super().prepare(file, contents)
        if layout is not None:
            raise file.refusal(f"this is {description}", "pass --format text if it is a transcript")
        return Contents(description, (Block(self._spoken(text), line) for text, line in blocks))

    def _spoken(self, text: bytes) -> bytes:
        text = text.replace(b"*", b"")
        if self.settings.utterance_ids:  # an id must stay, or the first word would pass for it
            return ID_OR_NOT_SPEECH.sub(rb"\1 ", text)
        return NOT_SPEECH.sub(b" ", text)


def paths_in(*sources: Source | None) -> list[str]:
    """The files and folders that some sources name."""
    paths: list[str] = []
    for one in sources:
        source = one.source if isinstance(one, WithOptions) else one
        if isinstance(source, str | os.PathLike):
            paths.append(os.fspath(source))
        elif isinstance(source, list | tuple) and (
            isinstance(source, Files) or all(map(is_file_name, source))
        ):
            paths += map(os.fspath, source)
    return paths


def read_text(
    source: Source, settings: TextSettings, threads: int, observer: Observer
) -> WordCounts:
    """The words of a source, as they are written."""
    reader = TranscriptReader if settings.transcripts else Reader
    return reader(settings, threads, observer).read(source)
