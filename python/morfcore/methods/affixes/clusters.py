"""ParaMor's agglomerative clustering of schemes, by the cosine of their sets of cuts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from heapq import heappop, heappush
from itertools import chain
from operator import and_
from typing import NamedTuple

from morfcore.methods.affixes._affix_index import AffixIndex
from morfcore.methods.job import Job


class Scheme(NamedTuple):
    """A set of affixes with all stems that take them, as columns and rows of an index."""

    affixes: frozenset[int]
    stems: Sequence[int]

    def cuts(self) -> Iterator[tuple[int, int]]:
        """Each stem with each affix."""
        return ((stem, affix) for stem in self.stems for affix in self.affixes)


class Cluster:
    """Schemes that have been merged."""

    def __init__(self, scheme: Scheme, large: bool, partners: Callable[[int], int]) -> None:
        self.schemes = [scheme]
        # A cut is one number, which hashes faster than a pair.
        self.cuts = {stem << 32 | affix for stem in scheme.stems for affix in scheme.affixes}
        self.large = large
        self.balance = 1 if large else -1  # its large schemes minus its small ones
        self.affixes = scheme.affixes
        # A large cluster's partners share a stem with each of its affixes. They form a bit set.
        self.partners = reduce(and_, map(partners, scheme.affixes)) if large else 0
        self._partners_of = partners
        self.shared: Counter[int] = Counter()  # a large cluster's cuts in common with each other

    def accepts(self, other: "Cluster") -> bool:
        """Whether small schemes would not outnumber large ones, and all affixes are partners."""
        if self.balance + other.balance < 0:
            return False
        return all(self.partners >> affix & 1 for affix in other.affixes)

    def absorb(self, other: "Cluster") -> None:
        """Take in another cluster. The caller brings `shared` up to date."""
        self.schemes += other.schemes
        self.cuts |= other.cuts
        self.balance += other.balance
        for affix in other.affixes - self.affixes:
            self.partners &= self._partners_of(affix)
        self.affixes |= other.affixes


class Match(NamedTuple):
    """A large cluster with the one most like it. It is stale once either has changed in size."""

    distance: float  # the negated square of their cosine
    number: int
    other: int
    size: int  # the number of the cluster's schemes
    other_size: int


class Clustering:
    """Clusters by number, and a queue of the merges that they allow.

    Every merge involves a large cluster, so only large clusters queue, each with its best match.
    """

    def __init__(self, clusters: Iterable[Cluster]) -> None:
        self.clusters = dict(enumerate(clusters))
        self.queue: list[Match] = []
        # This inverted index lists the clusters that have each cut, even those merged away.
        self.postings: defaultdict[int, list[int]] = defaultdict(list)
        for number, cluster in self.clusters.items():
            for cut in cluster.cuts:
                self.postings[cut].append(number)
        for number, cluster in self.clusters.items():
            if cluster.large:
                self._count_shared(number, cluster.cuts)
                self._propose(number)

    def step(self) -> None:
        """Take the best match off the queue, and merge it unless it is stale."""
        match = heappop(self.queue)
        number, other = match.number, match.other
        if self._size(number) != match.size:
            return
        if self._size(other) == match.other_size:
            cluster, second = self.clusters[number], self.clusters[other]
            if second.large and len(second.cuts) > len(cluster.cuts):  # the smaller one moves
                number, other = other, number
            self._merge(number, other)
        self._propose(number)

    def _size(self, number: int) -> int:
        return len(self.clusters[number].schemes) if number in self.clusters else 0

    def _count_shared(self, number: int, cuts: Iterable[int]) -> None:
        shared = self.clusters[number].shared
        counts = Counter(chain.from_iterable(map(self.postings.__getitem__, cuts)))
        for other, count in counts.items():
            if other != number and other in self.clusters:
                shared[other] += count

    def _propose(self, number: int) -> None:
        clusters = self.clusters
        cluster = clusters[number]
        distances = [
            (-count * count / (len(cluster.cuts) * len(clusters[other].cuts)), other)
            for other, count in cluster.shared.items()
            if other in clusters
        ]
        for distance, other in sorted(distances):
            if cluster.accepts(clusters[other]):
                match = Match(distance, number, other, self._size(number), self._size(other))
                heappush(self.queue, match)
                return

    def _merge(self, number: int, other: int) -> None:
        clusters = self.clusters
        cluster = clusters[number]
        gone = clusters.pop(other)
        new_cuts = gone.cuts - cluster.cuts
        cluster.absorb(gone)
        self._count_shared(number, new_cuts)
        for cut in new_cuts:
            self.postings[cut].append(number)
        for neighbour, count in cluster.shared.items():
            if neighbour in clusters and clusters[neighbour].large:
                clusters[neighbour].shared[number] = count


def cluster_schemes(
    schemes: Iterable[Scheme], index: AffixIndex, is_large: Callable[[Scheme], bool], job: Job
) -> list[list[Scheme]]:
    """Keep merging the two most alike clusters that accept each other."""
    partners = cache(index.partners)
    clustering = Clustering(Cluster(scheme, is_large(scheme), partners) for scheme in schemes)
    total = len(clustering.clusters)
    while clustering.queue:
        job.progress("clusters", total - len(clustering.clusters), total)
        clustering.step()
    return [cluster.schemes for cluster in clustering.clusters.values()]
