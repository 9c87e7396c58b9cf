"""Writes a word list as `count m1 + m2`, which is Morfessor's text model."""

from collections.abc import Callable

from morfcore.core._counter import WordCounts
from morfcore.core.threads import stream
from morfcore.models._segmenter import Segmenter
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.styles import MORFESSOR

WORDS_PER_BLOCK = 8192


def write_word_list(
    words: WordCounts,
    segmenter: Segmenter | None,
    output: Callable[[bytes], object],
    threads: int,
    tags: bool = True,
) -> None:
    """Write the words in their order; with no segmenter, as a plain list of counts.

    With `tags`, morphs are written as talo/STM if the segmenter labels them.
    """
    is_tagged = tags and segmenter is not None and bool(segmenter.labels)

    def worker() -> Callable[[int], bytes]:
        lines = MarkedText(segmenter, MORFESSOR, tags=is_tagged)
        return lambda start: lines.render_list(words, start, start + WORDS_PER_BLOCK)

    stream(range(0, len(words), WORDS_PER_BLOCK), [worker() for _ in range(threads)], output)
