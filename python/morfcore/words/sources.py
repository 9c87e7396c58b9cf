"""Where words come from: files, standard input, the wordfreq package, or strings in memory."""

from collections.abc import Iterable, Iterator
from itertools import islice

from morfcore.errors import MorfcoreError
from morfcore.files import Block, Path, display_name, read_chunks, text_blocks

WORDFREQ = "wordfreq:"
WORDFREQ_CORPUS = 10**8  # tokens; its rarest words then count once
LINES_PER_BLOCK = 20_000


def is_wordfreq(path: Path) -> bool:
    return isinstance(path, str) and path.startswith(WORDFREQ)


def wordfreq_buckets(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The words of `wordfreq:LANGUAGE`, in groups of equal count."""
    try:
        import wordfreq
    except ImportError:
        raise MorfcoreError(f"{path} needs the wordfreq package: pip install wordfreq") from None
    language, known = str(path).removeprefix(WORDFREQ).lower(), wordfreq.available_languages()
    if language not in known:
        raise MorfcoreError(f"{path}: no such language; wordfreq has {' '.join(sorted(known))}")
    # Not get_frequency_list, which would keep the list in its cache.
    for centibels, words in enumerate(wordfreq.read_cBpack(known[language])):
        count = max(1, round(WORDFREQ_CORPUS * 10 ** (-centibels / 100)))
        yield count, [word for word in words if "00" not in word]  # its stand-in for any number


def file_blocks(path: Path, encoding: str, errors: str, breaks: bytes) -> Iterator[Block]:
    return text_blocks(read_chunks(path), display_name(path), encoding, errors, breaks)


def string_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Strings as the lines of a file."""
    source, first = iter(lines), 1
    while batch := list(islice(source, LINES_PER_BLOCK)):
        try:
            text = "\n".join(batch)
        except TypeError:
            raise TypeError("words must be strings; give counts as a mapping") from None
        yield Block(f"{text}\n".encode("utf-8", "surrogatepass"), first)
        first += len(batch)
