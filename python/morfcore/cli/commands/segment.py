"""`morfcore segment`."""

from argparse import Namespace

from morfcore import text
from morfcore.cli.options import (
    Parser,
    add_files,
    add_output,
    add_settings,
    encoding_of,
    refuse_overwriting,
)
from morfcore.files import text_output
from morfcore.models.loading import load
from morfcore.parallel import thread_count
from morfcore.words.reader import ReadSettings


def declare(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_files(parser, "text, or one word a line")
    add_output(parser)
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument(
        "--model-encoding", metavar="NAME", help="of a text model, if it differs from --encoding"
    )


def run(arguments: Namespace) -> None:
    refuse_overwriting([arguments.model, *arguments.files], arguments.output)
    encoding, threads = encoding_of(arguments), thread_count(arguments.threads)
    model = load(arguments.model, arguments.model_encoding or encoding)
    with text_output(arguments.output, encoding) as write:
        text.segment_blocks(model, text.read_text(arguments.files, encoding), write, threads)
