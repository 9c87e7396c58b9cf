"""The page's tables of the commonest prefixes, stems and suffixes."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest

from morfcore.models.base import BaseModel
from morfcore.reporting.markup import TABLE_ROWS, Html, card, join, note, segmented_word, table, tag
from morfcore.reporting.sample import Example, Sample

TITLES = {"PRE": "Prefixes", "STM": "Stems", "SUF": "Suffixes"}
EXAMPLES_PER_ROW = 2
BY_LABEL = "The categories are the model's own labels."
BY_POSITION = (
    "This model does not label its morphs, so they are told by position: in each word the"
    " morph that is rarest in the lexicon counts as the stem, those before it as prefixes and"
    " those after it as suffixes. A compound's other stems thus count as affixes."
)

Occurrence = tuple[list[str], int]  # the morphs of a word, and the position of one of them
Occurrences = dict[str, dict[str, Occurrence]]  # by morph, then by word


def categories_section(model: BaseModel, lexicon: Mapping[str, float], sample: Sample) -> Html:
    """For each category, the morphs that have it in the most words of the sample."""
    uses: dict[str, Occurrences] = {category: defaultdict(dict) for category in TITLES}
    for example in sample.examples:
        for position, category in enumerate(categories_of(model, lexicon, example)):
            if category in uses:  # non-morphemes are not listed
                morph = example.morphs[position]
                uses[category][morph][example.word] = (example.morphs, position)
    cards = [card(title, _table(uses[category])) for category, title in TITLES.items()]
    explanation = BY_LABEL if model.segmenter.labels else BY_POSITION
    return join([note(f"Counted in {sample.origin}. {explanation}"), tag("div.cards", *cards)])


def categories_of(model: BaseModel, lexicon: Mapping[str, float], example: Example) -> list[str]:
    """The category of each morph: the model's own, or else as `BY_POSITION` says."""
    if model.segmenter.labels:
        return [label for _, label in model.label(example.word)]
    counts = [lexicon.get(morph, 0) for morph in example.morphs]
    prefixes = counts.index(min(counts))
    suffixes = len(counts) - prefixes - 1
    return ["PRE"] * prefixes + ["STM"] + ["SUF"] * suffixes


def _table(uses: Occurrences) -> Html:
    if not uses:
        return note("None in these words.")
    rows = []
    for morph in nlargest(TABLE_ROWS, uses, key=lambda morph: len(uses[morph])):
        shown = sorted(uses[morph].values(), key=_is_whole_word)[:EXAMPLES_PER_ROW]
        words = tag("div.words", *(segmented_word(*use) for use in shown))
        rows.append((tag("bdi", morph), f"{len(uses[morph]):,}", words))
    return table(["morph", "words", "examples"], rows, ".counted")


def _is_whole_word(use: Occurrence) -> bool:
    """Whether the morph is the whole word. Such examples show least, so they come last."""
    morphs, _ = use
    return len(morphs) == 1
