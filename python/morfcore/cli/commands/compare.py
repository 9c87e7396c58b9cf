"""`morfcore compare`: how many tokens some tokenizers need for some texts."""

import sys
import unicodedata
import warnings
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence

from morfcore.cli.options import FileNames, Parser, add_settings
from morfcore.cli.output import print_lines
from morfcore.errors import MorfcoreError, MorfcoreWarning
from morfcore.io.settings import SourceSettings
from morfcore.io.sources import data_files
from morfcore.tokenizer.comparison import measure
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime.codec import Codec

HEADINGS = ("file", "tokenizer", "tokens", "bytes a token", "tokens a word")
NAME_COLUMNS = 2  # the others hold figures

ABOUT = """
Counts the tokens that each tokenizer needs for each text. The more bytes a token holds, the
shorter the input of a language model is.
"""
EXAMPLES = """
$ morfcore compare corpus.txt --tokenizers my-tokenizer my-bpe
"""


def declare(parser: Parser) -> None:
    """Add the texts and the tokenizers."""
    help = "running text, or folders of it"
    parser.add_argument("files", nargs="+", action=FileNames, metavar="FILE", help=help)
    help = "folders, tokenizer.json files, SentencePiece models or morfcore models"
    parser.add_argument(
        "--tokenizers", nargs="+", action=FileNames, required=True, metavar="TOKENIZER", help=help
    )
    add_settings(parser, [SourceSettings], only=["encoding", "encoding_errors", "format", "column"])


def run(arguments: Namespace) -> None:
    """Print a row for each text and tokenizer. Those that fail are named afterwards."""
    codecs, faults = {}, []
    for name in arguments.tokenizers:
        try:
            codecs[name] = codec_of(name)
        except MorfcoreError as fault:
            faults.append(str(fault))
        except OSError as fault:
            faults.append(f"{name}: {fault.strerror}")
    if codecs:
        faults += _print_table(codecs, arguments)
    for earlier in faults[:-1]:
        warnings.warn(earlier, MorfcoreWarning, stacklevel=1)
    if faults:
        raise MorfcoreError(faults[-1])


def _print_table(codecs: Mapping[str, Codec], arguments: Namespace) -> list[str]:
    """Line the columns up on a terminal, or else put tabs between them. Return any faults."""
    settings = SourceSettings.pick(vars(arguments))
    rows: list[Sequence[str]] = [HEADINGS]
    faults = []
    for path in arguments.files:
        measured = measure([*codecs.values()], data_files([path]), settings)
        for name, found in zip(codecs, measured, strict=True):
            if isinstance(found, MorfcoreError):
                faults.append(f"{path}: {name}: {found}")
                continue
            ratios = f"{found.bytes_per_token:.3f}", f"{found.tokens_per_word:.3f}"
            rows.append((path, name, str(found.tokens), *ratios))
            if found.unknown:
                notice = f"{path}: {found.unknown:,} tokens of {name} are unknown, and lose text"
                warnings.warn(notice, MorfcoreWarning, stacklevel=1)
    is_terminal = sys.stdout is not None and sys.stdout.isatty()
    print_lines(_lined_up(rows) if is_terminal else map("\t".join, rows))
    return faults


def _lined_up(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Names to the left of their columns, and figures to the right."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = []
        for column, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if column < NAME_COLUMNS else padding + cell)
        yield "  ".join(cells)


def _width(text: str) -> int:
    """On a terminal, where a Han character takes two places and a combining mark none."""
    spacing = (letter for letter in text if unicodedata.category(letter) != "Mn")
    return sum(2 if unicodedata.east_asian_width(letter) in ("W", "F") else 1 for letter in spacing)
