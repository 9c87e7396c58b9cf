"""Choosing the words most worth annotating next."""

import heapq
import re
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Path
from morfcore.io.gold.analyses import Gold, cuts_of, fold_analyses, read_gold
from morfcore.io.settings import PlainReadSettings, ReadSettings
from morfcore.io.sources import Source
from morfcore.methods.job import Job
from morfcore.methods.tagging.bayes import BayesSettings, SamplerSettings, UnsupervisedFit
from morfcore.methods.tagging.crf import fit_crf, usable_annotations
from morfcore.methods.tagging.evidence import gather
from morfcore.methods.tagging.sample import Array, Sample
from morfcore.models.base import BaseModel
from morfcore.morphology.model_affixes import AnalysesReader
from morfcore.morphology.separation import Separation, separator_setting
from morfcore.orthography.conventions import with_shown_respellings
from morfcore.settings import listing_keywords, refuse_others, setting

if TYPE_CHECKING:
    from morfcore.keywords import SuggestKeywords

CONTEXT = 4  # letters in the longest string that makes two words alike
CANDIDATES = 10  # each suggestion is chosen from at least this many words
NOT_PLAIN = r"[\d_:-]"
# Web and mail addresses, whose parts would pass for long and doubtful words.
ADDRESSES = (r"\S*(?:://|www\.|\w@[\w-]+\.\w)\S*", r"\S+\.(?:com|org|net|pdf)")
DECAY = 0.5  # each annotated word that holds a string multiplies its worth by this


class SuggestSettings(SamplerSettings):
    """The settings of `suggest`."""

    size: int = setting(100, int, "how many words to suggest", above=0)
    letter_separator: str = separator_setting()


class _WithoutAddresses(Observer):
    """Passes on all but the reader's notes on `ADDRESSES`, which the user never gave."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    def note(self, message: str) -> None:
        """Take a line for the user."""
        if not message.startswith(ADDRESSES):
            self.observer.note(message)

    def progress(self, stage: str, done: int, total: int) -> None:
        """Take the state of a long stage."""
        self.observer.progress(stage, done, total)

    def pause(self) -> None:
        """Clear away whatever shows the progress."""
        self.observer.pause()


@listing_keywords("Suggest")
def suggest(
    source: Source,
    *,
    annotations: Path | Gold | None = None,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[SuggestKeywords]",
) -> dict[str, list[list[str]]]:
    """Choose the words most worth annotating next.

    Args:
        source: As for `train`.
        annotations: The words annotated so far, to learn from and skip; by default, those that
            an interlinear `source` has analysed.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The words, the best first, each with one proposed analysis. Once corrected, this can be
        given to `train` as its `annotations`.

    >>> proposed = morfcore.suggest(WORDS, size=3)
    >>> [word == "".join(morphs) for word, (morphs,) in proposed.items()]
    [True, True, True]
    """
    with observer_of(progress) as observer:
        return suggest_words(source, settings, threads, annotations, observer)


def suggest_words(
    source: Source,
    options: Mapping[str, Any],
    threads: int | None,
    annotations: Path | Gold | None,
    observer: Observer,
) -> dict[str, list[list[str]]]:
    """`suggest`, with an observer of its progress."""
    refuse_others(options, "suggest", PlainReadSettings, SuggestSettings)
    settings = SuggestSettings.pick(options)
    reading = ReadSettings.pick(options)
    if not settings.letter_separator:
        reading = ReadSettings.pick({**options, "protect": (*reading.protect, *ADDRESSES)})
    threads = thread_count(threads)
    known = {} if annotations is None else read_gold(annotations, reading.encoding, reading.tiers())
    reader = AnalysesReader(reading, threads, _WithoutAddresses(observer))
    listed, orthography, *_ = reader.read_folded(source, with_shown_respellings)
    if annotations is None and reader.analyses:
        observer.note(f"learning from the {len(reader.analyses):,} analysed words of the text")
        known = cuts_of(reader.analyses)
    job = Job(orthography, threads, observer.progress)
    separation = Separation(settings.letter_separator)
    listed = separation.encode_words(listed)
    if known:
        known = usable_annotations(separation.encode_analyses(fold_analyses(known, orthography)))
    unsupervised = UnsupervisedFit(listed, settings, job, known)
    if known:
        model = fit_crf(unsupervised, gather(unsupervised), known)
    else:
        model = unsupervised.bayes(BayesSettings.threshold)
    sample = unsupervised.sample
    written = dict(zip(sample.words, separation.decode_all(list(sample.words)), strict=True))
    candidates = _candidates(written, listed, CANDIDATES * settings.size + len(known))
    words = choose(sample, model, candidates, known, settings.size)
    if not words:
        raise MorfcoreError("no word of two or more letters is left to annotate")
    return {
        separation.decode(word): [separation.decode_morphs(model.segment(word))] for word in words
    }


def _candidates(written: Mapping[str, str], counts: WordCounts, enough: int) -> list[str]:
    """The most ordinary words of which there are enough. `written` has the text of each word.

    Addresses and slips of typing are long and doubtful, and would otherwise come first.
    """
    # Numbers teach nothing, and the reader of annotations would strip a word of its quotes.
    usable = [w for w, text in written.items() if any(map(str.isalpha, text)) and text[0] != '"']
    plain = [word for word in usable if not re.search(NOT_PLAIN, written[word])]
    repeated = [word for word in plain if counts.get(word) > 1]
    return next((words for words in (repeated, plain) if len(words) >= enough), usable)


def choose(
    sample: Sample, model: BaseModel, candidates: Sequence[str], known: Collection[str], size: int
) -> list[str]:
    """Greedily cover the sample's frequent strings, with words of which the model is unsure."""
    worths = np.sqrt(sample.counts)
    for ids in _strings(sample, list(known)):
        worths[ids] *= DECAY
    words = [word for word in candidates if len(word) > 1 and word not in known]
    strings = _strings(sample, words)
    uncertainties = [
        sum(p * (1 - p) for p in model.boundary_probabilities(word)) / len(word) for word in words
    ]

    def entry(at: int) -> tuple[float, int]:
        return -uncertainties[at] * float(worths[strings[at]].sum()), at

    # Worths only fall, so a word that is still first once it is brought up to date is the best.
    queue = sorted(map(entry, range(len(words))))
    chosen: list[str] = []
    while queue and len(chosen) < size:
        fresh = entry(queue[0][1])
        if fresh == heapq.heapreplace(queue, fresh):
            heapq.heappop(queue)
            chosen.append(words[fresh[1]])
            worths[strings[fresh[1]]] *= DECAY
    return chosen


def _strings(sample: Sample, words: Sequence[str]) -> list[Array]:
    """The ids of each word's short substrings."""
    spans = sample.spans(np.array([sample.numbers[word] for word in words], int), CONTEXT)
    kept = spans.stops - spans.starts > 1
    return np.split(spans.ids[kept], np.flatnonzero(np.diff(spans.words[kept])) + 1)
