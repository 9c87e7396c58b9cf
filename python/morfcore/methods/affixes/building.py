"""Building a model from the affixes or paradigms that a method has found."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreWarning
from morfcore.methods.affixes._letter_trie import LetterTrie
from morfcore.methods.affixes._tables import Table
from morfcore.methods.affixes.model import TABLE_NAMES, AffixModel, build_cutter
from morfcore.methods.affixes.settings import PRODUCTIVE, AffixCutting, ParadigmCutting
from morfcore.methods.affixes.sides import Side, SideAffix, SideParadigm, SideSettings
from morfcore.methods.job import Job, Trained
from morfcore.settings import Settings


class SideTables(NamedTuple):
    """What a model knows of one side. A stem and an affix are paired if they share a number."""

    stems: Table  # spelled towards their affixes
    affixes: Table  # spelled towards their stems


ByAffixes = TypeVar("ByAffixes", bound=AffixCutting)
ByParadigms = TypeVar("ByParadigms", bound=ParadigmCutting)


def model_of_affixes(
    method: str,
    words: WordCounts,
    settings: ByAffixes,
    job: Job,
    find: Callable[[Side, ByAffixes, Job], Iterable[SideAffix]],
) -> Trained:
    """A model of the affixes that `find` gives for each side.

    A known stem is any string with a successor variety above 1. Affixes have the number 0 and stems
    their variety, so none are paired, and all affixes are productive.
    """
    tables = {}
    for side in settings.build_sides(words, job):
        affixes = [affix.text[::-1] for affix in find(side, settings, job)]
        tables[side.name] = SideTables(variety_table(side.stems), Table.of_groups([affixes]))
    rule = {"mode": settings.mode, "strip": settings.strip, "productive": 1}
    return model_of_sides(method, words, settings, job, tables, rule)


def model_of_paradigms(
    method: str,
    words: WordCounts,
    settings: ByParadigms,
    job: Job,
    find: Callable[[Side, ByParadigms, Job], Iterable[SideParadigm]],
) -> Trained:
    """A model of the paradigms that `find` gives for each side.

    Stems and affixes are numbered by the ranks of their paradigms, among those of both sides.
    """
    found = [
        (side.name, paradigm)
        for side in settings.build_sides(words, job)
        for paradigm in find(side, settings, job)
    ]
    found.sort(key=lambda entry: -entry[1].robustness())
    tables = {}
    for side in {name for name, _ in found}:
        # Empty paradigms keep the places of those of the other side.
        own = [paradigm if name == side else SideParadigm((), ()) for name, paradigm in found]
        affixes = [[affix[::-1] for affix in paradigm.affixes] for paradigm in own]
        stems = [paradigm.stems for paradigm in own]
        tables[side] = SideTables(Table.of_groups(stems), Table.of_groups(affixes))
    productive = settings.productive or PRODUCTIVE
    rule = {"mode": settings.mode, "strip": settings.strip, "productive": productive}
    return model_of_sides(method, words, settings, job, tables, rule)


def model_of_sides(
    method: str,
    words: WordCounts,
    settings: SideSettings,
    job: Job,
    sides: Mapping[str, SideTables],
    rule: Mapping[str, Any],
) -> Trained:
    """A model that strips the affixes in each side's tables. `rule` has keywords of `Stripper`."""
    if not any(affixes for _, affixes in sides.values()):
        notice = f"{method} finds no affixes in these words, so the model leaves words whole"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    empty = SideTables(Table.of_groups([]), Table.of_groups([]))
    tables = [*sides.get("suffix", empty), *sides.get("prefix", empty)]
    cutting = {"by": "affixes", **rule, "min_stem": settings.min_stem_length}
    return model_of_tables(method, words, settings, job, tables, cutting)


def model_of_tables(
    method: str,
    words: WordCounts,
    settings: Settings,
    job: Job,
    tables: Iterable[Table],
    cutting: Mapping[str, Any],
) -> Trained:
    """A model whose lexicon is the morphs of the training words, each word counted once."""
    named = dict(zip(TABLE_NAMES[cutting["by"]], tables, strict=True))
    training = {"words": len(words), **{name: len(table) for name, table in named.items()}}
    cutter = build_cutter(named, job.orthography, cutting)
    words.flatten_counts()
    morphs = job.count_morphs(cutter, words).sorted(by_count=False)
    named["morphs"] = Table.of_values(morphs, morphs.count_array())
    details = {
        "method": method,
        "settings": settings.record(),
        "cutting": dict(cutting),
        "training": training,
    }
    return Trained(AffixModel(named, cutter, job.orthography, details), lambda: cutter)


def variety_table(trie: LetterTrie) -> Table:
    """The strings whose successor variety is above 1, each with that variety."""
    nodes, variety = trie.branching_nodes()
    return Table.of_values(trie.spell(nodes), variety)
