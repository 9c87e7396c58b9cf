"""`morfcore tokenizer`: a subword tokenizer, learnt from running text."""

from argparse import Namespace

from morfcore.cli.options import (
    TEXT_FILES,
    Parser,
    add_files,
    add_quiet,
    add_settings,
    given_settings,
)
from morfcore.core.console import Console
from morfcore.errors import MorfcoreError
from morfcore.io.sources import Files
from morfcore.tokenizer.trainers.settings import TokenizerSettings
from morfcore.tokenizer.trainers.training import SETTING_GROUPS, train_files

ABOUT = """
Learns a subword tokenizer whose cuts follow the morphs, and writes a folder that Hugging Face
transformers opens.
"""
EXAMPLES = """
$ morfcore tokenizer corpus.txt -o my-tokenizer --vocab-size 1000
$ morfcore tokenizer corpus.txt -o my-bpe --vocab-size 1000 --type bpe
"""


def declare(parser: Parser) -> None:
    """Add the files, the folder and the settings."""
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    add_files(parser, TEXT_FILES)
    add_settings(parser, SETTING_GROUPS)
    add_quiet(parser)
    parser.group("following the morphs", ["morphs", "morph_weight"])
    parser.group("mixing files", ["weights", "temperature"])
    roles = [f"{role}_token" for role in ("unk", "bos", "eos", "pad", "mask")]
    parser.group("special tokens", ["special_tokens", *roles])
    parser.group("the model's input", ["template", "chat_template", "max_length"])
    parser.group(
        "characters",
        ["normalize", "single_digits", "prefix_space", "character_coverage", "no_bytes"],
    )


def run(arguments: Namespace) -> None:
    """Train and save the tokenizer, and sum it up in one line."""
    options = given_settings(arguments, SETTING_GROUPS)
    try:
        options["weights"] = [float(weight) for weight in options.get("weights", ())]
    except ValueError:
        raise MorfcoreError("weights must be numbers, one for each file") from None
    size, output = TokenizerSettings.pick(options).vocab_size, arguments.output
    with Console(arguments.quiet) as console:
        train_files(Files(arguments.files), output, options, arguments.threads, console)
        console.note(f"{output}: {size:,} tokens in {console.seconds():.1f} s")
