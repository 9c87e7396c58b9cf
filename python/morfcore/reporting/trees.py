"""Splitting trees, as in Figure 3 of Creutz and Lagus (2005): the model's own, or derived."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, islice, pairwise

from morfcore.errors import MorfcoreError
from morfcore.models.base import BaseModel, Tree
from morfcore.reporting.distributions import count_letters
from morfcore.reporting.markup import Html, join, note, tag
from morfcore.reporting.sample import Example, Sample

MOST_TREES = 12
MOST_LEAVES = 6
OWN = "These trees are the model's own: its lexicon entries, each with the parts that it stores."
DERIVED = (
    "These trees are derived for this page; they are not the trainer's, as the model keeps none."
    " The leaves are the model's cut of the word, and each node is split"
)
BY_PROBABILITY = f"{DERIVED} at the most probable of its boundaries."
BY_COUNT = f"{DERIVED} at the boundary beside its commonest morph."


def trees_section(model: BaseModel, lexicon: Mapping[str, float], sample: Sample) -> Html:
    """The trees of a few frequent words, below a note on how they were found."""
    chosen = list(islice(_varied_examples(sample.examples), MOST_TREES))
    if not chosen:
        return note(f"The model cuts none of {sample.origin} into 2 to {MOST_LEAVES} morphs.")
    explanation, trees = best_trees(model, lexicon, chosen)
    drawn = (tag("div.tree", _draw(tree), dir="auto") for tree in trees)
    return join([note(explanation), tag("div.forest", *drawn)])


def best_trees(
    model: BaseModel, lexicon: Mapping[str, float], examples: Sequence[Example]
) -> tuple[str, list[Tree]]:
    """A sentence that says what the trees are, and the most faithful that the model allows."""
    with suppress(MorfcoreError):  # the model keeps no trees
        return OWN, [_own_tree(model, example.word) for example in examples]
    try:
        explanation = BY_PROBABILITY
        strengths = [_boundary_probabilities(model, example) for example in examples]
    except MorfcoreError:  # the model gives no probabilities
        explanation = BY_COUNT
        strengths = [_boundary_counts(lexicon, example) for example in examples]
    trees = [
        _split(_leaves(model, example), of_example, model.letter_separator)
        for example, of_example in zip(examples, strengths, strict=True)
    ]
    return explanation, trees


def _varied_examples(examples: Sequence[Example]) -> Iterator[Example]:
    """Frequent words that begin differently; those of two morphs, which show least, come last."""
    first_morphs = set()
    for fewest_leaves in (3, 2):
        for example in examples:
            fits = fewest_leaves <= len(example.morphs) <= MOST_LEAVES
            if fits and example.morphs[0] not in first_morphs:
                first_morphs.add(example.morphs[0])
                yield example


def _own_tree(model: BaseModel, word: str) -> Tree:
    """The model's trees for a word, under one root."""
    trees = tuple(model.tree(word))
    if len(trees) > 1:
        return Tree(word, "", trees)
    return trees[0]


def _boundary_probabilities(model: BaseModel, example: Example) -> list[float]:
    """The probability of each boundary between an example's morphs."""
    after_letter = model.boundary_probabilities(example.word)
    lengths = (count_letters(morph, model.letter_separator) for morph in example.morphs[:-1])
    return [after_letter[end - 1] for end in accumulate(lengths)]


def _boundary_counts(lexicon: Mapping[str, float], example: Example) -> list[float]:
    """For each boundary, the count of the commoner morph beside it."""
    counts = (lexicon.get(morph, 0) for morph in example.morphs)
    return [max(pair) for pair in pairwise(counts)]


def _leaves(model: BaseModel, example: Example) -> list[Tree]:
    if not model.segmenter.labels:
        return [Tree(morph, "", ()) for morph in example.morphs]
    labelled = zip(example.morphs, model.label(example.word), strict=True)
    return [Tree(morph, label, ()) for morph, (_, label) in labelled]


def _split(leaves: list[Tree], strengths: list[float], separator: str) -> Tree:
    """A binary tree, split first at the strongest of the boundaries between the leaves."""
    if not strengths:
        return leaves[0]
    at = strengths.index(max(strengths))
    left = _split(leaves[: at + 1], strengths[:at], separator)
    right = _split(leaves[at + 1 :], strengths[at + 1 :], separator)
    return Tree(left.morph + separator + right.morph, "", (left, right))


def _draw(tree: Tree) -> Html:
    label = tag("small", tree.category) if tree.category else ""
    if not tree.parts:
        return tag("div.node", tag("span.leaf", tree.morph, label))
    parts = tag("div.parts", *map(_draw, tree.parts))
    return tag("div.node", tag("span", tree.morph, label), parts)
