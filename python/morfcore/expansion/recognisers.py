"""New words in the files of a speech recogniser: a Kaldi dictionary, and a word n-gram model."""

import os
import warnings
from collections.abc import Container, Iterable, Sequence
from math import exp

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.expansion.arpa import line_blocks, write_orders
from morfcore.expansion.pronunciation import dictionary
from morfcore.expansion.pronunciation.dictionary import Dictionary
from morfcore.expansion.pronunciation.lexicon import NOISE, Lexicon, read_lexicon
from morfcore.expansion.pronunciation.phone_set import Phones
from morfcore.expansion.pronunciation.phonetizer import Phonetizer, joined
from morfcore.expansion.reading import TextSettings
from morfcore.expansion.task import NewWords, Ranking
from morfcore.expansion.word_arpa import read_arpa, with_words
from morfcore.io.files import Path
from morfcore.io.writing import check_folder, check_writable
from morfcore.methods.job import Job
from morfcore.settings import Settings, setting

OOV_FILE = "oov2prob"
KALDI_FILES = (*dictionary.FILES, OOV_FILE)
TEXT_WORD_WEIGHT = 2  # a word of the text outweighs one that is only in the lexicon by this
HIGHEST_ESTIMATE = 0.33  # this caps the OOV share, as a list without counts has only hapaxes


class RecogniserSettings(Settings):
    """The files of a recogniser that the new words go into, with any method."""

    lexicon: Path | None = setting(
        None, object, "known words with their phones, to learn the new words' phones from"
    )
    kaldi: Path | None = setting(
        None,
        object,
        "write a Kaldi dictionary of the known and new words, with lexiconp.txt and oov2prob",
        metavar="DIR",
    )
    word_arpa: Path | None = setting(None, object, "a word n-gram model to add the new words to")
    extended_arpa: Path | None = setting(None, object, "where to write that model with them")
    oov_share: float | None = setting(
        None,
        float,
        "their share of its unigram mass (default: that of the words seen once)",
        above=0,
        below=1,
    )

    def check(self) -> None:
        """Refuse values that do not go together."""
        super().check()
        if (self.word_arpa is None) != (self.extended_arpa is None):
            raise MorfcoreError("word_arpa and extended_arpa apply only together")
        if self.oov_share is not None and self.word_arpa is None:
            raise MorfcoreError("oov_share applies only together with word_arpa")

    def writable_outputs(self) -> list[Path]:
        """The files to write. Fails now, and not after the work, if one cannot be written."""
        outputs: list[Path] = []
        if self.kaldi is not None:
            check_folder(self.kaldi, KALDI_FILES)
            dictionary.refuse_foreign_files(self.kaldi, KALDI_FILES)
            outputs += [os.path.join(self.kaldi, name) for name in KALDI_FILES]
        if self.extended_arpa is not None:
            check_writable(self.extended_arpa)
            outputs.append(self.extended_arpa)
        return outputs


