"""A hidden Markov model over prefixes, stems, suffixes and non-morphemes."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

from morfcore.core._constants import LABELS
from morfcore.core._strings import Strings
from morfcore.core.locks import cached_property
from morfcore.methods.categories._hmm import HmmDecoder, ListSegmenter
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel, Tree
from morfcore.models.container import pack_numbers, pack_strings, unpack_numbers, unpack_strings
from morfcore.models.token_scores import Places
from morfcore.orthography._binding import Binding
from morfcore.orthography._orthography import Orthography

Labelled = Sequence[tuple[str, str]]  # a word's morphs, each with the name of its category
Tagged = Sequence[tuple[str, int]]  # a word's morphs, each with its tag
TAG_BITS = 3  # a tagged id holds the tag in its lowest bits, as in _hmm.pxd
NO_PARTS = array("i")
LAST_RESORT = array("d", [1e13, 0])  # this `new_stem` costs more than any path of known morphs
TYPECODES = {"counts": "q", "emissions": "d", "transitions": "d", "parts": "i", "new_stem": "d"}


class Hmm(NamedTuple):
    """An HMM's parameters, as a model file holds them. Costs are -ln of probabilities."""

    morphs: Strings  # in code point order
    counts: "array[int]"
    emissions: "array[float]"  # each morph's cost in each category
    transitions: "array[float]"  # 5 by 5; the last state is the word boundary
    parts: "array[int]"  # two for each morph: tagged ids from 1, or 0; empty if all are flat
    new_stem: "array[float]"  # the cost of a stem outside the lexicon, and of each letter in it

    def decoder(self, binding: Binding, expand: bool, keep_nonmorphemes: bool) -> HmmDecoder:
        """The Viterbi search over this HMM. With `expand`, morphs give way to their parts."""
        parts = self.parts if expand else NO_PARTS
        stem, letter = self.new_stem
        return HmmDecoder(
            self.morphs,
            self.emissions,
            self.transitions,
            parts,
            stem,
            letter,
            keep_nonmorphemes,
            binding,
        )


class ListedWords(NamedTuple):
    """Words whose analyses are given."""

    words: Strings
    marks: bytes  # for each byte of the words: 1 + a tag where a morph ends, else 0

    @classmethod
    def of(cls, analyses: Iterable[Tagged]) -> Self:
        """List the words that these tagged morphs spell."""
        words = []
        marks = bytearray()
        for analysis in analyses:
            words.append("".join([morph for morph, _ in analysis]))
            for morph, tag in analysis:
                marks += bytes(len(morph.encode("utf-8", "surrogatepass")))
                marks[-1] = 1 + tag
        return cls(Strings(words), bytes(marks))


