"""Gold standards and annotations, spelled as the training words are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError
from morfcore.files import Path, display_name, read_lines
from morfcore.words.notations import Analysis
from morfcore.words.sheets import Analyses, read_analyses

Gold = Mapping[str, Sequence[Sequence[str]]]

COMPOSE, LOWERCASE = Folding(), Folding(lowercase=True)


def read_gold(
    source: Path | Gold, encoding: str = "utf-8", folding: Folding | None = None
) -> Analyses:
    """A gold standard or annotations, from a file or a mapping, with the spellings folded."""
    if isinstance(source, Mapping):
        entries = list(source.items())
    else:
        lines = ((number, COMPOSE.fold(line)) for number, line in read_lines(source, encoding))
        entries = list(read_analyses(lines, display_name(source)).items())
    for word, analyses in entries:
        if not analyses or any(isinstance(one, str) or "".join(one) != word for one in analyses):
            raise MorfcoreError(f"{analyses!r} is not a list of analyses that spell {word!r}")
    return _merged(entries, lambda _: folding or COMPOSE)


def match_case(gold: Analyses, words: WordCounts) -> Analyses:
    """Lower-case the annotated words that the training words have only so, or could have."""
    if all(word == word.lower() for word in gold):
        return gold
    caseless = words.folded(LOWERCASE) is words

    def folding(word: str) -> Folding:
        lower = caseless or (not words.get(word) and words.get(LOWERCASE.fold(word)))
        return LOWERCASE if lower else COMPOSE

    return _merged(gold.items(), folding)


def _merged(
    entries: Iterable[tuple[str, Sequence[Sequence[str]]]], folding: Callable[[str], Folding]
) -> Analyses:
    found: Analyses = {}
    for word, analyses in entries:
        fold = folding(word).fold
        known = found.setdefault(fold(word), [])
        known[:] = dict.fromkeys([*known, *(_folded(analysis, fold) for analysis in analyses)])
    return found


def _folded(morphs: Sequence[str], fold: Callable[[str], str]) -> Analysis:
    """A morph can fold differently alone, so fold the word and cut it again."""
    word = fold("".join(morphs))
    ends = sorted({0, *(len(fold(start)) for start in accumulate(morphs))})
    return tuple(word[start:end] for start, end in pairwise(ends))
