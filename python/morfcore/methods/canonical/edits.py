"""The edits that turn the annotated morphs into their morphemes."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from morfcore.methods.canonical._candidates import LONGEST_EDIT, MOST_TARGETS
from morfcore.methods.canonical._statistics import ANYTHING, BEGINNING, ENDING, KNOWN_ONLY, WHOLE

MOST_FREE_TARGETS = 4  # only this many targets of a source may give an unseen morpheme
LEAST_FREE_SHARE = 0.02  # such a target needs this share of the morphs with its source


def find_edits(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """The source and target of each edit, from pairs of a morph and its morpheme."""
    targets: defaultdict[str, Counter[str]] = defaultdict(Counter)
    endings: Counter[str] = Counter()
    for (morph, morpheme), count in Counter(pairs).items():
        sizes = range(1, min(LONGEST_EDIT, len(morph)) + 1)
        endings.update(chr(ENDING) + morph[-size:] for size in sizes)
        if morph != morpheme:
            targets[chr(WHOLE) + morph][morpheme] += count
            if edit := _edit_of_edge(morph, morpheme):
                targets[edit[0]][edit[1]] += 1
    edits = []
    for source, counts in sorted(targets.items()):
        for rank, (target, count) in enumerate(counts.most_common(MOST_TARGETS)):
            is_common = count > 2 and count > LEAST_FREE_SHARE * endings[source]
            is_free = source[0] == chr(ENDING) and rank < MOST_FREE_TARGETS and is_common
            if count > 1 or source[0] == chr(WHOLE):
                edits.append((source, chr(ANYTHING if is_free else KNOWN_ONLY) + target))
    return edits


def _edit_of_edge(morph: str, morpheme: str) -> tuple[str, str] | None:
    """The source has at least one letter, so `mak` to `make` is `k` to `ke`."""
    same = _shared(morph[:-1], morpheme)
    if morph[0] == morpheme[0] and len(morph) - same <= LONGEST_EDIT:
        return chr(ENDING) + morph[same:], morpheme[same:]
    same = _shared(morph[:0:-1], morpheme[::-1])
    if same and len(morph) - same <= LONGEST_EDIT:
        return chr(BEGINNING) + morph[:-same], morpheme[:-same]
    return None


def _shared(first: str, second: str) -> int:
    """The number of letters with which both begin."""
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
