"""The native commands.

Each is a module of its name, in which `declare(parser)` adds its arguments and `run(arguments)`
carries it out. To add one, write that module and list it in `COMMANDS`.
"""

from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from morfcore.cli.options import Parser
from morfcore.version import __version__

COMMANDS = {
    "train": "learn a model from word lists or text",
    "segment": "cut the words of a text into morphs",
    "join": "put the text that segment cut together again",
    "tokenizer": "learn a subword tokenizer from running text",
    "encode": "turn a corpus into a tokenizer's ids",
    "decode": "turn those ids back into text",
    "compare": "count the tokens that tokenizers need for some texts",
    "count": "list words as 'count word', the most frequent first",
    "evaluate": "score morph boundaries against a gold standard",
    "expand": "generate words that a text has not shown yet",
    "info": "describe a model",
    "report": "write a web page about a model",
    "export": "write a model for Hugging Face, SentencePiece, Morfessor or Kaldi",
    "paradigms": "list sets of suffixes with their stems, best first",
    "affixes": "list suffixes and prefixes with scores and examples",
    "suggest": "pick the words most worth annotating next, with proposed cuts",
}


def run(arguments: Sequence[str]) -> None:
    """Run the command that the first argument names. No other command is imported."""
    name, *rest = arguments or ["--help"]
    if name not in COMMANDS:
        _answer_without_command(name)
        return
    command = import_module(f"{__name__}.{name}")
    parser = Parser(f"morfcore {name}", rest, description=COMMANDS[name])
    command.declare(parser)
    command.run(parser.parse())


def _answer_without_command(argument: str) -> None:
    """Print the help or the version, or refuse an unknown command."""
    parser = Parser(
        "morfcore",
        [argument],
        description="Learns how words split into morphs.",
        epilog="`morfcore -data FILE ...` takes the flags of Morfessor 1.0; -help lists them."
        " `morfcore morfessor`, `morfessor-train`, `morfessor-segment` and `morfessor-evaluate`"
        " take those of Morfessor 2.0.",
    )
    parser.add_argument("--version", action="version", version=f"morfcore {__version__}")
    listing = parser.add_subparsers(metavar="COMMAND", required=True, parser_class=ArgumentParser)
    for name, help in COMMANDS.items():
        listing.add_parser(name, help=help)
    parser.parse_args([argument])
