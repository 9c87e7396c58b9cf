"""Gold standards and annotations, spelled as the training words are."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise

from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.files import Path, display_name, numbered_lines, with_plain_newlines
from morfcore.io.formats import Kind
from morfcore.io.gold.annotations import Annotations, annotate, warn_of_alignment
from morfcore.io.gold.entries import read_entries
from morfcore.io.gold.morphemes import with_tags
from morfcore.io.gold.notations import Analyses, Analysis
from morfcore.io.inputs import Input, Use, open_file
from morfcore.io.interlinear.files import parse
from morfcore.io.interlinear.tokens import Sentence
from morfcore.io.leipzig import Morphemes
from morfcore.io.settings import USUAL_TIERS, SourceSettings, Tiers
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.definition import COMPOSED

Gold = Mapping[str, Sequence[Sequence[str]]]

IN_MEMORY = "the given analyses"
MOST_PRESUMED = 0.5  # of the words of a treebank that does split words into morphs


def read_gold(
    source: Path | Gold, encoding: str = "utf-8", tiers: Tiers = USUAL_TIERS, fuzzy: bool = False
) -> Analyses:
    """The cuts of a gold standard or of annotations. With `fuzzy`, all that Hutmegs allows."""
    return cuts_of(read_annotations(source, encoding, tiers, fuzzy), source)


def read_annotations(
    source: Path | Gold, encoding: str = "utf-8", tiers: Tiers = USUAL_TIERS, fuzzy: bool = False
) -> Annotations:
    """From a file or a mapping, in composed spelling."""
    return read_annotated(source, encoding, tiers, fuzzy)[0]


def read_annotated(
    source: Path | Gold, encoding: str, tiers: Tiers, fuzzy: bool = False
) -> tuple[Annotations, list[Sentence]]:
    """The same, with the sentences if the source is interlinear text."""
    if isinstance(source, Mapping):
        return annotate(_given(source), IN_MEMORY, {}), []
    file = open_file(source, SourceSettings(encoding=encoding), Use.TEXT)
    if file.format.kind is not Kind.INTERLINEAR:
        return _listed_annotations(file, fuzzy), []
    sentences = parse(file, tiers)
    return required_annotations(sentences, file), sentences


def annotations_in(file: Input, tiers: Tiers, guesses: bool = False) -> Annotations:
    """In a file of any format. With `guesses`, also those that it marks as a program's."""
    if file.format.kind is Kind.INTERLINEAR:
        return required_annotations(parse(file, tiers, guesses), file)
    return _listed_annotations(file, fuzzy=False)


def required_annotations(sentences: Sequence[Sentence], file: Input) -> Annotations:
    """In the sentences of a file, which must have some. A word's most frequent one is first."""
    if annotations := annotations_in_text(sentences, file.name):
        return annotations
    remedy = "if they are on an unusual tier, name it with --morpheme-tier"
    raise file.refusal(f"this is {file.format.description} without analyses", remedy)


def _listed_annotations(file: Input, fuzzy: bool) -> Annotations:
    if file.format.kind is Kind.BINARY or file.format.remedy:
        remedy = file.format.remedy or "save it as CSV"
        raise file.refusal(f"this is {file.format.description}", remedy)
    file.breaks = b"\n\r"
    lines = numbered_lines(with_plain_newlines(file.blocks()))
    composed = ((number, COMPOSED.fold(line)) for number, line in lines)
    first_lines: dict[tuple[str, Morphemes], int] = {}
    for number, word, analysis in read_entries(composed, file.name, fuzzy):
        first_lines.setdefault((word, analysis), number)
    return annotate(first_lines.keys(), file.name, first_lines)


def annotations_in_text(sentences: Sequence[Sentence], name: str) -> Annotations:
    """In the sentences of an interlinear file; there may be none."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    words = {token.word for token in tokens}
    presumed = {token.word for token in tokens if token.is_presumed}
    if len(presumed) > MOST_PRESUMED * len(words):
        notice = (
            f"{name}: {len(presumed):,} of {len(words):,} words have no parts and count as one "
            "morph; if the file splits off only clitics, it is no source of morphs"
        )
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    composed = cache(_composed)  # most tokens recur
    numbered = [
        (composed(word, one), sentence.line)
        for sentence in sentences
        for word, one, *_ in sentence.tokens
        if one and one.parts
    ]
    return annotate((pair for pair, _ in numbered), name, dict(reversed(numbered)))


def cuts_of(annotations: Annotations, source: Path | Gold | None = None) -> Analyses:
    """The morphs of the analyses that could be aligned. With `source`, a warning counts those."""
    if source is not None:
        name = IN_MEMORY if isinstance(source, Mapping) else display_name(source)
        warn_of_alignment(annotations, name)
    cuts: Analyses = {}
    for analyses in annotations.values():
        for analysis in analyses:
            if analysis.morphs:
                _add(cuts, tuple(filter(None, analysis.morphs)))
    return cuts


def _given(gold: Gold) -> Iterator[tuple[str, Morphemes]]:
    for word, analyses in gold.items():
        if not analyses or not all(one and not isinstance(one, str) for one in analyses):
            fault = "is not a list of analyses, each a list of morphemes, for"
            raise MorfcoreError(f"{analyses!r} {fault} {word!r}")
        yield from dict.fromkeys(_composed(word, with_tags(one)) for one in analyses)


def fold_analyses(gold: Analyses, orthography: Orthography) -> Analyses:
    """The analyses of the words in the entries, as training sees those words."""
    folded: Analyses = {}
    forbidden: list[str] = []
    for entry, analyses in gold.items():
        for morphs in analyses:
            ends = set(accumulate(map(len, morphs)))
            for analysis in _fold_words(entry, ends, orthography):
                _add(folded, analysis)
            if ends:
                forbidden.append(entry)
    warn_of_forbidden_cuts(forbidden)
    return folded


def warn_of_forbidden_cuts(words: Sequence[str]) -> None:
    """Tell of given cuts that part a letter from its mark."""
    if words:
        notice = f"listed cuts that part a letter from its mark are left out: {len(words):,}"
        warnings.warn(f"{notice}, as in {words[0]!r}", MorfcoreWarning, stacklevel=3)


def _fold_words(entry: str, ends: set[int], orthography: Orthography) -> Iterator[Analysis]:
    """Takes from `ends` each cut that it can use."""
    start = 0
    for written, word, places in orthography.parse(entry):
        if word is None or places is None:
            ends.difference_update(range(start + 1, start + len(written) + 1))
        else:
            own = {at: start + place for at, place in enumerate(places) if place}
            cuts = {0, len(word), *(at for at, place in own.items() if place in ends)}
            ends.difference_update(own.values())
            yield tuple(word[first:last] for first, last in pairwise(sorted(cuts)))
        start += len(written)


def _add(analyses: Analyses, morphs: Analysis) -> None:
    known = analyses.setdefault("".join(morphs), [])
    if morphs not in known:
        known.append(morphs)


def _composed(word: str, analysis: Morphemes) -> tuple[str, Morphemes]:
    """A morph can compose differently alone, so a word that changes is cut again."""
    composed = COMPOSED.fold(word)
    if composed == word or "".join(analysis.parts) != word:
        return str(composed), analysis._replace(parts=tuple(map(COMPOSED.fold, analysis.parts)))
    ends = sorted({0, *(len(COMPOSED.fold(start)) for start in accumulate(analysis.parts))})
    morphs = tuple(composed[start:end] for start, end in pairwise(ends))
    return composed, Morphemes(morphs, analysis.tags if len(morphs) == len(analysis.tags) else ())
