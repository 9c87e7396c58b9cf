"""The affixes of a word list or of a model, with scores and examples."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import partial
from heapq import nlargest
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.settings import PlainReadSettings
from morfcore.io.sources import Source
from morfcore.methods.affixes.sides import Side, SideAffix, SideParadigm
from morfcore.models.model import Model
from morfcore.morphology import model_affixes
from morfcore.morphology.listings import (
    AFFIX_METHODS,
    BY_MODEL,
    PARADIGM_METHODS,
    listing_method,
    prepare_search,
)
from morfcore.settings import Settings, listing_keywords, refuse_others, setting

if TYPE_CHECKING:
    from morfcore.keywords import AffixesKeywords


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


class AffixListing(Settings):
    """What a listing of affixes shows."""

    top: int | None = setting(None, int, "list only this many a side (default: all)", above=0)
    examples: int = setting(5, int, "the number of words to show for each", above=-1)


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
    words, settings, job = prepare_search(source, method, options, listing, threads, observer)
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
    """The default method, given the names of the settings. Only Affisix takes a measure."""
    return "affisix" if "measure" in names else BY_MODEL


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
