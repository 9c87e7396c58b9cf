"""What all kinds of interlinear text have in common."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from typing import AnyStr, NamedTuple, Protocol

from morfcore.errors import MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.leipzig import Morphemes

LETTER_LIKE = "'’‘ʼ"  # many orthographies end a word in one of these
PLACEHOLDER = re.compile(r"[*?_]+")


class Token(NamedTuple):
    """A word of a text."""

    word: str
    analysis: Morphemes | None
    is_presumed: bool = False  # to be one morph, only because the file splits just some words
    glosses: tuple[str, ...] = ()  # one for each of `morphemes`, "" if it has none; or none at all
    is_misglossed: bool = False  # its glosses do not match its morphemes

    @property
    def morphemes(self) -> list[str]:
        """Its morphemes without their signs; none if it has no analysis."""
        return leipzig.plain(self.analysis.parts) if self.analysis else []

    def with_written_glosses(self, text: str) -> "Token":
        """The token with the glosses in `dog-PL`."""
        if self.analysis is None or not known(text):
            return self
        spans = leipzig.gloss_spans(self.analysis.parts, text)
        if spans is None:
            return self._replace(is_misglossed=True)
        return self._replace(glosses=tuple(known(text[start:end]) for start, end in spans))


class Sentence(NamedTuple):
    """A line of a text, and its words without punctuation."""

    line: int  # its number in the file
    text: str
    tokens: list[Token]
    translation: str = ""
    is_misglossed: bool = False  # its glosses do not match its morphemes
    gloss_language: str = ""  # only FLEx names it


class Filler(Protocol):
    """What completes the sentences of a file."""

    def __call__(self, sentence: Sentence, tagged: bool) -> list[Token]:
        """Its tokens, each with an analysis and, from a model that has any, with glosses.

        With `tagged`, a new analysis has tags, for a notation that tells affixes from stems.
        """


def bare_sentence(text: str, translation: str = "") -> Sentence:
    """A sentence whose words, which white space parts, have no analyses."""
    words = filter(None, map(without_punctuation, text.split()))
    return Sentence(1, text, [Token(word, None) for word in words], translation)


def known(gloss: str) -> str:
    """A gloss, or "" for a mark such as `???`. A single `?` may gloss a question particle."""
    return "" if gloss != "?" and PLACEHOLDER.fullmatch(gloss) else gloss


def completed_glosses(text: str, token: Token) -> str:
    """Glosses such as `dog-???`, or none, with the token's own in place of the missing ones."""
    assert token.analysis is not None
    if not known(text):
        is_news = not text or any(token.glosses)
        return leipzig.write_glosses(token.analysis.parts, token.glosses) if is_news else text
    spans = leipzig.gloss_spans(token.analysis.parts, text) or []
    pairs = sorted(zip(spans, token.glosses, strict=False))
    missing = ((span, gloss) for span, gloss in pairs if gloss and not known(text[slice(*span)]))
    return spliced(text, ((*span, leipzig.written_gloss(gloss)) for span, gloss in missing))


def glossed_sentences(sentences: Sequence[Sentence], name: str) -> list[Sentence]:
    """The sentences that glosses can be learned from. A warning counts the misglossed ones."""
    warn_of_misglossed(sentences, name, "teach no glosses")
    matching = (sentence for sentence in sentences if not sentence.is_misglossed)
    return [one for one in matching if any(any(token.glosses) for token in one.tokens)]


def warn_of_misglossed(sentences: Sequence[Sentence], name: str, outcome: str) -> None:
    """Count the lines whose glosses do not match their morphemes, and tell what becomes of them."""
    if lines := [sentence.line for sentence in sentences if sentence.is_misglossed]:
        notice = f"lines whose glosses do not match their morphemes {outcome}: {len(lines):,}"
        warnings.warn(f"{name}:{lines[0]}: {notice}", MorfcoreWarning, stacklevel=2)


def without_punctuation(token: str) -> str:
    """A token without the punctuation around it. Nothing is left of a token without a letter."""
    if token.isalnum():
        return token
    if not any(letter.isalnum() for letter in token):
        return ""
    signs = (sign for sign in token if unicodedata.category(sign).startswith("P"))
    return token.strip("".join(sign for sign in signs if sign not in LETTER_LIKE))


def spliced(text: AnyStr, changes: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """The text with something new in place of each span. The spans are in order."""
    pieces: list[AnyStr] = []
    done = 0
    for start, end, new in changes:
        pieces.extend((text[done:start], new))
        done = end
    pieces.append(text[done:])
    return text[:0].join(pieces)
