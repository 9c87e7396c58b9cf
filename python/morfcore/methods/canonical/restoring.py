"""From a token as the user wrote it to its morphemes."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.io import leipzig
from morfcore.io.gold.alignment import align
from morfcore.io.leipzig import AFFIX
from morfcore.methods.canonical._restorer import Restorer
from morfcore.orthography.definition import COMPOSED

if TYPE_CHECKING:
    from morfcore.models.base import BaseModel

_signed = leipzig.SIGNED.search


class Restoring(NamedTuple):
    """What training chose for restoring."""

    keeps_capitals: bool  # in most annotations, `Dogs` is `Dog-s` and not `dog-s`
    trust: float  # the weight of the tagger's odds of a cut
    cuts: bool  # whether the lattice cuts for `segment` too, as it has learned from more words


class Stretch(NamedTuple):
    """A stretch of a token, with its analysis."""

    written: str
    parts: Sequence[str]  # none for punctuation and the like


class TokenRestorer:
    """Looks a word up among the annotations, and gives any other to the kernel."""

    def __init__(
        self,
        tables: Mapping[str, Strings],
        kernel: Restorer,
        restoring: Restoring,
        model: "BaseModel",
    ) -> None:
        self._restore = kernel.restore
        self._annotated = dict(zip(tables["entries"], tables["analyses"], strict=False))
        self.annotated_words = self._annotated.keys()
        self.listed_words = tables["listed"]  # none, if each annotated morph is its own morpheme
        self._keeps_capitals = restoring.keeps_capitals
        self._orthography, self._label = model.orthography, model.label
        self._probabilities = model.boundary_probabilities

    def morphemes(self, token: str) -> list[str]:
        """A token's morphemes, without their signs. Each punctuation mark counts as one."""
        if self._orthography.is_folded_word(token):
            return _plain(self._of_folded(token))
        units = self.units(token)
        return [one for written, parts in units for one in leipzig.plain(parts) or [written]]

    def joined(self, tokens: Collection[str], glue: str) -> dict[str, str]:
        """Each token's morphemes with glue between. The kernel takes all at once, off the GIL."""
        is_folded, annotated = self._orthography.is_folded_word, self._annotated
        words = [token for token in tokens if is_folded(token) and token not in annotated]
        analyses = zip(words, self._restore(words, self._probabilities), strict=True)
        found = {word: text.replace(AFFIX, glue) for word, text in analyses if not _signed(text)}
        others = (token for token in tokens if token not in found)
        return found | {token: glue.join(self.morphemes(token)) for token in others}

    def units(self, token: str) -> list[Stretch]:
        """The words of a token, and what stands around them."""
        if token.isalpha() and (analysis := self._annotated.get(token)):  # the commonest case
            return [Stretch(token, analysis.split(AFFIX))]
        parsed = self._orthography.parse(token)
        words = [at for at, (_, word, _) in enumerate(parsed) if word is not None] or [0]
        for first, last in ((0, len(parsed)), (words[0], words[-1] + 1)):
            entry = "".join([written for written, _, _ in parsed[first:last]])
            if analysis := self._annotated.get(COMPOSED.fold(entry)):
                units = [Stretch(written, ()) for written, _, _ in parsed]
                units[first:last] = [Stretch(entry, analysis.split(AFFIX))]
                return units
        return [
            Stretch(written, () if word is None else self._of_written(written, word))
            for written, word, _ in parsed
        ]

    def tags(self, written: str, parts: Sequence[str]) -> tuple[str, ...]:
        """The label of each part's morph; where the model cuts otherwise, by the stem's place."""
        morphs = align(written, leipzig.sounded(parts)) or [written] + [""] * (len(parts) - 1)
        labelled = self._label(written)
        labels = dict(zip(_spans(morph for morph, _ in labelled), labelled, strict=True))
        tags = [labels.get(span, ("", ""))[1] for span in _spans(morphs)]
        in_stem = [tag == "STM" for morph, tag in labelled for _ in morph]
        shares = [sum(in_stem[start:end]) for start, end in _spans(morphs)]
        stem = shares.index(max(shares))
        return tuple(
            tag or ("PRE" if at < stem else "SUF" if at > stem else "STM")
            for at, tag in enumerate(tags)
        )

    def _of_folded(self, word: str) -> str:
        if analysis := self._annotated.get(word):
            return analysis
        return leipzig.without_outer_signs(self._restore([word], self._probabilities)[0])

    def _of_written(self, written: str, word: str) -> list[str]:
        written = COMPOSED.fold(written)
        analysis = self._annotated.get(written)
        if analysis is None:
            analysis = self._of_folded(word)
            is_name = analysis.partition(AFFIX)[0].capitalize() in self._names
            spelling = written if self._keeps_capitals or is_name else written.lower()
            analysis = _respelled(analysis, word, spelling)
        return analysis.split(AFFIX)

    @cached_property
    def _names(self) -> set[str]:
        """The first morphemes that annotations of capitalised words mostly give a capital."""
        entries = self._annotated.items()
        firsts = Counter(text.partition(AFFIX)[0] for word, text in entries if word[:1].isupper())
        return {first for first, count in firsts.items() if count > firsts[first.lower()]}


def _plain(analysis: str) -> list[str]:
    parts = analysis.split(AFFIX)
    return leipzig.plain(parts) if _signed(analysis) else parts


def _spans(morphs: Iterable[str]) -> Iterator[tuple[int, int]]:
    return pairwise(accumulate(map(len, morphs), initial=0))


def _respelled(analysis: str, word: str, written: str) -> str:
    """An analysis of a folded word, in the written word's letters as far as it spells that."""
    if written == word:
        return analysis
    letters, at = list(analysis), 0
    for place, letter in enumerate(letters):
        if len(word) == len(written) and letter == word[at : at + 1]:
            letters[place], at = written[at], at + 1
        elif written.isupper() and len(written) > 1:
            letters[place] = letter.upper()
    return "".join(letters)
