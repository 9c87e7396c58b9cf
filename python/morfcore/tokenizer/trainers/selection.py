"""Chooses a unigram model's tokens by what they save, and then fits their scores.

The cost to lower is the number of tokens, plus a charge for each cut that is no morph boundary.
Decoders know nothing of morphs, so the scores must lead them to the cheap paths.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeVar

import numpy as np

from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import Team
from morfcore.tokenizer.trainers._unit_lattices import (
    FALLBACKS,
    CandidateTrie,
    Column,
    UnitLattices,
)
from morfcore.tokenizer.trainers.boundaries import OUTSIDE, boundary_probabilities
from morfcore.tokenizer.trainers.candidates import Candidates, CharacterCoverage, gather
from morfcore.tokenizer.trainers.job import SelectionTask
from morfcore.tokenizer.trainers.units import Array, Units, highest
from morfcore.tokenizer.types.unigram import UNKNOWN_PENALTY

Result = TypeVar("Result")

# The cost
SURE = 0.7  # a boundary this probable counts in full
CUT_COST = 0.3  # in tokens, of a cut inside a morph, at a morph weight of 1
BOUNDARY_REWARD = 0.3  # likewise, of a cut at a boundary
SURPRISE_COST = 0.06  # of a nat of a token's surprisal; it gathers uses on fewer tokens

# Spending on morphs
BUDGET = 0.01  # the share by which morphs may lengthen the text of each script
WEIGHT_RANGE = (0.2, 2.0)  # of the morph weight that is found

# Choosing
DISCOUNT = 1.0  # of a token's best occurrence, which new text is not likely to repeat
RESERVE = 4  # candidates for each token, which can still come back
EXCHANGE_ROUNDS = 2
WEIGHT_SHARE = 1e-4  # of a candidate's weight in its worth; it decides among the unused

# Fitting
TOKEN_PENALTY = 4.0  # a first score is this much below the token's log probability
BATCHES = 8
STEP = 1.5
DAMPING = 1.0  # keeps the first steps of a rare token small
# Scores are multiples of this, so that their sums are exact and all decoders break ties alike.
SCORE_GRAIN = 1 / 64

PARTS = 4  # of each sum; fixed, so that the number of threads cannot change the rounding


class Effort(NamedTuple):
    """How hard to look for the best tokens. A shrink is the share that a round of pruning keeps."""

    candidates: int = 25  # for each token
    first_shrink: float = 0.6  # until the reserve is reached
    trial_shrink: float = 0.7  # in the trials that find each script's morph weight; 0 for none
    shrink: float = 0.8
    exchanges: Sequence[float] = (0.2, 0.1)  # shares of the tokens that are added and pruned again
    epochs: int = 3  # of fitting


THOROUGH = Effort()


def learn_tokens(
    task: SelectionTask,
    *,
    alphabet: CharacterCoverage,
    base: Mapping[str, float],
    forbidden: Collection[str] = (),
    effort: Effort = THOROUGH,
) -> dict[str, float]:
    """The tokens to add to those of `base`, with their scores, the most used first."""
    units, count, observer = task.units, task.new_tokens, task.observer
    candidates = gather(task, alphabet, base, forbidden, effort.candidates * count)
    fixed = FALLBACKS + len(base)
    with Team(min(task.threads, PARTS)) as team:
        tokens = _Tokens.of(candidates, task, team)
        tokens.prune(fixed, RESERVE * count, effort.first_shrink, observer)
        if task.morph_weight and effort.trial_shrink:
            weights = _affordable_weights(tokens, units, fixed, count, effort.trial_shrink)
            tokens.morph_weights = weights * tokens.morph_weights
        tokens.choose(fixed, count, effort, observer)
        ids = (tokens.ids[FALLBACKS:] - FALLBACKS).astype(np.int32)
        texts = list(candidates.texts.take(ids.data))
        given = np.array([base.get(text, np.nan) for text in texts])
        scores = tokens.fit_scores(given, effort.epochs, observer).tolist()
    order = np.argsort(-tokens.uses[tokens.ids[FALLBACKS:]], kind="stable").tolist()
    return {texts[id]: scores[id] for id in order if texts[id] not in base}


def _affordable_weights(
    tokens: "_Tokens", units: Units, fixed: int, count: int, shrink: float
) -> Array:
    """For each unit, the morph weight at which its script spends its budget.

    Two quick trials tell what a weight of 1 costs, and costs rise with its square.
    """
    scripts, totals = units.scripts(), []
    for weight in (0, 1):
        trial = tokens.copy()
        trial.morph_weights, trial.uses = weight * units.morph_weights, tokens.uses.copy()
        trial.prune(fixed, count, shrink, QUIET)
        trial.appraise()
        totals.append(np.bincount(scripts, trial.lengths * units.weights))
    spent = np.maximum(totals[1] / totals[0] - 1, np.finfo(float).eps)
    weights: Array = np.clip(np.sqrt(BUDGET / spent), *WEIGHT_RANGE)
    return weights[scripts]


def _cut_costs(task: SelectionTask) -> Array:
    """For each offset into the units' text, and for its end: what a cut costs at a weight of 1."""
    probabilities = boundary_probabilities(task.units, task.morphs, task.threads)
    costs: Array = np.minimum(probabilities, SURE)
    costs *= -(CUT_COST + BOUNDARY_REWARD) / SURE  # in place, since the array is large
    costs += CUT_COST
    costs[probabilities == OUTSIDE] = 0
    return costs


