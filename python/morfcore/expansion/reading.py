"""Reading a text for expansion, with or without the conventions of speech transcripts."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from morfcore._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.files import Block
from morfcore.observer import Observer
from morfcore.settings import setting
from morfcore.words.layout import Table
from morfcore.words.reader import Reader, Source
from morfcore.words.settings import ReadSettings

# Tags such as <noise> and [laugh]; then hesitations, which have a dash at either edge.
NOT_SPEECH = re.compile(rb"<[^\s<>]*>|\[[^\s\[\]]*\]|(?<!\S)(?:-\S*|\S*-[.,;:!?]*)(?!\S)")


class TextSettings(ReadSettings):
    left_out = ("min_count", "letter_separator", "scheduler")
    transcripts: bool = setting(
        False, bool, "read speech transcripts: drop <tags>, [tags], hesita- -tions and asterisks"
    )

    def check(self) -> None:
        super().check()
        if self.transcripts and self.format == "list":
            raise MorfcoreError("transcripts are running text, and cannot be read as a list")


class TranscriptReader(Reader):
    """The preprocessing of Varjokallio and Klakow (2016), section 3.1."""

    def add_counts(self, counts: Mapping[str, int]) -> None:
        raise MorfcoreError("transcripts are running text, and cannot be given as counts")

    def find_table(self, sample: list[tuple[int, str]], name: str) -> None:
        table = None
        with suppress(MorfcoreError):
            table = super().find_table(sample, name)
        if table and table.count_column is not None:
            raise MorfcoreError(f"{name}: this is a word list with counts, and no transcript")

    def add_blocks(self, blocks: Iterator[Block], name: str, table: Table | None = None) -> None:
        spoken = (Block(NOT_SPEECH.sub(b" ", text.replace(b"*", b"")), at) for text, at in blocks)
        super().add_blocks(spoken, name, table)


def read_text(
    source: Source, settings: TextSettings, threads: int, observer: Observer
) -> WordCounts:
    kind = TranscriptReader if settings.transcripts else Reader
    return kind(settings, threads, observer.note).read(source)
