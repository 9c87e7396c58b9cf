"""The data behind a `BaselineModel`: trees while it changes, and a snapshot while it is read."""

import re
from collections import Counter
from collections.abc import Iterable
from math import log
from typing import Self

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.io.gold.notations import Analyses
from morfcore.methods._costs import Morfessor2Cost
from morfcore.methods.baseline._trees import SplitTrees, TreeSegmenter
from morfcore.methods.baseline.supervision import Supervision
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.models.unigram._lattice import Lattice
from morfcore.models.unigram._rules import CutRules
from morfcore.models.unigram.model import Decoding, UnigramModel
from morfcore.models.unigram.morfessor2 import Morfessor2Model, TrainingState
from morfcore.morfessor import weights
from morfcore.morfessor.exception import MorfessorException
from morfcore.morfessor.snapshot import Snapshot
from morfcore.morfessor.utils import Compound
from morfcore.orthography._binding import Binding
from morfcore.orthography.alphabet import Alphabet

UPDATERS = {kind.__name__: kind for kind in weights.CorpusWeight.__subclasses__()}


class State:
    """At least one of the trees and the snapshot exists; each is built from the other on demand.

    Attributes:
        alphabet: Encodes each atom as one character, for the engine.
        tuples: Whether the user's words are tuples of atoms.
        forced: The encoded atoms that are always morphs of their own.
        forbidden: The pattern of two atoms that no cut may part.
        skips: Whether online training revisits frequent words less often.
        weight: The corpus weight.
        updater: How training sets that weight.
        supervision: The annotations, if there are any.
    """

    def __init__(self) -> None:
        self.alphabet = Alphabet()
        self.tuples = False
        self.forced = ""
        self.forbidden: str | None = None
        self.skips = False
        self.weight = 1.0
        self.updater: weights.CorpusWeight = weights.FixedCorpusWeight(1.0)
        self.supervision: Supervision | None = None
        self._trees: SplitTrees | None = None
        self._snapshot: Snapshot | None = Snapshot(WordCounts(), 0, list)

    def set_rules(self, forced: Iterable[str], forbidden: str | re.Pattern[str] | None) -> None:
        """Replace the forced atoms and the no-split pattern. Existing cuts stay."""
        self.forced = self.alphabet.encode(forced)
        self.forbidden = None
        if forbidden is not None:
            from morfcore.models.foreign.morfessor_pickle import pattern_text

            try:
                pattern = re.compile(forbidden)
            except re.error as fault:
                raise MorfessorException(f"the no-split pattern is wrong: {fault}") from None
            self.forbidden = pattern_text(pattern.pattern, pattern.flags)
        if self._trees is not None:
            self._trees.rules = self._rules()

    def encode(self, compound: Compound, learn: bool = True) -> str:
        """A word as the engine sees it. With `learn`, new atoms join the alphabet."""
        if isinstance(compound, str):
            return compound
        if learn:
            self.tuples = True
        encoded = self.alphabet.encode(compound, learn)
        if self.forbidden is not None and self.alphabet.stand_ins:
            raise MorfessorException(
                "a no-split pattern does not apply to atoms of several characters"
            )
        return encoded

    def decode(self, text: str) -> Compound:
        """The reverse of `encode`."""
        return self.alphabet.decode(text) if self.tuples else text

    def encode_annotations(self, annotations: weights.Annotations) -> Analyses:
        """Encode the words and their analyses, which must spell them."""
        encoded = {
            self.encode(word): [tuple(filter(None, map(self.encode, one))) for one in analyses]
            for word, analyses in annotations.items()
        }
        for word, analyses in encoded.items():
            if not (word and analyses) or any("".join(one) != word for one in analyses):
                raise MorfessorException(f"an annotation does not spell {self.decode(word)!r}")
        return encoded

    @property
    def snapshot(self) -> Snapshot:
        """The model as it is now, for reading."""
        if self._snapshot is None:
            self._snapshot = Snapshot.of(self.edit_trees())
        return self._snapshot

    def edit_trees(self) -> SplitTrees:
        """The trees, for a caller who may change them. The snapshot is dropped."""
        if self._trees is None:
            self._trees = self.snapshot.rebuild_trees(self._rules())
        self._snapshot = None
        return self._trees

    def reset_trees(self, words: WordCounts) -> SplitTrees:
        """Start anew from these words, uncut."""
        self._trees = SplitTrees(words, Morfessor2Cost(), self._rules())
        self._snapshot = None
        return self._trees

    def reduce(self) -> None:
        """Keep only the lexicon."""
        self._snapshot = Snapshot(self.snapshot.morphs, self.snapshot.word_tokens, lambda: None)
        self._trees = None

    def nats(self) -> float:
        """The total cost."""
        cost = self._trees.cost if self._trees else self.snapshot.cost
        nats = cost.bits(self.weight) * log(2)
        if self.supervision:
            count_of = self._trees.morph_count if self._trees else self.snapshot.morphs.get
            nats += self.supervision.nats(cost, count_of)
        return nats

    def lattice(
        self, smoothing: float, longest: int, any_cut: bool = False
    ) -> tuple[Lattice, float]:
        """The decoder and the cost of a word's end. `any_cut` lifts the no-split pattern."""
        snapshot = self.snapshot
        word_end = snapshot.word_end  # this comes first, as it refuses an empty model
        decoding = Decoding(
            forbid_cuts=None if any_cut else self.forbidden,
            as_morfessor2=True,
            smoothing=smoothing,
            longest=longest,
            words=snapshot.word_tokens,
            weight=self.weight,
        )
        return snapshot.lattice(decoding), word_end

    def stored_cuts(self, compound: Compound) -> Iterable[str]:
        """The morphs of a training word, or of a node in its tree; else a KeyError."""
        text = self.encode(compound, learn=False)
        if self._trees and self._trees.find_node(text) >= 0:
            return TreeSegmenter(self._trees, Segmenter()).segment(text)
        if text in self.snapshot.words:
            _, morphs = self.snapshot.words[text]
            return morphs
        if self.snapshot.morphs.get(text):
            return [text]
        raise KeyError(compound)

    def _rules(self) -> CutRules | None:
        return Decoding(self.forced, self.forbidden).rules()

    def to_model(self, separator: str | None = None) -> BaseModel:
        """An immutable model that holds all of the state. `separator` parts its atoms."""
        fields = dict(vars(self.updater))
        if "data" in fields:
            fields["data"] = self.encode_annotations(fields["data"])
        updater = (type(self.updater).__name__, fields)
        saved = TrainingState(self.forced, self.skips, self.tuples, updater)
        if supervision := self.supervision:
            saved = saved._replace(
                annotations={
                    word: list(map(list, analyses))
                    for word, analyses in supervision.annotations.items()
                },
                given_weight=supervision.given_weight,
                annotation_weight=supervision.weight,
                annotated_uses=supervision.uses,
            )
        snapshot = self.snapshot
        decoding = Decoding(
            forbid_cuts=self.forbidden, words=snapshot.word_tokens, weight=self.weight
        )
        model = Morfessor2Model.build(snapshot.morphs, snapshot.analyses, decoding, saved)
        return model.with_atoms(self.alphabet, separator)

    @classmethod
    def from_model(cls, model: BaseModel) -> Self:
        """The reverse of `to_model`. A model of the native commands counts as reduced."""
        state = cls()
        if hasattr(model, "inner") and hasattr(model, "alphabet"):
            state.alphabet = model.alphabet
            state.tuples = True
            model = model.inner
        if not isinstance(model, UnigramModel):
            raise MorfcoreError(
                f"a model of the method {model.method} cannot stand in for Morfessor's"
            )
        if model.orthography.lowercase or model.orthography.binding == Binding.CLUSTERS:
            raise MorfessorException(
                "Morfessor's models cannot fold case or keep marks, as this one does"
            )
        if isinstance(model, Morfessor2Model):
            saved, words = model.state
        else:
            saved, words = TrainingState(model.decoding.force_cuts, tuples=state.tuples), None
        training = model.details.get("training", {})
        state.weight = training.get("alpha", 1.0)
        state.forbidden = model.decoding.forbid_cuts
        state.forced = saved.forced
        state.skips = saved.skips
        state.tuples = saved.tuples
        name, fields = saved.updater or ("FixedCorpusWeight", {"weight": state.weight})
        state.updater = object.__new__(UPDATERS[name])  # a file holds attributes, not arguments
        vars(state.updater).update(fields)
        if saved.annotations:
            annotations = {
                word: list(map(tuple, analyses)) for word, analyses in saved.annotations.items()
            }
            state.supervision = Supervision(annotations, saved.given_weight)
            state.supervision.weight = saved.annotation_weight
            state.supervision.uses = Counter(saved.annotated_uses)
        morphs = WordCounts(model.lexicon().items())
        state._snapshot = Snapshot(morphs, training.get("word_tokens", 1), lambda: words)
        return state
