"""The word lists of the wordfreq package.

Its files are read here, in the format that it documents, as importing it takes as long as reading.
"""

import gzip
import os
import re
from collections.abc import Iterator
from importlib.util import find_spec

from morfcore.errors import MorfcoreError
from morfcore.io.files import WORDFREQ_PREFIX, Path, numbered_blocks
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.word_lists import ENTRIES

DEPENDENCIES = ("msgpack", "langcodes")  # those of wordfreq that are used here
CORPUS_SIZE = 10**8  # tokens; wordfreq's rarest words then count once
LIST_FILE = r"(?:large|small)_(.+)\.msgpack\.gz"  # with its language
HEADER = {b"format": b"cB", b"version": 1}
NUMBER_STAND_IN = rb"0[0.,]"  # it writes each digit of a longer number as 0
WORDFREQ_DISTANCE = 60  # how far a code may lie from a list's own, as in wordfreq
SAME_LANGUAGE = 10  # a greater distance means another language, or another script
PARTS_OF_SCRIPTS = {("Hang", "Kore")}  # Korean is written in Hangul, with a few Han letters


def read_wordfreq(file: Input) -> Contents:
    """A row for each count, with all the words that have it; or as text, a word a line."""
    buckets = (bucket for bucket in _encoded_buckets(file.name) if bucket[1])
    if file.use is Use.TEXT:
        lines = (b"\n".join([*words, b""]) for _, words in buckets)
        return Contents(file.format.description, numbered_blocks(lines))
    rows = (b"%d\t%s\n" % (count, b" ".join(words)) for count, words in buckets)
    return Contents(file.format.description, numbered_blocks(rows), ENTRIES)


def wordfreq_buckets(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of `wordfreq:LANGUAGE`, in groups of equal count."""
    for count, words in _encoded_buckets(path):
        yield count, [word.decode() for word in words]


def _encoded_buckets(path: Path) -> Iterator[tuple[int, list[bytes]]]:
    name = _file_of(path)
    import msgpack

    zero, is_stand_in = ord("0"), re.compile(NUMBER_STAND_IN).search
    with gzip.open(name) as file:
        items = msgpack.Unpacker(file, raw=True)
        items.read_array_header()
        if next(items) != HEADER:
            raise MorfcoreError(f"{path}: this version of wordfreq has lists of an unknown format")
        for centibels, words in enumerate(items):
            count = max(1, round(CORPUS_SIZE * 10 ** (-centibels / 100)))
            yield count, [word for word in words if zero not in word or not is_stand_in(word)]


def _file_of(path: Path) -> str:
    """The file with the longest list of a source's language."""
    folder = _folder_of_lists(path)
    names = sorted(os.listdir(folder), reverse=True)  # a large list takes a small one's place
    files = {found[1]: name for name in names if (found := re.fullmatch(LIST_FILE, name))}
    code = str(path).removeprefix(WORDFREQ_PREFIX)
    if code in files:
        return os.path.join(folder, files[code])
    language = _match_language(code, sorted(files))
    if language is None:
        raise MorfcoreError(f"{path}: no such language; wordfreq has {' '.join(sorted(files))}")
    _check_script(path, language)
    return os.path.join(folder, files[language])


def _folder_of_lists(path: Path) -> str:
    """Where the package keeps its lists, if it is installed with what it depends on."""
    package = find_spec("wordfreq")
    if package is None or package.origin is None or not all(map(find_spec, DEPENDENCIES)):
        raise MorfcoreError(f"{path} needs the wordfreq package: pip install wordfreq")
    if not package.submodule_search_locations:
        raise MorfcoreError(f"{path}: {package.origin} hides the wordfreq package; rename it")
    return os.path.join(os.path.dirname(package.origin), "data")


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
