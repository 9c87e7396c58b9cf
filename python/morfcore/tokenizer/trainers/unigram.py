"""Chooses a unigram model's tokens by what they save, and then fits their scores.

The cost to lower is the number of tokens, plus a charge for each cut that is no morph boundary.
Decoders know nothing of morphs, so the scores must lead them to the cheap paths.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice

import numpy as np

from morfcore.core._strings import Strings
from morfcore.core.progress import QUIET, Observer
from morfcore.core.threads import Team
from morfcore.errors import MorfcoreError
from morfcore.tokenizer.formats import folder
from morfcore.tokenizer.runtime.paths import BestPaths
from morfcore.tokenizer.runtime.patterns import JOINER, SPACE_SIGN
from morfcore.tokenizer.trainers import words
from morfcore.tokenizer.trainers._unit_lattices import FALLBACKS, Column, UnitLattices
from morfcore.tokenizer.trainers.boundaries import OUTSIDE
from morfcore.tokenizer.trainers.candidates import Candidates, CharacterCoverage, gather
from morfcore.tokenizer.trainers.counting import Splitting
from morfcore.tokenizer.trainers.extending import BaseTokenizer
from morfcore.tokenizer.trainers.job import SelectionTask, TokenizerJob
from morfcore.tokenizer.trainers.units import Array, Units
from morfcore.tokenizer.types.unigram import BYTE_TOKENS, UNKNOWN_PENALTY, UnigramPipeline

# The cost
SURE = 0.7  # a boundary this probable counts in full
CUT_COST = 0.3  # in tokens, of a cut inside a morph, at a morph weight of 1
BOUNDARY_REWARD = 0.3  # likewise, of a cut at a boundary
SURPRISE_COST = 0.06  # of a nat of a token's surprisal; it gathers uses on fewer tokens

# Spending on morphs
BUDGET = 0.01  # the share by which morphs may lengthen the text of each script
WEIGHT_RANGE = (0.2, 2.0)  # of the morph weight that is found
TRIAL_SHRINK = 0.7  # the share that a round of a trial keeps

# Choosing
DISCOUNT = 1.0  # of a token's best occurrence, which new text is not likely to repeat
FIRST_SHRINK = 0.6  # the share that a round keeps, until the reserve is reached
RESERVE = 4  # candidates for each token, which can still come back
SHRINK = 0.8  # the share that a later round keeps
EXCHANGES = (0.2, 0.1)  # the shares of the tokens that are added and pruned again
EXCHANGE_ROUNDS = 2
WEIGHT_SHARE = 1e-4  # of a candidate's weight in its worth; it decides among the unused

# Fitting
TOKEN_PENALTY = 4.0  # a first score is this much below the token's log probability
EPOCHS = 3
BATCHES = 8
STEP = 1.5
DAMPING = 1.0  # keeps the first steps of a rare token small
# Scores are multiples of this, so that their sums are exact and all decoders break ties alike.
SCORE_GRAIN = 1 / 64

# Extending adds no token whose old pieces have a higher log probability than this. T5 would else
# get "▁a", and cut a third of all English lines anew.
KNOWN_SCORE = -17.5

PARTS = 4  # of each sum; fixed, so that the number of threads cannot change the rounding


def train(job: TokenizerJob) -> UnigramPipeline:
    """A tokenizer whose ids start with all special tokens."""
    folder.check_normalization(job.settings.normalize)
    return new_pipeline(job, len(job.settings.specials()))


def new_pipeline(job: TokenizerJob, leading: int) -> UnigramPipeline:
    """The ids go to `leading` special tokens, bytes, learned tokens, and the other special ones."""
    specials, fallback = job.settings.specials(), not job.settings.no_bytes
    byte_tokens = BYTE_TOKENS if fallback else []
    if clashes := set(specials).intersection(byte_tokens):
        raise MorfcoreError(f"{min(clashes)} names a byte, so it cannot be a special token")
    alphabet = CharacterCoverage(job.settings.character_coverage, fallback)
    learned = _new_scores(job, job.splitting, len(specials) + len(byte_tokens), alphabet, {})
    # Hugging Face prices an unknown character by the lowest score of all, and SentencePiece by
    # the lowest of the learned tokens.
    lowest = min(learned.values())
    first, last = specials[:leading], specials[leading:]
    scores = [0.0] * len(first) + [lowest] * len(byte_tokens)
    scores += [*learned.values()] + [0.0] * len(last)
    joins = any(JOINER in token[1:] for token in learned)
    pipeline = job.pipeline(UnigramPipeline, [*first, *byte_tokens, *learned, *last], joins)
    unknown_id = pipeline.added[job.settings.unk_token]
    return replace(pipeline, scores=scores, unknown_id=unknown_id, byte_fallback=fallback)


def extend(job: TokenizerJob, base: BaseTokenizer) -> None:
    """Added tokens that follow the model's own join them, or they would lose their ids."""
    with base.reading():
        old = {str(token): float(score) for token, score in base.model["vocab"]}
    # A character that would be unknown is priced as its bytes, which makes it worth a token.
    banned = words.banning(base.served_signs())
    alphabet = CharacterCoverage(
        job.settings.character_coverage, banned=banned, is_known=_known_to(old)
    )
    new = _reachable(_new_scores(job, base.splitting, base.size, alphabet, old), old)
    later = sorted(base.ids.keys() - old.keys(), key=base.ids.__getitem__)
    base.model["vocab"] += [[token, 0.0] for token in later] + [list(row) for row in new.items()]


