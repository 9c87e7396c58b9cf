"""Reading a pronunciation lexicon with its phones, as Kaldi, CMUdict and WikiPron write one."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from morfcore.errors import MorfcoreError, line_error
from morfcore.expansion.pronunciation._alignment import LONGEST_ENTRY
from morfcore.io.files import Path, display_name, read_lines
from morfcore.io.pronunciations import COMMENTS, VARIANT_NUMBER
from morfcore.io.summary import warn_of_skipped
from morfcore.orthography.alphabet import Alphabet
from morfcore.orthography.definition import LOWER_CASE

LONGEST = LONGEST_ENTRY // 2  # letters or phones; folding may lengthen a word
FEWEST_ROWS = 3  # it takes this many rows to tell a table's columns and phones
LONGEST_USUAL_PHONE = 4  # in letters
HEADER = re.compile(r"words?\s+(pronunciations?|phones|phonemes|ipa)", re.IGNORECASE)
CELLS = re.compile(r".[,;].")  # in what would be the word of a CSV file
QUOTED_CELLS = re.compile(r'"[^"\t]*"(\t"[^"\t]*")+')  # as a spreadsheet may save a row
PROBABILITIES = re.compile(r"^(?:\d*\.\d+(?:[eE]-?\d+)?\s+|1(?:[eE]-\d+)?\s+)+")  # of lexiconp.txt
SYLLABLE_BREAK = re.compile(r"\t|(?<!\S)[.#](?!\S)")
BABEL_COMPOUND = re.compile(r"\S+[-_]\S+\t")  # its # parts words, and starts no comment
LETTERS = re.compile(r"[^\W\d_]+")
NOISE = re.compile(r"<.+>|\[.+\]|\{.+\}|![A-Za-z]+")  # <unk>, [laughter], {breath}, !SIL


class Entry(NamedTuple):
    """One pronunciation of a word."""

    word: str
    syllables: tuple[str, ...]  # just one, if the lexicon marks none

    @property
    def phones(self) -> str:
        """A character for each phone."""
        return "".join(self.syllables)


class Lexicon(NamedTuple):
    """Words with their pronunciations, in which a stand-in from `alphabet` is a phone."""

    entries: dict[Entry, float]  # with the probabilities of a lexiconp.txt, or else 1
    noises: dict[Entry, float]  # those of silence, of noises and of the unknown word
    alphabet: Alphabet


def read_lexicon(paths: Iterable[Path], encoding: str, lowercase: bool = False) -> Lexicon:
    """The distinct entries of some files."""
    lexicon = Lexicon({}, {}, Alphabet())
    for path in paths:
        name = display_name(path)
        rows = [_parse(line, name, number) for number, line in _entry_lines(path, encoding)]
        are_cells = 2 * sum(bool(CELLS.search(word)) for word, _, _ in rows) > len(rows)
        if are_cells or all(sum(map(len, syllables)) == 1 for _, _, syllables in rows):
            fault = "expected lines of a word and its phones, with spaces between the phones"
            raise MorfcoreError(f"{name}: {fault}")
        for word, probability, syllables in rows:
            encoded = tuple(map(lexicon.alphabet.encode, syllables))
            if NOISE.fullmatch(word):
                lexicon.noises[Entry(word, encoded)] = probability
            else:
                spelled = LOWER_CASE.fold(word) if lowercase else word
                lexicon.entries[Entry(spelled, encoded)] = probability
        if not lexicon.entries:
            raise MorfcoreError(f"{name}: holds only silence and noises")
    return lexicon


def _entry_lines(path: Path, encoding: str) -> list[tuple[int, str]]:
    """The numbered lines, without comments, a title, a header, and phrases, which are no tokens."""
    lines = [
        (number, _unquoted(normalize("NFC", line).strip()))
        for number, line in read_lines(path, encoding)
        if not line.startswith(COMMENTS)
    ]
    if _has_title([line for _, line in lines]):
        warn_of_skipped(display_name(path), Counter({"titles": 1}))
        del lines[0]
    if lines and HEADER.fullmatch(lines[0][1]):
        del lines[0]
    _check_columns(lines, display_name(path))
    is_phrase = [" " in line.partition("\t")[0].strip() and "\t" in line for _, line in lines]
    if 2 * sum(is_phrase) > len(lines) or not all("\t" in line for _, line in lines):
        return lines  # the tabs part syllables, and a space ends the word
    warn_of_skipped(display_name(path), Counter({"phrases": sum(is_phrase)}))
    return [line for line, skipped in zip(lines, is_phrase, strict=True) if not skipped]


def _has_title(lines: list[str]) -> bool:
    """Whether the first line has words where all entries have phones, which are shorter."""
    if len(lines) <= FEWEST_ROWS or HEADER.fullmatch(lines[0]):
        return False
    longest = [max(map(len, LETTERS.findall(_word_and_rest(line)[1])), default=0) for line in lines]
    entries = longest[2:] if HEADER.fullmatch(lines[1]) else longest[1:]
    return longest[0] > max(LONGEST_USUAL_PHONE, *entries) and not NOISE.match(lines[0])


def _check_columns(lines: list[tuple[int, str]], name: str) -> None:
    """Refuse a table in which a column beside the phones would be taken for more of them."""
    rows = [line.split("\t") for _, line in lines]
    if len(rows) < FEWEST_ROWS or len(set(map(len, rows))) > 1:
        return
    columns = list(zip(*rows, strict=True))
    spaced = [any(" " in cell.strip() for cell in column) for column in columns]
    for at, column in enumerate(columns[1:], 1):
        is_probability = all(PROBABILITIES.fullmatch(f"{cell.strip()} ") for cell in column)
        if any(spaced) and not spaced[at] and not (is_probability and any(spaced[at:])):
            fault = f"column {at + 1} holds no phones; expected the word, then only its phones"
            raise line_error(name, lines[0][0], fault)


def _unquoted(line: str) -> str:
    return line.replace('"', "") if QUOTED_CELLS.fullmatch(line) else line


def _word_and_rest(line: str) -> tuple[str, str]:
    entry = line if BABEL_COMPOUND.match(line) else line.partition(" # ")[0]
    word, *rest = entry.split(None, 1) or [""]
    return word, "".join(rest).strip()


def _parse(line: str, name: str, number: int) -> tuple[str, float, list[list[str]]]:
    """A line's word, its probability, and the phones of each syllable."""
    word, pronunciation = _word_and_rest(line)
    probability = 1.0
    if found := PROBABILITIES.match(pronunciation):
        pronunciation, probability = pronunciation[found.end() :], float(found[0].split()[0])
    if pronunciation.startswith("/") and pronunciation.endswith("/"):
        pronunciation = pronunciation[1:-1]
    syllables = [part.split() for part in SYLLABLE_BREAK.split(pronunciation) if part.strip()]
    if not syllables:
        raise line_error(name, number, f"expected a word and its phones, found only {word[:40]!r}")
    if not 0 < probability <= 1:
        raise line_error(name, number, f"{probability} is no probability of a pronunciation")
    if max(len(word), sum(map(len, syllables))) > LONGEST:
        raise line_error(name, number, f"the entry passes the limit of {LONGEST} letters or phones")
    return VARIANT_NUMBER.sub("", word), probability, syllables
