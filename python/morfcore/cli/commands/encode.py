"""`morfcore encode`: a corpus, as the ids of a tokenizer."""

from argparse import Namespace

from morfcore.cli.options import TEXT_FILES, Parser, add_files, add_quiet, add_settings
from morfcore.core.console import Console
from morfcore.core.threads import thread_count
from morfcore.tokenizer.corpora import EncodeJob, EncodeSettings
from morfcore.tokenizer.formats.id_files import offsets_path
from morfcore.tokenizer.interface import codec_of

ABOUT = """
Turns a corpus into one NumPy array of a tokenizer's ids, to train a language model on.
"""
EXAMPLES = """
$ morfcore encode my-tokenizer corpus.txt -o ids.npy --end-token "</s>"
"""


def declare(parser: Parser) -> None:
    """Add the tokenizer, the files, and what a document is."""
    parser.add_argument(
        "tokenizer", metavar="TOKENIZER", help="a tokenizer's folder or file, or a model"
    )
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="IDS.npy",
        help="the ids; IDS.offsets.npy tells where each document starts",
    )
    add_files(parser, TEXT_FILES)
    parser.add_argument(
        "--no-template", action="store_true", help="leave out the tokens of the template, if any"
    )
    add_settings(parser, [EncodeSettings])
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Write the ids and the offsets, and sum them up in one line."""
    settings, output = EncodeSettings.pick(vars(arguments)), arguments.output
    with Console(arguments.quiet) as console:
        job = EncodeJob(codec_of(arguments.tokenizer), settings, not arguments.no_template)
        ids, offsets = job.run(arguments.files, output, thread_count(arguments.threads), console)
        console.note(
            f"{output}: {len(ids):,} ids of type {ids.dtype};"
            f" {offsets_path(output)}: {len(offsets) - 1:,} documents"
        )
