"""Linguistica (Goldsmith 2001): signatures, repaired while that shortens their description."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import log2

from morfcore.core._counter import WordCounts
from morfcore.methods.affixes.building import model_of_paradigms
from morfcore.methods.affixes.settings import ParadigmCutting
from morfcore.methods.affixes.sides import (
    Side,
    SideParadigm,
    SideSettings,
    affix_setting,
    stem_setting,
)
from morfcore.methods.job import Job, Trained
from morfcore.settings import setting

Signature = frozenset[str]  # the affixes that a stem takes

LETTER_BITS = log2(26)  # Goldsmith's cost of a letter, whatever the alphabet
LEAST_GAIN = 1e-6  # a gain of fewer bits may be a rounding error
DOMINANT = 0.8  # the share of a signature's stems that makes their last letter suspect
NO_AFFIXES = Signature()


class SearchSettings(SideSettings):
    """What decides the signatures, in training and in a listing."""

    min_stem_length: int = stem_setting(4)
    max_affix_length: int = affix_setting(4)
    min_stems: int = setting(
        5, int, "the fewest stems that must support a set of affixes", above=0, below=1e9
    )
    no_repairs: bool = setting(False, bool, "stop at the signatures, as Linguistica 5 does")


class LinguisticaSettings(SearchSettings, ParadigmCutting):
    """The settings of `linguistica`: those of the search, and those of cutting."""


SETTINGS = LinguisticaSettings
ANNOTATIONS = "refused"


def train(words: WordCounts, settings: LinguisticaSettings, job: Job) -> Trained:
    """A model that cuts by the signatures."""
    return model_of_paradigms("linguistica", words, settings, job, find_paradigms)


def find_paradigms(side: Side, settings: SearchSettings, job: Job) -> list[SideParadigm]:
    """The signatures that enough stems support, repaired unless `no_repairs` is set."""
    job.progress(f"{side.name} signatures", 0, 1)
    index = side.affix_index(
        settings, max_affix=settings.max_affix_length, min_variety=2, min_stems=settings.min_stems
    )
    groups = index.groups(settings.min_stems, kept=index.contrasting(settings.min_stems))
    paradigms = [side.spell_paradigm(index, *group) for group in groups]
    if settings.no_repairs or not paradigms:
        return paradigms
    grammar = Grammar(paradigms, len(side.stems.words))
    split_affixes(grammar, job)
    shift_boundaries(grammar, settings.min_stem_length, job)
    return grammar.paradigms()


class Grammar:
    """Stems with one signature each, and the bits that it takes to describe them.

    Over W word types, Goldsmith's terms for a signature of T stems and F affixes reduce to
    log W + F log F, and to its letters + 2 log(W / F) for each stem. An affix that n stems take
    costs its letters + log(W / n). The corpus costs log W a word, whatever the analysis.
    """

    def __init__(self, paradigms: Iterable[SideParadigm], words: int) -> None:
        self.pointer_bits = log2(words)
        self.signatures: dict[str, Signature] = {}  # by stem
        for paradigm in paradigms:
            self.signatures.update(dict.fromkeys(paradigm.stems, Signature(paradigm.affixes)))
        self.sizes = Counter(self.signatures.values())  # the stems of each signature
        self.uses = affix_uses(self.sizes)  # the stems of each affix

    def paradigms(self) -> list[SideParadigm]:
        """Each signature with its stems."""
        stems = defaultdict(list)
        for stem, signature in self.signatures.items():
            stems[signature].append(stem)
        return [SideParadigm(sorted(signature), stems[signature]) for signature in stems]

    def signature(self, stem: str) -> Signature:
        """A stem's signature; an empty one if it is no stem."""
        return self.signatures.get(stem, NO_AFFIXES)

    def try_changes(self, changes: Mapping[str, Signature]) -> bool:
        """Give stems new signatures, if that saves bits. An empty one removes its stem."""
        steps = Counter(changes.values())
        steps.subtract(Counter(map(self.signature, changes)))
        del steps[NO_AFFIXES]
        uses = affix_uses(steps)
        letters = 0
        for stem, signature in changes.items():
            if signature:
                letters += len(stem)
            if stem in self.signatures:
                letters -= len(stem)
        bits = LETTER_BITS * letters
        for signature, step in steps.items():
            size = self.sizes[signature]
            bits += self.signature_bits(len(signature), size + step)
            bits -= self.signature_bits(len(signature), size)
        for affix, step in uses.items():
            bits += self.affix_bits(affix, self.uses[affix] + step)
            bits -= self.affix_bits(affix, self.uses[affix])
        if bits > -LEAST_GAIN:
            return False
        self.sizes.update(steps)
        self.uses.update(uses)
        for stem, signature in changes.items():
            self.signatures[stem] = signature
            if not signature:
                del self.signatures[stem]
        return True

    def signature_bits(self, affixes: int, stems: int) -> float:
        """The cost of a signature of so many affixes and stems, but for the stems' letters."""
        if not stems:
            return 0
        header_bits = self.pointer_bits + affixes * log2(affixes)
        return header_bits + 2 * stems * (self.pointer_bits - log2(affixes))

    def affix_bits(self, affix: str, stems: int) -> float:
        """The cost of an affix that so many stems take."""
        if not stems:
            return 0
        return LETTER_BITS * len(affix) + self.pointer_bits - log2(stems)


