"""The native commands.

Each is a module of its name, in which `declare(parser)` adds its arguments and `run(arguments)`
carries it out. `ABOUT` and `EXAMPLES` open its help; the tests run the examples in the order of
`COMMANDS`. To add a command, write that module and list it in `GROUPS`.
"""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from morfcore.cli.options import Parser
from morfcore.cli.output import print_lines
from morfcore.version import __version__

GROUPS = {
    "morphs": {
        "train": "learn a model from word lists or text",
        "segment": "cut the words of a text into morphs",
        "join": "put the text that segment cut together again",
        "count": "list words as 'count word', the most frequent first",
        "evaluate": "score morph boundaries against a gold standard",
        "info": "describe a model",
        "export": "write a model for Hugging Face, SentencePiece, Morfessor or Kaldi",
    },
    "tokenizers": {
        "tokenizer": "learn a subword tokenizer from running text",
        "encode": "turn a corpus into a tokenizer's ids",
        "decode": "turn those ids back into text",
        "compare": "count the tokens that tokenizers need for some texts",
    },
    "morphology": {
        "paradigms": "list sets of suffixes with their stems, best first",
        "affixes": "list suffixes and prefixes with scores and examples",
        "suggest": "pick the words most worth annotating next, with proposed cuts",
        "report": "write a web page about a model",
    },
    "speech": {"expand": "generate words that a text has not shown yet"},
}
COMMANDS = [name for commands in GROUPS.values() for name in commands]
FROM_MORFESSOR = {
    "morfessor": "Morfessor 2.0's script of this name, with its flags",
    "morfessor-train": "the same, for training",
    "morfessor-segment": "the same, for segmenting",
    "morfessor-evaluate": "the same, for scoring",
    "-data FILE": "Morfessor 1.0's flags; -help lists them",
}
HELP_FLAGS = ("-h", "--help")
VERSION_FLAGS = ("-v", "-V", "--version")

ABOUT = "morfcore learns from raw words, in any language, how they split into morphs."
EXAMPLES = """
$ morfcore train wordfreq:en -o en.morf  # or your own text or word list
$ echo "the unhappiness of repainting" | morfcore segment en.morf
the un@@ happi@@ ness of re@@ paint@@ ing
"""


def run(arguments: Sequence[str]) -> None:
    """Run the command that the first argument names. No other command is imported."""
    name, *rest = arguments or ["--help"]
    if name in ("help", *HELP_FLAGS):  # perhaps before a command
        name, *rest = [*(word for word in rest[:1] if word in COMMANDS), "--help"]
    if name not in COMMANDS:
        _answer_without_command(name, rest)
        return
    command, parser = load(name, rest)
    flags = rest[: rest.index("--")] if "--" in rest else rest
    if any(flag in flags for flag in HELP_FLAGS):
        from morfcore.cli.help import command_help

        print_lines(command_help(parser, command.ABOUT, command.EXAMPLES))
    else:
        command.run(parser.parse())


def load(name: str, arguments: Sequence[str]) -> tuple[ModuleType, Parser]:
    """A command's module, and the parser of these arguments."""
    command = import_module(f"{__package__}.{name}")
    # Without a usage, argparse would lay one out on every run.
    parser = Parser(f"morfcore {name}", arguments, add_help=False, usage="")
    command.declare(parser)
    return command, parser


def refuse_late_command(arguments: Sequence[str]) -> None:
    """Refuse a command line that has a flag before its command."""
    if command := next((word for word in arguments if word in COMMANDS), None):
        example = f"morfcore {command} {arguments[0]} ..."
        Parser("morfcore", []).error(f"the command comes first, as in: {example}")


def _answer_without_command(argument: str, rest: Sequence[str]) -> None:
    """Print the help or the version, or refuse an unknown flag or command."""
    if argument in VERSION_FLAGS:
        print_lines([f"morfcore {__version__}"])
    elif argument == "--help":
        from morfcore.cli.help import lay_out

        more = {"COMMAND --help": "a command's examples and options", "--version": "the version"}
        tables = GROUPS | {"coming from Morfessor": FROM_MORFESSOR, "more": more}
        print_lines(lay_out("morfcore COMMAND [ARGUMENTS]", ABOUT, EXAMPLES, tables.items()))
    elif argument.startswith("-"):
        refuse_late_command([argument, *rest])
        Parser("morfcore", []).error(f"{argument} is not accepted")
    else:
        from difflib import get_close_matches

        near = get_close_matches(argument, [*COMMANDS, *FROM_MORFESSOR], n=1)
        hint = f"; did you mean {near[0]}?" if near else ""
        Parser("morfcore", []).error(f"there is no command {argument!r}{hint}")
