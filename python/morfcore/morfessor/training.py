"""Morfessor 2.0's batch and online training, in terms of the engine's search."""

import random
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from math import log
from typing import Any

from morfcore.methods.baseline._search import RandomCuts, resplit
from morfcore.methods.baseline.search import Search
from morfcore.methods.job import Job
from morfcore.models.unigram.model import Decoding
from morfcore.morfessor.exception import MorfessorException
from morfcore.morfessor.state import State
from morfcore.morfessor.utils import Compound

Dampen = Callable[[int], int]  # from a word's count to its weight in training

SEARCHES = {"recursive": "fast", "viterbi": "viterbi"}  # the engine's name for each algorithm
LONGEST_MORPH = 30  # the default limit of Viterbi search


def check_algorithm(algorithm: str, params: Sequence[Any]) -> None:
    """Refuse an unknown algorithm, or parameters that it would ignore."""
    if algorithm not in SEARCHES:
        raise MorfessorException(f"unknown algorithm {algorithm!r}")
    if params and algorithm == "recursive":
        raise MorfessorException("the recursive algorithm takes no parameters")


def start_search(state: State, job: Job, algorithm: str, params: Sequence[Any]) -> Search:
    """A search over the state's trees. Like Morfessor's, it is seeded by the module `random`."""
    seed = random.getrandbits(64)
    search = Search(state.edit_trees(), job, SEARCHES[algorithm], state.weight, seed)
    search.supervision = state.supervision
    search.goal = state.updater.goal(state.encode_annotations)
    smoothing = params[0] if params else 0
    longest = params[1] if len(params) > 1 else LONGEST_MORPH
    search.decoding = Decoding(as_morfessor2=True, smoothing=smoothing, longest=longest)
    search.trees.cost.set_weight(state.weight)
    return search


def run_batch(state: State, search: Search, threshold: float, max_epochs: int | None) -> int:
    """Train until an epoch gains less than `threshold`. Returns the number of epochs."""
    trees = search.trees
    if not (trees.cost.morphs or search.supervision) or max_epochs == 0:
        return 0
    search.max_epochs = max_epochs
    # Morfessor's threshold is in nats a word token, and the engine's in bits a word type.
    word_tokens, word_types = trees.cost.words or 1, len(trees.words) or 1
    search.finish = max(threshold, 1e-9) * word_tokens / word_types / log(2)
    list(search.run())
    _end_search(state, search)
    return len(search.history)


def run_online(
    state: State,
    search: Search,
    data: Iterable[tuple[int, Compound]],
    dampen: Dampen,
    epoch_interval: int,
    algorithm: str,
    cut_probability: float | None,
    max_epochs: int | None,
) -> int:
    """Add words one token at a time, and cut each as it comes. Returns the number of epochs."""
    trees, items = search.trees, iter(data)
    cuts = RandomCuts(cut_probability, search.seed, trees.rules) if cut_probability else None
    counts: Counter[str] = Counter()
    epochs = 0
    while epochs != max_epochs and (batch := list(islice(items, epoch_interval))):
        words = [state.encode(compound) for _, compound in batch if compound]
        for word in words:
            counts[word] += 1
            count = counts[word]
            step = dampen(count)
            if count > 1:
                step -= dampen(count - 1)
            node = trees.add_word(word, step) if step > 0 else trees.find_node(word)
            if cuts and count == 1:
                trees.impose(cuts.segment(word))
            skipped = state.skips and count.bit_count() > 1  # all but the powers of two
            if node >= 0 and algorithm == "recursive" and not skipped:
                resplit(trees, array("i", [node]))
        if algorithm == "viterbi" and words:
            for morphs in search.decoder().segment_batch(dict.fromkeys(words)):
                trees.impose(morphs)
            trees.make_forced_cuts()
        epochs += 1
        search.end_online_epoch(epochs)
    _end_search(state, search)
    return epochs


def _end_search(state: State, search: Search) -> None:
    state.weight = search.alpha
    state.edit_trees()  # the caller's code may have taken a snapshot during the search