@dataclass
class _Tokens:
    """Some of the candidates, after the fallbacks, and the lattices that they make."""

    team: Team
    parts: Sequence[UnitLattices]
    ids: Array  # of the lattices' tokens, in the next three arrays
    weights: Array
    required: Array
    uses: Array  # at the last appraisal that a token was present in
    morph_weights: Array  # by unit
    lengths: Array  # by unit: the tokens on its cheapest path at the last appraisal

    @classmethod
    def of(cls, candidates: Candidates, task: SelectionTask, team: Team) -> Self:
        """All the candidates."""
        units = task.units
        cut_costs = _cut_costs(task)
        trie = CandidateTrie(candidates.texts, candidates.required.view(np.uint8))
        parts = _by_part(
            team,
            lambda part: trie.lattices(
                units.texts, units.weights, units.counts, cut_costs, part, PARTS
            ),
        )
        weights = np.concatenate([np.zeros(FALLBACKS), candidates.weights])
        return cls(
            team,
            parts,
            np.arange(len(weights)),
            weights,
            np.concatenate([np.ones(FALLBACKS, bool), candidates.required]),
            weights.copy(),
            task.morph_weight * units.morph_weights,
            np.zeros(len(units.texts), np.uint8),
        )

    def copy(self) -> Self:
        """Tokens that can be pruned apart from these, but that share their `uses`."""
        return replace(self, parts=_by_part(self.team, lambda part: self.parts[part].copy()))

    def prune(self, fixed: int, count: int, shrink: float, observer: Observer) -> None:
        """Leave `count` tokens beyond the `fixed` ones. Each round keeps a share of those."""
        start = len(self.ids) - fixed
        while (left := len(self.ids) - fixed) > count:
            self._narrow(highest(self.appraise(), fixed + max(count, int(shrink * left))))
            observer.progress("choosing tokens", start - left, start - count)

    def choose(self, fixed: int, count: int, effort: Effort, observer: Observer) -> None:
        """Do as `prune`, and then let the best of the dropped tokens compete again."""
        chosen = self.copy() if effort.exchanges else self
        chosen.prune(fixed, count, effort.shrink, observer)
        for share in effort.exchanges:
            extra, present = int(share * count), np.isin(self.ids, chosen.ids)
            del chosen  # the next copy needs its memory
            present[~present] = highest(self.appraise(present)[~present], extra)
            chosen = self.copy()
            chosen._narrow(present)
            for left in reversed(range(EXCHANGE_ROUNDS)):
                size = fixed + count + extra * left // EXCHANGE_ROUNDS
                chosen._narrow(highest(chosen.appraise(), size))
        self.parts, self.ids = chosen.parts, chosen.ids
        self.appraise()

    def appraise(self, present: Array | None = None) -> Array:
        """What each token is worth. The uses of the present ones are brought up to date."""
        if present is None:
            present = np.ones(len(self.ids), bool)
        costs = self._token_costs() + (SURPRISE_COST * self._surprisals(present)).astype("f4")
        flags = present.view(np.uint8)

        def appraise_part(part: int) -> Array:
            table = np.zeros((len(costs), Column.COLUMNS))
            self.parts[part].appraise(self.morph_weights, costs, flags, table, self.lengths)
            return table

        table, *others = _by_part(self.team, appraise_part)
        largest = table[:, Column.LARGEST].copy()
        for other in others:
            table += other
            np.maximum(largest, other[:, Column.LARGEST], out=largest)
        self.uses[self.ids[present]] = table[:, Column.USES][present]
        worths = table[:, Column.SAVING] - DISCOUNT * largest
        return np.where(
            self.required[self.ids], np.inf, worths + WEIGHT_SHARE * self.weights[self.ids]
        )

    def fit_scores(self, given: Array, epochs: int, observer: Observer) -> Array:
        """Lower the expected cost of paths that are drawn by the scores, with AdaGrad.

        A candidate keeps its `given` score, unless that is NaN. The result is for the candidates.
        """
        given = np.concatenate([np.zeros(FALLBACKS), given])
        free = np.isnan(given)
        scores = np.where(free, -self._surprisals(slice(None)) - TOKEN_PENALTY, given)
        scores[:FALLBACKS] = scores.min() - UNKNOWN_PENALTY
        costs, squares = self._token_costs(), np.zeros(len(scores))
        for step in range(epochs * BATCHES):
            gradient = self._gradient(np.exp(scores), costs, step % BATCHES)
            squares += gradient**2
            scores -= free * STEP * gradient / (np.sqrt(squares) + DAMPING)
            scores[free] = np.minimum(scores[free], -SCORE_GRAIN)
            observer.progress("fitting scores", step + 1, epochs * BATCHES)
        rounded: Array = np.round(scores[FALLBACKS:] / SCORE_GRAIN) * SCORE_GRAIN
        return rounded

    def _narrow(self, kept: Array) -> None:
        _by_part(self.team, lambda part: self.parts[part].narrow(kept.view(np.uint8)))
        self.ids = self.ids[kept]

    def _gradient(self, factors: Array, costs: Array, batch: int) -> Array:
        def of_part(part: int) -> Array:
            sums = np.zeros(len(costs))
            self.parts[part].add_gradient(self.morph_weights, factors, costs, sums, batch, BATCHES)
            return sums

        gradient: Array = np.sum(_by_part(self.team, of_part), 0)
        return gradient

    def _token_costs(self) -> Array:
        """A fallback costs a token for each byte."""
        costs = np.ones(len(self.ids), np.float32)
        costs[:FALLBACKS] = np.arange(1, FALLBACKS + 1)
        return costs

    def _surprisals(self, present: Array | slice) -> Array:
        uses = self.uses[self.ids]
        surprisals: Array = np.log(uses[present].sum() + 2) - np.log(uses + 1)
        return surprisals


def _by_part(team: Team, work: Callable[[int], Result]) -> list[Result]:
    results: dict[int, Result] = {}
    team.run(lambda part, _: results.update({part: work(part)}), PARTS)
    return [results[part] for part in range(PARTS)]
