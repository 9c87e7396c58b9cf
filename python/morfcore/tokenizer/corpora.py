"""Encodes whole files, block by block, on threads or on a cluster."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._strings import count_lines
from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import stream
from morfcore.errors import MorfcoreError
from morfcore.io.documents import Batch, Documents, DocumentSettings, read_documents
from morfcore.io.files import STANDARD_STREAM, Path, display_name
from morfcore.io.inputs import Use, open_file
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.sources import Files, data_files
from morfcore.io.summary import warn_of_skipped
from morfcore.settings import setting
from morfcore.tokenizer.formats import id_files
from morfcore.tokenizer.formats.id_files import OFFSET_TYPE, Encoded, InMemory, Numbers
from morfcore.tokenizer.runtime._encoding import Template
from morfcore.tokenizer.runtime.codec import Codec

Part = tuple[NDArray[Any], NDArray[np.int64]]  # some documents' ids, and where each one's end


class EncodeSettings(DocumentSettings):
    """What the documents are, and what ends each."""

    end_token: str | None = setting(
        None, str, "a token to put after each document, such as '</s>'", metavar="TOKEN"
    )
    allow_special: bool = setting(
        False, bool, "give special tokens in the text their ids (default: they are text)"
    )


class EncodeJob(NamedTuple):
    """All that encoding files takes. It pickles, so a cluster's workers can be sent it."""

    codec: Codec
    settings: EncodeSettings
    add_special_tokens: bool = True
    draw: int = 1  # each number gives other random cuts

    def run(
        self, paths: Sequence[Path], output: Path | None, threads: int, observer: Observer = QUIET
    ) -> Encoded:
        """Encode files, and those in any folder, in order; into memory if there is no output."""
        self._closing()  # a wrong token is refused before any reading
        if output is None:
            ids, offsets = InMemory(), InMemory()
            self._write(data_files(paths), threads, _Concatenator(ids, offsets, observer))
            return Encoded(ids.array(self.id_type), offsets.array(OFFSET_TYPE))
        refuse_overwriting([Files(paths)], str(output), id_files.offsets_path(output))
        files = data_files(paths)
        with id_files.writing(output, self.id_type) as (id_file, offset_file):
            self._write(files, threads, _Concatenator(id_file, offset_file, observer))
        return id_files.read_own(output)

    @property
    def id_type(self) -> np.dtype[Any]:
        """The smallest integer type that holds every id."""
        return np.dtype(np.uint16 if len(self.codec) <= 1 << 16 else np.int32)

    def _write(self, files: Sequence[Path], threads: int, sink: "_Concatenator") -> None:
        if not self.settings.scheduler:
            for path in files:
                if path != STANDARD_STREAM:
                    os.stat(path)  # a typo in the last file's name must not cost hours of work
            self.encode(files, threads, sink.add, warn_of_skipped)
            return
        from morfcore.io.cluster import map_files

        results = map_files(self.settings.scheduler, _encode_file, self, files)
        for (parts, skipped), path in zip(results, files, strict=True):
            warn_of_skipped(display_name(path), skipped)
            for part in parts:
                sink.add(part)

    def encode(
        self,
        files: Sequence[Path],
        threads: int,
        deliver: Callable[[Part], object],
        report: Callable[[str, Counter[str]], object],
        first_file: int = 0,
    ) -> None:
        """Deliver the parts in order, and report what each file's reading skipped."""
        opening = self.codec.pipeline.opening if self.add_special_tokens else ()
        closing, whole_files = self._closing(), self.settings.documents == "files"
        template, id_type = Template(opening, closing), self.id_type
        encoders = self.codec.encoders_for(self.settings.allow_special)

        def tasks() -> Iterator[_Task]:
            for file_number, path in enumerate(files, first_file):
                file = open_file(path, self.settings, Use.TEXT)
                number, continues = hash((self.draw, file_number)) % (1 << 62), False
                for batch in read_documents(file, whole_files, self.codec.cut_text):
                    yield _Task(file.name, batch, number, continues)
                    continues = batch.is_unfinished
                    if self.codec.is_random:
                        number += _count(batch.documents)
                report(file.name, file.skipped)

        def encode(task: _Task) -> Part:
            try:
                ids, ends = encoders.encode_many(task.batch.documents, template, task.number)
            except OverflowError as fault:
                raise MorfcoreError(f"{task.name}: {fault}") from None
            if task.continues:
                ids, ends = ids[len(opening) :], ends - len(opening)
            if task.batch.is_unfinished:
                ids, ends = ids[: len(ids) - len(closing)], ends[:-1]
            return ids.astype(id_type, copy=False), ends

        stream(tasks(), [encode] * threads, deliver)

    def _closing(self) -> list[int]:
        """The ids after each document. The end token is not put after itself."""
        pipeline, token = self.codec.pipeline, self.settings.end_token
        closing = list(pipeline.closing) if self.add_special_tokens else []
        if token is None:
            return closing
        if token in pipeline.added:
            ids = [pipeline.added[token]]
        else:
            ids = self.codec.encode(token, add_special_tokens=False).tolist()
        if len(ids) != 1:
            special = ", ".join(map(repr, list(pipeline.added)[:8])) or "none"
            raise MorfcoreError(f"{token!r} is not one token; the special ones are {special}")
        return closing if closing[-1:] == ids else closing + ids


class _Task(NamedTuple):
    name: str  # of the file
    batch: Batch
    number: int  # of the first document, for random cuts
    continues: bool  # whether that document began in the batch before


class _Concatenator:
    """Appends each part's ids to the others, and shifts its offsets to match."""

    def __init__(self, ids: Numbers, offsets: Numbers, observer: Observer) -> None:
        self._ids, self._offsets, self._observer, self._size = ids, offsets, observer, 0
        offsets.append(np.zeros(1, OFFSET_TYPE))

    def add(self, part: Part) -> None:
        ids, ends = part
        self._ids.append(ids)
        self._offsets.append(ends + self._size)
        self._size += len(ids)
        self._observer.progress("tokens", self._size, 0)


def _count(documents: Documents) -> int:
    return count_lines(documents) if isinstance(documents, bytes) else len(documents)


def _encode_file(job: EncodeJob, path: Path, number: int) -> tuple[list[Part], Counter[str]]:
    parts: list[Part] = []
    skipped = Counter[str]()
    job.encode([path], 1, parts.append, lambda _, counts: skipped.update(counts), number)
    return parts, skipped