class Recogniser:
    """What a recogniser has already, and the files to write for it.

    Attributes:
        lexicon: Its pronunciations, if there are any and they are needed.
        known: The words of the text, of the lexicon and of the word n-gram model.
    """

    def __init__(
        self,
        files: RecogniserSettings,
        reading: TextSettings,
        text: WordCounts,
        lexicons: Sequence[Path],
        reads_phones: bool,
    ) -> None:
        """`lexicons` are those among the text's files; `reads_phones` is the method's."""
        self._files, self._reading, self._text = files, reading, text
        self.lexicon, self._word_model = None, None
        others: list[str] = []
        extends_model = files.lexicon is not None and files.word_arpa is not None
        if reads_phones or files.kaldi is not None or extends_model:
            self.lexicon = self._read_lexicon(lexicons)
        elif files.lexicon is not None:
            raise MorfcoreError("lexicon applies only with kaldi, word_arpa or the method syllable")
        if self.lexicon is not None:
            others += (entry.word for entry in self.lexicon.entries)
            warn_of_other_case(text, others, "the lexicon")
        if files.word_arpa is not None:
            self._word_model = read_arpa(files.word_arpa, reading.encoding)
            others += self._word_model[0]
            warn_of_other_case(text, self._word_model[0], "the word n-gram model")
        self.known = WordCounts((word, 1) for word in others) if others else text
        if others:
            self.known.merge(text)

    def _read_lexicon(self, lexicons: Sequence[Path]) -> Lexicon | None:
        if self._files.lexicon is not None:
            lexicons = [self._files.lexicon]
        elif not all(map(os.path.isfile, lexicons)):
            raise MorfcoreError("a lexicon's phones cannot be read from a pipe; name its file")
        if not lexicons:
            return None
        return read_lexicon(lexicons, self._reading.encoding, self._reading.lowercase)

    def write(self, new: NewWords, job: Job) -> None:
        """Write the files that are asked for."""
        files = self._files
        if files.kaldi is not None:
            lines = (f"{word} {share:.6g}" for word, share in shares(new.ranking).items())
            self._dictionary(new, job).write(files.kaldi, {OOV_FILE: line_blocks(lines)})
        if self._word_model is not None and files.extended_arpa is not None:
            share = files.oov_share or estimate_oov_share(self._text)
            words = self._missing_words(self._word_model[0], shares(new.ranking))
            extended = with_words(self._word_model, words, share)
            write_orders(extended, files.extended_arpa, self._reading.encoding)

    def _missing_words(self, unigrams: Container[str], new: dict[str, float]) -> dict[str, float]:
        """The words that the word model lacks, with probabilities that add up to one.

        A word of the lexicon is as likely as the best new one, and a word of the text is more so.
        """
        best = max(new.values(), default=1.0)
        known = {
            word: best * (TEXT_WORD_WEIGHT if self._text.get(word) else 1)
            for word in self.known
            if word not in unigrams and word not in dictionary.RESERVED_WORDS
        }
        return normalised(dict(sorted(known.items())) | new)

    def _dictionary(self, new: NewWords, job: Job) -> Dictionary:
        """The known words and the new ones. Those without a pronunciation are given one."""
        entries = Dictionary(self.lexicon)
        if self.lexicon is not None:
            for entry, probability in self.lexicon.entries.items():
                entries.add(entry.word, self.lexicon.alphabet.decode(entry.phones), probability)
        for word, variants in new.pronunciations.items():
            for phones, weight in variants.items():
                entries.add(word, phones, weight)
        words = [*self.known, *(word for word, _ in new.ranking)]
        if missing := [word for word in words if word not in entries.words]:
            phonetizer = Phonetizer(self.lexicon, self._reading.orthography(), job)
            for word, guesses in phonetizer.phonetize(missing).items():
                found: Sequence[Phones] = [joined(guess.alignment) for guess in guesses]
                if NOISE.fullmatch(word):
                    found = entries.listed_noise(word) or [()]
                for phones in found:
                    entries.add(word, phones or entries.fallback(word))
        return entries


def warn_of_other_case(text: Iterable[str], words: Iterable[str], name: str) -> None:
    """Warn if most of the words that a text shares with a recogniser's file differ in case."""
    listed = set(words)
    lowered = {word.lower() for word in listed}
    shared = [word for word in text if word.lower() in lowered]
    unlike = [word for word in shared if word not in listed]
    if 2 * len(unlike) > len(shared):
        fault = f"{name} has words such as {unlike[0]!r} in another case than the text"
        advice = "so new words may be known ones in another case; give both the same case"
        warnings.warn(f"{fault}, {advice}", MorfcoreWarning, 5)


def estimate_oov_share(text: WordCounts) -> float:
    """The Good-Turing estimate of the chance that the next word is new."""
    once = sum(count == 1 for _, count in text.items())
    return min((once + 1) / (text.total + 1), HIGHEST_ESTIMATE)


def shares(ranking: Ranking) -> dict[str, float]:
    """The new words' probabilities, scaled to add up to one."""
    return normalised({word: exp(score - ranking[0][1]) for word, score in ranking})


def normalised(weights: dict[str, float]) -> dict[str, float]:
    """The weights, scaled to add up to one."""
    total = sum(weights.values())
    return {word: weight / total for word, weight in weights.items()}
