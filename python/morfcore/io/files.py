"""Reading files, as bytes or as blocks of text."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib import import_module
from io import BufferedReader
from itertools import chain
from typing import NamedTuple, TypeAlias

from morfcore.core._strings import count_lines
from morfcore.errors import MorfcoreError, line_error

Path: TypeAlias = str | os.PathLike[str]

STANDARD_STREAM = "-"
WORDFREQ_PREFIX = "wordfreq:"
BLOCK_BYTES = 1 << 18
LONGEST_LINE = 1 << 28
HEAD_BYTES = 1 << 20
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
ZSTD_WINDOW_BITS = 31  # as `zstd --long=31` needs, with which large dumps are packed
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": ZSTD}


class Block(NamedTuple):
    """Some lines of a file."""

    text: bytes  # well-formed UTF-8, which the kernels rely on
    line: int  # the number of its first line


def display_name(path: Path) -> str:
    """What messages call a file."""
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def is_wordfreq(path: Path) -> bool:
    """Whether a source is `wordfreq:LANGUAGE`."""
    return isinstance(path, str) and path.startswith(WORDFREQ_PREFIX)


def is_regular_file(path: Path) -> bool:
    """Whether a source can be read more than once, unlike a pipe."""
    return path != STANDARD_STREAM and os.path.isfile(path)


def compression(path: Path) -> str | None:
    """The module that a file's suffix asks for, if any."""
    name = os.fspath(path)
    return COMPRESSIONS.get(name[name.rfind(".") :].lower())


def read_chunks(path: Path) -> Iterator[bytes]:
    """A file's bytes, decompressed. It is opened once, and a pipe's come as they arrive."""
    is_stream = path == STANDARD_STREAM
    with open(0 if is_stream else path, "rb", buffering=0, closefd=not is_stream) as file:
        if not (module := compression(path)):
            while chunk := file.read(BLOCK_BYTES):
                yield chunk
            return
        packer, limits = import_module(module), {}
        if module == ZSTD:
            limits["options"] = {packer.DecompressionParameter.window_log_max: ZSTD_WINDOW_BITS}
        try:
            with BufferedReader(file) as packed, packer.open(packed, **limits) as unpacked:
                yield from iter(partial(unpacked.read, BLOCK_BYTES), b"")
        except Exception as fault:  # each module has exceptions of its own
            raise MorfcoreError(f"{display_name(path)}: cannot decompress: {fault}") from None


@cache
def text_codec(encoding: str) -> codecs.CodecInfo:
    """The codec of a text encoding."""
    try:
        "".encode(encoding)  # refuses codecs such as base64 too
    except (LookupError, ValueError):
        raise MorfcoreError(f"unknown encoding {encoding!r}") from None
    return codecs.lookup(encoding)


def text_blocks(
    chunks: Iterable[bytes],
    name: str,
    encoding: str = "utf-8",
    errors: str = "strict",
    breaks: bytes = b"\n",
    may_replace: bool = False,
) -> Iterator[Block]:
    """Turn bytes into UTF-8 blocks, each ending at the first kind of `breaks` that it holds.

    `may_replace` says that the user can ask for bad bytes to be replaced.
    """
    decoder = text_codec(encoding).incrementaldecoder(errors)
    only_checks = errors == "strict" and text_codec(encoding).name == "utf-8"
    waiting: list[bytes] = []
    line = 1

    def recode(chunk: bytes) -> bytes:
        try:
            whole = decoder.getstate()[0] + chunk  # with the start of a letter that was cut off
            letters = decoder.decode(chunk, final=not chunk)
            if only_checks:
                return whole[: len(whole) - len(decoder.getstate()[0])]
            return letters.encode("utf-8", "surrogatepass")
        except UnicodeError as fault:
            before = fault.object[: fault.start] if isinstance(fault, UnicodeDecodeError) else b""
            advice = "save it as UTF-8, or name the encoding of all files with --encoding"
            if line == 1 and chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                advice = "save it as UTF-8, or pass --encoding utf-16"
            elif may_replace:
                advice = f"if a few bytes are damaged, pass --encoding-errors replace; {advice}"
            place = line + before.count(b"\n")
            raise line_error(name, place, f"not {encoding} text; {advice}") from None

    for chunk in filter(None, chunks):
        text = recode(chunk)
        if end := _last_break(text, breaks):
            yield Block(b"".join([*waiting, text[:end]]), line)
            line += count_lines(text)
            waiting.clear()
        waiting.append(text[end:])
        if sum(map(len, waiting)) > LONGEST_LINE:
            raise _too_long(name, line)
    if rest := b"".join([*waiting, recode(b"")]):
        yield Block(rest, line)


