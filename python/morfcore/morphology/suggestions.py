"""Choosing the words most worth annotating next."""

import heapq
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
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
from morfcore.methods.tagging.model import TaggerModel
from morfcore.methods.tagging.sample import Array, Sample, lengths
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
    has_sign = re.compile(NOT_PLAIN).search
    plain = [word for word in usable if not has_sign(written[word])]
    repeated = [word for word in plain if counts.get(word) > 1]
    return next((words for words in (repeated, plain) if len(words) >= enough), usable)


def choose(
    sample: Sample, model: TaggerModel, candidates: Sequence[str], known: Collection[str], size: int
) -> list[str]:
    """Greedily cover the sample's frequent strings, with words of which the model is unsure."""
    worths = np.sqrt(sample.counts)
    ids, firsts = _strings(sample, list(known))
    for start, stop in pairwise(firsts):
        worths[ids[start:stop]] *= DECAY
    words = [word for word in candidates if len(word) > 1 and word not in known]
    if not words:
        return []
    ids, firsts = _strings(sample, words)
    uncertainties = _uncertainties(model, Strings(words), sample.threads)

    def strings(at: int) -> Array:
        return ids[firsts[at] : firsts[at + 1]]

    def entry(at: int) -> tuple[float, int]:
        return float(-uncertainties[at] * worths.take(strings(at)).sum()), at

    # Worths only fall, so a word that is still first once it is brought up to date is the best.
    gains = uncertainties * np.add.reduceat(worths[ids], firsts[:-1])
    queue = list(zip((-gains).tolist(), range(len(words)), strict=True))
    heapq.heapify(queue)
    chosen: list[str] = []
    while queue and len(chosen) < size:
        fresh = entry(queue[0][1])
        if fresh == heapq.heapreplace(queue, fresh):
            heapq.heappop(queue)
            chosen.append(words[fresh[1]])
            worths[strings(fresh[1])] *= DECAY
    return chosen


def _uncertainties(model: TaggerModel, words: Strings, threads: int) -> Array:
    """For each word, the variance of its cuts for each letter."""
    cuts, (_, ends) = np.asarray(model.probabilities_in(words, threads)), words.pack()
    variances: Array = np.add.reduceat(cuts * (1 - cuts), np.r_[0, ends[:-1]].astype(np.int64))
    return variances / lengths(words)


def _strings(sample: Sample, words: Sequence[str]) -> tuple[Array, list[int]]:
    """The ids of the words' short substrings, and where each word's start, and the last's end."""
    spans = sample.spans(np.array([sample.numbers[word] for word in words], int), CONTEXT)
    kept = spans.stops - spans.starts > 1
    return spans.ids[kept], np.searchsorted(spans.words[kept], np.arange(len(words) + 1)).tolist()
