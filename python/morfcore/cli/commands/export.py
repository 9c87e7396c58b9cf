"""`morfcore export`: a model in the format of another program."""

from argparse import Namespace

from morfcore.cli.options import (
    MODEL_FILE,
    Parser,
    add_output,
    add_quiet,
    add_settings,
    encoding_of,
    given_settings,
    named_files,
    reading_options,
)
from morfcore.core.console import Console
from morfcore.exporting.targets import TARGETS, export
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import SourceSettings
from morfcore.tokenizer.trainers.settings import VocabularySettings

ABOUT = """
Writes a model in the format of another program.
"""
EXAMPLES = """
$ morfcore export en.morf --to transformers -o en-tokenizer
$ morfcore export en.morf --to kaldi --words corpus.txt -o dict
"""


def declare(parser: Parser) -> None:
    """Add the model, and the options of the chosen format."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_FILE)
    add_output(parser, "the file or folder")
    purposes = {name: target.purpose for name, target in TARGETS.items()}
    format_settings = TARGETS[parser.add_choice("--to", purposes)].settings
    parser.group_by_choice(format_settings)
    add_settings(parser, [format_settings])
    if "words" in format_settings.declared:
        add_settings(parser, [SourceSettings])
    else:
        add_settings(parser, [SourceSettings], only=["encoding"])
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Write the model; also say how many tokens or units it has, if it is made of those."""
    groups = [TARGETS[arguments.to].settings]
    output = arguments.output
    refuse_overwriting([arguments.model, *named_files(arguments, groups).values()], output)
    options = given_settings(arguments, groups) | reading_options(arguments)
    size = export(arguments.model, arguments.to, output, encoding=encoding_of(arguments), **options)
    if VocabularySettings in groups and output != STANDARD_STREAM:
        summary = f"{output}: {size:,} tokens"
        if "vocab_size" not in options:
            summary += "; --vocab-size N --words FILE gives exactly N"
        Console(arguments.quiet).note(summary)
    elif arguments.to == "kaldi" and output != STANDARD_STREAM:
        summary = f"{output}: {size:,} units"
        if "words" in options and "lexicon" not in options:
            summary += ", with their letters for phones"
        Console(arguments.quiet).note(summary)
