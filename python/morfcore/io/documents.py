"""Files as the documents that a tokenizer encodes: lines, records or whole files."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from morfcore.io.files import LONGEST_LINE, Block, whole_lines, with_line_feeds
from morfcore.io.inputs import Input
from morfcore.io.settings import SourceSettings
from morfcore.settings import setting

# Some documents: as strings, or as lines of UTF-8, which need no Python object each.
Documents: TypeAlias = list[str] | bytes
# Gives the two sides of a place at which a stretch of a document may be cut, if there is one.
Cut: TypeAlias = Callable[[bytes], tuple[bytes, bytes] | None]


class Batch(NamedTuple):
    """Some documents, of which the first and the last may be only parts."""

    documents: Documents
    is_unfinished: bool = False  # whether the last goes on as the first of the next batch


class DocumentSettings(SourceSettings):
    """Where the documents are in a file."""

    left_out = ("count_column", "morpheme_tier", "gloss_tier", "translation_tier", "utterance_ids")

    documents: str = setting(
        "lines",
        str,
        "in plain text, a document is each line without its end, or each file as it is",
        choices=("lines", "files"),
    )


def read_documents(file: Input, whole_files: bool, cut: Cut = lambda _: None) -> Iterator[Batch]:
    """All documents of a file, in order. An empty line or cell is an empty document.

    A long document of plain text comes in parts, so that it need not fit in memory.
    """
    contents = file.read()
    if contents.records is not None:
        yield from map(Batch, contents.records)
    elif whole_files:
        parts = _Parts(contents.blocks, cut)
        for blocks in parts:
            document = file.document(blocks, LONGEST_LINE, "split it, or encode its lines")
            yield Batch([document], parts.is_cut)
    else:
        parts = _Parts(with_line_feeds(contents.blocks), lambda t: None if b"\n" in t else cut(t))
        for blocks in parts:
            for text, _ in whole_lines(blocks, file.name):
                yield Batch(text.replace(b"\r\n", b"\n") if b"\r" in text else text, parts.is_cut)


class _Parts:
    """The blocks from each cut to the next. One part must be read before the next is taken."""

    def __init__(self, blocks: Iterator[Block], cut: Cut) -> None:
        self._blocks, self._cut = blocks, cut
        self._rest: list[Block] = []  # what follows the cut in its block

    def __iter__(self) -> Iterator[Iterator[Block]]:
        yield self._next_part()
        while self.is_cut:
            yield self._next_part()

    @property
    def is_cut(self) -> bool:
        """Whether the present part has been read, and ends at a cut."""
        return bool(self._rest)

    def _next_part(self) -> Iterator[Block]:
        if self._rest:
            yield self._rest.pop()
        for text, line in self._blocks:
            sides = self._cut(text)
            yield Block(sides[0] if sides else text, line)
            if sides:
                self._rest.append(Block(sides[1], line))
                return
