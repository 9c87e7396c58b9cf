"""Morfessor 2.0's ways to set the corpus weight. Each names one of the engine's goals."""

from collections.abc import Callable, Mapping, Sequence

from morfcore.methods.baseline import tuning
from morfcore.morfessor.utils import Compound

Annotations = Mapping[Compound, Sequence[Sequence[Compound]]]
Encode = Callable[[Annotations], Mapping[str, Sequence[Sequence[str]]]]


class CorpusWeight:
    def goal(self, encode: Encode) -> tuning.Goal | None:
        return None


class FixedCorpusWeight(CorpusWeight):
    def __init__(self, weight: float) -> None:
        self.weight = weight


class AnnotationCorpusWeight(CorpusWeight):
    def __init__(self, devel_set: Annotations, threshold: float = 0.01) -> None:
        self.data, self.threshold = devel_set, threshold

    def goal(self, encode: Encode) -> tuning.Goal:
        return tuning.balance(encode(self.data), self.threshold)


class MorphLengthCorpusWeight(CorpusWeight):
    def __init__(self, morph_length: float, threshold: float = 0.01) -> None:
        self.morph_length, self.threshold = morph_length, threshold

    def goal(self, encode: Encode) -> tuning.Goal:
        return tuning.morph_length(self.morph_length, self.threshold)


class NumMorphCorpusWeight(CorpusWeight):
    def __init__(self, num_morph_types: float, threshold: float = 0.01) -> None:
        self.num_morph_types, self.threshold = num_morph_types, threshold

    def goal(self, encode: Encode) -> tuning.Goal:
        margin = self.threshold * self.num_morph_types
        return tuning.lexicon_size(self.num_morph_types - margin, self.num_morph_types + margin)
