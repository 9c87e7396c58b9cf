"""The course of a search: annealing, tuning the corpus weight, and the convergence test."""

import math
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from morfcore.core._counter import WordCounts
from morfcore.core.seeds import random_state
from morfcore.core.threads import Team
from morfcore.errors import MorfcoreWarning
from morfcore.methods._costs import Cost
from morfcore.methods.baseline import epochs
from morfcore.methods.baseline._trees import SplitTrees
from morfcore.methods.baseline.supervision import Supervision
from morfcore.methods.job import Job
from morfcore.methods.weighing import mean_count
from morfcore.models._segmenter import Segmenter
from morfcore.models.unigram.model import Decoding

if TYPE_CHECKING:
    from morfcore.methods.baseline.tuning import Goal


class Schedule(NamedTuple):
    """The corpus weights of a search's early epochs, and when it stops."""

    annealing: tuple[float, ...] = ()  # multiples of the corpus weight, one for each early epoch
    finish: float = 0.005  # it has converged once an epoch saves fewer bits a word type


class Cuts(NamedTuple):
    """A way to cut the training words, with the lexicon and the code length that it gives."""

    cutter: Segmenter
    morphs: WordCounts
    cost: Cost


# A high corpus weight joins morphs and a low one splits them. Lowering it in steps lets the best
# supported morphs form first, and takes the greedy search out of poor local optima.
SHORT_COOLING = (1.2, 0.9, 0.6, 1.0)
COOLING = (2.0, 1.6, 1.3, 1.1, 0.9, 0.75, 0.6, 1.0)
REHEATING = (3.0, 2.0, 1.4, 1.0, 0.7, 0.5, 1.0)
BATCHED_SCHEDULES = {
    "fast": Schedule(SHORT_COOLING, finish=0.05),
    "deep": Schedule(COOLING + 3 * REHEATING),
}
SHORT_LIST = 10_000  # with fewer words, epochs cost next to nothing and local optima are worst
# On a long list the lexicon's size is about proportional to the corpus weight, so one steep cooling
# reaches a moderately smaller size, with no rough tuning. It saves over a quarter of the time and
# gives as short a code. On shorter lists, or for other shares kept, the code is a little longer.
LONG_LIST = 500_000
LEAST_KEPT = 1 / 3
MOST_KEPT = 2 / 3
STEEP_COOLING = (1.15, 0.72, 0.45, 0.29, 1.0)
STEEP_MARGIN = 1.25  # pruning does well from up to so many times the wanted size

LONG_MORPH = 10  # the letters from which a morph counts as long
HOPELESS_SHARE = 0.9  # of the text left unshared below the true weight; a restart is then quicker

MOST_TUNING_EPOCHS = 40
ROUGH_TUNING_EPOCHS = 4  # these precede the second annealing
EPOCHS_PER_ANNEALING_EPOCH = 3  # when tuning under a cap on epochs
LOWEST_WEIGHT = 1e-3
HIGHEST_WEIGHT = 1e3
LARGEST_CORRECTION = 2.5  # the largest factor by which one epoch changes the weight
# A correction is raised to a power, the gain, which falls when tuning turns and else rises.
GAIN_FALL = 0.7
GAIN_RISE = 1.3
HIGHEST_GAIN = 3
OVERSHOOT_STEP = 1.25

# A generator of each epoch's multiple of the corpus weight. It resumes when that epoch is over.
WeightFactors = Iterator[float]


