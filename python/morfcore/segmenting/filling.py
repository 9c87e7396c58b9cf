"""Completes interlinear text: analyses for the words that lack one, and glosses for morphemes."""

import re
import unicodedata
from functools import lru_cache

from morfcore.io.files import whole_text
from morfcore.io.inputs import Input
from morfcore.io.interlinear.files import module_of
from morfcore.io.interlinear.tokens import Sentence, Token, warn_of_misglossed
from morfcore.io.leipzig import AFFIX, Morphemes
from morfcore.models.base import BaseModel
from morfcore.segmenting.analyses import CACHED_TOKENS, Analyser
from morfcore.segmenting.settings import AnalysisSettings

INNER_SIGN = re.compile(r"(?<=[^-=~\1-\5])[-=~]+(?=[^-=~\1-\5])")


class Completer:
    """The analyses are morphemes if the model knows any, as a file's own analyses would be.

    `sample` is text of the same source, which shows whether letters with marks are composed.
    """

    def __init__(self, model: BaseModel, settings: AnalysisSettings, sample: str = "") -> None:
        canonical = "morphemes" in model.abilities and settings.threshold is None
        self._plain = Analyser(model, settings.replace(canonical=canonical, tags=False))
        has_tags = "label" in model.abilities
        self._tagging = Analyser(model, settings.replace(canonical=canonical, tags=has_tags))
        self._glosser = model.glosser if "gloss" in model.abilities else None
        self._is_decomposed = _is_decomposed(sample)
        self._analysed = lru_cache(CACHED_TOKENS)(self._with_analysis)

    def complete(self, sentence: Sentence, tagged: bool = False) -> list[Token]:
        """The sentence's tokens with analyses, and glosses if the model has any."""
        tokens = [self._analysed(token, tagged) for token in sentence.tokens]
        if self._glosser is None:
            return [Token(token.word, token.analysis) for token in tokens]
        glosses = self._glosser.gloss(tokens, sentence.translation)
        if self._is_decomposed:
            glosses = [tuple(map(_decomposed, own)) for own in glosses]
        pairs = zip(tokens, glosses, strict=True)
        return [Token(token.word, token.analysis, glosses=own) for token, own in pairs]

    def _with_analysis(self, token: Token, tagged: bool) -> Token:
        if token.analysis is not None:
            return token
        analysis = (self._tagging if tagged else self._plain).word(token.word)
        if self._glosser and INNER_SIGN.search(AFFIX.join(analysis.parts)):
            analysis = _cut_at_signs(analysis)
        if self._is_decomposed or _is_decomposed(token.word):
            analysis = analysis._replace(parts=tuple(map(_decomposed, analysis.parts)))
        return Token(token.word, analysis)


def filled(file: Input, model: BaseModel, settings: AnalysisSettings) -> str:
    """An interlinear file with what it lacks."""
    text, tiers = whole_text(file.blocks()), file.settings.tiers()
    completer = Completer(model, settings, text)
    if "gloss" not in model.abilities:
        if tiers.glosses:
            raise model.unsupported_error("gloss")
    elif file.format.name == "flextext" and model.glosser.language and not tiers.glosses:
        tiers = tiers._replace(glosses=f"gls:{model.glosser.language}")
    misglossed: list[Sentence] = []

    def complete(sentence: Sentence, tagged: bool) -> list[Token]:
        if sentence.is_misglossed and "gloss" in model.abilities:
            misglossed.append(sentence)
        return completer.complete(sentence, tagged)

    result = module_of(file).fill(text, file.name, tiers, complete)
    warn_of_misglossed(misglossed, file.name, "keep those glosses")
    return result


def _cut_at_signs(analysis: Morphemes) -> Morphemes:
    """A hyphen within a morpheme reads as a cut, so each side needs a gloss of its own."""
    pieces = [INNER_SIGN.split(part) for part in analysis.parts]
    tags = (tag for own, tag in zip(pieces, analysis.tags, strict=False) for _ in own)
    return Morphemes(tuple(piece for own in pieces for piece in own), tuple(tags))


def _is_decomposed(text: str) -> bool:
    return unicodedata.is_normalized("NFD", text) and not unicodedata.is_normalized("NFC", text)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)
