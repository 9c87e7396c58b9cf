"""The kinds of epoch. Each yields its progress often, so that Ctrl-C and the bar get their turn."""

from collections.abc import Callable, Iterator
from itertools import count

from morfcore.core._sorting import shuffled_ids, stratified_ids
from morfcore.core.threads import Team
from morfcore.methods.baseline._batches import MoveBatch
from morfcore.methods.baseline._search import learn_online, resplit
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.models._segmenter import Segmenter

EpochSteps = Iterator[tuple[int, int]]  # the work done, and all of it
# `plain` calls this with the trees, each node that it has finished, and that node's depth.
NodeCallback = Callable[[SplitTrees, int, int], object]

BATCHES_PER_EPOCH = 64  # with fewer batches, stale prices lengthen the code
STEP_BYTES = 1 << 19  # the bytes of words that are handled between two checks for Ctrl-C
VISITS_PER_TASK = 400  # fewer visits do not pay for waking a thread
TASKS_PER_THREAD = 8  # several tasks each make the threads end a batch at about the same time
SEEDS = 2**64  # the kernels take a seed below this
MOST_READINGS = 32  # online training reads a more frequent word several tokens at a time


def plain(trees: SplitTrees, seed: int, watch: NodeCallback | None = None) -> EpochSteps:
    """Run Algorithm 1 over the words, in random order."""
    order = memoryview(shuffled_ids(len(trees.words), seed))
    for start, stop in _spans(trees, len(order)):
        resplit(trees, trees.word_nodes(order[start:stop]), watch)
        yield stop, len(order)


def batched(trees: SplitTrees, seed: int, team: Team) -> EpochSteps:
    """Visit every node once, shared or not, in random batches."""
    batch = MoveBatch(trees)
    size = trees.size
    steps = _steps(trees)
    for step in count():  # each batch queues new parts, so a few more follow the last share
        if step < steps:
            batch.extend(stratified_ids(size, step, steps, seed))
        elif not len(batch):
            return
        tasks = min(TASKS_PER_THREAD * team.size, len(batch) // VISITS_PER_TASK)
        team.run(batch.price, max(1, tasks))
        batch.commit()
        yield min(size, size * (step + 1) // steps), size


def imposed(trees: SplitTrees, segmenter: Segmenter, first: int = 0) -> EpochSteps:
    """Cut the words, from the id `first` on, as a segmenter does."""
    for start, stop in _spans(trees, len(trees.words) - first):
        trees.impose_cuts(segmenter, first + start, first + stop)
        yield stop, len(trees.words) - first


def online(trees: SplitTrees, seed: int, dreams: int = 0) -> EpochSteps:
    """Read the tokens in random order into empty trees, and split each at once.

    A dream, at even intervals, splits the words seen so far again (Creutz and Lagus 2002).
    """
    import numpy as np

    counts = np.array(trees.words.count_array(), np.int64)
    readings = np.minimum(counts, MOST_READINGS)
    # For each reading, its word and its tokens. A word's last reading takes the remainder.
    words = np.repeat(np.arange(len(counts), dtype=np.int32), readings)
    tokens = (counts // readings)[words]
    tokens[np.cumsum(readings) - 1] += counts % readings
    order = np.asarray(shuffled_ids(len(words), seed))
    dreamt = 0
    for start, stop in _spans(trees, len(order), times=len(order) // len(counts)):
        learn_online(trees, words[order[start:stop]].data, tokens[order[start:stop]].data)
        yield stop, len(order)
        if stop * dreams // len(order) > dreamt:
            dreamt += 1
            for _ in plain(trees, (seed + dreamt) % SEEDS):
                yield stop, len(order)


def _spans(trees: SplitTrees, size: int, times: int = 1) -> Iterator[tuple[int, int]]:
    """Ranges that cover `size` items, which hold each word about so many `times`."""
    step = size // (times * _steps(trees)) + 1
    return ((start, min(start + step, size)) for start in range(0, size, step))


def _steps(trees: SplitTrees) -> int:
    """The number of parts of an epoch: a power of two, as `stratified_ids` needs."""
    return max(BATCHES_PER_EPOCH, 1 << (trees.words.text_bytes // STEP_BYTES).bit_length())
