"""One gold standard with one measure, for any number of systems."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.evaluation import morphemes
from morfcore.evaluation.predictions import System, predict, predict_morphemes
from morfcore.evaluation.texts import TextEvaluation
from morfcore.io import leipzig
from morfcore.io.files import Path
from morfcore.io.gold import boundaries
from morfcore.io.gold.analyses import Gold, read_annotations, read_gold
from morfcore.io.gold.boundaries import Cuts, Scores
from morfcore.io.reader import Reader, check_options
from morfcore.io.settings import TIER_NAMES, ReadSettings, SourceSettings
from morfcore.io.sources import Source
from morfcore.io.writing import write_atomically
from morfcore.models.model import Model
from morfcore.orthography._lists import fold_words
from morfcore.orthography.conventions import alphabet_of, with_respellings
from morfcore.orthography.definition import LOWER_CASE
from morfcore.settings import check_choice

MEASURES = ("boundaries", "fuzzy", "morphemes")  # of single words
TEXT_MEASURE = "glosses"


class Evaluation:
    """`reading` says how to read `words`; its tiers apply to every interlinear file."""

    def __init__(
        self,
        gold: Path | Gold,
        measure: str,
        words: Source | None,
        encoding: str,
        reading: Mapping[str, Any],
    ) -> None:
        check_choice("measure", measure, MEASURES)
        check_options(words, {k: v for k, v in reading.items() if k not in TIER_NAMES}, "evaluate")
        self.on_morphemes = measure == "morphemes"
        self.encoding, self.tiers = encoding, SourceSettings.pick(reading).tiers()
        self.gold: Gold
        if self.on_morphemes:
            annotations = read_annotations(gold, encoding, self.tiers).items()
            self.gold = {word: [leipzig.plain(a.parts) for a in own] for word, own in annotations}
        else:
            self.gold = read_gold(gold, encoding, self.tiers, fuzzy=measure == "fuzzy")
        self.weights = None
        if words is not None:
            self.weights = weigh_gold(self.gold, words, encoding=encoding, **reading)

    def predict(self, system: System) -> Cuts:
        """A system's analyses of the gold words."""
        find = predict_morphemes if self.on_morphemes else predict
        return find(self.gold, system, self.encoding, self.tiers)

    def score(self, predicted: Cuts) -> Scores | morphemes.MorphemeScores:
        """The figures of the measure."""
        if self.on_morphemes:
            return morphemes.score_morphemes(self.gold, predicted, self.weights)
        return boundaries.score(self.gold, predicted, self.weights)

    def p_value(self, first: Cuts, second: Cuts) -> float:
        """Of the difference between two systems' F."""
        from morfcore.evaluation.randomisation import p_value

        return p_value(self._counts(first), self._counts(second))

    def write_for_morphoeval(self, path: Path, predicted: Cuts | None = None) -> None:
        """The gold standard, or a system's analyses, as `word<TAB>m1 m2, m1 m2 m3`."""
        lines = []
        for word, analyses in self.gold.items():
            if predicted is not None:
                analyses = [predicted.get(word, [word])]
            written = ", ".join(" ".join(map(_as_label, morphs)) for morphs in analyses)
            lines.append(f"{_as_label(word)}\t{written}\n")
        with write_atomically(path) as file:
            file.write("".join(lines).encode("utf-8", "backslashreplace"))

    def _counts(self, predicted: Cuts) -> list[list[float]]:
        """For each word, what it adds to the two sides of precision and of recall."""
        rows = []
        for word, analyses in self.gold.items():
            weight = 1 if self.weights is None else self.weights[word]
            if self.on_morphemes:
                counts = morphemes.tally(analyses, predicted.get(word, ()))[:4]
                rows.append([weight * float(count) for count in counts])
            elif len(word) > 1:
                shares = boundaries.tally(word, analyses, predicted.get(word))[:4]
                rows.append([weight * share for share in shares])
        return rows


def text_evaluation(
    gold: Path | Gold,
    measure: str,
    words: Source | None,
    seen: Model | Path | None,
    encoding: str,
    reading: Mapping[str, Any],
) -> TextEvaluation | None:
    """The evaluation of running text, if that is the measure."""
    check_choice("measure", measure, (*MEASURES, TEXT_MEASURE))
    if measure != TEXT_MEASURE:
        if seen is not None:
            raise MorfcoreError(f"seen applies only to the measure {TEXT_MEASURE}")
        return None
    if words is not None:
        raise MorfcoreError(
            f"words does not apply to the measure {measure}, which counts the text's"
        )
    check_options(None, {k: v for k, v in reading.items() if k not in TIER_NAMES}, "evaluate")
    return TextEvaluation(gold, seen, encoding, SourceSettings.pick(reading).tiers())


def _as_label(text: str) -> str:
    """Without what that format takes for a separator or a comment."""
    return "_".join(text.split()).replace(",", "%2C").replace("#", "%23")


def weigh_gold(gold: Gold, words: Source, **reading: Any) -> dict[str, int]:
    """How often each gold word occurs in the words, whatever its case.

    Gold words that differ only in case each get the count of their own spelling.
    """
    written = Reader(ReadSettings(**reading), thread_count(None)).read(words)
    orthography = with_respellings(LOWER_CASE, alphabet_of(written))
    folded, _ = fold_words(written, orthography)
    folded_forms = {word: orthography.fold(word) for word in gold}
    gold_spellings = Counter(folded_forms.values())
    weights = {}
    for word, form in folded_forms.items():
        if gold_spellings[form] == 1:
            weights[word] = folded.get(form)
        else:
            weights[word] = written.get(word)
    return weights
