"""ParaMor (Monson et al. 2007, 2008): search for schemes, cluster them, and filter the clusters."""

import re
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from math import log2

from morfcore.core._counter import WordCounts
from morfcore.methods.affixes._affix_index import AffixIndex
from morfcore.methods.affixes._tables import Table
from morfcore.methods.affixes.building import SideTables, model_of_sides
from morfcore.methods.affixes.clusters import Scheme, cluster_schemes
from morfcore.methods.affixes.settings import STRIP_HELP, STRIPS
from morfcore.methods.affixes.sides import Side, SideParadigm, SideSettings, build_sides
from morfcore.methods.job import Job, Trained
from morfcore.orthography.limits import most_frequent
from morfcore.settings import setting

FEWEST_STEMS = 3  # an affix needs this many stems to start a search


class SearchSettings(SideSettings):
    """What decides the clusters, in training and in a listing."""

    sample_size: int = setting(
        50_000, int, "learn from this many of the most frequent words", above=0
    )
    min_word_length: int = setting(6, int, "the fewest letters of those words", above=0, below=100)
    stem_share: float = setting(
        0.25,
        float,
        "the share of a scheme's stems that a further affix must keep",
        above=0,
        below=1,
    )
    min_cluster: int = setting(37, int, "the word types that a cluster must cover", above=0)
    min_entropy: float = setting(
        0.5, float, "the bits in the stems' last letters that show a border", above=0, below=20
    )

    def build_sides(self, words: WordCounts, job: Job) -> list[Side]:
        """The sides of a sample of frequent, long words; none if no word fits."""
        # In serial numbers every ending goes with every stem, which would swamp the search.
        fitting = (
            id
            for id, word in enumerate(words)
            if len(word) >= self.min_word_length and (word.isalpha() or not re.search(r"\d", word))
        )
        frequent = most_frequent(words.select(array("i", fitting)), self.sample_size)
        sample = WordCounts((word, 1) for word in frequent)
        return build_sides(sample, job, self.side) if sample else []


class ParamorSettings(SearchSettings):
    """The settings of `paramor`: those of the search, and those of cutting."""

    strip: str = setting("all", str, STRIP_HELP, choices=STRIPS)


SETTINGS = ParamorSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: ParamorSettings, job: Job) -> Trained:
    """A model that cuts off an affix where another of its cluster gives a word too.

    The clusters come from a sample, and the stems from all words.
    """
    sampled = settings.build_sides(words, job)
    paradigms = {side.name: find_paradigms(side, settings, job) for side in sampled}
    tables = {
        side.name: partner_tables(side, paradigms.get(side.name, []), settings)
        for side in build_sides(words, job, settings.side)
    }
    rule = {"mode": "strict", "strip": settings.strip, "productive": 0}
    return model_of_sides("paramor", words, settings, job, tables, rule)


def find_paradigms(side: Side, settings: SearchSettings, job: Job) -> list[SideParadigm]:
    """The clusters of schemes that pass the filters, each with all its affixes and stems."""
    index = side.affix_index(settings, min_stems=FEWEST_STEMS)
    filters = Filters(side, index, settings)
    schemes = search_schemes(index, settings.stem_share, job)
    paradigms = []
    for cluster in cluster_schemes(schemes, index, filters.is_large, job):
        if filters.keep(cluster):
            affixes = set[int]().union(*(scheme.affixes for scheme in cluster))
            stems = set[int]().union(*(scheme.stems for scheme in cluster))
            paradigms.append(side.spell_paradigm(index, sorted(affixes), sorted(stems)))
    return paradigms


