"""Déjean's (1998) three steps: find frequent affixes, extend the list, and strip them."""

from functools import partial

import numpy as np

from morfcore.core._constants import LONGEST_AFFIXED_WORD
from morfcore.core._counter import WordCounts
from morfcore.methods.affixes._letter_trie import LetterTrie
from morfcore.methods.affixes.building import model_of_affixes
from morfcore.methods.affixes.settings import AffixCutting
from morfcore.methods.affixes.sides import Side, SideAffix, SideSettings, affix_setting
from morfcore.methods.job import Job, Trained
from morfcore.settings import setting

DOMINANT = 0.4  # a neighbour with more than this share makes a string part of a longer morph
COVERAGE = 0.99  # the alphabet covers this share of the text, and so omits stray letters


class SearchSettings(SideSettings):
    """What decides the affixes, in training and in a listing."""

    variety: float = setting(
        0.5, float, "a first affix borders on more than this share of letters", above=0, below=1
    )
    candidates: int = setting(
        100, int, "start from this many of the most frequent strings", above=0
    )
    min_stems: int = setting(5, int, "the fewest stems that must support an affix", above=0)
    max_affix_length: int = affix_setting(6)


class DejeanSettings(SearchSettings, AffixCutting):
    """The settings of `dejean`: those of the search, and those of cutting."""


SETTINGS = DejeanSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: DejeanSettings, job: Job) -> Trained:
    """A model that strips the seeds and their extension."""
    return model_of_affixes("dejean", words, settings, job, find_affixes)


def find_affixes(side: Side, settings: SearchSettings, job: Job) -> list[SideAffix]:
    """The seeds and their extension, by the number of stems that support each.

    A stem supports all its affixes if at least half of them are seeds.
    """
    job.progress(f"{side.name}es", 0, 1)
    seeds = seed_affixes(side.affixes, settings)
    index = side.affix_index(settings, max_affix=settings.max_affix_length, min_variety=2)
    nodes = np.asarray(index.affix_nodes)
    items = np.asarray(index.items)
    starts = np.asarray(index.starts)
    is_seed = np.isin(nodes, seeds)
    # By stem: its affixes but for the empty one, whose node is 0, and the seeds among them.
    affix_counts = np.add.reduceat(nodes[items] != 0, starts[:-1], dtype=np.int64)
    seed_counts = np.add.reduceat(is_seed[items], starts[:-1], dtype=np.int64)
    supports = (2 * seed_counts >= affix_counts) & (seed_counts > 0)
    support = np.bincount(items[np.repeat(supports, np.diff(starts))], minlength=len(nodes))
    columns = np.flatnonzero((is_seed | (support >= settings.min_stems)) & (nodes != 0))
    columns = columns[np.argsort(-support[columns], kind="stable")]
    return [
        SideAffix(
            text,
            {"stems": int(support[column]), "variety": side.affixes.variety[nodes[column]]},
            partial(side.spell_stems, index, index.stems_of(int(column))),
        )
        for column, text in zip(columns, side.spell_affixes(index, columns), strict=True)
    ]


def seed_affixes(trie: LetterTrie, settings: SearchSettings) -> list[int]:
    """The nodes of the most frequent strings that border on many letters, none of them dominant."""
    letters, _, _ = trie.words.letter_counts(LONGEST_AFFIXED_WORD, by_types=True)
    letter_counts = np.sort(list(letters.values()))[::-1]
    alphabet_size = np.searchsorted(letter_counts.cumsum(), COVERAGE * letter_counts.sum()) + 1
    variety = np.asarray(trie.variety)[1:]  # without the root
    # In a short list, no string borders on much of the alphabet.
    varied = variety > max(1, settings.variety * min(alphabet_size, variety.max()))
    words = {}  # the number of words that end in each seed, by its node
    for node in (np.flatnonzero(varied) + 1).tolist():
        if trie.depth(node) <= settings.max_affix_length:
            successors = trie.successors(node)
            if max(successors) <= DOMINANT * sum(successors):
                words[node] = sum(successors)
    return sorted(words, key=lambda node: -words[node])[: settings.candidates]
