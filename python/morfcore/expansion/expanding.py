"""Vocabulary expansion: the words that a text has not shown yet, the most probable first."""

import os
import warnings
from array import array
from collections.abc import Mapping
from itertools import compress, count
from typing import TYPE_CHECKING, Any, Unpack

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.expansion._spelling import is_word
from morfcore.expansion.reading import TextSettings, paths_in, read_text
from morfcore.expansion.recognisers import Recogniser, RecogniserSettings
from morfcore.expansion.table import DEFAULT_METHOD, find_method
from morfcore.expansion.task import ExpansionSettings, NewWords, Ranking, Task
from morfcore.io.files import Path
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.sources import Source, find_files
from morfcore.io.writing import check_writable
from morfcore.methods.job import Job
from morfcore.orthography.definition import COMPOSED
from morfcore.settings import listing_keywords, refuse_others

if TYPE_CHECKING:
    from morfcore.keywords import ExpandKeywords


@listing_keywords("Expand")
def expand(
    source: Source,
    size: int = ExpansionSettings.size,
    *,
    method: str = DEFAULT_METHOD,
    arpa: Path | None = None,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[ExpandKeywords]",
) -> Ranking:
    """Generate the words that a text has not shown yet.

    Args:
        source: As for `train`.
        size: How many words to give.
        method: mixture; paper, trigram, rnn or class; affix; or syllable.
        arpa: A file for the n-gram model of the methods paper and trigram.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The new words, the best first, each with its natural log probability.

    >>> known = [word for word in WORDS if word != "jumping"]
    >>> "jumping" in dict(morfcore.expand(known, 10, method="trigram"))
    True
    """
    with observer_of(progress) as observer:
        options = {"size": size, **settings}
        _, new = read_and_expand(source, method, options, threads, arpa, observer)
    return new.ranking


def read_and_expand(
    source: Source,
    method: str,
    options: Mapping[str, Any],
    threads: int | None,
    arpa: Path | None,
    observer: Observer,
) -> tuple[WordCounts, NewWords]:
    """The known words and the new ones, which also go into the files that `options` name."""
    module = find_method(method)
    groups = TextSettings, RecogniserSettings, module.SETTINGS
    refuse_others(options, f"the method {method}", *groups)
    reading, settings = TextSettings.pick(options), module.SETTINGS.pick(options)
    job = Job(COMPOSED, thread_count(threads), observer.progress)
    if arpa is not None:
        if not settings.writes_arpa:
            raise MorfcoreError(f"the method {method} has no n-gram model to save as ARPA")
        check_writable(arpa)
    files = RecogniserSettings.pick(options)
    if outputs := [*filter(None, [arpa, options.get("save_model")]), *files.writable_outputs()]:
        inputs = paths_in(source, files.lexicon, files.word_arpa, options.get("morphs"))
        refuse_overwriting(inputs, *(os.fspath(path) for path in outputs))
    text = read_text(source, reading, job.threads, observer)
    inputs = paths_in(source) if reading.format == "lexicon" else []
    lexicons = [path for group in map(find_files, inputs) for path in group.files]
    words = text.select(array("i", compress(count(), map(is_word, text)))).sorted(by_count=True)
    if not words:
        raise MorfcoreError(
            "the text has no word of 1 to 64 letters, without digits, to learn from"
        )
    recogniser = Recogniser(files, reading, text, lexicons, settings.reads_phones)
    task = Task(recogniser.known, words, job, arpa, recogniser.lexicon)
    new = module.expand(task, settings)
    if len(new.ranking) < settings.size:
        found = f"{len(new.ranking):,} new words of the {settings.size:,} asked for"
        more = "text or samples" if options.get("samples") else "text"
        warnings.warn(f"the model gave only {found}; it needs more {more}", MorfcoreWarning, 3)
    recogniser.write(new, job)
    return task.known, new
