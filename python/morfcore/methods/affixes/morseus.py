"""Morseus (Zeman 2007, 2008): stems with the same suffixes form a paradigm."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from morfcore.core._counter import WordCounts
from morfcore.methods.affixes.building import model_of_paradigms
from morfcore.methods.affixes.settings import ParadigmCutting
from morfcore.methods.affixes.sides import Side, SideParadigm, SideSettings
from morfcore.methods.job import Job, Trained
from morfcore.settings import setting


class SearchSettings(SideSettings):
    """What decides the paradigms, in training and in a listing."""

    stem_ratio: float = setting(
        1.0, float, "the stems that a paradigm needs for each affix; 0 keeps all", above=-1e-9
    )
    border: str = setting(
        "stem",
        str,
        "give the stems a letter that starts all affixes, or keep the paradigm both ways",
        choices=("stem", "keep"),
    )
    subsets: str = setting(
        "merge",
        str,
        "merge a paradigm into its one nearest superset, also unite several, or keep it",
        choices=("merge", "union", "keep"),
    )


class MorseusSettings(SearchSettings, ParadigmCutting):
    """The settings of `morseus`: those of the search, and those of cutting."""


SETTINGS = MorseusSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: MorseusSettings, job: Job) -> Trained:
    """A model that cuts by the paradigms."""
    return model_of_paradigms("morseus", words, settings, job, find_paradigms)


def find_paradigms(side: Side, settings: SearchSettings, job: Job) -> list[SideParadigm]:
    """Group the stems by their sets of affixes, and apply Zeman's filters."""
    job.progress(f"{side.name} paradigms", 0, 1)
    # Suffixes share their first letter just when the stem has one successor. The twin paradigm,
    # with that letter on its stems, is always a candidate too, so this is the border filter.
    variety = 2 if settings.border == "stem" else 1
    index = side.affix_index(settings, min_variety=variety)
    paradigms = [
        side.spell_paradigm(index, *group) for group in index.groups(1, settings.stem_ratio)
    ]
    if settings.subsets == "keep":
        return paradigms
    return merge_subsets(paradigms, job, unite=settings.subsets == "union")


def merge_subsets(
    paradigms: Iterable[SideParadigm], job: Job, unite: bool = False
) -> list[SideParadigm]:
    """From large sets of affixes to small, give each one's stems to its only nearest superset.

    With `unite`, several nearest supersets become one paradigm, which takes the stems.
    """
    kept: list[SideParadigm] = []  # the paradigms that have no single nearest superset
    parents: list[int] = []  # a union-find forest over the kept paradigms
    kept_stems: list[list[str]] = []
    postings: defaultdict[str, set[int]] = defaultdict(set)  # the kept paradigms of each affix
    ordered = sorted(paradigms, key=lambda paradigm: -len(paradigm.affixes))
    for done, paradigm in enumerate(ordered):
        job.progress("subsets", done, len(ordered))
        sets = sorted((postings[affix] for affix in paradigm.affixes), key=len)
        supersets = sorted(set.intersection(*sets), reverse=True)  # the smallest first
        _, tied = next(groupby(supersets, lambda number: len(kept[number].affixes)), (0, ()))
        nearest = list(tied)
        if len(nearest) == 1 or (nearest and unite):
            kept_stems[nearest[0]].extend(paradigm.stems)
            roots = {_find_root(number, parents) for number in nearest}
            first = min(roots)
            for root in roots:
                parents[root] = first
        else:
            for affix in paradigm.affixes:
                postings[affix].add(len(kept))
            parents.append(len(kept))
            kept.append(paradigm)
            kept_stems.append(list(paradigm.stems))
    affixes: defaultdict[int, dict[str, None]] = defaultdict(dict)
    stems: defaultdict[int, list[str]] = defaultdict(list)
    for number, paradigm in enumerate(kept):
        root = _find_root(number, parents)
        affixes[root] |= dict.fromkeys(paradigm.affixes)
        stems[root] += kept_stems[number]
    return [SideParadigm(list(affixes[root]), stems[root]) for root in affixes]


def _find_root(number: int, parents: list[int]) -> int:
    while parents[number] != number:
        number = parents[number]
    return number
