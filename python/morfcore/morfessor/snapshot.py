"""A `BaselineModel` as it is between two changes."""

from collections.abc import Callable
from math import log

from morfcore.core._counter import WordCounts
from morfcore.core.locks import cached_property
from morfcore.methods._costs import Cost, Morfessor2Cost
from morfcore.methods.baseline._trees import SplitTrees, TreeSegmenter
from morfcore.models.unigram._lattice import Lattice
from morfcore.models.unigram._rules import CutRules
from morfcore.models.unigram.model import Decoding
from morfcore.models.unigram.morfessor2 import TrainingWord
from morfcore.morfessor.exception import SegmentOnlyModelException

MOST_LATTICES = 8  # this many are cached; each smoothing and morph length has its own


class Snapshot:
    """A lexicon, and the analyses of its words unless the model was reduced."""

    def __init__(
        self,
        morphs: WordCounts,
        word_tokens: int,
        make_analyses: Callable[[], list[TrainingWord] | None],
    ) -> None:
        self.morphs = morphs.sorted(by_count=False)
        self.word_tokens = word_tokens
        self._make_analyses = make_analyses
        self._lattices: dict[Decoding, Lattice] = {}

    @classmethod
    def of(cls, trees: SplitTrees) -> "Snapshot":
        """A snapshot that holds until the trees change."""

        def analyses() -> list[TrainingWord]:
            cuts = TreeSegmenter(trees, snapshot.lattice(Decoding())).segment_batch(trees.words)
            return list(zip(trees.words.count_array(), cuts, strict=True))

        snapshot = cls(trees.lexicon(), trees.cost.words, analyses)
        return snapshot

    @cached_property
    def analyses(self) -> list[TrainingWord] | None:
        """Each training word's count and morphs; None if the model was reduced."""
        return self._make_analyses()

    @cached_property
    def words(self) -> dict[str, TrainingWord]:
        """Each training word's count and morphs, by word."""
        if self.analyses is None:
            raise SegmentOnlyModelException
        return {"".join(morphs): (count, morphs) for count, morphs in self.analyses}

    @cached_property
    def cost(self) -> Cost:
        """The code length of the lexicon and the corpus."""
        cost = Morfessor2Cost()
        cost.words = self.word_tokens
        cost.add_lexicon(self.morphs)
        return cost

    @cached_property
    def word_end(self) -> float:
        """The cost of the token that ends a word."""
        if not self.word_tokens:
            raise ValueError("the model is empty")
        return log(self.morphs.total + self.word_tokens) - log(self.word_tokens)

    def lattice(self, decoding: Decoding) -> Lattice:
        """A decoder over the lexicon."""
        if decoding not in self._lattices:
            if len(self._lattices) > MOST_LATTICES:
                self._lattices.clear()
            counts = self.morphs.count_array()
            self._lattices[decoding] = decoding.lattice(self.morphs, counts, decoding.rules())
        return self._lattices[decoding]

    def rebuild_trees(self, rules: CutRules | None) -> SplitTrees:
        """Split trees that cut each training word as its analysis does."""
        counts = WordCounts((word, count) for word, (count, _) in self.words.items())
        trees = SplitTrees(counts, Morfessor2Cost(), rules)
        for _, morphs in self.words.values():
            trees.impose(morphs, whole=True)
        return trees