def _known_to(old: Mapping[str, float]) -> Callable[[str], bool]:
    """Whether the old model expects a string in its own text, which a token would cut anew."""
    learned = {token.replace(SPACE_SIGN, " "): score for token, score in old.items() if score < 0}
    total = float(np.logaddexp.reduce([*learned.values()]))  # Our own scores sum to less than 1.
    paths = BestPaths({token: score - total for token, score in learned.items()})
    return lambda text: paths.score(text) > KNOWN_SCORE


def _reachable(new: Mapping[str, float], old: Mapping[str, float]) -> dict[str, float]:
    """The new scores, each raised until its token beats all other ways to cut its own text."""
    scores = dict(old)
    for token in sorted(new, key=len):
        rival = BestPaths(scores).score(token)
        least = (math.floor(rival / SCORE_GRAIN) + 1) * SCORE_GRAIN if rival > -math.inf else rival
        scores[token] = max(new[token], least)
    return {token: scores[token] for token in new}


def _new_scores(
    job: TokenizerJob,
    splitting: Splitting,
    fixed: int,
    alphabet: CharacterCoverage,
    base: Mapping[str, float],
) -> dict[str, float]:
    """The tokens after the `fixed` ones, as files write them, with their scores."""
    task = job.task(splitting, fixed)
    learned = learn_tokens(
        task,
        alphabet=alphabet,
        base={token.replace(SPACE_SIGN, " "): score for token, score in base.items()},
        forbidden={token.replace(SPACE_SIGN, " ") for token in splitting.added},
    )
    if len(learned) < task.new_tokens:
        lowest, taken = min(learned.values(), default=0), {*learned, *splitting.added}
        spare = (token for token in job.filler_tokens() if token not in taken)
        learned |= dict.fromkeys(islice(spare, task.new_tokens - len(learned)), lowest)
    job.check_size(fixed + len(learned))
    return {token.replace(" ", SPACE_SIGN): score for token, score in learned.items()}


def learn_tokens(
    task: SelectionTask,
    *,
    alphabet: CharacterCoverage,
    base: Mapping[str, float],
    forbidden: Collection[str] = (),
    thorough: bool = True,
) -> dict[str, float]:
    """The tokens to add to those of `base`, with their scores, the most used first."""
    units, probabilities, count, min_count, morph_weight, threads, observer = task
    candidates = gather(units, count, min_count, alphabet, base, forbidden)
    boundaries = np.minimum(probabilities / np.float32(SURE), 1)
    cut_costs = CUT_COST * (1 - boundaries) - BOUNDARY_REWARD * boundaries
    cut_costs[probabilities == OUTSIDE] = 0
    lattices = UnitLattices(
        units.texts,
        units.weights,
        morph_weight * units.morph_weights,
        1 / units.counts,
        cut_costs,
        Strings(candidates.texts),
        candidates.required.view(np.uint8),
    )
    with Team(min(threads, PARTS)) as team:
        trainer = _Trainer(lattices, candidates, team)
        size = FALLBACKS + len(base) + count
        trainer.shortlist(size, count, observer)
        if morph_weight:
            affordable = trainer.affordable_weights(units, size, count)
            lattices.weigh_morphs(morph_weight * affordable * units.morph_weights)
        trainer.choose(size, count, EXCHANGES if thorough else (), observer)
        scores = trainer.fit_scores(base, EPOCHS if thorough else 1, observer)
    order = FALLBACKS + np.argsort(-trainer.uses[FALLBACKS:], kind="stable")
    return {trainer.texts[id]: float(scores[id]) for id in order if trainer.texts[id] not in base}