class Search:
    """Improves splitting trees epoch by epoch. Set its optional attributes before `run`.

    `kind` is a choice of the setting `search`, and `alpha` the corpus weight, which tuning changes.
    """

    def __init__(
        self, trees: SplitTrees, job: Job, kind: str = "fast", alpha: float = 1.0, seed: int = 0
    ) -> None:
        self.trees = trees
        self.job = job
        self.kind = kind
        self.alpha = alpha
        self.seed = seed
        self.finish: float | None = None  # overrides the schedule's threshold
        self.max_epochs: int | None = None
        self.decoding = Decoding()
        self.supervision: Supervision | None = None
        self.goal: Goal | None = None  # what to tune `alpha` for
        self.restart: Callable[[], Cuts | None] | None = None  # may offer better cuts
        self.watch: epochs.NodeCallback | None = None
        self.history: list[float] = []  # the bits after each epoch
        self.last_restart: Cuts | None = None  # if the search ended so, these replace the trees
        self._first_bits = 0.0
        self._scores: dict[float, float] = {}  # the score of each weight that tuning has tried

    def bits(self) -> float:
        """The code length that the search lowers: weighted, and with the annotations."""
        bits = self.trees.cost.bits(self.alpha)
        if self.supervision:
            bits += self.supervision.nats(self.trees.cost, self.trees.morph_count) / math.log(2)
        return bits

    def unshared_share(self) -> float:
        """The share of the words' bytes that lies in long morphs which only one word uses."""
        long_morph = int(LONG_MORPH * max(1, self.alpha))  # a high weight asks for long morphs
        return self.trees.unshared_bytes(long_morph) / self.trees.words.text_bytes

    def decoder(self) -> Segmenter:
        """Viterbi search under the model as it is now."""
        morphs = self.trees.lexicon().sorted(by_count=False)
        decoding = self.decoding._replace(words=self.trees.cost.words, weight=self.alpha)
        return decoding.lattice(morphs, morphs.count_array(), self.trees.rules)

    def run(self) -> Iterator[float]:
        """Yield the bits after each epoch."""
        self._supervise()
        self.trees.make_forced_cuts()
        self._first_bits = self.bits()
        with Team(self.job.threads if self.kind in BATCHED_SCHEDULES else 1) as team:
            for factor in islice(self._weight_factors(), self.max_epochs):
                self.trees.cost.set_weight(self.alpha * factor)
                self.job.follow(f"epoch {len(self.history) + 1}", self._epoch(team))
                self._supervise()
                self.history.append(self.bits())
                yield self.history[-1]
        if self.goal is None or self.job.vocab_size:  # pruning has the last word on a size
            return
        if self.goal.evaluate(self.trees, self.decoder).correction != 1:
            notice = f"no corpus weight was found that gives {self.goal.name}"
            warnings.warn(f"{notice}; the best was {self.alpha:.3g}", MorfcoreWarning, stacklevel=2)

    def end_online_epoch(self, epoch: int) -> None:
        """Step towards the goal, less each epoch. It serves callers that feed the trees."""
        if self.goal and self.trees.cost.morphs:
            largest = 1 + 2 / epoch  # as in Morfessor 2.0
            correction = self.goal.evaluate(self.trees, self.decoder).correction
            self.alpha *= _clamp(correction, 1 / largest, largest)
            self.alpha = _clamp(self.alpha, LOWEST_WEIGHT, HIGHEST_WEIGHT)
        self._supervise()
        self.trees.cost.set_weight(self.alpha)

    def _epoch(self, team: Team) -> epochs.EpochSteps:
        seed = random_state(self.seed, len(self.history))
        if self.kind == "viterbi":
            yield from epochs.imposed(self.trees, self.decoder())
            self.trees.make_forced_cuts()
        elif self.kind in BATCHED_SCHEDULES:
            yield from epochs.batched(self.trees, seed, team)
        else:
            yield from epochs.plain(self.trees, seed, self.watch)

    def _supervise(self) -> None:
        if self.supervision:
            self.supervision.refresh(self.trees, self.alpha)

    def _weight_factors(self) -> WeightFactors:
        """Anneal, restart if that has stalled, and then converge or tune."""
        schedule = BATCHED_SCHEDULES.get(self.kind, Schedule())
        annealing = self._annealing(schedule)
        for factor in annealing:
            yield factor
            if self.restart and factor < 1 and self.unshared_share() > HOPELESS_SHARE:
                break
        if annealing and self.restart and (cuts := self.restart()):
            if self.job.vocab_size or not (self.goal or self.supervision):
                self.last_restart = cuts  # further epochs save about a thousandth of the code
                self.history[-1] = cuts.cost.bits(self.alpha)
                return
            self.job.follow("new start", epochs.imposed(self.trees, cuts.cutter))
            self.trees.make_forced_cuts()
            self._supervise()
            self.history[-1] = self.bits()
            annealing = ()  # a higher weight would join the runs again
        if self.goal is None:
            yield from self._converge(self.finish or schedule.finish)
        else:
            yield from self._tune_to_goal(self.goal, annealing)

    def _annealing(self, schedule: Schedule) -> tuple[float, ...]:
        """The schedule's annealing, made longer for a short list and shorter under a cap."""
        annealing = schedule.annealing
        if self.kind == "fast" and len(self.trees.words) < SHORT_LIST:
            annealing = COOLING + REHEATING
        # Under a cap, annealing must reach the true weight, and leave most epochs to tuning.
        budget = self.max_epochs or math.inf
        if self.goal:
            budget /= EPOCHS_PER_ANNEALING_EPOCH
        if len(annealing) <= budget:
            return annealing
        return SHORT_COOLING if len(SHORT_COOLING) <= budget else ()

    def _converge(self, finish: float) -> WeightFactors:
        yield 1.0
        while not self._has_converged(finish):
            yield 1.0

    def _has_converged(self, finish: float) -> bool:
        """Apply the convergence test of section 4 of the report."""
        before, after = [self._first_bits, *self.history][-2:]
        return before - after < finish * len(self.trees.words)

    def _tune_to_goal(self, goal: "Goal", annealing: tuple[float, ...]) -> WeightFactors:
        """Tune the corpus weight for a goal, after the first annealing."""
        if not annealing:
            yield 1.0
        elif self.job.vocab_size and self._suits_steep_cooling(goal):
            from morfcore.methods.baseline.tuning import lexicon_size

            goal = lexicon_size(self.job.vocab_size, STEEP_MARGIN * self.job.vocab_size)
            self.alpha *= self._correction(goal)
            yield from STEEP_COOLING
        elif not self.max_epochs:  # anneal again, now around the right weight
            yield from islice(self._tune(goal), ROUGH_TUNING_EPOCHS)
            yield from REHEATING[1:] if self.kind == "fast" else annealing
        yield from islice(self._tune(goal), MOST_TUNING_EPOCHS)
        if self.job.vocab_size:
            yield from self._overshoot(self.job.vocab_size)
        else:
            yield from self._return_to_best(goal)

    def _suits_steep_cooling(self, goal: "Goal") -> bool:
        """Whether the list is long, and the wanted size a moderate share of the present one."""
        if self.kind != "fast" or self.max_epochs or len(self.trees.words) < LONG_LIST:
            return False
        return LEAST_KEPT < self._correction(goal) < MOST_KEPT

    def _correction(self, goal: "Goal") -> float:
        """The factor by which the goal would change the weight. It notes this weight's score."""
        evaluation = goal.evaluate(self.trees, self.decoder)
        self._scores[self.alpha] = evaluation.score
        return evaluation.correction

    def _tune(self, goal: "Goal") -> WeightFactors:
        """Follow the goal's corrections, more gently each time that they change direction."""
        lowest_weight = LOWEST_WEIGHT / mean_count(self.trees.words)
        gain = 1.0
        change = 1.0  # the factor by which the weight changed before the last epoch
        while True:
            correction = self._correction(goal)
            if correction == 1:
                if self.finish is None or (change == 1 and self._has_converged(self.finish)):
                    return
            elif (correction - 1) * (change - 1) < 0:
                gain *= GAIN_FALL
            elif change != 1:
                gain = min(GAIN_RISE * gain, HIGHEST_GAIN)
            change = _clamp(correction**gain, 1 / LARGEST_CORRECTION, LARGEST_CORRECTION)
            if not lowest_weight < self.alpha * change < HIGHEST_WEIGHT:
                return
            self.alpha *= change
            yield 1.0

    def _overshoot(self, size: int) -> WeightFactors:
        """Where the size jumps with the weight, end above it: pruning can only take morphs away."""
        while self.trees.cost.morphs < size <= len(self.trees.words):
            if self.alpha > HIGHEST_WEIGHT:
                return
            self.alpha *= OVERSHOOT_STEP
            yield 1.0

    def _return_to_best(self, goal: "Goal") -> WeightFactors:
        """After a miss, go back to the best weight: the corrections may have led far astray."""
        if self._correction(goal) == 1:
            return
        best = max(self._scores, key=self._scores.__getitem__)
        if best == self.alpha:
            return
        self.alpha = best
        self._supervise()
        if self.kind in BATCHED_SCHEDULES:
            yield from (*REHEATING, 1.0)
        else:
            yield from (1.0, 1.0, 1.0)


def _clamp(value: float, lowest: float, highest: float) -> float:
    return min(max(value, lowest), highest)
