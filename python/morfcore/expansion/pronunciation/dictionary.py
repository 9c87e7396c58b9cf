"""A dictionary folder as Kaldi's prepare_lang.sh takes it, and the pronunciations that go in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import TypeAlias
from unicodedata import category

from morfcore.errors import MorfcoreError
from morfcore.expansion.arpa import SENTENCE_END, SENTENCE_START, UNKNOWN, line_blocks
from morfcore.expansion.pronunciation.graphones import Pronouncer, align
from morfcore.expansion.pronunciation.lexicon import Entry, Lexicon
from morfcore.io.files import Path
from morfcore.io.writing import write_folder
from morfcore.methods.job import Job
from morfcore.orthography._orthography import Orthography

Phones: TypeAlias = tuple[str, ...]
Spoken: TypeAlias = list[Phones]  # the phones of each letter of a folded word

FILES = (
    "lexicon.txt",
    "lexiconp.txt",
    "silence_phones.txt",
    "nonsilence_phones.txt",
    "optional_silence.txt",
    "extra_questions.txt",
)
REQUIRED_FILE = "nonsilence_phones.txt"  # Kaldi makes either lexicon from the other
SILENCE_WORD = "!SIL"
RESERVED_WORDS = frozenset([SENTENCE_START, SENTENCE_END, "<eps>", "#0"])
RESERVED_PHONE = re.compile(r"#.*|.*_[BESI]|<eps>")


class Dictionary:
    """Words with the weights of their pronunciations. It starts with silence and the noises.

    Attributes:
        silence: The pronunciation of a pause, and so of punctuation.
        noise: That of the unknown word, and of anything else that cannot be pronounced.
    """

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.words: dict[str, dict[Phones, float]] = {}
        self.silence: Phones = ("SIL",)
        self.noise: Phones = ("SPN",)
        self._speech_phones: set[str] = set()
        if lexicon is not None:
            self._take_noises(lexicon)
        self.words.setdefault(SILENCE_WORD, {self.silence: 1})
        self.words.setdefault(UNKNOWN, {self.noise: 1})
        self._noises = {word: list(variants) for word, variants in self.words.items()}
        for word, ways in list(self._noises.items()):
            self._noises.setdefault(word.lower(), ways)
        phones = {phone for variants in self.words.values() for one in variants for phone in one}
        self._silent_phones = phones - self._speech_phones | {*self.silence}

    def _take_noises(self, lexicon: Lexicon) -> None:
        used = {phone for entry in lexicon.entries for phone in entry.phones}
        self._speech_phones = set(lexicon.alphabet.decode("".join(used)))
        for entry, probability in lexicon.noises.items():
            phones, name = lexicon.alphabet.decode(entry.phones), entry.word.strip("<>[]!").lower()
            if name in ("sil", "silence"):
                self.silence = phones[:1]
            elif name == "unk":
                self.noise = phones
            self.add(entry.word, phones, probability)

    def add(self, word: str, phones: Phones, weight: float = 1) -> None:
        """Add to the weight of a pronunciation. Kaldi's own symbols are left out."""
        if word not in RESERVED_WORDS:
            variants = self.words.setdefault(word, {})
            variants[phones] = variants.get(phones, 0) + weight

    def listed_noise(self, word: str) -> Sequence[Phones]:
        """The pronunciations of silence or of a lexicon's tag, in any case; else none."""
        return self._noises.get(word) or self._noises.get(word.lower(), [])

    def unspoken(self, word: str) -> Phones:
        """For a word without phones: a noise if it has a letter or a digit, and else a pause."""
        return self.noise if any(map(str.isalnum, word)) else self.silence

    def write(self, folder: Path, others: Mapping[str, Iterable[bytes]]) -> None:
        """Write `FILES` and the blocks of others. A word's best pronunciation has probability 1."""
        phones = set(chain.from_iterable(chain.from_iterable(self.words.values())))
        if reserved := sorted(filter(RESERVED_PHONE.fullmatch, phones)):
            fault = "Kaldi keeps #, <eps> and the endings _B, _E, _I and _S for itself"
            raise MorfcoreError(f"no phone can be called {reserved[0]!r}: {fault}")
        silent, sounding = sorted(self._silent_phones), sorted(phones - self._silent_phones)
        plain, weighted = self._lines(weighted=False), self._lines(weighted=True)
        contents: list[Iterable[str]] = [
            plain,
            weighted,
            silent,
            sounding,
            self.silence,
            [" ".join(silent)],
        ]
        blocks = dict(zip(FILES, map(line_blocks, contents), strict=True))
        write_folder(folder, {**blocks, **others}, REQUIRED_FILE)

    def _lines(self, weighted: bool) -> Iterator[str]:
        for word in sorted(self.words):
            variants = self.words[word]
            ranked = sorted(variants, key=variants.__getitem__, reverse=True)
            for phones in ranked:
                weight = f" {variants[phones] / variants[ranked[0]]:#.6g}" if weighted else ""
                yield f"{word}{weight} {' '.join(phones)}"


class Speaker:
    """Pronounces words: by a lexicon and a model of it, or without one, with letters for phones."""

    def __init__(self, lexicon: Lexicon | None, orthography: Orthography, job: Job) -> None:
        self._lexicon, self._orthography, self._job = lexicon, orthography, job
        self._listed: defaultdict[str, list[list[str]]] = defaultdict(list)
        if lexicon is not None:
            folded = (Entry(orthography.fold(one.word), (one.phones,)) for one in lexicon.entries)
            entries = list(dict.fromkeys(folded))
            aligned = align(entries, job)
            for entry, runs in zip(entries, aligned, strict=True):
                self._listed[entry.word].append(runs)
            self._pronouncer = Pronouncer(entries, aligned)

    def knows(self, word: str) -> bool:
        """Whether the lexicon has the word."""
        return self._orthography.fold(word) in self._listed

    def is_sure_of(self, word: str) -> bool:
        """Whether it needs no guess: the lexicon has the word, or letters are the phones."""
        return self._lexicon is None or self.knows(word)

    def say(self, words: Iterable[str]) -> Mapping[str, Sequence[Spoken]]:
        """The pronunciations of each word. There is at least one, but it may have no phones."""
        folded = {word: self._orthography.fold(word) for word in words}
        if self._lexicon is None:
            as_phones = cache(self._as_phones)  # so that all words share a letter's tuple
            return {word: [list(map(as_phones, key))] for word, key in folded.items()}
        unlisted = sorted({key for key in folded.values() if key not in self._listed})
        guesses = dict(zip(unlisted, self._pronouncer.pronounce(unlisted, self._job), strict=True))
        decode = self._lexicon.alphabet.decode
        return {
            word: [list(map(decode, runs)) for runs in self._listed.get(key) or [guesses[key]]]
            for word, key in folded.items()
        }

    def _as_phones(self, letter: str) -> Phones:
        is_letter = category(letter)[0] in "LMN" or letter in self._orthography.letters
        return (letter,) if is_letter and not RESERVED_PHONE.fullmatch(letter) else ()


def joined(spoken: Iterable[Phones]) -> Phones:
    """The phones of some letters, end to end."""
    return tuple(chain.from_iterable(spoken))
