"""The morphology of a word list, for people to read: its paradigms and its affixes."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import partial
from heapq import nlargest
from importlib import import_module
from operator import neg
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.reader import Reader
from morfcore.io.settings import PlainReadSettings, ReadSettings
from morfcore.io.sources import Source
from morfcore.methods.affixes.sides import Side, SideAffix, SideParadigm, SideSettings
from morfcore.methods.job import Job
from morfcore.methods.table import METHODS
from morfcore.models.model import Model
from morfcore.morphology import model_affixes
from morfcore.morphology.separation import Separation, separator_setting
from morfcore.orthography.conventions import with_shown_respellings
from morfcore.settings import Settings, check_choice, listing_keywords, refuse_others, setting

if TYPE_CHECKING:
    from morfcore.keywords import AffixesKeywords, ParadigmsKeywords

PARADIGM_METHODS = ("morseus", "linguistica", "paramor")
BY_MODEL = "model"
AFFIX_METHODS = (BY_MODEL, "affisix", "dejean", *PARADIGM_METHODS)


class Paradigm(NamedTuple):
    """A set of affixes with the stems that take them.

    Attributes:
        side: "suffix" or "prefix".
        affixes: In code point order; the empty one is "".
        stems: The best attested first.
        score: Goldsmith's robustness: the letters saved over listing its words.
        unseen: If asked for, the forms that it predicts and the words lack.
    """

    side: str
    affixes: tuple[str, ...]
    stems: tuple[str, ...]
    score: int
    unseen: tuple[str, ...] | None


class Affix(NamedTuple):
    """An affix with the evidence for it.

    Attributes:
        side: "suffix" or "prefix".
        text: Its letters.
        score: The one that ranks it.
        scores: All of them by name, that one first.
        examples: Words that have it.
    """

    side: str
    text: str
    score: float
    scores: dict[str, float]
    examples: tuple[str, ...]


class ParadigmListing(Settings):
    """What a listing of paradigms shows."""

    side: str = setting(
        "suffix", str, "which affixes to look for", choices=("suffix", "prefix", "both")
    )
    top: int | None = setting(None, int, "list only this many a side (default: all)", above=0)
    unseen: bool = setting(False, bool, "add the predicted forms that the input lacks")
    letter_separator: str = separator_setting()


class AffixListing(Settings):
    """What a listing of affixes shows."""

    top: int | None = setting(None, int, "list only this many a side (default: all)", above=0)
    examples: int = setting(5, int, "the number of words to show for each", above=-1)


@listing_keywords("Paradigms")
def paradigms(
    source: Source,
    method: str = PARADIGM_METHODS[0],
    *,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[ParadigmsKeywords]",
) -> list[Paradigm]:
    """Find sets of affixes that the same stems take.

    Args:
        source: As for `train`.
        method: morseus, linguistica or paramor.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The paradigms, the best first.

    >>> morfcore.paradigms(WORDS)[0].affixes
    ('', 'ed', 'ing', 's')
    """
    with observer_of(progress) as observer:
        return list_paradigms(source, method, settings, threads, observer)


@listing_keywords("Affixes")
def affixes(
    source: Source | Model,
    method: str | None = None,
    *,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[AffixesKeywords]",
) -> list[Affix]:
    """Find the affixes of a language, with scores and examples.

    Args:
        source: As for `train`; or a model, or its file.
        method: "model" for the commonest affixes in a model's cuts, by default a new one's of the
            method bayes; or affisix, dejean, morseus, linguistica or paramor.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The suffixes and then the prefixes, each the best first.

    >>> [affix.text for affix in morfcore.affixes(WORDS, "morseus", side="suffix")]
    ['ed', 'ing', 's']
    """
    with observer_of(progress) as observer:
        return list_affixes(
            source, method or usual_affix_method(settings), settings, threads, observer
        )


def list_paradigms(
    source: Source, method: str, options: Mapping[str, Any], threads: int | None, observer: Observer
) -> list[Paradigm]:
    """The work of `paradigms`, for callers that have an observer."""
    module = listing_method(method, PARADIGM_METHODS)
    listing = ParadigmListing.pick(options)
    options = {**options, "side": listing.side}
    words, settings, job = _prepare(source, method, options, listing, threads, observer)
    separation = Separation(listing.letter_separator)
    words, shown = separation.encode_words(words), separation.decode_all
    found = []
    for side in settings.build_sides(words, job):
        rated = [
            (paradigm.robustness(), side, paradigm)
            for paradigm in module.find_paradigms(side, settings, job)
        ]
        found += nlargest(listing.top or len(rated), rated, key=lambda entry: entry[0])
    found.sort(key=lambda entry: -entry[0])
    listed = []
    for score, side, paradigm in found:
        unseen = shown(_unseen_forms(side, paradigm, words)) if listing.unseen else None
        members = tuple(sorted(shown(list(map(side.written, paradigm.affixes)))))
        stems = shown(_stems_by_use(side, paradigm, words))
        listed.append(Paradigm(side.name, members, stems, score, unseen))
    return listed


def list_affixes(
    source: Source | Model,
    method: str,
    options: Mapping[str, Any],
    threads: int | None,
    observer: Observer,
) -> list[Affix]:
    """The work of `affixes`, for callers that have an observer."""
    module = listing_method(method, AFFIX_METHODS)
    listing = AffixListing.pick(options)
    if method == BY_MODEL:
        return _affixes_by_model(source, options, listing, thread_count(threads), observer)
    if isinstance(source, Model):
        raise MorfcoreError(f"the method {method} lists the affixes of words, and not of a model")
    words, settings, job = _prepare(source, method, options, listing, threads, observer)
    listed = []
    for side in settings.build_sides(words, job):
        if method in PARADIGM_METHODS:
            ranked = _affixes_of(module.find_paradigms(side, settings, job))
        else:
            ranked = module.find_affixes(side, settings, job)
        for affix in ranked[: listing.top]:
            score = next(iter(affix.scores.values()))
            text = side.written(affix.text)
            examples = _examples(side, affix, words, listing.examples)
            listed.append(Affix(side.name, text, score, affix.scores, examples))
    return listed


def usual_affix_method(names: Container[str]) -> str:
    """For a listing with settings of these names. Only Affisix has a measure to choose."""
    return "affisix" if "measure" in names else BY_MODEL


def listing_method(method: str, choices: tuple[str, ...]) -> Any:
    """A method's module. Its class `SearchSettings` has what bears on a listing."""
    check_choice("method", method, choices)
    return model_affixes if method == BY_MODEL else import_module(METHODS[method])


