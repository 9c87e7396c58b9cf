"""Counts as the reader gathers them, and the words that they become."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.orthography import conventions
from morfcore.orthography._lists import count_text, fold_words, split_entries
from morfcore.orthography._orthography import Orthography, is_pattern
from morfcore.orthography.definition import COMPOSED, WordSettings

Note = Callable[[str], object]
# Completes an orthography, given the letters of the words with their counts.
Respell = Callable[[Orthography, Mapping[str, float]], Orthography]


class TrainingWords(NamedTuple):
    """A corpus as methods see it."""

    words: WordCounts  # folded
    orthography: Orthography
    variants: WordCounts  # the words that are written otherwise than they fold
    rare: WordCounts  # if `min_count` left words out, the list that still has them


class Tally:
    """What all sources have given so far. It pickles, so that a cluster can send it."""

    def __init__(self, settings: WordSettings, threads: int) -> None:
        self.settings = settings
        self.listed = WordCounts()  # the entries of word lists, as they are written
        self.lacks_numbers = False  # a source leaves them out, so no model can learn to cut them
        self._in_text = [WordCounts() for _ in range(threads)]
        self._quoting = [0] * threads  # apostrophes that pair up within a line

    def text_counters(self, has_ids: bool = False) -> list[Callable[[list[bytes]], object]]:
        """For each thread, a function that counts some blocks of running text."""
        # Apostrophes stay on their words until all text is in, and shows what they are.
        provisional = self.settings.orthography()
        provisional = provisional.replace(letters=provisional.letters + conventions.APOSTROPHES)
        if (
            provisional.has_patterns
        ):  # they are slow, so they wait to be tried on each distinct token
            provisional = Orthography(whole_tokens=True)

        def count(thread: int, blocks: list[bytes]) -> None:
            text = b"\n".join(blocks)
            self._quoting[thread] += count_text(self._in_text[thread], text, provisional, has_ids)

        return [partial(count, thread) for thread in range(len(self._in_text))]

    def merge(self, other: "Tally") -> None:
        """Add what another reader has gathered."""
        self.listed.merge(other.listed)
        self.lacks_numbers |= other.lacks_numbers
        for counts in other._in_text:
            self._in_text[0].merge(counts)
        self._quoting[0] += sum(other._quoting)

    def written_words(self, name: str, note: Note) -> WordCounts:
        """The words in their own case, and the entries of lists whole. It empties the tally."""
        listed, in_text, orthography = self._drain_counts(name, note)
        words = _merged(listed, _split(in_text, orthography, note))
        words = _as_written(words, orthography)
        return self._frequent(words.sorted(by_count=True) if len(in_text) else words, name)

    def training_words(self, name: str, note: Note, respell: Respell) -> TrainingWords:
        """The words, folded. It empties the tally.

        Those of lists keep their order. If any came from text, the most frequent come first.
        """
        listed, in_text, orthography = self._drain_counts(name, note)
        if self.lacks_numbers and not orthography.whole_tokens:
            orthography = orthography.replace(whole_numbers=True)
        from_text = len(in_text) > 0
        words = _split(_merged(listed, in_text), orthography, note)
        del listed, in_text
        orthography = respell(orthography, conventions.alphabet_of(words))
        if "I" in orthography.respelled:
            note("I is read as the capital of ı, as in Turkish")
        words, variants = fold_words(_as_written(words, orthography), orthography)
        words.drop_index()
        if from_text:
            words = words.sorted(by_count=True)
        frequent = self._frequent(words, name)
        rare = words if frequent is not words else WordCounts()
        return TrainingWords(frequent, orthography, variants, rare)

    def _drain_counts(self, name: str, note: Note) -> tuple[WordCounts, WordCounts, Orthography]:
        listed, in_text = self.listed, WordCounts()
        self.listed = WordCounts()
        while self._in_text:
            in_text = _merged(in_text, self._in_text.pop())
        if not len(listed) and not len(in_text):
            raise MorfcoreError(f"{name}: holds no words")
        orthography = self.settings.orthography()
        if self.settings.letters is None and not orthography.whole_tokens:
            orthography = orthography.replace(letters=self._find_letters(listed, in_text, note))
        for entry in orthography.protect:
            note(f"{entry} is protected as a {'pattern' if is_pattern(entry) else 'literal token'}")
        listed.drop_index()
        in_text.drop_index()
        return listed, in_text, orthography

    def _find_letters(self, listed: WordCounts, in_text: WordCounts, note: Note) -> str:
        larger = max(listed, in_text, key=len)
        quoting = sum(self._quoting) if larger is in_text else 0
        letters, others = conventions.letter_apostrophes(larger, quoting)
        letters += conventions.transliteration_letters(listed)
        if letters:
            note(f"{' '.join(letters)} is read as a letter; --letters '' makes it punctuation")
        elif others:
            option = f'--letters "{others}"'
            note(f"{' '.join(others)} beside a word is read as punctuation; {option} keeps it on")
        return letters

    def _frequent(self, words: WordCounts, name: str) -> WordCounts:
        least = self.settings.min_count
        if not len(words):
            raise MorfcoreError(f"{name}: holds no words, only protected tokens")
        if least > 1:
            words = words.frequent(least)
            if not len(words):
                raise MorfcoreError(f"no word occurs {least:,} times")
        return words


def _merged(first: WordCounts, second: WordCounts) -> WordCounts:
    if not len(first):
        return second
    first.merge(second)
    return first


def _split(entries: WordCounts, orthography: Orthography, note: Note) -> WordCounts:
    words, protected = split_entries(entries, orthography)
    if protected:
        note(f"protected tokens, such as <unk>, are left out: {protected:,}")
    words.drop_index()
    return words


def _as_written(words: WordCounts, orthography: Orthography) -> WordCounts:
    """Composed; and in lower case only if the user asked for that."""
    if not orthography.lowercase:
        return fold_words(words, COMPOSED)[0] if orthography.compose else words
    is_turkic = conventions.has_dotless_i(conventions.alphabet_of(words))
    return fold_words(words, Orthography(respelled="I" if is_turkic else ""))[0]
