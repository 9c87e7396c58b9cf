"""The words from which the page draws its examples."""

from typing import NamedTuple

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.io.gold.analyses import Gold
from morfcore.io.reader import read_for_model
from morfcore.io.sources import Source
from morfcore.models.base import BaseModel
from morfcore.orthography._lists import fold_words
from morfcore.orthography.limits import most_frequent

MOST_WORDS = 50_000


class Example(NamedTuple):
    """A word as the model cuts it."""

    word: str
    morphs: list[str]  # spelled as in the lexicon


class Sample(NamedTuple):
    """The examples that all sections of a page share."""

    examples: list[Example]  # the most frequent first
    origin: str  # a phrase such as "the 512 given words"


def take_sample(model: BaseModel, words: Source | None, gold: Gold | None, encoding: str) -> Sample:
    """Segment the most frequent of the available words."""
    counts, kind = _available_words(model, words, gold, encoding)
    counts, _ = fold_words(counts, model.orthography)
    chosen = [word for word in most_frequent(counts, MOST_WORDS) if len(word) <= LONGEST_WORD]
    separator = model.letter_separator
    examples = [
        Example(word, [morph.removesuffix(separator) for morph in morphs])
        for word, morphs in zip(chosen, model.segment_batch(chosen), strict=True)
    ]
    origin = f"the {len(counts):,} {kind}"
    if len(chosen) < len(counts):
        origin = f"{len(chosen):,} of {origin}"
    return Sample(examples, origin)


def _available_words(
    model: BaseModel, words: Source | None, gold: Gold | None, encoding: str
) -> tuple[WordCounts, str]:
    """The given words, or else the model's, or else the gold ones; and their name on the page."""
    separator = model.letter_separator
    if words is not None:
        return read_for_model(words, model.orthography, encoding, separator), "given words"
    if any(len(morphs) > 1 for _, morphs in model.training_words()):
        kept = ((separator.join(morphs), count) for count, morphs in model.training_words())
        return WordCounts(kept), "training words"
    return WordCounts((word, 1) for word in gold or ()), "gold words"