class _Trainer:
    """The lattices, and beside them what is known of each of their tokens."""

    def __init__(self, lattices: UnitLattices, candidates: Candidates, team: Team) -> None:
        self.lattices, self.team = lattices, team
        self.texts = [""] * FALLBACKS + candidates.texts
        self.weights = np.concatenate([np.zeros(FALLBACKS), candidates.weights])
        self.required = np.concatenate([np.ones(FALLBACKS, bool), candidates.required])
        self.uses = self.weights
        self.present = np.ones(len(self.texts), bool)

    def shortlist(self, size: int, count: int, observer: Observer) -> None:
        """Leave a few candidates for each of the `count` new tokens among `size`."""
        self._prune(size + (RESERVE - 1) * count, size - count, FIRST_SHRINK, observer)
        self._drop_absent()

    def affordable_weights(self, units: Units, size: int, count: int) -> Array:
        """For each unit, the morph weight at which its script spends its budget.

        Two quick trials tell what a weight of 1 costs, and costs rise with its square.
        """
        scripts, uses, totals = units.scripts(), self.uses, []
        for weight in (0, 1):
            self.lattices.weigh_morphs(weight * units.morph_weights)
            self._prune(size, size - count, TRIAL_SHRINK, QUIET)
            self._appraise()
            lengths = np.frombuffer(self.lattices.path_lengths(), np.uint8)
            totals.append(np.bincount(scripts, lengths * units.weights))
            self.uses, self.present[:] = uses, True
        spent = np.maximum(totals[1] / totals[0] - 1, np.finfo(float).eps)
        weights: Array = np.clip(np.sqrt(BUDGET / spent), *WEIGHT_RANGE)
        return weights[scripts]

    def choose(self, size: int, count: int, exchanges: Sequence[float], observer: Observer) -> None:
        """Leave `size` tokens, of which `count` are new."""
        self._prune(size, size - count, SHRINK, observer)
        for share in exchanges:
            extra = int(share * count)
            self._add_best(extra)
            for left in reversed(range(EXCHANGE_ROUNDS)):
                self._keep_best(size + extra * left // EXCHANGE_ROUNDS)
        self._drop_absent()
        self._appraise()

    def fit_scores(self, base: Mapping[str, float], epochs: int, observer: Observer) -> Array:
        """Lower the expected cost of paths that are drawn by the scores, with AdaGrad."""
        free = np.array([bool(text) and text not in base for text in self.texts])
        scores = -self._surprisals() - TOKEN_PENALTY
        scores[~free] = [base.get(text, 0) for text in compress(self.texts, ~free)]
        scores[:FALLBACKS] = scores.min() - UNKNOWN_PENALTY
        costs, squares = self._token_costs(), np.zeros(len(scores))
        for step in range(epochs * BATCHES):
            gradient = self._gradient(np.exp(scores), costs, step % BATCHES)
            squares += gradient**2
            scores -= free * STEP * gradient / (np.sqrt(squares) + DAMPING)
            scores[free] = np.minimum(scores[free], -SCORE_GRAIN)
            observer.progress("fitting scores", step + 1, epochs * BATCHES)
        rounded: Array = np.round(scores / SCORE_GRAIN) * SCORE_GRAIN
        return rounded

    def _prune(self, goal: int, fixed: int, shrink: float, observer: Observer) -> None:
        """Leave `goal` tokens. Each round keeps a share of those beyond the `fixed` ones."""
        start = len(self.texts)
        while (present := int(self.present.sum())) > goal:
            self._keep_best(max(goal, fixed + int(shrink * (present - fixed))))
            observer.progress("choosing tokens", start - present, start - goal)

    def _keep_best(self, size: int) -> None:
        worths = np.where(self.required, np.inf, self._appraise())
        ids = np.flatnonzero(self.present)
        self.present[ids[np.argsort(-worths[ids], kind="stable")[size:]]] = False

    def _add_best(self, count: int) -> None:
        worths = self._appraise()
        ids = np.flatnonzero(~self.present)
        self.present[ids[np.argsort(-worths[ids], kind="stable")[:count]]] = True

    def _drop_absent(self) -> None:
        kept = self.present
        self.lattices.renumber(kept.view(np.uint8))
        self.texts = list(compress(self.texts, kept))
        self.weights, self.required = self.weights[kept], self.required[kept]
        self.uses, self.present = self.uses[kept], kept[kept]

    def _appraise(self) -> Array:
        """What each token is worth. The uses of the present ones are brought up to date."""
        costs = self._token_costs() + np.float32(SURPRISE_COST) * self._surprisals().astype("f4")
        present = self.present.view(np.uint8)
        tables = self._by_part(
            (len(costs), Column.COLUMNS),
            lambda table, part: self.lattices.appraise(costs, present, table, part, PARTS),
        )
        self.uses = np.where(self.present, tables[:, :, Column.USES].sum(0), self.uses)
        savings, largest = tables[:, :, Column.SAVING].sum(0), tables[:, :, Column.LARGEST].max(0)
        worths: Array = savings - DISCOUNT * largest + WEIGHT_SHARE * self.weights
        return worths

    def _gradient(self, factors: Array, costs: Array, batch: int) -> Array:
        def add(sums: Array, part: int) -> None:
            self.lattices.add_gradient(factors, costs, sums, batch * PARTS + part, BATCHES * PARTS)

        gradient: Array = self._by_part((len(costs),), add).sum(0)
        return gradient

    def _by_part(self, shape: tuple[int, ...], add: Callable[[Array, int], None]) -> Array:
        sums = np.zeros((PARTS, *shape))
        self.team.run(lambda part, _: add(sums[part], part), PARTS)
        return sums

    def _token_costs(self) -> Array:
        """A fallback costs a token for each byte."""
        costs = np.ones(len(self.texts), np.float32)
        costs[:FALLBACKS] = np.arange(1, FALLBACKS + 1)
        return costs

    def _surprisals(self) -> Array:
        surprisals: Array = np.log(self.uses[self.present].sum() + 2) - np.log(self.uses + 1)
        return surprisals
