"""`morfcore train`."""

from argparse import Namespace

from morfcore.cli.console import Console
from morfcore.cli.options import (
    WORD_FILES,
    Parser,
    add_files,
    add_quiet,
    add_settings,
    given,
    refuse_overwriting,
)
from morfcore.files import check_writable
from morfcore.methods import DEFAULT_METHOD, METHODS, find_method
from morfcore.training import train_model
from morfcore.words.reader import Files, ReadSettings


def declare(parser: Parser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model to write")
    add_files(parser, WORD_FILES)
    method = parser.add_choice("--method", METHODS, DEFAULT_METHOD)
    parser.add_argument(
        "--segmentation", metavar="FILE", help="also write the training words as 'count m1 + m2'"
    )
    parser.add_argument(
        "--annotations", metavar="FILE", help="words with their right morphs, to learn from"
    )
    add_settings(parser, [find_method(method).SETTINGS, ReadSettings])
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    refuse_overwriting(
        [*arguments.files, arguments.annotations or "-"], arguments.output, arguments.segmentation
    )
    check_writable(arguments.output)
    with Console(arguments.quiet) as console:
        model = train_model(
            Files(arguments.files),
            arguments.method,
            given(arguments, [find_method(arguments.method).SETTINGS, ReadSettings]),
            arguments.threads,
            arguments.annotations,
            arguments.segmentation,
            console,
        )
        model.save(arguments.output)
        training = model.info()["training"]
        bits = f", {training['bits']:,.0f} bits" if "bits" in training else ""
        console.note(
            f"{arguments.output}: {len(model):,} morphs from {training['words']:,} word types"
            f"{bits}, in {console.seconds():.1f} s"
        )
