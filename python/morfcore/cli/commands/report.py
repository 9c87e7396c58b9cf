"""`morfcore report`: a web page about a model."""

from argparse import Namespace

from morfcore.cli.options import (
    MODEL_FILE,
    MoreFiles,
    Once,
    Parser,
    add_output,
    add_settings,
    encoding_of,
    reading_options,
)
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import SourceSettings
from morfcore.reporting.page import report

ABOUT = """
Writes one web page, which needs no server, that shows a model's morphs and how it cuts words.
"""
EXAMPLES = """
$ morfcore report en.morf -o en.html
$ morfcore report en.morf --gold gold.tsv -o errors.html
"""


def declare(parser: Parser) -> None:
    """Add the model, and the optional gold standard and words."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_FILE)
    add_output(parser)
    parser.add_argument(
        "--gold",
        action=Once,
        metavar="FILE",
        help="add scores and errors against this gold standard",
    )
    parser.add_argument(
        "--words",
        action=MoreFiles,
        metavar="FILE",
        help="text or a word list for examples (default: the gold words)",
    )
    add_settings(parser, [SourceSettings])


def run(arguments: Namespace) -> None:
    """Write the page."""
    refuse_overwriting([arguments.model, arguments.gold, arguments.words], arguments.output)
    report(
        arguments.model,
        arguments.output,
        gold=arguments.gold,
        words=arguments.words,
        encoding=encoding_of(arguments),
        **reading_options(arguments),
    )
