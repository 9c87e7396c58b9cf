"""From a source of words and options to a trained model: the path of the API and the command."""

from collections.abc import Mapping
from typing import Any

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.files import Path, check_writable, write_atomically
from morfcore.methods import METHODS
from morfcore.methods.job import Job
from morfcore.models import morfessor_text
from morfcore.models.model import Model
from morfcore.parallel import thread_count
from morfcore.settings import refuse_others
from morfcore.words.reader import Reader, ReadSettings, Source


class Observer:
    """Hears how the work goes. This one keeps quiet."""

    def note(self, message: str) -> None:
        """Take a line for the user."""

    def progress(self, stage: str, done: int, total: int) -> None:
        """Take the state of a long stage."""


def read_words(
    source: Source, options: Mapping[str, Any], threads: int, observer: Observer
) -> WordCounts:
    reader = Reader(ReadSettings.pick(options), threads, observer.note)
    reader.add(source)
    return reader.finish(Folding())


def train_model(
    source: Source,
    method: str,
    options: Mapping[str, Any],
    threads: int | None,
    segmentation: Path | None,
    observer: Observer,
) -> Model:
    if method not in METHODS:
        raise MorfcoreError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    chosen, threads = METHODS[method], thread_count(threads)
    refuse_others(options, f"the method {method}", ReadSettings, chosen.settings)
    settings = chosen.settings.pick(options)
    if segmentation:
        check_writable(segmentation)
    words = read_words(source, options, threads, observer)
    model, analyses = chosen.train(words, settings, Job(Folding(), threads, observer.progress))
    if segmentation:
        with write_atomically(segmentation) as file:
            morfessor_text.write(words, analyses(), file.write, threads)
    return model
