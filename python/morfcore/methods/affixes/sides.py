"""The two ends of a word list. Methods speak of suffixes, and find prefixes in mirrored words."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from morfcore.core._constants import LONGEST_AFFIXED_WORD
from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.methods.affixes._affix_index import AffixIndex
from morfcore.methods.affixes._letter_trie import LetterTrie
from morfcore.methods.job import Job
from morfcore.orthography._lists import in_parts
from morfcore.settings import Settings, setting


def stem_setting(default: int) -> Any:
    """The declaration of `min_stem_length`, whose default differs by method."""
    return setting(
        default, int, "the fewest letters of a stem", above=0, below=LONGEST_AFFIXED_WORD
    )


def affix_setting(default: int) -> Any:
    """The declaration of `max_affix_length`, whose default differs by method."""
    return setting(
        default, int, "the most letters of an affix", above=0, below=LONGEST_AFFIXED_WORD
    )


class SideSettings(Settings):
    """The settings of every method that looks for affixes."""

    side: str = setting(
        "both", str, "which affixes to look for", choices=("suffix", "prefix", "both")
    )
    min_stem_length: int = stem_setting(3)

    def build_sides(self, words: WordCounts, job: Job) -> list["Side"]:
        """The sides that the method searches."""
        return build_sides(words, job, self.side)


class SideParadigm(NamedTuple):
    """A paradigm, spelled as its side reads."""

    affixes: Sequence[str]
    stems: Sequence[str]

    def robustness(self) -> int:
        """The letters saved over listing its words (Goldsmith). The empty affix counts as one."""
        affix_letters = sum(len(affix) or 1 for affix in self.affixes)
        stem_letters = sum(map(len, self.stems))
        return (len(self.affixes) - 1) * stem_letters + (len(self.stems) - 1) * affix_letters


class SideAffix(NamedTuple):
    """An affix, spelled as its side reads."""

    text: str
    scores: dict[str, float]  # the first one ranks it
    stems: Callable[[], Strings]  # spells its stems on demand, as training does not need them


class Side(NamedTuple):
    """One end of the words. The prefix side spells everything backwards."""

    name: str  # "suffix" or "prefix"
    stems: LetterTrie  # reads towards the affixes
    affixes: LetterTrie  # reads towards the stems

    def written(self, text: str) -> str:
        """Turn this side's spelling into the user's, or back."""
        return text if self.name == "suffix" else text[::-1]

    def affix_index(self, settings: SideSettings, **limits: Any) -> AffixIndex:
        """This side's stems by their affixes. `limits` are further keywords of `AffixIndex`."""
        return AffixIndex(self.stems, self.affixes, min_stem=settings.min_stem_length, **limits)

    def spell_affixes(self, index: AffixIndex, columns: Iterable[int]) -> list[str]:
        """The affixes of these columns of an index, as this side spells them."""
        nodes = array("i", map(index.affix_nodes.__getitem__, columns))
        return [text[::-1] for text in self.affixes.spell(nodes)]

    def spell_stems(self, index: AffixIndex, rows: Iterable[int]) -> Strings:
        """The stems of these rows of an index, as this side spells them."""
        return self.stems.spell(array("i", map(index.stem_nodes.__getitem__, rows)))

    def count_forms(self, words: WordCounts, stems: Strings, affix: str) -> "array[int]":
        """How often each stem occurs with an affix."""
        if self.name == "suffix":
            return words.counts_of(stems, after=affix)
        return words.counts_of(stems.mirrored(), before=affix[::-1])

    def spell_paradigm(
        self, index: AffixIndex, columns: Iterable[int], rows: Iterable[int]
    ) -> SideParadigm:
        """The paradigm of these columns and rows of an index."""
        return SideParadigm(self.spell_affixes(index, columns), list(self.spell_stems(index, rows)))


def build_sides(words: WordCounts, job: Job, which: str = "both") -> list[Side]:
    """Build both tries, and return the sides that are asked for."""
    binding = job.binding_in(words)
    words = in_parts(words, LONGEST_AFFIXED_WORD, binding)
    build_trie = partial(LetterTrie, words, binding=binding)
    forward, backward = job.map("letter tries", build_trie, [False, True])
    sides = [Side("suffix", forward, backward), Side("prefix", backward, forward)]
    return [side for side in sides if which in (side.name, "both")]
