"""The refusals of files that hold more than words. None of them changes how a file is read."""

import re
from typing import NoReturn

from morfcore.io.columns import SeveralColumns
from morfcore.io.grid import NUMBER, Grid, first_lines, most
from morfcore.io.inputs import Contents, Input, Use

FEWEST_LINES = 3  # that show what all lines are like
OR_TEXT = "or --format text to read it as text"
# Unlike the short words of prose: AH0, ao, a syllable with its tone, or letters of the IPA.
PHONE = re.compile(r"[A-Z]{1,3}\d?|[a-z]+\d|[ˈˌ]?(?:[!-\u02afβθχ][\u02b0-\u036f:]*){1,2}")
SHORT_PHONE = re.compile(r"[ˈˌ]?.[\u02b0-\u036f:\d]*|[a-z]+\d")
TRANSCRIPTION = re.compile(r"\S+\s+(?:/.+/|\[ˈ?.+\])(?:,.*)?|[A-Za-z'-]+\t\S*[ːˈˌɪʊʃʒθɑɒʌɹ]\S*")
NAMES = re.compile(r'"?\w+"?([\t,;])[\w"\t,;]+')  # of columns
SEGMENTATION = re.compile(r"\d+\s+\S+(?: \+ \S+)+")


def refuse(file: Input) -> NoReturn:
    """The reader of a format that is of no use to any command."""
    raise file.refusal(f"this is {file.format.description}", file.format.remedy)


def refuse_markup(file: Input) -> Contents:
    """The reader of markup, which is text to cut or to encode, but no source of words."""
    if file.use is Use.WORDS:
        remedy = "save its words without the rest, or pass --format text to read all of it"
        raise file.refusal(f"this is {file.format.description}", remedy)
    return Contents("running text", file.blocks())


def refuse_other_lines(head: bytes, file: Input) -> None:
    """Refuse a plain file whose lines surely hold an id, phones, morphs or other columns."""
    lines = [line.strip()[:1000] for _, line in first_lines(head) if not line.startswith(";;;")]
    rows = [line.split() for line in lines]
    if kind := kind_of_analyses(lines):
        raise file.refusal(f"this is {kind}", "give a word list or text, or pass --format text")
    if len(rows) < FEWEST_LINES:
        return
    if names := NAMES.fullmatch(lines[0]):
        grid = Grid(head, separator=names[1])
        if grid.header and grid.header.is_header() and grid.is_table():
            raise SeveralColumns.of(file, grid.names())
    if most(map(_is_pronunciation, rows)) or most(map(TRANSCRIPTION.fullmatch, lines)):
        remedy = f"pass --format lexicon to read its words, {OR_TEXT}"
        raise file.refusal("this is a pronunciation lexicon", remedy)
    has_ids = all(_has_digit(row[0]) for row in rows)
    if has_ids and most(len(row) > 1 and not _has_digit(row[1]) for row in rows):
        remedy = (
            f"pass --utterance-ids if they number the lines, --format list for counts, {OR_TEXT}"
        )
        raise file.refusal("each line starts with a number or an id", remedy)


def kind_of_analyses(lines: list[str]) -> str | None:
    """What a file with these first lines is, if it is a segmentation or a gold standard."""
    if any(map(SEGMENTATION.fullmatch, lines)) and all(line[0].isdigit() for line in lines):
        return "a segmentation (count morph + morph), which loads as a model"
    if most(map(_is_analysis, lines)):
        return "an annotation file (a word, then its morphs)"
    return None


def _is_analysis(line: str) -> bool:
    word, *rest = line.split()
    morphs = " ".join(rest).partition(", ")[0].split()  # of the first alternative
    is_spelled_out = len(morphs) == len(word)  # as in a graphemic lexicon
    return "".join(morphs) == word and not is_spelled_out and (len(morphs) > 1 or "\t" in line)


def _is_pronunciation(row: list[str]) -> bool:
    # Kaldi may put probabilities before the phones, and a position after each, as in AH0_B.
    word = row[0].partition("(")[0]
    phones = [phone.partition("_")[0] for phone in row[1:] if not NUMBER.fullmatch(phone)]
    size = len(word.encode())  # a Chinese character stands for several phones
    if _has_digit(word) or size < 3 or not max(2, len(word) / 3) <= len(phones) <= size + 2:
        return False
    is_spelled_out = " ".join(word).lower() == " ".join(phones).lower()
    are_phones = all(map(PHONE.fullmatch, phones)) and any(map(SHORT_PHONE.fullmatch, phones))
    return is_spelled_out or are_phones


def _has_digit(token: str) -> bool:
    return any(map(str.isdigit, token))
