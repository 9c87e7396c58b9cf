"""Scores interlinear text by running word, as the SIGMORPHON 2023 task on glossing does."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from morfcore.errors import MorfcoreError, line_error
from morfcore.io import leipzig
from morfcore.io.files import Path, display_name
from morfcore.io.formats import Kind
from morfcore.io.gold.analyses import annotations_in, required_annotations
from morfcore.io.inputs import Input, Use, open_file
from morfcore.io.interlinear.files import parse
from morfcore.io.interlinear.tokens import Sentence, Token, warn_of_misglossed
from morfcore.io.settings import SourceSettings, Tiers
from morfcore.methods.glossing.glosser import fold
from morfcore.models.base import BaseModel
from morfcore.models.loading import open_model_or_text
from morfcore.models.model import Model, base_of
from morfcore.orthography.definition import COMPOSED
from morfcore.segmenting.filling import Completer
from morfcore.segmenting.settings import AnalysisSettings


class WordAccuracy(NamedTuple):
    """The shares of running words that are exactly right; None where there are none to score.

    Attributes:
        words: The number of words that the gold standard analyses.
        morphemes: The share of them whose morphemes are all right, whatever their case.
        glossed: The number of those whose morphemes all have a gloss there.
        glosses: The share of these whose glosses are all right.
    """

    words: int
    morphemes: float | None
    glossed: int
    glosses: float | None


class TextScores(NamedTuple):
    """How well a text was filled in.

    Attributes:
        all: For all its words.
        seen: For those among the annotations, in any case; None if those are not known.
        unseen: For the others.
    """

    all: WordAccuracy
    seen: WordAccuracy | None
    unseen: WordAccuracy | None


class TextEvaluation:
    """One interlinear gold standard. `seen` is the annotations, or a model that holds them."""

    def __init__(
        self, gold: object, seen: Model | Path | None, encoding: str, tiers: Tiers
    ) -> None:
        if not isinstance(gold, str | os.PathLike):
            raise MorfcoreError(
                "the measure glosses needs an interlinear file as its gold standard"
            )
        self.encoding, self.tiers = encoding, tiers
        file = open_file(gold, SourceSettings(encoding=encoding), Use.TEXT)
        self.name, self.gold = file.name, self._sentences(file, guesses=False)
        required_annotations(self.gold, file)
        warn_of_misglossed(self.gold, self.name, "count only for their morphemes")
        self.seen = None if seen is None else self._annotated_words(self._open(seen))

    def score(self, system: object) -> TextScores:
        """Score a filled text, or a model, which is given the bare sentences and translations."""
        opened, seen = self._open(system), self.seen
        if isinstance(opened, BaseModel):
            found = list(self._filled_by(opened))
            if seen is None and "morphemes" in opened.abilities:
                seen = self._annotated_words(opened)
        else:
            found = self._same_words(self._sentences(opened, guesses=True), opened.name)
        wanted = (
            token._replace(glosses=()) if sentence.is_misglossed else token
            for sentence in self.gold
            for token in sentence.tokens
        )
        pairs = [pair for pair in zip(wanted, found, strict=True) if pair[0].analysis]
        if seen is None:
            return TextScores(_accuracy(pairs), None, None)
        old = [pair for pair in pairs if fold(pair[0].word) in seen]
        new = [pair for pair in pairs if fold(pair[0].word) not in seen]
        return TextScores(_accuracy(pairs), _accuracy(old), _accuracy(new))

    def _open(self, source: object) -> BaseModel | Input:
        if isinstance(source, Model):
            return base_of(source)
        if not isinstance(source, str | os.PathLike):
            raise MorfcoreError("the measure glosses takes a model or an interlinear file")
        opened = open_model_or_text(source, self.encoding)
        if isinstance(opened, BaseModel):
            return opened
        return Input(display_name(source), (one.text for one in opened), SourceSettings(), Use.TEXT)

    def _sentences(self, file: Input, guesses: bool) -> list[Sentence]:
        if file.format.kind is not Kind.INTERLINEAR:
            remedy = "the measure glosses takes FLEx, Toolbox or CoNLL-U files"
            raise file.refusal("this is no interlinear text", remedy)
        return parse(file, self.tiers, guesses)

    def _annotated_words(self, source: BaseModel | Input) -> set[str]:
        if isinstance(source, BaseModel):
            return set(map(fold, source.restorer.annotated_words))
        return set(map(fold, annotations_in(source, self.tiers)))

    def _filled_by(self, model: BaseModel) -> Iterator[Token]:
        completer = Completer(model, AnalysisSettings())
        for sentence in self.gold:
            bare = [Token(token.word, None) for token in sentence.tokens]
            yield from completer.complete(sentence._replace(tokens=bare))

    def _same_words(self, sentences: list[Sentence], name: str) -> list[Token]:
        """The tokens of a text, which must be those of the gold standard."""
        wanted = [(one.line, token) for one in self.gold for token in one.tokens]
        found = [(one.line, token) for one in sentences for token in one.tokens]
        for (gold_line, gold), (line, token) in zip(wanted, found, strict=False):
            if fold(gold.word) != fold(token.word):
                fault = (
                    f"has {token.word[:40]!r} where {self.name}:{gold_line} has {gold.word[:40]!r}"
                )
                raise line_error(name, line, f"{fault}; both must be the same text")
        if len(wanted) != len(found):
            fault = f"has {len(found):,} words, and {self.name} has {len(wanted):,}"
            raise MorfcoreError(f"{name}: {fault}; both must be the same text")
        return [token for _, token in found]


def _accuracy(pairs: list[tuple[Token, Token]]) -> WordAccuracy:
    """From pairs of a gold token and a system's."""
    analysed = [_morphemes(wanted) == _morphemes(found) for wanted, found in pairs]
    glossed = [
        _glosses(wanted) == _glosses(found)
        for wanted, found in pairs
        if wanted.glosses and all(wanted.glosses)
    ]
    return WordAccuracy(len(analysed), _mean(analysed), len(glossed), _mean(glossed))


def _morphemes(token: Token) -> list[str]:
    return list(map(fold, token.morphemes))


def _glosses(token: Token) -> list[str]:
    """`go out` in one format is `go.out` in another."""
    return [COMPOSED.fold(leipzig.written_gloss(gloss)) for gloss in token.glosses]


def _mean(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None
