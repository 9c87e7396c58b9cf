"""Segments and joins whole files, block by block, on threads or on a cluster."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from morfcore.core.threads import stream
from morfcore.io.files import Block, Path, is_regular_file
from morfcore.io.formats import Kind
from morfcore.io.inputs import Input, Use, open_file
from morfcore.io.settings import SourceSettings
from morfcore.io.summary import warn_of_skipped
from morfcore.models.base import BaseModel
from morfcore.segmenting.rendering import renderer
from morfcore.segmenting.settings import AnalysisSettings, StyleSettings

Write = Callable[[bytes], object]

LINES_PER_FILE = 1 << 40  # gives each line of each file a number, and so a random state


class SegmentJob(NamedTuple):
    """All that segmenting files takes. It pickles, so a cluster's workers can be sent it."""

    model: BaseModel
    settings: AnalysisSettings
    reading: SourceSettings
    fills: bool = True  # whether interlinear text is written back, or gives only its words

    def run(
        self, paths: Sequence[Path], output: Write, threads: int, first_number: int = 0
    ) -> None:
        """Segment files in order. `first_number` is the place of the first among all files."""
        workers = [renderer(self.model, self.settings) for _ in range(threads)]
        results = _Concatenation(output)
        for number, path in enumerate(paths, first_number):
            file = _open(path, self.reading, self.settings)
            results.next_file()
            is_interlinear = file.format.kind is Kind.INTERLINEAR
            if any(self.reading.tiers()) and not is_interlinear:
                raise file.refusal("tiers apply to interlinear text", "name its --format")
            if is_interlinear and self.fills:
                results.write(self._filled(file, len(paths)))
            else:
                blocks = file.read().blocks
                numbered = (Block(text, line + number * LINES_PER_FILE) for text, line in blocks)
                stream(numbered, workers, results.write, from_pipe=not is_regular_file(path))
            warn_of_skipped(file.name, file.skipped)

    def _filled(self, file: Input, files: int) -> bytes:
        from morfcore.segmenting.filling import filled

        if files > 1:
            fault = f"this is {file.format.description}, to be written back"
            raise file.refusal(fault, "segment it alone, or choose a --style to get only its words")
        return filled(file, self.model, self.settings).encode()

    def run_on_cluster(self, paths: Sequence[Path], output: Write, scheduler: str) -> None:
        """Do as `run`, with each file segmented by a worker of a Dask cluster."""
        from morfcore.io.cluster import map_files

        results = _Concatenation(output)
        for result in map_files(scheduler, _segment_file, self, paths):
            results.next_file()
            results.write(result)


def join_files(
    settings: StyleSettings, paths: Sequence[Path], encoding: str, output: Write
) -> None:
    """Write the text from which the files were segmented."""
    from morfcore.segmenting.joining import join_block

    results = _Concatenation(output)
    for path in paths:
        results.next_file()
        file = _open(path, SourceSettings(encoding=encoding, format="text"), settings)
        for block in file.read().blocks:
            results.write(join_block(block, settings, file.name))


def _segment_file(job: SegmentJob, path: Path, number: int) -> bytes:
    parts: list[bytes] = []
    job.run([path], parts.append, threads=1, first_number=number)
    return b"".join(parts)


def _open(path: Path, reading: SourceSettings, settings: StyleSettings) -> Input:
    """The first bytes that arrive decide the format, so that a pipe's lines need not wait."""
    file = open_file(path, reading, Use.TEXT, start_bytes=1)
    file.breaks = settings.block_breaks()
    return file


class _Concatenation:
    """Writes the results of several files so that two never share a line."""

    def __init__(self, output: Write) -> None:
        self.output = output
        self.line_is_open = False

    def write(self, text: bytes) -> None:
        if text:
            self.output(text)
            self.line_is_open = not text.endswith(b"\n")

    def next_file(self) -> None:
        if self.line_is_open:
            self.write(b"\n")