def affix_uses(sizes: Mapping[Signature, int]) -> Counter[str]:
    """The number of stems of each affix, given that of each signature."""
    uses: Counter[str] = Counter()
    for signature, stems in sizes.items():
        for affix in signature:
            uses[affix] += stems
    return uses


def split_affixes(grammar: Grammar, job: Job) -> None:
    """Try to read an affix as two known ones: work + ings as working + s."""
    stems_of = defaultdict(list)
    for stem, signature in grammar.signatures.items():
        for affix in signature:
            stems_of[affix].append(stem)
    for done, affix in enumerate(sorted(stems_of, key=lambda affix: (-len(affix), affix))):
        job.progress("splitting affixes", done, len(stems_of))
        for at in range(1, len(affix)):
            inner, outer = affix[:at], affix[at:]
            stems = [stem for stem in stems_of[affix] if affix in grammar.signature(stem)]
            stems = [stem for stem in stems if inner in grammar.signature(stem)]
            if stems and grammar.uses[outer]:
                changes = {stem: grammar.signature(stem) - {affix} for stem in stems}
                for longer in (stem + inner for stem in stems):
                    changes[longer] = changes.get(longer, grammar.signature(longer)) | {"", outer}
                grammar.try_changes(changes)


def shift_boundaries(grammar: Grammar, min_stem: int, job: Job) -> None:
    """Try to move a letter that starts all affixes of a signature, or ends most of its stems."""
    paradigms = grammar.paradigms()
    for done, (affixes, stems) in enumerate(paradigms):
        job.progress("shifting borders", done, len(paradigms))
        signature = Signature(affixes)
        stems = [stem for stem in stems if grammar.signature(stem) == signature]
        if "" not in signature and len({affix[0] for affix in affixes}) == 1:
            moved = [stem + affixes[0][0] for stem in stems]
            shifted = Signature(affix[1:] for affix in affixes)
        elif stems := with_dominant_last_letter(stems, min_stem):
            moved = [stem[:-1] for stem in stems]
            shifted = Signature(stems[0][-1] + affix for affix in affixes)
            if not all(grammar.uses[affix] for affix in shifted):
                continue  # shorter stems always save letters, so new affixes would eat into them
        else:
            continue
        changes = dict.fromkeys(stems, NO_AFFIXES)
        for stem in moved:
            changes[stem] = changes.get(stem, grammar.signature(stem)) | shifted
        grammar.try_changes(changes)


def with_dominant_last_letter(stems: list[str], min_stem: int) -> list[str]:
    """The stems that can spare their last letter, if it is one that ends most of them."""
    for letter, count in Counter(stem[-1] for stem in stems).most_common(1):
        if count > DOMINANT * len(stems):
            return [stem for stem in stems if stem[-1] == letter and len(stem) > min_stem]
    return []
