"""Scoring models and segmentation files against a gold standard."""

from typing import TYPE_CHECKING, Unpack

from morfcore.evaluation.measures import Evaluation, text_evaluation
from morfcore.evaluation.morphemes import MorphemeScores
from morfcore.evaluation.texts import TextScores
from morfcore.io.files import Path
from morfcore.io.gold.analyses import Gold
from morfcore.io.gold.boundaries import Cuts, Scores
from morfcore.io.sources import Source
from morfcore.models.model import Model
from morfcore.settings import listing_keywords
from morfcore.tokenizer.interface import Tokenizer

if TYPE_CHECKING:
    from morfcore.keywords import WordsKeywords


@listing_keywords("Words")
def evaluate(
    gold: Path | Gold,
    system: Model | Tokenizer | Path | Cuts,
    *,
    measure: str = "boundaries",
    words: Source | None = None,
    seen: Model | Path | None = None,
    encoding: str = "utf-8",
    **reading: "Unpack[WordsKeywords]",
) -> Scores | MorphemeScores | TextScores:
    """Score a system's analyses against a gold standard.

    Args:
        gold: A file, or {word: [morphs, ...]}.
        system: A model or a tokenizer, its file or folder, a segmentation file, or {word: morphs}.
        measure: "boundaries"; "fuzzy" to allow all that Hutmegs marks; "morphemes"; or
            "glosses", for the running words of an interlinear text, which `system` has filled in.
        words: As a source for `train`. Each gold word then weighs as much as its count there.
        seen: For "glosses", the annotations or their model, to score their words apart.
        encoding: That of the files. The further keywords say how to read `words`.

    Returns:
        Precision, recall and F; for morphemes, as `MorphemeScores`. For glosses, `TextScores`.

    >>> gold = {"walked": [["walk", "ed"]], "talks": [["talk", "s"]]}
    >>> morfcore.evaluate(gold, morfcore.train(WORDS))
    Scores(precision=1.0, recall=1.0, f=1.0, words=2)
    """
    if texts := text_evaluation(gold, measure, words, seen, encoding, reading):
        return texts.score(system)
    evaluation = Evaluation(gold, measure, words, encoding, reading)
    return evaluation.score(evaluation.predict(system))


@listing_keywords("Words")
def significance(
    gold: Path | Gold,
    first: Model | Tokenizer | Path | Cuts,
    second: Model | Tokenizer | Path | Cuts,
    *,
    measure: str = "boundaries",
    words: Source | None = None,
    encoding: str = "utf-8",
    **reading: "Unpack[WordsKeywords]",
) -> float:
    """Test whether two systems differ in F by more than chance.

    Args:
        gold: As for `evaluate`.
        first: A system, as for `evaluate`.
        second: Another.
        measure: As for `evaluate`, but not "glosses".
        words: As for `evaluate`.
        encoding: As for `evaluate`.

    Returns:
        The two-sided p-value of a paired randomisation test over the words, at least 0.0001.

    >>> gold = {word: [[word[:-3], "ing"]] for word in WORDS if word.endswith("ing")}
    >>> uncut = {word: [word] for word in gold}
    >>> morfcore.significance(gold, morfcore.train(WORDS), uncut) < 0.01
    True
    """
    evaluation = Evaluation(gold, measure, words, encoding, reading)
    predictions = evaluation.predict(first), evaluation.predict(second)
    for predicted in predictions:
        evaluation.score(predicted)  # scoring reports the missing words
    return evaluation.p_value(*predictions)
