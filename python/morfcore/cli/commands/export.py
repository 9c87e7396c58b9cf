"""`morfcore export`."""

from argparse import Namespace

from morfcore.cli.options import Parser, add_output, add_settings, encoding_of, refuse_overwriting
from morfcore.exporting import FORMATS, KALDI_STYLE, export
from morfcore.models.loading import load
from morfcore.words.settings import ReadSettings


def declare(parser: Parser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL")
    add("--to", required=True, choices=FORMATS)
    add_output(parser)
    add(
        "--size", type=int, metavar="N", help="a tokenizer's tokens (default: two a morph, and 261)"
    )
    add("--text", metavar="FILE", help="typical text, to fill --size best; or a text model's words")
    add(
        "--style", metavar="NAME", help=f"of Kaldi's units, as for segment (default: {KALDI_STYLE})"
    )
    add_settings(parser, [ReadSettings], only=["encoding"])


def run(arguments: Namespace) -> None:
    refuse_overwriting([arguments.model, arguments.text], arguments.output)
    model = load(arguments.model, encoding_of(arguments))
    options = {name: getattr(arguments, name) for name in ("size", "text", "style")}
    export(model, arguments.to, arguments.output, encoding=encoding_of(arguments), **options)
