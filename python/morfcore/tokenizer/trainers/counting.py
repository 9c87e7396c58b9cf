"""Reads a corpus once, and keeps only its distinct units with their weights."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from morfcore.core._counter import WordCounts
from morfcore.core.progress import QUIET, Observer
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.files import Path, peek, without_byte_order_mark
from morfcore.io.formats import Format
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.plain import has_lone_words
from morfcore.io.reader import Reader, TextCounter
from morfcore.io.settings import ReadSettings, SourceSettings
from morfcore.io.sources import Files, Source
from morfcore.io.summary import Summary
from morfcore.io.word_lists import ONE_COLUMN
from morfcore.tokenizer.runtime._units import Pattern, count_units
from morfcore.tokenizer.runtime.pipeline import Normalizer
from morfcore.tokenizer.trainers.runs import Run, RunningSum, sum_counts
from morfcore.tokenizer.trainers.units import Units, widths

UTTERANCE_ID = re.compile(rb"^[ \t]*\S+[ \t]*", re.MULTILINE)
WORDS_PER_LINE = 16  # a listed word is taken to start a line, with no space, once in so many uses


class Splitting(NamedTuple):
    """How training sees text; as near as may be to how the finished tokenizer will."""

    pattern: Pattern
    normalizer: Normalizer
    added: Sequence[str]


class TrainingData(NamedTuple):
    """What to learn from. A part is a file, a folder, or what is given in memory."""

    source: Source
    settings: SourceSettings
    weights: Sequence[float] = ()  # of the parts
    temperature: float = 1.0
    plain_lists: bool = False  # whether one word a line is a word list, and not text


def read_units(
    corpus: TrainingData, splitting: Splitting, threads: int, observer: Observer
) -> Units:
    """A part's share is its weight times its size to the power 1 / temperature."""
    sources: Sequence[Any] = [corpus.source]
    if (corpus.weights or corpus.temperature != 1) and _lists_parts(corpus.source):
        sources = list(corpus.source)  # type: ignore[arg-type]
    if isinstance(corpus.source, Files):  # known before any reading
        _check_weights(corpus.weights, len(corpus.source))
    reader = _UnitReader(corpus._replace(source=()), splitting, threads, observer)
    for source in sources:
        reader.add(source)
    _check_weights(corpus.weights, len(reader.names))
    texts, columns = reader.sums.total()
    if not len(texts):
        raise MorfcoreError(f"{', '.join(reader.names)}: no text to learn from")
    if corpus.temperature != 1 and len(reader.names) == 1:
        fault = "a temperature cannot balance one file or folder; name one for each language"
        warnings.warn(f"{reader.names[0]}: {fault}", MorfcoreWarning, stacklevel=1)
    return Units.weighed(texts, *columns)


def _lists_parts(source: Source) -> bool:
    """Whether it is a list of corpora, and not of documents or records."""
    if not isinstance(source, list | tuple):
        return False
    return not any(isinstance(item, str | os.PathLike | Mapping) for item in source)


def _check_weights(weights: Sequence[float], parts: int) -> None:
    if weights and len(weights) != parts:
        raise MorfcoreError(f"give one weight for each file or part: {parts}, not {len(weights)}")


class _UnitReader(Reader):
    """Counts units in place of words, and weighs them as each part ends."""

    use = Use.TOKENS

    def __init__(
        self, corpus: TrainingData, splitting: Splitting, threads: int, observer: Observer = QUIET
    ) -> None:
        super().__init__(ReadSettings.pick(vars(corpus.settings)), threads, observer)
        self.corpus, self.splitting = corpus, splitting
        self.sums = RunningSum()  # the weights and counts of the parts that have ended
        self._counts = [WordCounts() for _ in range(threads)]  # of the present part
        added = sorted((token.encode() for token in splitting.added), key=len, reverse=True)
        self._added = re.compile(b"|".join(map(re.escape, added)))
        self._openers = {token[:1] for token in added}

    def prepare(self, file: Input, contents: Contents) -> Contents:
        """Text stays as it is written."""
        description, blocks, layout, _ = contents
        blocks = without_byte_order_mark(blocks)
        if layout is None and self.corpus.plain_lists and self.settings.format == "auto":
            head, blocks = peek(blocks)
            if has_lone_words(head):
                description, layout = f"a {ONE_COLUMN.describe()}", ONE_COLUMN
        return Contents(description, blocks, layout)

    def text_counters(self) -> list[TextCounter]:
        return [partial(self._count_text, counts) for counts in self._counts]

    def take_counts(self) -> list[WordCounts]:
        """The units since the last call, as each thread has counted them."""
        counters, self._counts = self._counts, [WordCounts() for _ in self._counts]
        listed, self.tally.listed = self.tally.listed, WordCounts()
        has_prefix = self.splitting.normalizer.prefix_space
        for word, count in listed.items():
            text = word.encode("utf-8", "surrogatepass")
            bare = count if has_prefix else count // WORDS_PER_LINE
            for spelling, times in ((text, bare), (b" " + text, count - bare)):
                if times:
                    count_units(counters[0], self.splitting.pattern, self._pieces(spelling), times)
        return counters

    def _count_text(self, counts: WordCounts, texts: list[bytes]) -> None:
        if self.settings.utterance_ids:
            texts = [UTTERANCE_ID.sub(b"", text) for text in texts]
        if self.splitting.normalizer.prefix_space:
            texts = [line for text in texts for line in text.splitlines()]
        count_units(counts, self.splitting.pattern, chain.from_iterable(map(self._pieces, texts)))

    def _pieces(self, text: bytes) -> Iterable[bytes]:
        """What lies between the added tokens, normalized."""
        has_added = any(opener in text for opener in self._openers)
        pieces = self._added.split(text) if has_added else [text]
        normalizer = self.splitting.normalizer
        if normalizer == Normalizer():
            return pieces
        prefix = " " if normalizer.prefix_space else ""
        decoded = (piece.decode("utf-8", "surrogatepass") for piece in pieces if piece)
        return [
            (prefix + normalizer.apply(one)).encode("utf-8", "surrogatepass") for one in decoded
        ]

    def add_on_cluster(
        self, paths: list[Path], plain_formats: list[Format], scheduler: str
    ) -> Iterator[Summary]:
        from morfcore.io.cluster import map_files

        shared = (self.corpus, self.splitting, plain_formats)
        for counts, summary in map_files(scheduler, _count_file, shared, paths):
            self._counts[0].merge(counts)
            yield summary

    def end_source(self, name: str, summary: Summary, is_folder: bool = False) -> None:
        """Weigh the units of the part that has ended, and add them to the sums."""
        weights, number = self.corpus.weights, len(self.names)
        super().end_source(name, summary, is_folder)
        texts, (counts,) = sum_counts(self.take_counts())
        size = float((counts * widths(texts)).sum())
        weight = weights[number] if number < len(weights) else 1
        scale = weight * max(size, 1) ** (1 / self.corpus.temperature - 1)
        self.sums.add(Run(texts, [scale * counts, counts]))


def _count_file(
    shared: tuple[TrainingData, Splitting, list[Format]], path: Path, number: int
) -> tuple[WordCounts, Summary]:
    corpus, splitting, plain_formats = shared
    reader = _UnitReader(corpus, splitting, threads=1)
    summary = reader.add_files([path], plain_formats[number])
    return reader.take_counts()[0], summary
