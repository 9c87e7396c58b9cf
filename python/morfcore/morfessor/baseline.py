"""Morfessor 2.0's `BaselineModel`. It translates calls; the engine does the work."""

import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf
from numbers import Real
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.core.threads import thread_count
from morfcore.methods._costs import ABSENT_COST
from morfcore.methods.baseline import epochs
from morfcore.methods.baseline._search import RandomCuts
from morfcore.methods.baseline.search import Search
from morfcore.methods.baseline.supervision import Supervision
from morfcore.methods.job import Job
from morfcore.methods.weighing import checked_letter_counts
from morfcore.models.base import BaseModel
from morfcore.models.kinds import unpack_model
from morfcore.morfessor import training
from morfcore.morfessor.exception import MorfessorException
from morfcore.morfessor.exception import SegmentOnlyModelException as SegmentOnlyModelException
from morfcore.morfessor.state import UPDATERS, State
from morfcore.morfessor.training import LONGEST_MORPH, Dampen
from morfcore.morfessor.utils import Compound
from morfcore.morfessor.weights import AnnotationCorpusWeight as AnnotationCorpusWeight
from morfcore.morfessor.weights import Annotations, CorpusWeight
from morfcore.morfessor.weights import FixedCorpusWeight as FixedCorpusWeight
from morfcore.morfessor.weights import MorphLengthCorpusWeight as MorphLengthCorpusWeight
from morfcore.morfessor.weights import NumMorphCorpusWeight as NumMorphCorpusWeight
from morfcore.orthography.definition import AS_GIVEN

Scored = tuple[list[Compound], float]  # morphs, and their cost


class CorpusCoding:
    """What scripts use of a model's `_corpus_coding`."""

    def __init__(self, model: "BaselineModel") -> None:
        self._model = model

    @property
    def weight(self) -> float:
        """The corpus weight."""
        return self._model.get_corpus_coding_weight()

    @weight.setter
    def weight(self, weight: float) -> None:
        self._model.set_corpus_weight_updater(weight)

    @property
    def tokens(self) -> int:
        """The number of morph tokens."""
        return self._model.tokens

    @property
    def boundaries(self) -> int:
        """The number of word tokens."""
        return self._model.state.snapshot.word_tokens


