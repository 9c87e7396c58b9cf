"""From a source of words and options to a trained model: the path of the API and the command."""

from collections.abc import Mapping
from typing import Any

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.files import Path, check_writable, write_atomically
from morfcore.methods import DEFAULT_METHOD, find_method
from morfcore.methods.job import Job
from morfcore.models import morfessor_text
from morfcore.models.model import Model
from morfcore.observer import Observer
from morfcore.parallel import thread_count
from morfcore.settings import refuse_others
from morfcore.words.analyses import Gold, read_gold
from morfcore.words.reader import Reader, ReadSettings, Source


def train(
    source: Source,
    method: str = DEFAULT_METHOD,
    *,
    threads: int | None = None,
    annotations: Path | Gold | None = None,
    segmentation: Path | None = None,
    **settings: Any,
) -> Model:
    """Learn morphs from a file, a list of files, a mapping of counts, or words or lines of text.

    `settings` are the options of `morfcore train`, with underscores for hyphens. `segmentation`
    names a file for the training words as `count m1 + m2`.
    """
    return train_model(source, method, settings, threads, annotations, segmentation, Observer())


def count(source: Source, *, threads: int | None = None, **settings: Any) -> dict[str, int]:
    """The words that `train` would read from the same source, the most frequent first."""
    refuse_others(settings, "count", ReadSettings)
    words = read_words(source, settings, thread_count(threads), Observer())
    return dict(words.sorted(by_count=True).items())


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
    annotations: Path | Gold | None,
    segmentation: Path | None,
    observer: Observer,
) -> Model:
    chosen, threads = find_method(method), thread_count(threads)
    refuse_others(options, f"the method {method}", ReadSettings, chosen.SETTINGS)
    settings = chosen.SETTINGS.pick(options)
    if segmentation:
        check_writable(segmentation)
    if ("required" if annotations is None else "refused") == chosen.ANNOTATIONS:
        raise MorfcoreError(
            f"the method {method} {'needs' if annotations is None else 'takes no'} annotations"
        )
    job = Job(Folding(), threads, observer.progress)
    if annotations is not None:
        job = job._replace(
            annotations=read_gold(annotations, ReadSettings.pick(options).encoding, job.folding)
        )
    words = read_words(source, options, threads, observer)
    model, analyses = chosen.train(words, settings, job)
    if segmentation:
        with write_atomically(segmentation) as file:
            morfessor_text.write(words, analyses(), file.write, threads)
    return model