class Filters:
    """ParaMor's tests of a cluster: its size, and whether its cuts lie at a morph boundary."""

    def __init__(self, side: Side, index: AffixIndex, settings: SearchSettings) -> None:
        self.settings = settings
        self.affix_texts = side.spell_affixes(index, range(len(index.affix_nodes)))
        self.stem_texts = list(side.stems.spell(index.stem_nodes))
        columns = {text: column for column, text in enumerate(self.affix_texts)}
        self.stems_of = cache(lambda text: frozenset(index.stems_of(columns[text])))

    def is_large(self, scheme: Scheme) -> bool:
        """Whether a scheme alone covers more word types than a cluster must."""
        return self._count_words([scheme]) > self.settings.min_cluster

    def keep(self, cluster: Sequence[Scheme]) -> bool:
        """Whether a cluster is large enough, and cuts neither too far right nor too far left."""
        if self._count_words(cluster) < self.settings.min_cluster:
            return False
        at_boundary = [scheme for scheme in cluster if self._is_boundary(scheme.stems)]
        if 2 * len(at_boundary) <= len(cluster):
            return False
        for scheme in cluster:
            if not start_alike(self.affix_texts[affix] for affix in scheme.affixes):
                return True
        too_far_left = [scheme for scheme in cluster if self._has_later_boundary(scheme)]
        return 2 * len(too_far_left) <= len(cluster)

    def _count_words(self, schemes: Sequence[Scheme]) -> int:
        """The word types that the schemes cover. Counting stops just above `min_cluster`."""
        words: set[str] = set()
        for scheme in schemes:
            for stem, affix in scheme.cuts():
                words.add(self.stem_texts[stem] + self.affix_texts[affix])
                if len(words) > self.settings.min_cluster:
                    return len(words)
        return len(words)

    def _is_boundary(self, stems: Collection[int]) -> bool:
        """Whether the entropy of the stems' last letters passes the threshold."""
        counts = Counter(self.stem_texts[stem][-1] for stem in stems).values()
        bits = sum(count * log2(len(stems) / count) for count in counts)
        return bits > self.settings.min_entropy * len(stems)

    def _has_later_boundary(self, scheme: Scheme) -> bool:
        """Strip the letters that start all affixes, and look for a boundary after each."""
        affixes = [self.affix_texts[affix] for affix in scheme.affixes]
        while start_alike(affixes):
            affixes = [affix[1:] for affix in affixes]
            stem_sets = sorted(map(self.stems_of, affixes), key=len)
            if self._is_boundary(frozenset.intersection(*stem_sets)):
                return True
        return False


def start_alike(affixes: Iterable[str]) -> bool:
    """Whether two or more distinct affixes all have the same first letter."""
    return len({affix[:1] for affix in affixes}) == 1


def search_schemes(index: AffixIndex, stem_share: float, job: Job) -> Iterator[Scheme]:
    """From each affix, keep adding the one that loses the fewest stems."""
    visited: set[frozenset[int]] = set()
    firsts = sorted(range(len(index.affix_nodes)), key=lambda affix: -len(index.stems_of(affix)))
    for done, first in enumerate(firsts):
        job.progress("schemes", done, len(firsts))
        affixes, stems = frozenset([first]), index.stems_of(first)
        while affixes not in visited:
            visited.add(affixes)
            affix, kept = index.best_extension(stems, affixes)
            if len(kept) > len(affixes) + 1 and len(kept) > stem_share * len(stems):
                affixes, stems = affixes | {affix}, kept
            elif len(affixes) > 1:
                yield Scheme(affixes, stems)


def partner_tables(
    side: Side, paradigms: Sequence[SideParadigm], settings: SideSettings
) -> SideTables:
    """Each stem with the affixes that it has, and each affix with the others of its clusters."""
    spelled = sorted({affix[::-1] for paradigm in paradigms for affix in paradigm.affixes})
    partners: dict[str, set[str]] = {text: set() for text in spelled}
    for paradigm in paradigms:
        members = {affix[::-1] for affix in paradigm.affixes}
        for text in members:
            partners[text] |= members - {text}
    trie = side.affixes
    # Nodes are in code point order, so bisection finds that of each affix.
    nodes = [
        bisect_left(range(trie.size), text, key=lambda node: trie.spell(array("i", [node]))[0])
        for text in spelled
    ]
    index = side.affix_index(settings, among=nodes)
    stems = Table.of_rows(side.stems.spell(index.stem_nodes), index.starts, index.items)
    return SideTables(stems, Table.of_groups(list(partners.values())))