class BaselineModel:
    """A Morfessor Baseline model that can be changed and trained. Costs are in nats.

    In Morfessor's terms a word is a compound, a morph a construction, and a letter an atom.

    Args:
        forcesplit_list: Atoms that are always morphs of their own.
        corpusweight: The corpus weight α, or an updater that tunes it; by default 1.
        use_skips: In online training, revisit frequent words less often.
        nosplit_re: No cut falls between two atoms that this matches.
    """

    def __init__(
        self,
        forcesplit_list: Iterable[str] | None = None,
        corpusweight: float | CorpusWeight | None = None,
        use_skips: bool = False,
        nosplit_re: str | re.Pattern[str] | None = None,
    ) -> None:
        self.state = State()
        self.state.set_rules(forcesplit_list or (), nosplit_re)
        self.state.skips = bool(use_skips)
        self.job = Job(AS_GIVEN, thread_count(None))
        self.set_corpus_weight_updater(corpusweight)

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (self.state.to_model().to_bytes(),)

    @property
    def tokens(self) -> int:
        """The number of morph tokens."""
        return self.state.snapshot.morphs.total

    @property
    def types(self) -> int:
        """The number of distinct morphs."""
        return len(self.state.snapshot.morphs)

    @property
    def _corpus_coding(self) -> CorpusCoding:
        return CorpusCoding(self)

    @property
    def forcesplit_list(self) -> list[str]:
        """The atoms that are always morphs of their own."""
        return list(self.state.alphabet.decode(self.state.forced))

    @forcesplit_list.setter
    def forcesplit_list(self, atoms: Iterable[str]) -> None:
        self.state.set_rules(atoms, self.state.forbidden)

    @property
    def annotations(self) -> Annotations | None:
        """The analyses of each annotated word, if there are any."""
        supervision, decode = self.state.supervision, self.state.decode
        if supervision is None:
            return None
        return {
            decode(word): [list(map(decode, morphs)) for morphs in analyses]
            for word, analyses in supervision.annotations.items()
        }

    @property
    def nosplit_re(self) -> re.Pattern[str] | None:
        """The pattern of two atoms that no cut may part."""
        return None if self.state.forbidden is None else re.compile(self.state.forbidden)

    def get_corpus_coding_weight(self) -> float:
        """The corpus weight α."""
        return self.state.weight

    def set_corpus_coding_weight(self, weight: float) -> None:
        """Set the corpus weight until training starts, when the updater takes over."""
        if not 1e-100 < weight < 1e100:
            raise MorfessorException(f"the corpus weight must be above 0, not {weight}")
        self.state.weight = float(weight)

    def set_corpus_weight_updater(self, corpus_weight: float | CorpusWeight | None) -> None:
        """Fix the corpus weight at a number, or let an updater tune it in training."""
        updater = 1.0 if corpus_weight is None else corpus_weight
        if isinstance(updater, Real):
            updater = FixedCorpusWeight(float(updater))
        if not isinstance(updater, CorpusWeight) or type(updater) not in UPDATERS.values():
            raise MorfessorException(
                "the corpus weight must be a number or one of the four updaters"
            )
        self.state.updater = updater
        if isinstance(updater, FixedCorpusWeight):
            self.set_corpus_coding_weight(updater.weight)

    def load_data(
        self,
        data: Iterable[tuple[int, Compound]],
        freqthreshold: int = 1,
        count_modifier: Dampen | None = None,
        init_rand_split: float | None = None,
    ) -> float:
        """Add (count, word) pairs, and return the cost.

        Args:
            data: The words; the counts of a repeated one are summed.
            freqthreshold: Rarer words are left out.
            count_modifier: Dampens each count.
            init_rand_split: The probability of a first cut at each position.
        """
        totals: dict[Compound, int] = {}
        for count, compound in data:
            totals[compound] = totals.get(compound, 0) + count
        encode = self.state.encode
        least = max(freqthreshold, 1)
        dampen = count_modifier or int
        entries = [
            (word if isinstance(word, str) else encode(word), round(dampen(count)))
            for word, count in totals.items()
            if count >= least
        ]
        try:
            words = WordCounts(entries)
        except OverflowError:
            raise MorfessorException("the counts add up to 2^63 or more") from None
        trees = self.state.edit_trees()
        first_new = len(trees.words)
        if len(words):
            checked_letter_counts(words)
        if first_new > 0:
            for word, count in words.items():
                trees.add_word(word, count)
        else:
            trees = self.state.reset_trees(words)
        if init_rand_split:
            cuts = RandomCuts(init_rand_split, random.getrandbits(64), trees.rules)
            self.job.follow("random cuts", epochs.imposed(trees, cuts, first_new))
        return self.get_cost()

    def load_segmentations(
        self, segmentations: Iterable[tuple[int, Compound, Sequence[Compound]]]
    ) -> None:
        """Add (count, word, morphs) triples, cut as given."""
        trees, encode = self.state.edit_trees(), self.state.encode
        for count, _, constructions in segmentations:
            morphs = list(map(encode, constructions))
            if count > 0 and any(morphs):
                trees.add_word("".join(morphs), count)
                trees.impose(morphs)

    def set_annotations(
        self, annotations: Annotations, annotatedcorpusweight: float | None = None
    ) -> None:
        """Train semi-supervised on these analyses. Without a weight, it is set automatically."""
        encoded = self.state.encode_annotations(annotations)
        self.state.supervision = Supervision(encoded, annotatedcorpusweight) if encoded else None

    def train_batch(
        self,
        algorithm: str = "recursive",
        algorithm_params: Sequence[Any] = (),
        finish_threshold: float = 0.005,
        max_epochs: int | None = None,
    ) -> tuple[int, float]:
        """Train on the loaded words, and return the number of epochs and the cost.

        Args:
            algorithm: recursive or viterbi.
            algorithm_params: For viterbi, the smoothing and the length of the longest morph.
            finish_threshold: Stop when an epoch gains fewer nats for each word token.
            max_epochs: Stop after so many at the latest.
        """
        search = self._search(algorithm, algorithm_params)
        done = training.run_batch(self.state, search, finish_threshold, max_epochs)
        return done, self.get_cost()

    def train_online(
        self,
        data: Iterable[tuple[int, Compound]],
        count_modifier: Dampen | None = None,
        epoch_interval: int = 10000,
        algorithm: str = "recursive",
        algorithm_params: Sequence[Any] = (),
        init_rand_split: float | None = None,
        max_epochs: int | None = None,
    ) -> tuple[int, float]:
        """Train on a stream of word tokens, and return the number of epochs and the cost.

        An epoch is `epoch_interval` items of `data`, whose counts are ignored. The other arguments
        are as for `load_data` and `train_batch`.
        """
        if epoch_interval < 1:
            raise MorfessorException("the epoch interval must be at least 1")
        search = self._search(algorithm, algorithm_params)
        dampen = count_modifier or int
        done = training.run_online(
            self.state, search, data, dampen, epoch_interval, algorithm, init_rand_split, max_epochs
        )
        return done, self.get_cost()

    def _search(self, algorithm: str, params: Sequence[Any]) -> Search:
        training.check_algorithm(algorithm, params)
        self.set_corpus_weight_updater(self.state.updater)  # a fixed weight applies anew
        return training.start_search(self.state, self.job, algorithm, params)

    def clear_segmentation(self) -> None:
        """Undo all cuts."""
        self.state.reset_trees(self.state.edit_trees().words)

    def make_segment_only(self) -> None:
        """Drop the training words. The model can then only segment by Viterbi search."""
        self.state.reduce()

    def get_cost(self) -> float:
        """The code length of the lexicon and the weighted corpus, annotations included."""
        return self.state.nats()

    def get_constructions(self) -> list[tuple[Compound, int]]:
        """Each morph with its count, in alphabetical order."""
        decode = self.state.decode
        return sorted((decode(morph), count) for morph, count in self.state.snapshot.morphs.items())

    def get_compounds(self) -> list[Compound]:
        """The training words."""
        return list(map(self.state.decode, self.state.snapshot.words))

    def get_segmentations(self) -> Iterator[tuple[int, Compound, list[Compound]]]:
        """The count, text and morphs of each training word, in alphabetical order."""
        words, decode = self.state.snapshot.words, self.state.decode
        for word in sorted(words, key=decode):  # type: ignore[arg-type]
            count, morphs = words[word]
            yield count, decode(word), list(map(decode, morphs))

    def segment(self, compound: Compound) -> list[Compound]:
        """The cuts that training gave a word, or a part of one."""
        return list(map(self.state.decode, self.state.stored_cuts(compound)))

    def viterbi_segment(
        self, compound: Compound, addcount: float = 1.0, maxlen: int = LONGEST_MORPH
    ) -> Scored:
        """The cheapest morphs of any word, and their cost. `addcount` above 0 allows new morphs."""
        lattice, word_end = self.state.lattice(addcount, maxlen)
        morphs, cost = lattice.best(self.state.encode(compound, learn=False))
        return _slices(compound, morphs), cost + word_end

    def viterbi_nbest(
        self, compound: Compound, n: int, addcount: float = 1.0, maxlen: int = LONGEST_MORPH
    ) -> list[Scored]:
        """The `n` cheapest segmentations with their costs, the best first."""
        lattice, word_end = self.state.lattice(addcount, maxlen)
        paths = lattice.nbest(self.state.encode(compound, learn=False), n)
        paths = sorted(paths, key=lambda path: (path[1], path[0]))
        return [(_slices(compound, morphs), cost + word_end) for morphs, cost in paths]

    def forward_logprob(self, compound: Compound) -> float:
        """The negative log probability of a word, summed over its segmentations."""
        lattice, word_end = self.state.lattice(0, sys.maxsize, any_cut=True)
        cost = lattice.total_cost(self.state.encode(compound, learn=False))
        return (ABSENT_COST if cost == inf else cost) + word_end

    @staticmethod
    def segmentation_to_splitloc(constructions: Sequence[Compound]) -> tuple[int, ...]:
        """The positions of the cuts between morphs."""
        return tuple(accumulate(map(len, constructions[:-1])))


def _slices(compound: Compound, morphs: list[Any]) -> list[Compound]:
    """The morphs in the compound's own type. Each atom was encoded as one character."""
    if isinstance(compound, str):
        return morphs
    return [compound[a:b] for a, b in pairwise([0, *accumulate(map(len, morphs))])]


def from_model(saved: BaseModel) -> BaselineModel:
    """A trainable copy of a unigram model."""
    model = BaselineModel()
    model.state = State.from_model(saved)
    return model


def from_bytes(data: bytes) -> BaselineModel:
    """The model in a model file's bytes. Stored pickles name this function."""
    return from_model(unpack_model(data))