def _last_break(text: bytes, breaks: bytes) -> int:
    """The end of the last one of the first kind that the text holds, or 0."""
    for mark in breaks:
        stop = len(text) - 1 if mark == ord("\r") else len(text)  # a line feed may yet follow
        if end := text.rfind(mark, 0, stop) + 1:
            return end
    return 0


def with_plain_newlines(blocks: Iterable[Block]) -> Iterator[Block]:
    """Turn CRLF and CR into LF."""
    added = 0
    for text, line in blocks:
        lone = 0
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n")
            lone, text = text.count(b"\r"), text.replace(b"\r", b"\n")
        yield Block(text, line + added)
        added += lone


def whole_lines(blocks: Iterable[Block], name: str) -> Iterator[Block]:
    """Join the blocks that end within a line."""
    waiting: list[Block] = []
    for block in blocks:
        waiting.append(block)
        if block.text.endswith(b"\n"):
            yield Block(b"".join([one.text for one in waiting]), waiting[0].line)
            waiting.clear()
        elif sum(len(one.text) for one in waiting) > LONGEST_LINE:
            raise _too_long(name, block.line)
    if waiting:
        yield Block(b"".join([one.text for one in waiting]), waiting[0].line)


def lines_from(blocks: Iterable[Block], first: int) -> Iterator[Block]:
    """Blocks of whole lines, without the lines before number `first`."""
    for block in blocks:
        if block.line >= first:
            yield block
            continue
        *before, rest = block.text.split(b"\n", first - block.line)
        if block.line + len(before) == first and rest:
            yield Block(rest, first)


def numbered_blocks(texts: Iterable[bytes]) -> Iterator[Block]:
    """Pieces of UTF-8 as the blocks of one file."""
    line = 1
    for text in texts:
        yield Block(text, line)
        line += count_lines(text)


def as_lines(blocks: Iterator[Block], name: str) -> Iterator[Block]:
    """Blocks of whole lines as they are written, without a byte order mark."""
    return whole_lines(with_line_feeds(blocks), name)


def with_line_feeds(blocks: Iterator[Block]) -> Iterator[Block]:
    """The text without a byte order mark, and with LF at the end of each line.

    A lone CR ends a line only in a file without LF, or parallel texts would fall out of step.
    """
    head, blocks = peek(without_byte_order_mark(blocks))
    has_only_returns = b"\r" in head and b"\n" not in head
    return with_plain_newlines(blocks) if has_only_returns else blocks


def without_byte_order_mark(blocks: Iterator[Block]) -> Iterator[Block]:
    """The same text, without the mark that may start it."""
    if first := next(blocks, None):
        yield Block(first.text.removeprefix(codecs.BOM_UTF8), first.line)
        yield from blocks


def take(blocks: Iterator[Block], size: int) -> list[Block]:
    """The next blocks, until they hold `size` bytes or there are no more."""
    taken = []
    while size > 0 and (block := next(blocks, None)):
        taken.append(block)
        size -= len(block.text)
    return taken


def peek(blocks: Iterator[Block]) -> tuple[bytes, Iterator[Block]]:
    """The lines of the first megabyte, however a pipe delivers them; and all blocks again."""
    first = take(blocks, HEAD_BYTES + 1)
    head = b"".join(block.text[: HEAD_BYTES + 1] for block in first)
    if len(head) > HEAD_BYTES:
        end = _last_break(head[:HEAD_BYTES], b"\n\r")
        head = head[:end] or head[:HEAD_BYTES].decode("utf-8", "ignore").encode()
    return head, chain(first, blocks)


def whole_text(blocks: Iterable[Block]) -> str:
    """All blocks as one string."""
    return b"".join(block.text for block in blocks).decode("utf-8", "surrogatepass")


def _too_long(name: str, line: int) -> MorfcoreError:
    return line_error(name, line, f"the line passes the limit of {LONGEST_LINE >> 20} MB")


def numbered_lines(blocks: Iterable[Block]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    for block in blocks:
        lines = block.text.decode("utf-8", "surrogatepass").replace("\ufeff", "").split("\n")
        yield from ((n, line) for n, line in enumerate(lines, block.line) if line.strip())


def read_blocks(path: Path, encoding: str, errors: str, breaks: bytes) -> Iterator[Block]:
    """A text file as it is, for a reader that knows what the file holds."""
    return text_blocks(read_chunks(path), display_name(path), encoding, errors, breaks)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """The lines of a file that are not blank, with their numbers."""
    return numbered_lines(with_plain_newlines(read_blocks(path, encoding, "strict", b"\n\r")))
