"""Reading a text for expansion, with or without the conventions of speech transcripts."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.files import Block
from morfcore.observer import Observer
from morfcore.settings import setting
from morfcore.words.layout import Table
from morfcore.words.reader import Reader, ReadSettings, Source

# Tags such as <noise> and [laugh]; then hesitations, which have a dash at either edge.
NOT_SPEECH = re.compile(rb"<[^\s<>]*>|\[[^\s\[\]]*\]|(?<!\S)(?:-\S*|\S*-[.,;:!?]*)(?!\S)")


@dataclass(frozen=True, kw_only=True)
class TextSettings(ReadSettings):
    transcripts: bool = setting(
        False, bool, "read speech transcripts: drop <tags>, [tags], hesita- -tions and asterisks"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.transcripts and self.format == "list":
            raise MorfcoreError("transcripts are running text, and cannot be read as a list")


class TranscriptReader(Reader):
    """The preprocessing of Varjokallio and Klakow (2016), section 3.1."""

    def add_counts(self, counts: Mapping[str, int]) -> None:
        raise MorfcoreError("transcripts are running text, and cannot be given as counts")

    def _add_blocks(self, blocks: Iterator[Block], name: str, table: Table | None = None) -> None:
        spoken = (Block(NOT_SPEECH.sub(b" ", text.replace(b"*", b"")), at) for text, at in blocks)
        super()._add_blocks(spoken, name, table)


def read_text(
    source: Source, settings: TextSettings, threads: int, observer: Observer
) -> WordCounts:
    reader = Reader(settings, threads, observer.note)
    if settings.transcripts:
        as_text = ReadSettings(encoding=settings.encoding, format="text")
        reader = TranscriptReader(as_text, threads, observer.note)
    reader.add(source)
    return reader.finish(Folding())
