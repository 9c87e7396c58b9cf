"""The one reader of words."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import stream, thread_count
from morfcore.errors import MorfcoreError
from morfcore.io import frequencies, sources
from morfcore.io.contents import Contents, Opener
from morfcore.io.files import STANDARD_STREAM, Block, Path, display_name
from morfcore.io.settings import ReadSettings, SourceSettings
from morfcore.io.sources import Files as Files
from morfcore.io.sources import Source as Source
from morfcore.io.sources import WithOptions
from morfcore.io.summary import Summary, of_folder, warn_of_skipped
from morfcore.io.word_lists import count_rows
from morfcore.settings import refuse_others
from morfcore.words._orthography import Orthography
from morfcore.words.conventions import with_respellings
from morfcore.words.definition import settings_of
from morfcore.words.tally import Respell, Tally, TrainingWords

IN_MEMORY = "the given words"


class Reader:
    """Gathers words from any number of sources, and tells `observer` what each one was."""

    def __init__(
        self,
        settings: ReadSettings,
        threads: int,
        observer: Observer = QUIET,
    ) -> None:
        self.settings, self.threads, self.observer = settings, threads, observer
        self.tally = Tally(settings, threads)
        self.names: list[str] = []  # of the sources so far
        self._bytes_read = 0

    def read(self, source: Source) -> WordCounts:
        """The words of a source as they are written. What is skipped is counted in a warning."""
        self.add(source)
        return self.tally.written_words(", ".join(self.names), self.observer.note)

    def read_folded(self, source: Source, respell: Respell = with_respellings) -> TrainingWords:
        """The words of a source as methods see them."""
        self.add(source)
        return self.tally.training_words(", ".join(self.names), self.observer.note, respell)

    def opener(self, name: str) -> Opener:
        """What opens one source."""
        return Opener(name, self.settings)

    def add(self, source: Source) -> None:
        """Count the words of a source."""
        if isinstance(source, str | os.PathLike):
            self._add_files([source])
        elif isinstance(source, Files):
            self._add_files(source)
        else:
            self._add_objects(source)

    def add_file(self, path: Path) -> Summary:
        """Count the words of one file."""
        if frequencies.is_wordfreq(path):
            frequencies.add_words(path, self.tally)
            self.tally.lacks_numbers = True
            return Summary("word frequencies", Counter())
        opener = self.opener(display_name(path))
        return self.add_contents(opener.open_file(path), opener)

    def add_contents(self, contents: Contents, opener: Opener) -> Summary:
        """Count the words of what `opener` has opened."""
        kind, table, blocks = contents
        blocks = self._with_progress(blocks)
        if table is None:
            texts = (block.text for block in blocks)
            stream(texts, self.tally.text_counters(self.settings.utterance_ids))
            return Summary(kind, opener.skipped)
        skipped = count_rows(self.tally.listed, blocks, table, opener.name, self.threads)
        opener.skip_titles(table.titles, may_be_entries=table.columns == 1)
        return Summary(kind, skipped + opener.skipped)

    def _with_progress(self, blocks: Iterable[Block]) -> Iterator[Block]:
        for block in blocks:
            self._bytes_read += len(block.text)
            self.observer.progress("reading", self._bytes_read, 0)
            yield block

    def add_counts(self, counts: Mapping[str, int]) -> Summary:
        """Add words with their counts."""
        if self.settings.utterance_ids:
            raise MorfcoreError("utterance_ids applies only to text")
        if self.settings.names_columns():
            raise MorfcoreError("a mapping is words with counts, and has no columns to choose")
        for word, count in counts.items():
            if hasattr(count, "column_names"):
                raise MorfcoreError(f"give one split of the dataset, as in dataset[{word!r}]")
            try:
                self.tally.listed.add_entries(word, int(count) if count == int(count) else -1)
            except (TypeError, ValueError, OverflowError):
                fault = "a word must be a string, and its count whole, from 0 to 2^63 - 1 in all"
                raise MorfcoreError(f"{word!r}: {count!r:.40}: {fault}") from None
        return Summary("words with counts", Counter())

    def _add_objects(self, source: Iterable[Any]) -> None:
        from morfcore.io.memory import open_objects

        opener = self.opener(IN_MEMORY)
        opened = source if isinstance(source, Mapping) else open_objects(source, opener)
        if isinstance(opened, Files):
            self._add_files(opened)
        elif self.settings.scheduler:
            raise MorfcoreError("a scheduler applies only to files")
        elif isinstance(opened, Contents):
            self._report(IN_MEMORY, self.add_contents(opened, opener))
        else:
            self._report(IN_MEMORY, self.add_counts(opened))

    def _add_files(self, paths: Iterable[Path]) -> None:
        given = [(path, sources.files_in(path) if _is_folder(path) else None) for path in paths]
        files: list[Path] = []
        for path, inside in given:
            files += inside[0] if inside else [path]
        if self.settings.scheduler:
            summaries = self._add_on_cluster(files, self.settings.scheduler)
        else:
            summaries = map(self.add_file, files)
        for path, inside in given:
            if inside:
                summary = of_folder(list(islice(summaries, len(inside[0]))), inside[1])
            else:
                summary = next(summaries)
            self._report(display_name(path), summary)
        next(summaries, None)  # lets the cluster's client close

    def _add_on_cluster(self, paths: list[Path], scheduler: str) -> Iterator[Summary]:
        from morfcore.io.cluster import map_files

        for tally, summary in map_files(scheduler, _count_file, self.settings, paths):
            self.tally.merge(tally)
            yield summary

    def _report(self, name: str, summary: Summary) -> None:
        self.names.append(name)
        self.observer.note(f"{name}: {summary.describe()}")
        warn_of_skipped(name, summary.skipped)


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


def _count_file(settings: ReadSettings, path: Path, _: int) -> tuple[Tally, Summary]:
    reader = Reader(settings, threads=1)
    summary = reader.add_file(path)
    return reader.tally, summary


def _is_folder(path: Path) -> bool:
    return path != STANDARD_STREAM and os.path.isdir(path)
