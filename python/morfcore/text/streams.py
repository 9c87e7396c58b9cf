"""Segments and joins whole files, block by block, on threads or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from morfcore.core.threads import stream
from morfcore.errors import MorfcoreError
from morfcore.io import frequencies, sources
from morfcore.io.contents import Opener, find_interlinear, text_to_segment, whole_text
from morfcore.io.files import Block, Path, display_name
from morfcore.io.interlinear import Format
from morfcore.io.settings import SourceSettings
from morfcore.models.base import BaseModel
from morfcore.text import AnalysisSettings, StyleSettings
from morfcore.text.segmenting import renderer

Output = Callable[[bytes], object]

SAMPLE_LETTERS = 1 << 13  # show whether a file is interlinear text
LINES_PER_FILE = 1 << 40  # gives each line of each file a number, and so a random state


class SegmentJob(NamedTuple):
    """All that segmenting files takes. It pickles, so a cluster's workers can be sent it."""

    model: BaseModel
    settings: AnalysisSettings
    reading: SourceSettings
    fills: bool = True  # whether interlinear text is written back, or gives only its words

    def run(
        self, paths: Sequence[Path], output: Output, threads: int, first_number: int = 0
    ) -> None:
        """Segment files in order. `first_number` is the place of the first among all files."""
        workers = [renderer(self.model, self.settings) for _ in range(threads)]
        results = _Concatenation(output)
        for number, path in enumerate(paths, first_number):
            blocks = _read_blocks(path, self.reading, self.settings)
            results.next_file()
            name, first = display_name(path), list(islice(blocks, 1))
            blocks = chain(first, blocks)
            if kind := self._find_interlinear(first, name):
                if self.fills:
                    results.write(self._filled(kind, blocks, name, len(paths)))
                    continue
                blocks = Opener(name, self.reading).sentences(kind, blocks)
            numbered = (Block(text, line + number * LINES_PER_FILE) for text, line in blocks)
            stream(numbered, workers, results.write)

    def _find_interlinear(self, first: list[Block], name: str) -> Format | None:
        """By the first block alone, so that a pipe's lines need not wait."""
        start = whole_text(first)[:SAMPLE_LETTERS].replace("\ufeff", "")
        lines = [line for line in start.splitlines() if line.strip()]
        is_named = self.reading.format != "auto" or any(self.reading.tiers())
        is_telling = len(lines) > 1 or "<" in start or "\t_" in start  # XML or CoNLL-U
        if self.settings.utterance_ids or not (is_telling or is_named):
            return None
        kind = find_interlinear(lines, name, self.reading)
        if kind is None and any(self.reading.tiers()):
            raise MorfcoreError(f"{name}: tiers apply to interlinear text; name its --format")
        return kind

    def _filled(self, kind: Format, blocks: Iterator[Block], name: str, files: int) -> bytes:
        from morfcore.text.filling import filled

        if files > 1:
            advice = "segment it alone, or choose a --style to get only its words"
            raise MorfcoreError(f"{name}: this is {kind.DESCRIPTION}, to be written back; {advice}")
        text, tiers = whole_text(blocks), self.reading.tiers()
        text = filled(kind, text, name, tiers, self.model, self.settings)
        return text.encode("utf-8", "surrogatepass")

    def run_on_cluster(self, paths: Sequence[Path], output: Output, scheduler: str) -> None:
        """As `run`, with each file segmented by a worker of a Dask cluster."""
        from morfcore.io.cluster import map_files

        results = _Concatenation(output)
        for result in map_files(scheduler, _segment_file, self, paths):
            results.next_file()
            results.write(result)


def join_files(
    settings: StyleSettings, paths: Sequence[Path], encoding: str, output: Output
) -> None:
    """Write the text from which the files were segmented."""
    from morfcore.text.joining import join_block

    results = _Concatenation(output)
    for path in paths:
        results.next_file()
        for block in _read_blocks(path, SourceSettings(encoding=encoding), settings):
            results.write(join_block(block, settings, display_name(path)))


def _segment_file(job: SegmentJob, path: Path, number: int) -> bytes:
    parts: list[bytes] = []
    job.run([path], parts.append, threads=1, first_number=number)
    return b"".join(parts)


def _read_blocks(path: Path, reading: SourceSettings, settings: StyleSettings) -> Iterator[Block]:
    if frequencies.is_wordfreq(path):
        buckets = frequencies.wordfreq_buckets(path)
        return sources.string_blocks(word for _, words in buckets for word in words)
    return text_to_segment(path, reading, settings.block_breaks())


class _Concatenation:
    """Writes the results of several files so that two never share a line."""

    def __init__(self, output: Output) -> None:
        self.output = output
        self.line_is_open = False

    def write(self, text: bytes) -> None:
        if text:
            self.output(text)
            self.line_is_open = not text.endswith(b"\n")

    def next_file(self) -> None:
        if self.line_is_open:
            self.write(b"\n")
