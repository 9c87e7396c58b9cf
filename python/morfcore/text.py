"""Segmenting running text, line for line."""

from collections.abc import Callable, Iterable, Iterator

from morfcore._render import TextRenderer
from morfcore.files import Path
from morfcore.models.model import Model
from morfcore.parallel import stream
from morfcore.words import sources


def read_text(paths: Iterable[Path], encoding: str) -> Iterator[bytes]:
    """The files one after another, as UTF-8. Two never share a line."""
    last = b"\n"
    for path in paths:
        if not last.endswith(b"\n"):
            yield (last := b"\n")
        if sources.is_wordfreq(path):
            words = (word for _, bucket in sources.wordfreq_buckets(path) for word in bucket)
            blocks = sources.string_blocks(words)
        else:
            blocks = sources.file_blocks(path, encoding, "strict", b"\n ")
        for block in blocks:
            yield (last := block.text)


def segment_blocks(
    model: Model, blocks: Iterable[bytes], output: Callable[[bytes], object], threads: int
) -> None:
    stream(blocks, [TextRenderer(model.segmenter).render for _ in range(threads)], output)
