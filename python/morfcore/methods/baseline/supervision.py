"""Learning from annotated words (Kohonen, Virpioja and Lagus 2010), as in Morfessor 2.0."""

from collections import Counter
from collections.abc import Callable
from math import log

from morfcore.core._counter import WordCounts
from morfcore.io.gold.notations import Analyses, Analysis
from morfcore.methods._costs import ABSENT_COST, Cost
from morfcore.methods.baseline._trees import SplitTrees

MOST_REPAIRS = 5  # imposing one analysis may take away a morph of another, so it takes rounds


class Supervision:
    """The annotations are a second corpus, cut in the cheapest of each word's alternatives."""

    def __init__(self, annotations: Analyses, weight: float | None) -> None:
        self.annotations = annotations
        self.given_weight = weight  # if None, the annotations weigh as much as the corpus
        self.weight = 1.0 if weight is None else weight
        self.uses: Counter[str] = Counter()  # how often the chosen analyses use each morph
        self._uses_from: tuple[SplitTrees, list[Analysis], list[int]] | None = None

    def refresh(self, trees: SplitTrees, alpha: float) -> None:
        """Make the trees ready for an epoch."""
        for word in self.annotations:
            if not trees.words.get(word) and trees.find_node(word) < 0:
                trees.add_word(word, 1)
        self._supply_morphs(trees, self._choose_analyses(trees, alpha))

    def _choose_analyses(self, trees: SplitTrees, alpha: float) -> list[Analysis]:
        """Fix the alternatives, and the weight, for the next epoch."""
        log_total = log(trees.cost.tokens)

        def price(analysis: Analysis) -> float:
            counts = map(trees.morph_count, analysis)
            return sum(log_total - log(count) if count else ABSENT_COST for count in counts)

        chosen = [
            analyses[0] if len(analyses) == 1 else min(analyses, key=price)
            for analyses in self.annotations.values()
        ]
        counts = list(map(trees.words.get, self.annotations))
        if self._uses_from != (trees, chosen, counts):  # most epochs change none of them
            self._uses_from = (trees, chosen, counts)
            self.uses = Counter()
            for count, analysis in zip(counts, chosen, strict=True):
                if count:
                    for morph in analysis:
                        self.uses[morph] += count
            trees.annotate(WordCounts(self.uses.items()))
        if self.given_weight is None:
            self.weight = alpha * trees.cost.words / len(chosen)
        trees.cost.set_annotations(self.weight, self.uses.total() + len(chosen))
        return chosen

    def _supply_morphs(self, trees: SplitTrees, chosen: list[Analysis]) -> None:
        """Put missing morphs into the lexicon; one cut at a time seldom reaches mid-word."""
        if not self.weight:
            return
        for _ in range(MOST_REPAIRS):
            missing = {morph for morph in self.uses if not trees.morph_count(morph)}
            if not missing:
                return
            for analysis in chosen:
                if not missing.isdisjoint(analysis):
                    trees.impose(analysis, whole=True)
            trees.make_forced_cuts()

    def nats(self, cost: Cost, morph_count: Callable[[str], int]) -> float:
        """The weighted code length of the annotations, each word with its end token."""
        if not cost.words:
            return 0.0
        word_ends = len(self.annotations)
        tokens = self.uses.total() + word_ends
        total = tokens * log(cost.tokens + cost.words) - word_ends * log(cost.words)
        for morph, uses in self.uses.items():
            count = morph_count(morph)
            total -= uses * (log(count) if count else -ABSENT_COST)
        return self.weight * total
