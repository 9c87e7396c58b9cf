"""Where words come from: files, folders, or strings in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from morfcore.errors import MorfcoreError
from morfcore.io.contents import RECORD_SUFFIXES
from morfcore.io.files import COMPRESSIONS, Block, Path, display_name, read_chunks, text_blocks
from morfcore.io.frequencies import is_wordfreq

Source: TypeAlias = Path | Mapping[str, int] | Iterable[Any]

LINES_PER_BLOCK = 20_000
FILE_SUFFIXES = (".txt", ".csv", ".tsv", *RECORD_SUFFIXES, *COMPRESSIONS)
# What lies beside the data in a repository, a saved dataset or a Spark job's output.
NOT_DATA = (
    r"\..*|(README|LICEN[CS]E)(\.\w+)?|_SUCCESS|_(common_)?metadata|__MACOSX|Thumbs\.db"
    r"|(dataset_infos?|dataset_dict|state)\.json"
)


class Files(list[Path]):
    """Names that are files for certain, where a list of strings might also be words."""


class WithOptions(NamedTuple):
    """A source with settings of its own, for a function that takes only a source."""

    source: Source
    options: Mapping[str, Any]


def files_in(folder: Path) -> tuple[list[str], list[str]]:
    """The data files in a folder and below it, in order of name; and what is passed over."""
    found: list[str] = []
    passed: list[str] = []
    seen: set[str] = set()

    def visit(path: str) -> None:
        if not os.path.isdir(path):
            found.append(path)
        elif os.path.realpath(path) not in seen:  # links may lead in a circle
            seen.add(os.path.realpath(path))
            for name in sorted(os.listdir(path)):
                if not re.fullmatch(NOT_DATA, name):
                    visit(os.path.join(path, name))
                elif not name.startswith(".morfcore-"):  # the output that is being written
                    passed.append(name)

    visit(os.fspath(folder))
    return found, passed


def names_files(items: Sequence[Any]) -> bool:
    """Whether the first items of an iterable are files. What might be files or words is refused."""
    if any(isinstance(item, os.PathLike) for item in items):
        return True
    strings = [item for item in items if isinstance(item, str) and len(item) < 1000]
    sure = list(filter(_is_surely_file, strings))
    if not strings or len(sure) == len(items):
        return bool(sure)
    # A slip in one name must not turn them all into words.
    existing = list(filter(os.path.isfile, sure))
    if existing and 2 * len(sure) >= len(items):
        return True
    doubtful = [item for item in strings if item in sure or _may_be_file(item)]
    if 2 * len(doubtful) >= len(items) or (existing and len(items) <= 10):
        raise files_or_words(doubtful[0])
    return False


def files_or_words(example: str) -> MorfcoreError:
    """The refusal of strings that might be either."""
    return MorfcoreError(
        f"{example!r} might be a file or a word; give files as pathlib.Path objects,"
        " or words with their counts, as in collections.Counter(words)"
    )


def _is_surely_file(item: str) -> bool:
    if is_wordfreq(item):
        return True
    if item.lower().endswith(FILE_SUFFIXES) and (os.sep in item or " " not in item):
        return True
    return not item.isalpha() and any(map(str.isalnum, item)) and os.path.isfile(item)


def _may_be_file(item: str) -> bool:
    if not any(map(str.isalnum, item)) or "://" in item:
        return False
    return os.path.exists(item) or bool(re.fullmatch(r"\S*\w[/\\]\S*|\S+\w\.[a-z]\w{1,7}", item))


def file_blocks(path: Path, encoding: str, errors: str, breaks: bytes) -> Iterator[Block]:
    """A text file as it is."""
    return text_blocks(read_chunks(path), display_name(path), encoding, errors, breaks)


def string_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Strings as the lines of a file."""
    source, first = iter(lines), 1
    while batch := list(islice(source, LINES_PER_BLOCK)):
        yield Block("\n".join([*batch, ""]).encode("utf-8", "surrogatepass"), first)
        first += len(batch)
