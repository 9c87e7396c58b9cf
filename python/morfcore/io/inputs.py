"""An opened file with its format, and what the readers of formats make of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple, cast

from morfcore.errors import MorfcoreError
from morfcore.io import files, formats
from morfcore.io.files import Block, Path
from morfcore.io.settings import SourceSettings

if TYPE_CHECKING:
    from morfcore.io.word_lists import ListLayout

SIGNATURE_BYTES = 1 << 16  # the signature of CoNLL-U comes after comments, which may be long
REPLACED = "bytes replaced by U+FFFD"
REPLACEMENT = "\ufffd".encode()


class Use(Enum):
    """What an input is read for. That does not change its format, but what is taken from it."""

    WORDS = auto()  # words are counted, so a file that holds more than words is refused
    TOKENS = auto()  # a tokenizer is trained, on word lists and on text of any kind
    TEXT = auto()  # the text is cut or encoded, so a word list is lines like any others


class Contents(NamedTuple):
    """What a reader makes of an input. It is read as the iterators are consumed."""

    description: str  # follows "read as"
    blocks: Iterator[Block]  # of text, or of the rows of a word list
    layout: "ListLayout | None" = None  # of a word list
    records: Iterator[list[str]] | None = None  # the same text by record; use this or `blocks`


class Input:
    """A file, or lines that stand for one. It can be read once.

    Attributes:
        path: Where the file is, if it is one.
        skipped: What reading has left out so far, by cause. Inputs may share it.
    """

    def __init__(
        self,
        name: str,
        chunks: Iterable[bytes],
        settings: SourceSettings,
        use: Use,
        skipped: Counter[str] | None = None,
        path: Path | None = None,
        start_bytes: int = SIGNATURE_BYTES,
    ) -> None:
        """The format is decided once `start_bytes` have arrived."""
        self.name, self.settings, self.use, self.path = name, settings, use, path
        self.skipped = Counter[str]() if skipped is None else skipped
        # A block ends at the first of these that it holds. A line with an id must stay whole.
        self.breaks = b"\n\r" if settings.utterance_ids else b"\n\r "
        self.start, self._rest = b"", iter(chunks)
        for chunk in self._rest:
            self.start += chunk
            if len(self.start) >= start_bytes:
                break
        self.format = formats.decide(name, self.start, settings)

    def read(self) -> Contents:
        """The contents, by the reader of the format."""
        module, _, reader = self.format.reader.partition(":")
        return cast(Contents, getattr(import_module(f"{__package__}.{module}"), reader)(self))

    def blocks(self) -> Iterator[Block]:
        """The file as text, exactly as it is written."""
        encoding, errors = self.settings.encoding, self.settings.encoding_errors
        chunks = chain([self.start], self._rest)
        blocks = files.text_blocks(
            chunks, self.name, encoding, errors, self.breaks, may_replace=True
        )
        return blocks if errors == "strict" else map(self._count_replaced, blocks)

    def document(self, blocks: Iterator[Block], limit: int, remedy: str) -> str:
        """The blocks as one string, which may have at most `limit` bytes."""
        taken = files.take(blocks, limit + 1)
        if sum(len(block.text) for block in taken) > limit:
            raise self.refusal(f"one document passes the limit of {limit >> 20:,} MB", remedy)
        return files.whole_text(taken).removeprefix("\ufeff")

    def skip_titles(self, titles: Sequence[str]) -> None:
        """Count the lines above a table."""
        if titles:
            self.skipped[f"heading lines from {titles[0][:40]!r}"] += len(titles)

    def refusal(self, fault: str, remedy: str) -> MorfcoreError:
        """The error for a fault of the whole file."""
        return MorfcoreError(f"{self.name}: {fault}; {remedy}")

    def _count_replaced(self, block: Block) -> Block:
        self.skipped[REPLACED] += block.text.count(REPLACEMENT)
        return block


def open_file(
    path: Path,
    settings: SourceSettings,
    use: Use,
    skipped: Counter[str] | None = None,
    start_bytes: int = SIGNATURE_BYTES,
) -> Input:
    """A file, standard input, or `wordfreq:LANGUAGE`."""
    chunks = () if files.is_wordfreq(path) else files.read_chunks(path)
    file = Input(files.display_name(path), chunks, settings, use, skipped, path, start_bytes)
    if files.is_wordfreq(path):
        file.format = formats.WORDFREQ
    return file
