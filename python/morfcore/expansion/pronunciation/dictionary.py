"""A dictionary folder as Kaldi's prepare_lang.sh takes it."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from morfcore.errors import MorfcoreError
from morfcore.expansion.arpa import SENTENCE_END, SENTENCE_START, UNKNOWN, line_blocks
from morfcore.expansion.pronunciation import phone_set
from morfcore.expansion.pronunciation.lexicon import Lexicon
from morfcore.expansion.pronunciation.phone_set import Phones, phone_set_of
from morfcore.io.files import Path
from morfcore.io.writing import write_folder

FILES = (*phone_set.LEXICON_FILES, *phone_set.FILES)
REQUIRED_FILE = phone_set.NONSILENCE_FILE  # Kaldi makes either lexicon from the other
SILENCE_WORD = "!SIL"
RESERVED_WORDS = frozenset([SENTENCE_START, SENTENCE_END, "<eps>", "#0"])


def refuse_foreign_files(folder: Path, names: Sequence[str], optional: Container[str] = ()) -> None:
    """Refuse a folder with only some of these files: they are a recipe's, and no earlier output.

    An earlier output may lack the `optional` ones.
    """
    present = [name for name in names if os.path.isfile(os.path.join(folder, name))]
    if present and not all(name in present or name in optional for name in names):
        fault = "this file would be replaced, and the folder is no earlier output of this command"
        raise MorfcoreError(f"{os.path.join(folder, present[0])}: {fault}; name a new folder")


class Dictionary:
    """Words with the weights of their pronunciations. It starts with silence and the noises."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.words: dict[str, dict[Phones, float]] = {}
        self.phone_set = phone_set_of(lexicon)
        if lexicon is not None:
            for entry, probability in lexicon.noises.items():
                self.add(entry.word, lexicon.alphabet.decode(entry.phones), probability)
        self.words.setdefault(SILENCE_WORD, {self.phone_set.silence: 1})
        self.words.setdefault(UNKNOWN, {self.phone_set.noise: 1})
        self._noises = {word: list(variants) for word, variants in self.words.items()}
        for word, variants in list(self._noises.items()):
            self._noises.setdefault(word.lower(), variants)

    def add(self, word: str, phones: Phones, weight: float = 1) -> None:
        """Add to the weight of a pronunciation. Kaldi's own symbols are left out."""
        if word not in RESERVED_WORDS:
            variants = self.words.setdefault(word, {})
            variants[phones] = variants.get(phones, 0) + weight

    def listed_noise(self, word: str) -> Sequence[Phones]:
        """The pronunciations of silence or of a lexicon's tag, in any case; else none."""
        return self._noises.get(word) or self._noises.get(word.lower(), [])

    def fallback(self, word: str) -> Phones:
        """For a word without phones: a noise if it has a letter or a digit, and else a pause."""
        return self.phone_set.noise if any(map(str.isalnum, word)) else self.phone_set.silence

    def pronunciations(self) -> Iterator[tuple[str, float, Phones]]:
        """The rows of lexiconp.txt. A word's best pronunciation is first, with probability 1."""
        for word in sorted(self.words):
            variants = self.words[word]
            ranked = sorted(variants, key=variants.__getitem__, reverse=True)
            for phones in ranked:
                yield word, variants[phones] / variants[ranked[0]], phones

    def write(self, folder: Path, others: Mapping[str, Iterable[bytes]]) -> None:
        """Write `FILES` and the blocks of others."""
        lines = self.phone_set.lines(chain.from_iterable(chain.from_iterable(self.words.values())))
        plain, weighted = phone_set.LEXICON_FILES
        lines[plain] = (f"{word} {' '.join(phones)}" for word, _, phones in self.pronunciations())
        lines[weighted] = (
            f"{word} {probability:#.6g} {' '.join(phones)}"
            for word, probability, phones in self.pronunciations()
        )
        blocks = {name: line_blocks(lines[name]) for name in FILES}
        write_folder(folder, {**blocks, **others}, REQUIRED_FILE)
