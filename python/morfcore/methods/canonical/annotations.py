"""Sorting the annotations, which are in the user's spelling, into what each kernel learns from."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import NamedTuple

from morfcore.core._constants import LABELS
from morfcore.io import leipzig
from morfcore.io.gold.annotations import Annotation
from morfcore.io.leipzig import AFFIX, ZEROS
from morfcore.methods.canonical._corrections import MORPH_END, PLACES, UNTAGGED
from morfcore.orthography._orthography import Orthography

FIRST, LAST = 1, 2  # the bits of a morph's place in its word
MISPLACED = {"PRE": LAST, "SUF": FIRST}  # a prefix cannot be last, nor a suffix first


class AnnotatedMorph(NamedTuple):
    """A morph of a folded word, with all that it stands for."""

    morph: str
    parts: str  # its morphemes, with AFFIX between them
    tag: str


AnnotatedWords = dict[str, list[AnnotatedMorph]]  # the key is the folded word


def fold_annotations(
    annotations: Mapping[str, Annotation], orthography: Orthography
) -> AnnotatedWords:
    """The words in the entries. An entry that is spelled as its word goes before others."""
    annotated: AnnotatedWords = {}
    for entry, annotation in annotations.items():
        for word, pieces in _fold_entry(entry, _pieces(annotation), orthography):
            if word == entry or word not in annotated:
                annotated[word] = pieces
    return annotated


def _pieces(annotation: Annotation) -> list[AnnotatedMorph]:
    """A morpheme without letters of its own joins the one before it, or else the next."""
    pieces: list[AnnotatedMorph] = []
    tags = annotation.tags or [""] * len(annotation.parts)
    for morph, part, tag in zip(annotation.morphs, annotation.parts, tags, strict=False):
        if pieces and not (morph and pieces[-1].morph):
            last = pieces.pop()
            tag = last.tag if last.morph else tag
            morph, part = last.morph + morph, last.parts + AFFIX + part
        pieces.append(AnnotatedMorph(morph, part, tag))
    return pieces


def _fold_entry(
    entry: str, pieces: list[AnnotatedMorph], orthography: Orthography
) -> Iterator[tuple[str, list[AnnotatedMorph]]]:
    """Each word with its share of the pieces. A morph that spans two words stands for itself."""
    ends = list(accumulate(len(piece.morph) for piece in pieces))
    start = 0
    for written, word, _ in orthography.parse(entry):
        stop, own = start + len(written), []
        for (morph, parts, tag), end in zip(pieces, ends, strict=True):
            if shared := entry[max(end - len(morph), start) : min(end, stop)]:
                outside = morph.replace(shared, "", 1)
                if any(letter.isalnum() or letter in parts for letter in outside):
                    parts = shared
                folded = (p if p in ZEROS else orthography.fold(p) for p in parts.split(AFFIX))
                own.append(AnnotatedMorph(orthography.fold(shared), AFFIX.join(folded), tag))
        if word == "".join(piece.morph for piece in own):
            yield word, own
        start = stop


def keeps_capitals(annotations: Mapping[str, Annotation]) -> bool:
    """Whether the analyses of at least half of the words with a capital have one too."""
    capitalised = (one.parts for entry, one in annotations.items() if entry != entry.lower())
    texts = ["".join(leipzig.sounded(parts)) for parts in capitalised]
    return 2 * sum(text != text.lower() for text in texts) >= len(texts)


def cut_mask(morphs: tuple[str, ...], pieces: list[AnnotatedMorph]) -> str:
    """A mask with a word's cuts and tags at its bytes, as `CorrectedSegmenter` takes them."""
    ends = accumulate(len(piece.morph) for piece in pieces)
    tags = {end: piece.tag for end, piece in zip(ends, pieces, strict=True)}
    marks = []
    for morph, end in zip(morphs, accumulate(map(len, morphs)), strict=True):
        width = len(morph.encode("utf-8", "surrogatepass"))
        marks.append(chr(MORPH_END + _category(tags.get(end, ""))).rjust(width))
    return "".join(marks)


def annotated_categories(annotated: AnnotatedWords) -> dict[str, bytes]:
    """For each tagged morph, its usual category in each place of a word."""
    seen: defaultdict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for pieces in annotated.values():
        for at, (morph, parts, tag) in enumerate(pieces):
            if tag and not leipzig.is_infix(parts):
                seen[morph][FIRST * (at == 0) + LAST * (at == len(pieces) - 1), tag] += 1
    return {
        morph: bytes(_category(_usual_tag(counts, place)) for place in range(PLACES))
        for morph, counts in sorted(seen.items())
    }


def _usual_tag(counts: Counter[tuple[int, str]], place: int) -> str:
    """The commonest tag in this place; or else in any other, if that tag can stand here."""
    ranked = [key for key, _ in counts.most_common()]
    here = (tag for seen_at, tag in ranked if seen_at == place)
    elsewhere = (tag for _, tag in ranked if not MISPLACED.get(tag, 0) & place)
    return next(here, next(elsewhere, ""))


def _category(tag: str) -> int:
    return LABELS.index(tag) if tag else UNTAGGED
