"""A model as lines of text: Morfessor's text model, a table of morphs, and Kaldi's units."""

from collections.abc import Collection, Iterable

from morfcore.models.base import BaseModel
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.styles import STYLES


def text_model(model: BaseModel) -> Iterable[str]:
    """Words with their cuts. A model that keeps no words gives each morph as one."""
    return (f"{count} {' + '.join(morphs)}" for count, morphs in model.training_words())


def table(model: BaseModel) -> Iterable[str]:
    """A header, and each morph with its count, the most frequent first."""
    yield "morph\tcount"
    for morph, count in sorted(model.lexicon().items(), key=lambda item: -item[1]):
        # Quoted as in CSV, where a reader would otherwise take a quotation mark for its own.
        cell = '"' + morph.replace('"', '""') + '"' if '"' in morph else morph
        yield f"{cell}\t{count}"


def units(model: BaseModel, name: str, words: Collection[str] = ()) -> dict[str, str]:
    """Each morph, and each letter, in every form that `segment` can write; and each unmarked.

    They are also given with capitals, in the ways that `words` have them.
    """
    style, lexicon = STYLES[name], model.lexicon()
    morphs = sorted({*lexicon, *model.spellings, *"".join([*lexicon, *model.spellings])})
    morphs = sorted({*morphs, *with_capitals(model, morphs, words)})
    if model.letter_separator:
        singles = {x for morph in lexicon for x in morph.split(model.letter_separator)}
        morphs = [
            m + end for m in sorted({*lexicon, *singles}) for end in ("", model.letter_separator)
        ]
    after, before = style.glue.split(" ")
    opening, *boundary = style.opening.split(" ")[::-1]
    forms = [(left, right) for left in (opening, before) for right in ("", after)]
    escaped = MarkedText(None, style).escaped
    marked = {left + escaped(morph) + right: morph for morph in morphs for left, right in forms}
    return dict.fromkeys(boundary, "") | marked


def with_capitals(model: BaseModel, morphs: list[str], words: Collection[str]) -> list[str]:
    """The morphs as in `Walk` and as in `WALK`, if any word of several letters is written so."""
    fold = model.orthography.fold
    capital_i = "İ" if fold("I") == "ı" else "I"

    def upper(text: str) -> str:
        return text.replace("i", capital_i).upper()

    spelled = []
    if any(word.istitle() for word in words if len(word) > 1):
        spelled += [(upper(morph[:1]) + morph[1:], morph) for morph in morphs]
    if any(word.isupper() for word in words if len(word) > 1):
        spelled += [(upper(morph), morph) for morph in morphs]
    # To a model that keeps case, a capital makes another morph.
    return [spelling for spelling, morph in spelled if fold(spelling) == fold(morph)]
