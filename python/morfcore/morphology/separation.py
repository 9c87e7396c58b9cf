"""Words whose letters a separator parts, as in k_a_tt_i, for the lists that people read."""

from collections.abc import Sequence
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.io.gold.notations import Analyses
from morfcore.orthography.alphabet import Alphabet
from morfcore.orthography.definition import WordSettings


def separator_setting() -> Any:
    """The declaration of `letter_separator`, for a listing that heeds it."""
    return WordSettings.declared["letter_separator"]


class Separation:
    """Gives methods one character for each letter, and back. With no separator, it does nothing."""

    def __init__(self, separator: str) -> None:
        self._separator, self._alphabet = separator, Alphabet()

    def encode(self, text: str) -> str:
        """The text with one character for each letter."""
        return self._alphabet.encode(text.split(self._separator)) if self._separator else text

    def encode_words(self, words: WordCounts) -> WordCounts:
        """Encode each word, and drop those that have no letter."""
        if not self._separator:
            return words
        encoded = ((self.encode(word), count) for word, count in words.items())
        return WordCounts((word, count) for word, count in encoded if word)

    def encode_analyses(self, known: Analyses) -> Analyses:
        """Encode annotated words and their morphs."""
        return {
            self.encode(word): [tuple(filter(None, map(self.encode, one))) for one in analyses]
            for word, analyses in known.items()
        }

    def decode(self, text: str) -> str:
        """The text as the user writes it."""
        return self._separator.join(self._alphabet.decode(text))

    def decode_all(self, texts: Sequence[str]) -> tuple[str, ...]:
        """Decode each text."""
        return tuple(map(self.decode, texts) if self._separator else texts)

    def decode_morphs(self, morphs: Sequence[str]) -> list[str]:
        """A separator stays with the morph before it, so that the morphs join to their word."""
        *first, last = self.decode_all(morphs)
        return [*(morph + self._separator for morph in first), last]