def _affixes_by_model(
    source: Source | Model,
    options: Mapping[str, Any],
    listing: AffixListing,
    threads: int,
    observer: Observer,
) -> list[Affix]:
    groups = PlainReadSettings, model_affixes.SearchSettings, AffixListing
    refuse_others(options, "a listing by a model", *groups)
    wanted = model_affixes.SearchSettings.pick(options).side
    uses = model_affixes.find_uses(source, options, threads, observer)
    listed = []
    for tag, side in model_affixes.SIDES.items():
        own = [(text, use) for (its_tag, text), use in uses.items() if its_tag == tag]
        for text, (scores, examples) in own[: listing.top] if wanted in (side, "both") else ():
            shown = tuple(examples[: listing.examples])
            listed.append(Affix(side, text, next(iter(scores.values())), scores, shown))
    return listed


def _prepare(
    source: Source,
    method: str,
    options: Mapping[str, Any],
    listing: Settings,
    threads: int | None,
    observer: Observer,
) -> tuple[WordCounts, SideSettings, Job]:
    """Check the options and read the words. Return them with the search's settings and its job."""
    search = listing_method(method, AFFIX_METHODS).SearchSettings
    refuse_others(options, f"a listing by {method}", PlainReadSettings, search, type(listing))
    settings = search.pick(options)
    threads = thread_count(threads)
    corpus = Reader(ReadSettings.pick(options), threads, observer).read_folded(
        source, with_shown_respellings
    )
    return corpus.words, settings, Job(corpus.orthography, threads, observer.progress)


def _stems_by_use(side: Side, paradigm: SideParadigm, words: WordCounts) -> tuple[str, ...]:
    """By the count of a stem's rarest form, so that one misprint does not make it typical."""
    spelled = Strings(paradigm.stems)
    forms = [side.count_forms(words, spelled, affix) for affix in paradigm.affixes]
    rarest = map(min, zip(*forms, strict=True))
    rated = zip(map(neg, rarest), map(side.written, paradigm.stems), strict=True)
    return tuple(stem for _, stem in sorted(rated))


def _unseen_forms(side: Side, paradigm: SideParadigm, words: WordCounts) -> list[str]:
    """The forms that a paradigm predicts and the words lack."""
    forms = {side.written(stem + affix) for stem in paradigm.stems for affix in paradigm.affixes}
    return sorted(form for form in forms if not words.get(form))


def _affixes_of(paradigms: Iterable[SideParadigm]) -> list[SideAffix]:
    """The affixes of paradigms, by their number of stems."""
    stems: defaultdict[str, set[str]] = defaultdict(set)
    for paradigm in paradigms:
        for affix in filter(None, paradigm.affixes):
            stems[affix].update(paradigm.stems)
    ordered = sorted(stems, key=lambda affix: (-len(stems[affix]), affix))
    return [
        SideAffix(affix, {"stems": len(stems[affix])}, partial(Strings, stems[affix]))
        for affix in ordered
    ]


def _examples(side: Side, affix: SideAffix, words: WordCounts, size: int) -> tuple[str, ...]:
    """Frequent words, first those whose stem is a frequent word too."""
    stems = affix.stems()
    counts = side.count_forms(words, stems, affix.text)
    bare_counts = side.count_forms(words, stems, "")
    best = nlargest(size, zip(map(min, bare_counts, counts), counts, stems, strict=True))
    return tuple(side.written(stem + affix.text) for _, count, stem in best if count)
