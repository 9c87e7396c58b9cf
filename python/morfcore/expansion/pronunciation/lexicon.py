"""Reading a pronunciation lexicon with its phones, as Kaldi, CMUdict and WikiPron write one."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import filterfalse, takewhile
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
QUOTED_CELL = re.compile(r'(?<![^\t])"((?:[^"\t]|"")+)"(?![^\t])')  # as a spreadsheet saves it
PROBABILITY = re.compile(r"\d*\.\d+(?:[eE]-?\d+)?|1(?:[eE]-\d+)?")  # of lexiconp.txt
SYLLABLE_BREAK = re.compile(r"\t|(?<!\S)[.#](?!\S)")
STRESS_MARKS = frozenset('"%ˈˌ')  # those of X-SAMPA and of the IPA
TONE = re.compile(r"_\d+")  # Babel writes it after the phones of a syllable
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
    path: str  # of the first file, which may have Kaldi's lists of phones beside it
    encoding: str


def read_lexicon(paths: Sequence[Path], encoding: str, lowercase: bool = False) -> Lexicon:
    """The distinct entries of some files."""
    lexicon = Lexicon({}, {}, Alphabet(), os.fspath(paths[0]), encoding)
    for path in paths:
        name = display_name(path)
        rows = list(_parse(_entry_lines(path, encoding), name))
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
    first = _longest_phone(lines[0])
    if first <= LONGEST_USUAL_PHONE or NOISE.match(lines[0]):
        return False
    entries = lines[2:] if HEADER.fullmatch(lines[1]) else lines[1:]
    return first > max(map(_longest_phone, entries))


def _longest_phone(line: str) -> int:
    return max(map(len, LETTERS.findall(_word_and_rest(line)[1])), default=0)


def _check_columns(lines: list[tuple[int, str]], name: str) -> None:
    """Refuse a table in which a column beside the phones would be taken for more of them."""
    rows = [line.split("\t") for _, line in lines]
    if len(rows) < FEWEST_ROWS:
        return
    if len(set(map(len, rows))) > 1 and not _tabs_part_variants(lines):
        return  # the tabs part syllables
    columns = list(zip(*rows, strict=False))
    spaced = [any(" " in cell.strip() for cell in column) for column in columns]
    for at, column in enumerate(columns[1:], 1):
        is_probability = all(PROBABILITY.fullmatch(cell.strip()) for cell in column)
        if any(spaced) and not spaced[at] and not (is_probability and any(spaced[at:])):
            fault = f"column {at + 1} holds no phones; expected the word, then only its phones"
            raise line_error(name, lines[0][0], fault)


def _unquoted(line: str) -> str:
    return QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), line) if '"' in line else line


def _word_and_rest(line: str) -> tuple[str, str]:
    entry = line if BABEL_COMPOUND.match(line) else line.partition(" # ")[0]
    word, *rest = entry.split(None, 1) or [""]
    return word, "".join(rest).strip()


def _tabs_part_variants(lines: list[tuple[int, str]]) -> bool:
    """They do in Babel's lexicons, which have dots, stress marks or tones among the phones."""
    rests = (_word_and_rest(line)[1] for _, line in lines if "\t" in line)
    symbols = {symbol for rest in rests for symbol in rest.split()}
    return "." in symbols or bool(symbols & STRESS_MARKS) or any(map(TONE.fullmatch, symbols))


def _probability_columns(rests: Sequence[str]) -> int:
    """How many numbers follow the word on every line. In X-SAMPA, 1 is a phone."""
    columns = takewhile(
        lambda column: all(map(PROBABILITY.fullmatch, column)),
        zip(*(rest.split()[:-1] for rest in rests), strict=False),
    )
    return len(list(columns))


def _parse(lines: list[tuple[int, str]], name: str) -> Iterator[tuple[str, float, list[list[str]]]]:
    """For each pronunciation: its word, its probability, and the phones of each syllable."""
    entries = [_word_and_rest(line) for _, line in lines]
    columns = _probability_columns([rest for _, rest in entries if rest])
    tabs_part_variants = _tabs_part_variants(lines)
    for (number, _), (word, rest) in zip(lines, entries, strict=True):
        *numbers, phones = rest.split(None, columns) or [""]
        probability = float(numbers[0]) if numbers else 1.0
        if not 0 < probability <= 1:
            raise line_error(name, number, f"{probability} is no probability of a pronunciation")
        for variant in re.split(r"\s*\t\s*", phones) if tabs_part_variants else [phones]:
            syllables = _syllables(variant)
            if fault := _fault_of(word, syllables):
                raise line_error(name, number, fault)
            yield VARIANT_NUMBER.sub("", word), probability, syllables


def _syllables(pronunciation: str) -> list[list[str]]:
    """Stress marks are dropped, and a tone is added to each phone of its syllable."""
    if pronunciation.startswith("/") and pronunciation.endswith("/"):
        pronunciation = pronunciation[1:-1]
    syllables = []
    for part in SYLLABLE_BREAK.split(pronunciation):
        phones = [*filterfalse(STRESS_MARKS.__contains__, part.split())]
        if len(phones) > 1 and TONE.fullmatch(phones[-1]):
            phones = [phone + phones[-1] for phone in phones[:-1]]
        if phones:
            syllables.append(phones)
    return syllables


def _fault_of(word: str, syllables: list[list[str]]) -> str | None:
    if not syllables:
        return f"expected a word and its phones, found only {word[:40]!r}"
    if (first := syllables[0][0]) != "1" and PROBABILITY.fullmatch(first):
        return f"{first} is no phone; give a probability on every line or on none, and then phones"
    if max(len(word), sum(map(len, syllables))) > LONGEST:
        return f"the entry passes the limit of {LONGEST} letters or phones"
    return None