class CategoryModel(BaseModel):
    """The model of Categories-ML, Categories-MAP and FlatCat. Listed words bypass the HMM."""

    kind = "categories"

    def __init__(
        self,
        hmm: Hmm,
        listed: ListedWords,
        orthography: Orthography,
        details: Mapping[str, Any],
    ) -> None:
        super().__init__(orthography, details)
        self._hmm, self._listed = hmm, listed

    @classmethod
    def from_sections(
        cls, sections: Mapping[str, bytes], orthography: Orthography, details: Mapping[str, Any]
    ) -> Self:
        """Rebuild a model from a file. Raises ValueError if the arrays do not fit together."""
        arrays = {name: unpack_numbers(sections[name], code) for name, code in TYPECODES.items()}
        hmm = Hmm(unpack_strings(sections), **arrays)
        if len(hmm.counts) != len(hmm.morphs):
            raise ValueError("there must be one count for each morph")
        words = unpack_strings(sections, "listed_")
        model = cls(hmm, ListedWords(words, sections["listed_marks"]), orthography, details)
        model.cutter  # noqa: B018 (building it checks the rest)
        return model

    def annotated_words(self) -> frozenset[str]:
        """The listed words, if they came from annotations and not from a file of analyses."""
        has_annotations = self.details.get("settings", {}).get("annotations")
        return frozenset(self._listed.words if has_annotations else ())

    def sections(self) -> dict[str, bytes]:
        """The HMM and the listed words, for a model file."""
        return {
            **pack_strings(self._hmm.morphs),
            **pack_strings(self._listed.words, "listed_"),
            "listed_marks": self._listed.marks,
            **{name: pack_numbers(getattr(self._hmm, name)) for name in TYPECODES},
        }

    @cached_property
    def cutter(self) -> Segmenter:
        """The kernel that cuts and tags folded words."""
        keep = bool(self.details["settings"]["keep_nonmorphemes"])
        return self._build_cutter(expand=True, keep_nonmorphemes=keep)

    @cached_property
    def _unexpanded(self) -> Segmenter:
        """Cuts a word into the lexicon's entries, and leaves those whole."""
        return self._build_cutter(expand=False, keep_nonmorphemes=True)

    def _build_cutter(self, expand: bool, keep_nonmorphemes: bool) -> Segmenter:
        decoder = self._hmm.decoder(self.orthography.binding, expand, keep_nonmorphemes)
        if len(self._listed.words):
            return ListSegmenter(*self._listed, decoder)
        return decoder

    @property
    def abilities(self) -> frozenset[str]:
        """Only a hierarchical lexicon has trees."""
        if self._hmm.parts:
            return super().abilities | {"tree"}
        return super().abilities

    def tree(self, word: str) -> list[Tree]:
        """The lexicon's entries in a word, each with its parts, down to the morphs of `label`."""
        self.require("tree")
        trees = []
        for written, folded, places in self.orthography.parse(word):
            if folded is None or places is None:
                trees.append(Tree(written, "ZZZ", ()))
            else:
                trees += _as_written(self._word_trees(folded), written, places, 0)
        return trees

    def _word_trees(self, word: str) -> list[Tree]:
        """The trees of a folded word."""
        leaves = dict(_with_offsets(self.cutter.label(word), 0))

        def subtrees(nodes: Labelled, start: int) -> Iterator[Tree]:
            for at, (morph, category) in _with_offsets(nodes, start):
                if at not in leaves:  # a non-morpheme, which the leaf before has taken in
                    continue
                if len(leaves[at][0]) >= len(morph):
                    yield Tree(*leaves[at], ())
                else:
                    yield Tree(morph, category, tuple(subtrees(self._parts(morph), at)))

        return list(subtrees(self._unexpanded.label(word), 0))

    def _parts(self, morph: str) -> Labelled:
        morphs = self._hmm.morphs
        at = 2 * bisect_left(morphs, morph)
        parts = []
        for tagged_id in self._hmm.parts[at : at + 2]:
            id, tag = divmod(tagged_id, 1 << TAG_BITS)
            parts.append((morphs[id - 1], LABELS[tag]))
        return parts

    def lexicon(self) -> dict[str, int]:
        """The morphs with their counts, which include their uses as parts of others."""
        return dict(zip(self._hmm.morphs, self._hmm.counts, strict=True))

    def __len__(self) -> int:
        return len(self._hmm.morphs)


def _with_offsets(nodes: Labelled, start: int) -> Iterator[tuple[int, tuple[str, str]]]:
    """Each labelled morph with the place where it starts."""
    return zip(accumulate((len(morph) for morph, _ in nodes), initial=start), nodes, strict=False)


def _as_written(trees: Sequence[Tree], written: str, places: Places, start: int) -> Iterator[Tree]:
    """Trees that begin at `start` of a folded word. Two that share a written letter are joined."""
    stop = start
    for tree in trees:
        stop += len(tree.morph)
        if places[stop] is None:
            continue
        morph = written[places[start] : places[stop]]
        if stop - start == len(tree.morph):
            parts = tuple(_as_written(tree.parts, written, places, start))
            yield Tree(morph, tree.category, parts if len(parts) > 1 else ())
        else:
            yield Tree(morph, "STM", ())
        start = stop
