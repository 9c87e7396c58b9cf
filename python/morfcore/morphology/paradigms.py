"""The paradigms of a word list: sets of affixes that the same stems take."""

from collections.abc import Mapping
from heapq import nlargest
from operator import neg
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.io.sources import Source
from morfcore.methods.affixes.sides import Side, SideParadigm
from morfcore.morphology.listings import PARADIGM_METHODS, listing_method, prepare_search
from morfcore.morphology.separation import Separation, separator_setting
from morfcore.settings import Settings, listing_keywords, setting

if TYPE_CHECKING:
    from morfcore.keywords import ParadigmsKeywords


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


class ParadigmListing(Settings):
    """What a listing of paradigms shows."""

    side: str = setting(
        "suffix", str, "which affixes to look for", choices=("suffix", "prefix", "both")
    )
    top: int | None = setting(None, int, "list only this many a side (default: all)", above=0)
    unseen: bool = setting(False, bool, "add the predicted forms that the input lacks")
    letter_separator: str = separator_setting()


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


def list_paradigms(
    source: Source, method: str, options: Mapping[str, Any], threads: int | None, observer: Observer
) -> list[Paradigm]:
    """The work of `paradigms`, for callers that have an observer."""
    module = listing_method(method, PARADIGM_METHODS)
    listing = ParadigmListing.pick(options)
    options = {**options, "side": listing.side}
    words, settings, job = prepare_search(source, method, options, listing, threads, observer)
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


def _stems_by_use(side: Side, paradigm: SideParadigm, words: WordCounts) -> tuple[str, ...]:
    """Rank stems by the count of their rarest form, so that no misprint makes one typical."""
    spelled = Strings(paradigm.stems)
    forms = [side.count_forms(words, spelled, affix) for affix in paradigm.affixes]
    rarest = map(min, zip(*forms, strict=True))
    rated = zip(map(neg, rarest), map(side.written, paradigm.stems), strict=True)
    return tuple(stem for _, stem in sorted(rated))


def _unseen_forms(side: Side, paradigm: SideParadigm, words: WordCounts) -> list[str]:
    """The forms that a paradigm predicts and the words lack."""
    forms = {side.written(stem + affix) for stem in paradigm.stems for affix in paradigm.affixes}
    return sorted(form for form in forms if not words.get(form))
