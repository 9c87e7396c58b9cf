"""The one reader of words."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.io import files, formats
from morfcore.io.files import Block, Path, with_plain_newlines
from morfcore.io.inputs import Contents, Input, Use, open_file
from morfcore.io.settings import ReadSettings, SourceSettings
from morfcore.io.sources import Files, Source, WithOptions, find_files
from morfcore.io.summary import Summary, warn_of_skipped
from morfcore.io.word_lists import count_rows
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import with_respellings
from morfcore.orthography.definition import settings_of
from morfcore.orthography.tally import Respell, Tally, TrainingWords
from morfcore.settings import refuse_others

TextCounter = Callable[[list[bytes]], object]  # counts some blocks of text, on one thread


class Reader:
    """Gathers words from any number of sources, and tells `observer` what each one was."""

    use = Use.WORDS

    def __init__(self, settings: ReadSettings, threads: int, observer: Observer = QUIET) -> None:
        self.settings, self.threads, self.observer = settings, threads, observer
        self.tally = Tally(settings, threads)
        self.names: list[str] = []  # of the sources so far
        self._text_counters = self.tally.text_counters(settings.utterance_ids)
        self._bytes_read = 0

    def read(self, source: Source) -> WordCounts:
        """The words of a source as they are written. What is skipped is counted in a warning."""
        self.add(source)
        return self.tally.written_words(", ".join(self.names), self.observer.note)

    def read_folded(self, source: Source, respell: Respell = with_respellings) -> TrainingWords:
        """The words of a source as methods see them."""
        self.add(source)
        return self.tally.training_words(", ".join(self.names), self.observer.note, respell)

    def add(self, source: Source) -> None:
        """Count the words of a source, whose type says what it is."""
        if isinstance(source, str | os.PathLike | Files):
            self._add_paths(source if isinstance(source, Files) else [source])
            return
        from morfcore.io import objects

        opened = None
        if not isinstance(source, Mapping):
            opened = objects.open_objects(source, self.settings, self.use)
        if isinstance(opened, Files):
            self._add_paths(opened)
        elif self.settings.scheduler:
            raise MorfcoreError("a scheduler applies only to files")
        elif opened:
            self.end_source(opened[0].name, self._count([opened], opened[0].skipped))
        elif isinstance(source, Mapping):
            self.add_counts(source)
            self.end_source(objects.NAME, Summary(Counter(), Counter(["words with counts"])))

    def add_files(self, paths: Iterable[Path], plain_format: formats.Format) -> Summary:
        """Count the words of some files, of which the plain ones have `plain_format`."""
        skipped = Counter[str]()

        def read(path: Path) -> tuple[Input, Contents]:
            file = open_file(path, self.settings, self.use, skipped)
            if file.format is formats.PLAIN:
                file.format = plain_format
            return file, self.read_file(file)

        return self._count(map(read, paths), skipped)

    def add_counts(self, counts: Mapping[str, int]) -> None:
        """Add words with their counts."""
        if self.settings.utterance_ids:
            raise MorfcoreError("utterance_ids applies only to text")
        if self.settings.names_columns():
            raise MorfcoreError("a mapping is words with counts, and has no columns to choose")
        for word, count in counts.items():
            if hasattr(count, "column_names"):
                raise MorfcoreError(f"give one split of the dataset, as in dataset[{word!r}]")
            try:
                str.encode(word)  # refuses half of a surrogate pair
                self.tally.listed.add_entries(word, int(count) if count == int(count) else -1)
            except (TypeError, ValueError, OverflowError):
                fault = "a word must be text, and its count whole, from 0 to 2^63 - 1 in all"
                raise MorfcoreError(f"{word!r}: {count!r:.40}: {fault}") from None

    # Subclasses change the steps from here on.

    def read_file(self, file: Input) -> Contents:
        """What a file holds."""
        return file.read()

    def prepare(self, file: Input, contents: Contents) -> Contents:
        """The contents of a file or of Python objects, as they are to be counted."""
        return Contents(contents.description, with_plain_newlines(contents.blocks), contents.layout)

    def text_counters(self) -> list[TextCounter]:
        """One for each thread."""
        return self._text_counters

    def add_on_cluster(
        self, paths: list[Path], plain_formats: list[formats.Format], scheduler: str
    ) -> Iterator[Summary]:
        """Have each file counted by a worker of a cluster, and add the results in order."""
        from morfcore.io.cluster import map_files

        shared = (self.settings, plain_formats)
        for tally, summary in map_files(scheduler, _count_file, shared, paths):
            self.tally.merge(tally)
            yield summary

    def end_source(self, name: str, summary: Summary, is_folder: bool = False) -> None:
        """Tell the user how a source was read."""
        self.names.append(name)
        self.observer.note(f"{name}: {summary.describe(is_folder)}")
        warn_of_skipped(name, summary.skipped)

    def _add_paths(self, named: Iterable[Path]) -> None:
        groups = list(map(find_files, named))
        pairs = [(group, group.plain_format(self.settings, self.use)) for group in groups]
        on_cluster: Iterator[Summary] = iter(())
        if scheduler := self.settings.scheduler:
            paths = [path for group in groups for path in group.files]
            of_each_file = [plain for group, plain in pairs for _ in group.files]
            on_cluster = self.add_on_cluster(paths, of_each_file, scheduler)
        for group, plain_format in pairs:
            summary = Summary(group.skipped, Counter())
            if scheduler:
                for of_file in islice(on_cluster, len(group.files)):
                    summary.add(of_file)
            else:
                summary.add(self.add_files(group.files, plain_format))
            self.end_source(group.name, summary, group.is_folder)
        next(on_cluster, None)  # lets the cluster's client close

    def _count(self, inputs: Iterable[tuple[Input, Contents]], skipped: Counter[str]) -> Summary:
        """Text goes to the threads in batches, so that a small file costs no more than its text."""
        summary = Summary(skipped, Counter())

        def text_blocks() -> Iterator[Block]:
            for file, found in inputs:
                description, blocks, layout, _ = self.prepare(file, found)
                summary.descriptions[description] += 1
                self.tally.lacks_numbers |= file.format is formats.WORDFREQ
                blocks = map(self._report_progress, blocks)
                if layout is None:
                    yield from blocks
                else:
                    listed = self.tally.listed
                    skipped.update(count_rows(listed, blocks, layout, file.name, self.threads))

        batches = iter(partial(files.take, text_blocks(), (files.BLOCK_BYTES + 1) // 2), [])
        stream(([block.text for block in batch] for batch in batches), self.text_counters())
        return summary

    def _report_progress(self, block: Block) -> Block:
        self._bytes_read += len(block.text)
        self.observer.progress("reading", self._bytes_read, 0)
        return block


def check_options(words: Source | None, options: Mapping[str, Any], user: str) -> None:
    """Refuse what is no option for reading `words`, and options without any words to read."""
    refuse_others(options, user, SourceSettings)
    if options and words is None:
        raise MorfcoreError(f"{next(iter(options))} applies only together with words")


def with_options(words: Source | None, options: Mapping[str, Any], user: str) -> Source | None:
    """`words` with the options that `user` was given for reading them, for `read_for_model`."""
    check_options(words, options, user)
    return None if words is None else WithOptions(words, options)


def read_for_model(
    source: Source, orthography: Orthography, encoding: str, separator: str = "", fold: bool = True
) -> WordCounts:
    """Words as a model with this orthography and letter separator finds them, and folds them."""
    source, options = source if isinstance(source, WithOptions) else (source, {})
    own = settings_of(orthography) | {"encoding": encoding, "letter_separator": separator}
    reader = Reader(ReadSettings.pick({**own, **options}), thread_count(None))
    return reader.read_folded(source, lambda *_: orthography).words if fold else reader.read(source)


def _count_file(
    shared: tuple[ReadSettings, list[formats.Format]], path: Path, number: int
) -> tuple[Tally, Summary]:
    settings, plain_formats = shared
    reader = Reader(settings, threads=1)
    return reader.tally, reader.add_files([path], plain_formats[number])
