"""Morfessor Baseline (Creutz and Lagus 2005): sections 3 and 4 of the report."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import count
from typing import NamedTuple

from morfcore._costs import LONGEST_WORD, Cost
from morfcore._counter import WordCounts
from morfcore._search import Batch, resplit
from morfcore._sorting import dealt_ids, shuffled_ids
from morfcore._trees import SplitTrees, TreeSegmenter
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.methods.job import Job, Trained
from morfcore.models.unigram import UnigramModel
from morfcore.parallel import Team
from morfcore.settings import Settings, setting

Watch = Callable[
    [SplitTrees, int, int], object
]  # hears of each node that `plain` ends, and its depth


class Schedule(NamedTuple):
    batched: bool
    annealing: tuple[float, ...]  # multiples of the corpus weight, one for each early epoch
    finish: float


# A high corpus weight joins morphs and a low one splits them. Sweeping it downwards lets the best
# supported morphs form first, and shakes the greedy search out of poor optima.
SWEEP = (2.0, 1.6, 1.3, 1.1, 0.9, 0.75, 0.6, 1.0)
SHAKE = (3.0, 2.0, 1.4, 1.0, 0.7, 0.5, 1.0)
SCHEDULES = {
    "plain": Schedule(batched=False, annealing=(), finish=0.005),
    "fast": Schedule(batched=True, annealing=(1.2, 0.9, 0.6, 1.0), finish=0.05),
    "deep": Schedule(batched=True, annealing=SWEEP + 3 * SHAKE, finish=0.005),
}
SHORT_LIST = 10_000  # words; below it epochs cost next to nothing, and poor optima are worst
BATCHES_PER_EPOCH = 64  # with fewer, stale prices cost bits
STEP_BYTES = 1 << 19  # of words between two looks at the keyboard
VISITS_PER_TASK = 400  # fewer do not pay for waking a thread


@dataclass(frozen=True, kw_only=True)
class BaselineSettings(Settings):
    counts: str = setting(
        "types",
        str,
        "count each word once, by the log of its count, or as often as it occurs",
        choices=("types", "log", "tokens"),
    )
    search: str = setting(
        "fast",
        str,
        "plain is the report's Algorithm 1; deep takes longer and finds a shorter code",
        choices=tuple(SCHEDULES),
    )
    alpha: float = setting(
        1.0, float, "the corpus weight; higher gives more and longer morphs", above=0, below=1e6
    )
    seed: int = setting(0, int, "the seed of the random order of words")
    finish: float | None = setting(
        None,
        float,
        "stop when an epoch saves fewer bits a word type (default: 0.05 if fast, else 0.005)",
        above=0,
        below=1,
    )
    gamma_length: float | None = setting(
        None, float, "use a gamma prior with this commonest morph length", above=0, below=1000
    )
    gamma_scale: float | None = setting(
        None, float, "how flat that prior is (default: 1)", above=0.001, below=1000
    )
    zipf_hapax: float | None = setting(
        None, float, "use a Zipfian prior with this share of morphs seen once", above=0, below=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.gamma_scale is not None and self.gamma_length is None:
            raise MorfcoreError("gamma_scale applies only together with gamma_length")


SETTINGS = BaselineSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: BaselineSettings, job: Job) -> Trained:
    trees = plant(words, settings)
    return harvest(trees, settings, job, list(search(trees, settings, job)))


def harvest(
    trees: SplitTrees, settings: BaselineSettings, job: Job, history: list[float]
) -> Trained:
    words = trees.words
    training = {
        "words": len(words),
        "word_tokens": words.total,
        "bits": round(trees.cost.bits(), 1),
        "epoch_bits": [round(bits, 1) for bits in history],
    }
    details = {"method": "baseline", "settings": asdict(settings), "training": training}
    model = UnigramModel.from_counts(trees.lexicon(), job.folding, details)
    return Trained(model, lambda: TreeSegmenter(trees, model.segmenter))


def plant(words: WordCounts, settings: BaselineSettings) -> SplitTrees:
    """Weigh the words, in place, and make each one a morph."""
    if settings.counts == "types":
        words.flatten_counts()
    elif settings.counts == "log":
        words.dampen_counts()
    letters, tokens, types = words.letter_counts(LONGEST_WORD)
    if not types:
        raise MorfcoreError(f"every word passes the limit of {LONGEST_WORD} letters")
    if types < len(words):
        left_out = f"{len(words) - types:,} words of more than {LONGEST_WORD} letters"
        warnings.warn(f"{left_out} are left out of training", MorfcoreWarning, stacklevel=2)
    if sum(letters.values()) >= 2**63:  # the count of morphs if every word fell apart
        raise MorfcoreError("the corpus passes the limit of 2^63 letters; use smaller counts")
    gamma = settings.gamma_length and (settings.gamma_length, settings.gamma_scale or 1.0)
    return SplitTrees(words, Cost(letters, tokens, gamma or None, settings.zipf_hapax))


def search(
    trees: SplitTrees, settings: BaselineSettings, job: Job, watch: Watch | None = None
) -> Iterator[float]:
    """Run epochs until the convergence test of section 4 holds; yield the bits after each."""
    schedule = SCHEDULES[settings.search]
    if settings.search == "fast" and len(trees.words) < SHORT_LIST:
        schedule = schedule._replace(annealing=SWEEP + SHAKE)
    enough = (settings.finish or schedule.finish) * len(trees.words)
    before = trees.cost.bits(settings.alpha)
    with Team(job.threads if schedule.batched else 1) as team:
        for epoch in count():
            annealing = epoch < len(schedule.annealing)
            trees.cost.set_weight(settings.alpha * (schedule.annealing[epoch] if annealing else 1))
            seed = (settings.seed * 0x2545F4914F6CDD1D + epoch) % 2**64
            steps = _batched(trees, seed, team) if schedule.batched else _plain(trees, seed, watch)
            for done, total in steps:
                job.progress(f"epoch {epoch + 1}", done, total)
            after = trees.cost.bits(settings.alpha)
            yield after
            if not annealing and before - after < enough:
                return
            before = after


def _plain(trees: SplitTrees, seed: int, watch: Watch | None) -> Iterator[tuple[int, int]]:
    """One epoch of Algorithm 1 over the words, in random order."""
    order = memoryview(shuffled_ids(len(trees.words), seed))
    step = len(order) // _steps_per_epoch(trees) + 1
    for start in range(0, len(order), step):
        resplit(trees, order[start : start + step], watch)
        yield min(start + step, len(order)), len(order)


def _batched(trees: SplitTrees, seed: int, team: Team) -> Iterator[tuple[int, int]]:
    """One epoch that visits every node once, shared or not, in random batches."""
    batch, size, steps = Batch(trees), trees.size, _steps_per_epoch(trees)
    for step in count():
        if step < steps:
            batch.extend(dealt_ids(size, step, steps, seed))
        elif not len(batch):
            return
        team.run(batch.price, max(1, min(8 * team.size, len(batch) // VISITS_PER_TASK)))
        batch.commit()
        yield min(size, size * (step + 1) // steps), size


def _steps_per_epoch(trees: SplitTrees) -> int:
    return max(BATCHES_PER_EPOCH, 1 << (trees.words.text_bytes // STEP_BYTES).bit_length())
