"""Affixes ranked by entropy, difference entropy, squares or economy, after Hrušecký's Affisix."""

from functools import partial

import numpy as np

from morfcore.core._counter import WordCounts
from morfcore.methods.affixes.building import model_of_affixes
from morfcore.methods.affixes.settings import AffixCutting
from morfcore.methods.affixes.sides import Side, SideAffix, SideSettings, affix_setting
from morfcore.methods.job import Job, Trained
from morfcore.settings import setting

MEASURES = ("entropy", "difference", "squares", "economy")


class SearchSettings(SideSettings):
    """What decides the affixes, in training and in a listing."""

    measure: str = setting("difference", str, "what ranks the affixes", choices=MEASURES)
    candidates: int = setting(
        300, int, "start from this many of the most frequent strings", above=0
    )
    keep: int = setting(250, int, "keep this many of the best at each side", above=0)
    max_affix_length: int = affix_setting(6)


class AffisixSettings(SearchSettings, AffixCutting):
    """The settings of `affisix`: those of the search, and those of cutting."""


SETTINGS = AffisixSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: AffisixSettings, job: Job) -> Trained:
    """A model that strips the best affixes."""
    return model_of_affixes("affisix", words, settings, job, find_affixes)


def find_affixes(side: Side, settings: SearchSettings, job: Job) -> list[SideAffix]:
    """The best of the most frequent candidates, best first.

    Entropy is that of the letter next to the affix, and difference its rise over the affix's last
    letter read. Squares are pairs of stems and of affixes that give four words. Economy is the
    ratio of the affix's stems to a stem's affixes, as a mean over those stems.
    """
    index = side.affix_index(
        settings, max_affix=settings.max_affix_length, min_variety=2, min_stems=2
    )
    nodes = np.asarray(index.affix_nodes)
    stem_counts = np.diff(index.column_starts)
    columns = np.argsort(-stem_counts, kind="stable")
    columns = columns[nodes[columns] != 0][: settings.candidates]  # node 0 is the empty affix
    affix_counts = np.diff(index.starts)  # by stem
    found: list[SideAffix] = []
    for column, text in zip(columns, side.spell_affixes(index, columns), strict=True):
        job.progress(f"{side.name}es", len(found), len(columns))
        node = nodes[column]
        stems = index.stems_of(column)
        entropy = side.affixes.entropy(node)
        scores = {
            "entropy": entropy,
            "difference": entropy - side.affixes.entropy(side.affixes.parent(node)),
            "squares": index.squares(column),
            "economy": float(np.mean(len(stems) / affix_counts[np.asarray(stems)])),
        }
        scores = {settings.measure: scores[settings.measure], **scores}
        found.append(SideAffix(text, scores, partial(side.spell_stems, index, stems)))
    return sorted(found, key=lambda affix: -affix.scores[settings.measure])[: settings.keep]
