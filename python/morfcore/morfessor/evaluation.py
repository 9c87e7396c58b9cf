"""Morfessor 2.0's evaluation on samples of a gold standard."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby, product
from math import erfc, sqrt
from typing import Any, NamedTuple

from morfcore.io.gold.boundaries import best_shares
from morfcore.morfessor.baseline import BaselineModel
from morfcore.morfessor.exception import MorfessorException
from morfcore.morfessor.utils import Compound
from morfcore.morfessor.weights import Annotations


class EvaluationConfig(NamedTuple):
    """How many samples of the gold standard to score, and of how many words."""

    num_samples: int
    sample_size: int


DEFAULT_CONFIG = EvaluationConfig(10, 1000)
FEWEST_SAMPLES = 10  # the significance test's normal approximation needs this many
FORMAT_STRINGS = {
    "default": "Filename   : {name}\nNum samples: {samplesize_count}\n"
    "Sample size: {samplesize_avg}\n"
    "F-score    : {fscore_avg:.3}\nPrecision  : {precision_avg:.3}\nRecall     : {recall_avg:.3}",
    "table": "{name:10} {precision_avg:6.3} {recall_avg:6.3} {fscore_avg:6.3}",
    "latex": "{name} & {precision_avg:.3} & {recall_avg:.3} & {fscore_avg:.3} \\\\",
}
SUMMARIES: dict[str, Callable[[list[float]], Any]] = {
    "avg": lambda values: sum(values) / len(values),
    "min": min,
    "max": max,
    "values": list,
    "count": len,
}


class MorfessorEvaluationResult:
    """The scores of each sample. A key such as "fscore_avg" gives a summary of them."""

    def __init__(self, meta_data: Mapping[str, Any] | None = None) -> None:
        self.meta_data = meta_data or {}
        self.precision: list[float] = []
        self.recall: list[float] = []
        self.fscore: list[float] = []
        self.samplesize: list[float] = []

    def add_data_point(
        self, precision: float, recall: float, f_score: float, sample_size: int
    ) -> None:
        """Record one sample's scores."""
        self.precision.append(precision)
        self.recall.append(recall)
        self.fscore.append(f_score)
        self.samplesize.append(sample_size)

    def __getitem__(self, item: str) -> Any:
        measure, _, summary = item.partition("_")
        if measure in ("precision", "recall", "fscore", "samplesize"):
            return SUMMARIES[summary](getattr(self, measure))
        if item == "name":
            return self.meta_data.get(item, "unknown")
        return self.meta_data[item]

    def __str__(self) -> str:
        return self.format(FORMAT_STRINGS["default"])

    def format(self, format_string: str) -> str:
        """Fill in fields such as {name} and {precision_min}."""
        return format_string.format_map(self)


class MorfessorEvaluation:
    """Boundary precision and recall against a gold standard, averaged over words."""

    def __init__(self, reference_annotations: Annotations) -> None:
        cuts = BaselineModel.segmentation_to_splitloc
        self.reference = {
            word: [set(cuts(one)) for one in analyses]
            for word, analyses in reference_annotations.items()
        }

    def get_samples(self, configuration: EvaluationConfig = DEFAULT_CONFIG) -> list[list[Compound]]:
        """The same random samples of gold words each time, none larger than the gold standard."""
        words: list[Any] = sorted(self.reference)
        count, size = configuration
        size = min(size, len(words))
        if min(count, size) < 1:
            raise MorfessorException("there must be at least one sample, of at least one gold word")
        return [random.Random(seed).sample(words, size) for seed in range(count)]

    def evaluate_model(
        self,
        model: BaselineModel,
        configuration: EvaluationConfig = DEFAULT_CONFIG,
        meta_data: Mapping[str, Any] | None = None,
    ) -> MorfessorEvaluationResult:
        """Score a model's Viterbi segmentations."""
        words = set().union(*self.get_samples(configuration))
        cuts = [(1, word, model.viterbi_segment(word)[0]) for word in words]
        return self.evaluate_segmentation(cuts, configuration, meta_data)

    def evaluate_segmentation(
        self,
        segmentation: Iterable[Sequence[Any]],
        configuration: EvaluationConfig = DEFAULT_CONFIG,
        meta_data: Mapping[str, Any] | None = None,
    ) -> MorfessorEvaluationResult:
        """Score items that each end in a word's morphs. A missing word counts as uncut."""
        found = {}
        for *_, morphs in segmentation:
            word = sum(morphs, ()) if morphs and isinstance(morphs[0], tuple) else "".join(morphs)
            found[word] = set(BaselineModel.segmentation_to_splitloc(morphs))
        shares = {
            word: best_shares(found.get(word, set()), analyses)
            for word, analyses in self.reference.items()
            if len(word) > 1
        }
        result = MorfessorEvaluationResult(meta_data)
        for sample in self.get_samples(configuration):
            # One-letter words add nothing but count in the divisor, so that scores stay comparable.
            scored = [shares[word] for word in sample if len(word) > 1]
            precision = sum(share for share, _ in scored) / len(sample)
            recall = sum(share for _, share in scored) / len(sample)
            f_score = 2 * precision * recall / (precision + recall or 1)
            result.add_data_point(precision, recall, f_score, len(sample))
        return result


class WilcoxonSignedRank:
    """Tests whether results on the same samples differ."""

    def significance_test(
        self,
        evaluations: Sequence[MorfessorEvaluationResult],
        val_property: str = "fscore_values",
        name_property: str = "name",
    ) -> dict[tuple[str, str], float]:
        """Two-sided p-values for each pair; none with fewer than ten samples."""
        values = {result[name_property]: result[val_property] for result in evaluations}
        if any(len(samples) < FEWEST_SAMPLES for samples in values.values()):
            return {}
        return {
            (a, b): _signed_rank_test(values[a], values[b]) for a, b in product(values, repeat=2)
        }

    @staticmethod
    def format_table(results: Mapping[tuple[str, str], float]) -> list[str]:
        """The lines of a table of p-values."""
        names = sorted({name for name, _ in results})
        if not names:
            return []
        width = max(5, *map(len, names))
        rows = [["", *names]]
        for a in names:
            rows.append([a, *(f"{results[a, b]:{width}.5}" for b in names)])
        return ["".join(f"{cell:{width}}|" for cell in row) for row in rows]

    @staticmethod
    def print_table(results: Mapping[tuple[str, str], float]) -> None:
        """Print a table of p-values."""
        print(*WilcoxonSignedRank.format_table(results), sep="\n")


def _signed_rank_test(a: Sequence[float], b: Sequence[float]) -> float:
    """The normal approximation. Ties share their ranks, and zeros count for both sides."""
    gaps = sorted((x - y for x, y in zip(a, b, strict=True)), key=abs)
    n = len(gaps)
    ranked, positive_ranks = 0, 0.0
    variance = n * (n + 1) * (2 * n + 1) / 24
    for _, group in groupby(gaps, key=abs):
        tied = list(group)
        mean_rank = ranked + (len(tied) + 1) / 2
        above_zero = sum(1 for gap in tied if gap > 0)
        positive_ranks += mean_rank * (above_zero + tied.count(0) / 2)
        variance -= (len(tied) ** 3 - len(tied)) / 48
        ranked += len(tied)
    return erfc(abs(positive_ranks - n * (n + 1) / 4) / sqrt(2 * variance))
