"""The word lists of the wordfreq package."""

import re
from collections.abc import Iterator

from morfcore.errors import MorfcoreError
from morfcore.io.files import WORDFREQ_PREFIX, Path, numbered_blocks
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.word_lists import ENTRIES

CORPUS_SIZE = 10**8  # tokens; wordfreq's rarest words then count once
NUMBER_STAND_IN = r"0[0.,]"  # it writes each digit of a longer number as 0
WORDFREQ_DISTANCE = 60  # how far a code may lie from a list's own, as in wordfreq
SAME_LANGUAGE = 10  # a greater distance means another language, or another script
PARTS_OF_SCRIPTS = {("Hang", "Kore")}  # Korean is written in Hangul, with a few Han letters


def read_wordfreq(file: Input) -> Contents:
    """A row for each count, with all the words that have it; or as text, a word a line."""
    buckets = (bucket for bucket in wordfreq_buckets(file.name) if bucket[1])
    if file.use is Use.TEXT:
        lines = ("\n".join([*words, ""]).encode() for _, words in buckets)
        return Contents(file.format.description, numbered_blocks(lines))
    rows = (f"{count}\t{' '.join(words)}\n".encode() for count, words in buckets)
    return Contents(file.format.description, numbered_blocks(rows), ENTRIES)


def wordfreq_buckets(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of `wordfreq:LANGUAGE`, in groups of equal count."""
    try:
        import wordfreq
    except ImportError:
        raise MorfcoreError(f"{path} needs the wordfreq package: pip install wordfreq") from None
    files = wordfreq.available_languages()
    language = _match_language(str(path).removeprefix(WORDFREQ_PREFIX), list(files))
    if language is None:
        raise MorfcoreError(f"{path}: no such language; wordfreq has {' '.join(sorted(files))}")
    _check_script(path, language)
    is_stand_in = re.compile(NUMBER_STAND_IN).search
    # Not get_frequency_list, which would keep the list in its cache.
    for centibels, words in enumerate(wordfreq.read_cBpack(files[language])):
        count = max(1, round(CORPUS_SIZE * 10 ** (-centibels / 100)))
        yield count, [word for word in words if "0" not in word or not is_stand_in(word)]


def _check_script(path: Path, language: str) -> None:
    """Refuse a list in another script than the code names or implies, as `sr` does Cyrillic."""
    import langcodes

    codes = str(path).removeprefix(WORDFREQ_PREFIX), language
    wanted, listed = (langcodes.get(code).maximize().script for code in codes)
    if wanted != listed and (wanted, listed) not in PARTS_OF_SCRIPTS:
        fault = f"wordfreq has this language only in the script {listed}, and not in {wanted}"
        raise MorfcoreError(f"{path}: {fault}; for that list, write {WORDFREQ_PREFIX}{language}")


def _match_language(code: str, known: list[str]) -> str | None:
    """As wordfreq matches codes, except that English does not stand in for Welsh."""
    import langcodes

    try:
        best, distance = langcodes.closest_match(code, known, max_distance=WORDFREQ_DISTANCE)
        is_same = distance <= SAME_LANGUAGE or langcodes.get(code).language == best
    except ValueError:
        return None
    return best if is_same and best in known else None
