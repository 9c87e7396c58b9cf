"""`morfcore train`: a model, learnt from words."""

from argparse import Namespace

from morfcore.cli.options import (
    WORD_FILES,
    Parser,
    add_files,
    add_quiet,
    add_settings,
    given_settings,
    named_files,
)
from morfcore.core.console import Console
from morfcore.core.writing import check_writable
from morfcore.corpus.overwriting import refuse_overwriting
from morfcore.corpus.reader import Files
from morfcore.methods.table import DEFAULT_METHOD, METHODS, find_method
from morfcore.methods.training import setting_groups, train_model


def declare(parser: Parser) -> None:
    """Add the files, and the options of the chosen method."""
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model to write")
    add_files(parser, WORD_FILES)
    method = parser.add_choice("--method", METHODS, DEFAULT_METHOD)
    add_settings(parser, setting_groups(find_method(method)))
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Train and save the model, and sum it up in one line."""
    groups = setting_groups(find_method(arguments.method))
    options = given_settings(arguments, groups)
    inputs = named_files(arguments, groups)
    segmentation = inputs.pop("segmentation", None)  # the one setting that names an output
    refuse_overwriting([*arguments.files, *inputs.values()], arguments.output, segmentation)
    check_writable(arguments.output)
    with Console(arguments.quiet) as console:
        model = train_model(
            Files(arguments.files),
            arguments.method,
            options,
            arguments.threads,
            console,
            arguments.output,
        )
        training = model.info()["training"]
        summary = f"{arguments.output}: {len(model):,} morphs from {training['words']:,} word types"
        if "bits" in training:
            summary += f", {training['bits']:,.0f} bits"
        console.note(f"{summary}, in {console.seconds():.1f} s")
