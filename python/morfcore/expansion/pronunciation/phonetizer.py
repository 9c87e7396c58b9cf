"""The phones of each letter of a word: from a lexicon, from a model of it, or the letter itself."""

from collections import defaultdict
from collections.abc import Iterable, KeysView
from functools import cache
from itertools import chain
from typing import NamedTuple, TypeAlias
from unicodedata import category

from morfcore.expansion.pronunciation.graphones import Pronouncer, Runs, align
from morfcore.expansion.pronunciation.lexicon import Entry, Lexicon
from morfcore.expansion.pronunciation.phone_set import RESERVED_PHONE, Phones
from morfcore.methods.job import Job
from morfcore.orthography._orthography import Orthography

Alignment: TypeAlias = list[Phones]  # the phones of each letter of a folded word


class Variant(NamedTuple):
    """A pronunciation, with its probability among those of its word."""

    alignment: Alignment
    probability: float


class Phonetizer:
    """Converts graphemes to phones. Without a lexicon, the letters are the phones."""

    def __init__(self, lexicon: Lexicon | None, orthography: Orthography, job: Job) -> None:
        self._lexicon, self._orthography, self._job = lexicon, orthography, job
        self._listed: defaultdict[str, list[tuple[Runs, float]]] = defaultdict(list)
        if lexicon is not None:
            weights = {
                Entry(orthography.fold(entry.word), (entry.phones,)): weight
                for entry, weight in lexicon.entries.items()
            }
            entries = list(weights)
            aligned = align(entries, job)
            for entry, runs in zip(entries, aligned, strict=True):
                self._listed[entry.word].append((runs, weights[entry]))
            self._pronouncer = Pronouncer(entries, aligned)
            self._decode = cache(lexicon.alphabet.decode)

    @property
    def words(self) -> KeysView[str]:
        """The folded words of the lexicon."""
        return self._listed.keys()

    def lists(self, word: str) -> bool:
        """Whether the lexicon has the word."""
        return self._orthography.fold(word) in self._listed

    def needs_no_guess(self, word: str) -> bool:
        """Whether the lexicon has the word, or letters are the phones."""
        return self._lexicon is None or self.lists(word)

    def listed_variants(self, folded: str) -> list[Variant]:
        """The lexicon's pronunciations of a folded word, if it has any."""
        listed = self._listed.get(folded, [])
        total = sum(weight for _, weight in listed)
        return [Variant([*map(self._decode, runs)], weight / total) for runs, weight in listed]

    def phonetize(self, words: Iterable[str]) -> dict[str, list[Variant]]:
        """The pronunciations of each word. There is at least one, but it may have no phones."""
        folded = {word: self._orthography.fold(word) for word in words}
        if self._lexicon is None:
            as_phones = cache(self._as_phones)  # all words share a letter's tuple
            return {word: [Variant([*map(as_phones, key)], 1)] for word, key in folded.items()}
        unlisted = sorted({key for key in folded.values() if key not in self._listed})
        guesses = dict(zip(unlisted, self._pronouncer.pronounce(unlisted, self._job), strict=True))
        return {
            word: self.listed_variants(key) or [Variant([*map(self._decode, guesses[key])], 1)]
            for word, key in folded.items()
        }

    def _as_phones(self, letter: str) -> Phones:
        is_letter = category(letter)[0] in "LMN" or letter in self._orthography.letters
        return (letter,) if is_letter and not RESERVED_PHONE.fullmatch(letter) else ()


def joined(alignment: Iterable[Phones]) -> Phones:
    """The phones of some letters, end to end."""
    return tuple(chain.from_iterable(alignment))
