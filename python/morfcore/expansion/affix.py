"""The method `affix`: prefixes, stems and suffixes in new combinations (Rasooli et al. 2014).

A word's probability is P(prefixes) P(stem) P(suffixes). The best are listed directly, which the
paper does with a weighted transducer.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.expansion._scorer import Scorer
from morfcore.expansion._spelling import is_word
from morfcore.expansion.search import most_probable
from morfcore.expansion.symbols import Corpus
from morfcore.expansion.task import MorphSettings, NewWords, Ranking, Task, best_of
from morfcore.methods.categories import catmap
from morfcore.methods.categories.model import Labelled
from morfcore.methods.categories.trainer import default_threshold
from morfcore.methods.weighing import weighed_copy
from morfcore.settings import setting

Chain = tuple[str, ...]  # a sequence of affixes

LETTER_ORDER = 3
AFFIX_CHAINS = 20_000  # the most that a bigram model gives for each side
# How many candidates each reranking sees, for each word asked for.
POOLS = {"none": 1, "product": 10, "trigram": 3, "boundary": 20}
FEWEST_CANDIDATES = 20_000
ENOUGH_CANDIDATES = 1_000_000  # the pool stops at this, or at twice the words asked for
# The perplexity threshold is raised, as each doubtful affix multiplies the combinations.
THRESHOLD_FACTOR = 2.5
BISECTIONS = 30


class AffixSettings(MorphSettings):
    """The settings of `affix`."""

    affixes: str = setting(
        "fixed",
        str,
        "take a word's prefixes, and its suffixes, as one string, or chain single ones",
        choices=("fixed", "bigram"),
    )
    rerank: str = setting(
        "boundary",
        str,
        "multiply by a letter trigram, rescore the best by it alone, or multiply by it at the cuts",
        choices=tuple(POOLS),
    )


SETTINGS = AffixSettings


class Parts(NamedTuple):
    """The morphs of a word. All from its first stem to its last count as the stem."""

    prefixes: Chain
    stem: str
    suffixes: Chain


class Candidate(NamedTuple):
    """A new word."""

    prefix: str
    stem: str
    suffix: str
    log_probability: float


def expand(task: Task, settings: AffixSettings) -> NewWords:
    """List the most probable new combinations, and rerank them by their letters."""
    model = settings.given_model()
    if model is None:
        threshold = THRESHOLD_FACTOR * default_threshold(len(task.words))
        chosen = catmap.SETTINGS(perplexity_threshold=threshold, seed=settings.seed)
        model = catmap.train(weighed_copy(task.words, "types"), chosen, task.job).model
    prefixes, stems, suffixes = count_parts(map(model.label, task.words))
    affix_model = fixed_affixes if settings.affixes == "fixed" else chained_affixes
    slots = [affix_model(prefixes), frequencies(stems), affix_model(suffixes)]
    wanted = min(POOLS[settings.rerank] * settings.size, max(ENOUGH_CANDIDATES, 2 * settings.size))
    candidates = new_combinations(task, slots, max(wanted, FEWEST_CANDIDATES))
    if not candidates:
        return NewWords([])
    scores = rerank(task, candidates, settings.rerank)
    scores -= np.logaddexp.reduce(scores)
    return NewWords(best_of(zip(candidates, scores.tolist(), strict=True), settings.size))


def count_parts(words: Iterable[Labelled]) -> tuple[Counter[Chain], Counter[str], Counter[Chain]]:
    """How many words have each chain of prefixes, each stem, and each chain of suffixes."""
    prefixes, stems, suffixes = Counter[Chain](), Counter[str](), Counter[Chain]()
    for parts in map(parts_of, words):
        prefixes[parts.prefixes] += 1
        stems[parts.stem] += 1
        suffixes[parts.suffixes] += 1
    return prefixes, stems, suffixes


def parts_of(labelled: Labelled) -> Parts:
    """Divide a word at its stem. A word with no morph labelled as a stem is all stem."""
    morphs, categories = zip(*labelled, strict=True)
    stems = [place for place, category in enumerate(categories) if category == "STM"]
    start, end = (stems[0], stems[-1] + 1) if stems else (0, len(morphs))
    return Parts(morphs[:start], "".join(morphs[start:end]), morphs[end:])


def frequencies(strings: Counter[str]) -> Ranking:
    """The strings with the logs of their relative frequencies."""
    total = strings.total()
    return [(one, log(count / total)) for one, count in strings.most_common()]


def fixed_affixes(chains: Counter[Chain]) -> Ranking:
    """The fixed-affix model: each chain that was seen, as one string."""
    return frequencies(Counter(map("".join, chains.elements())))


def chained_affixes(chains: Counter[Chain]) -> Ranking:
    """The bigram-affix model: the most probable chains, seen or not."""
    (bigram,) = Corpus.of(chains.elements()).ngrams(2)
    found = most_probable(bigram, AFFIX_CHAINS, WordCounts())
    return best_of(zip(found, Scorer(bigram).score(found), strict=True), len(found))


def new_combinations(task: Task, slots: Sequence[Ranking], wanted: int) -> dict[str, Candidate]:
    """The best new words, each with its best analysis."""
    # Known words and second analyses take up some of the combinations.
    most = 2 * (wanted + len(task.known))
    found: dict[str, Candidate] = {}
    combinations = best_combinations(slots, most)
    for start, stop in task.job.spans("combining", most, FEWEST_CANDIDATES):
        for candidate in islice(combinations, stop - start):
            word = candidate.prefix + candidate.stem + candidate.suffix
            if word not in found and not task.known.get(word) and is_word(word):
                found[word] = candidate
                if len(found) == wanted:
                    return found
    return found


def best_combinations(slots: Sequence[Ranking], most: int) -> Iterator[Candidate]:
    """A prefix, a stem and a suffix from `slots`, the most probable first."""
    texts = [np.array([text for text, _ in slot], object) for slot in slots]
    prefixes, stems, suffixes = (np.array([score for _, score in slot]) for slot in slots)
    prefix, suffix, affix_scores = best_sums(prefixes, suffixes, most)
    pair, stem, scores = best_sums(affix_scores, stems, most)
    columns = texts[0][prefix[pair]], texts[1][stem], texts[2][suffix[pair]]
    return map(Candidate, *columns, scores.tolist())


def best_sums(
    one: NDArray[np.float64], other: NDArray[np.float64], most: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """The greatest sums of an item from each of two falling lists: both places, and the sums."""
    low, high = one[-1] + other[-1] - 1, one[0] + other[0] + 1
    for _ in range(BISECTIONS):  # for the highest threshold that lets enough sums pass
        middle = (low + high) / 2
        if np.searchsorted(-other, one - middle).sum() >= most:
            low = middle
        else:
            high = middle
    lengths = np.searchsorted(-other, one - low)
    # Many sums may tie at the threshold, but none beyond these can be among the best.
    lengths = np.minimum(lengths, most // np.arange(1, len(one) + 1))
    rows = np.repeat(np.arange(len(one)), lengths)
    columns = np.arange(len(rows)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    sums = one[rows] + other[columns]
    best = np.argsort(-sums, kind="stable")[:most]
    return rows[best], columns[best], sums[best]


def rerank(task: Task, candidates: dict[str, Candidate], mode: str) -> NDArray[np.float64]:
    """The log score of each candidate."""
    own = np.fromiter((one.log_probability for one in candidates.values()), np.float64)
    if mode == "none":
        return own
    letters = Corpus.cut(task.words)
    if mode == "boundary":
        return own + np.fromiter(map(boundary_scorer(letters), candidates.values()), np.float64)
    scores = task.score(Scorer(letters.ngrams(LETTER_ORDER)[0]).score, Strings(candidates))
    return own + scores if mode == "product" else scores


def boundary_scorer(letters: Corpus) -> Callable[[Candidate], float]:
    """Gives the log of how well the letters on the two sides of a word's cuts go together.

    Each trigram that spans a cut counts by its probability, over that of its last letter after
    only the letters of its own morph, which the morph's probability has paid for already.
    """
    ngrams = letters.ngrams(*range(1, LETTER_ORDER + 1))
    ids = {letter: id for id, letter in enumerate(letters.symbols)}

    @cache
    def after(history: str, order: int) -> dict[str, float]:
        distribution = ngrams[order - 1].distribution(array("i", map(ids.__getitem__, history)))
        return dict(zip(letters.symbols, map(log, distribution), strict=True))

    @cache
    def log_ratio(left: str, right: str) -> float:
        total = 0.0
        for seen in range(LETTER_ORDER - 1):
            letter = right[seen : seen + 1]  # or the end of the word
            total += after((left + right[:seen])[1 - LETTER_ORDER :], LETTER_ORDER)[letter]
            total -= after(right[:seen], seen + 1)[letter]
            if not letter:
                break
        return total

    def score(candidate: Candidate) -> float:
        prefix, stem, suffix, _ = candidate
        span = LETTER_ORDER - 1
        total = log_ratio((prefix + stem)[-span:], suffix[:span])
        return total + log_ratio(prefix[-span:], (stem + suffix)[:span])

    return score
