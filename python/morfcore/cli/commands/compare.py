"""`morfcore compare`: how many tokens some tokenizers need for some texts."""

import warnings
from argparse import Namespace

from morfcore.cli.options import Parser, add_settings
from morfcore.cli.output import print_lines
from morfcore.corpus.settings import SourceSettings
from morfcore.errors import MorfcoreWarning
from morfcore.tokenizer import codec_of
from morfcore.tokens.comparison import measure

ABOUT = """
Counts the tokens that each tokenizer needs for each text. The more bytes a token holds, the
shorter the input of a language model is.
"""
EXAMPLES = """
$ morfcore compare corpus.txt --tokenizers my-tokenizer my-bpe
"""


def declare(parser: Parser) -> None:
    """Add the texts and the tokenizers."""
    parser.add_argument("files", nargs="+", metavar="FILE", help="running text")
    help = "folders, tokenizer.json files, SentencePiece models or morfcore models"
    parser.add_argument("--tokenizers", nargs="+", required=True, metavar="TOKENIZER", help=help)
    add_settings(parser, [SourceSettings], only=["encoding", "encoding_errors", "format", "column"])


def run(arguments: Namespace) -> None:
    """Print a row for each text and tokenizer."""
    codecs = [codec_of(name) for name in arguments.tokenizers]
    settings = SourceSettings.pick(vars(arguments))
    rows = ["file\ttokenizer\ttokens\tbytes a token\ttokens a word"]
    for path in arguments.files:
        for name, found in zip(arguments.tokenizers, measure(codecs, path, settings), strict=True):
            figures = f"{found.tokens}\t{found.bytes_per_token:.3f}\t{found.tokens_per_word:.3f}"
            rows.append(f"{path}\t{name}\t{figures}")
            if found.unknown:
                notice = f"{path}: {found.unknown:,} tokens of {name} are unknown, and lose text"
                warnings.warn(notice, MorfcoreWarning, stacklevel=1)
    print_lines(rows)
