"""The native commands."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from morfcore import api, evaluation, text
from morfcore.cli.console import Console
from morfcore.cli.options import Parser, add_settings, given, refuse_overwriting
from morfcore.files import STANDARD_STREAM, check_writable, text_output
from morfcore.methods import DEFAULT_METHOD, METHODS
from morfcore.models import morfessor_text
from morfcore.models.loading import load
from morfcore.parallel import thread_count
from morfcore.training import read_words, train_model
from morfcore.version import __version__
from morfcore.words.reader import Files, ReadSettings

TRAIN_SETTINGS = [*(method.settings for method in METHODS.values()), ReadSettings]
WORD_FILES = "word lists, running text, or wordfreq:LANGUAGE; .gz, .bz2 and .xz too"


def add_files(parser: ArgumentParser, help: str) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        default=[STANDARD_STREAM],
        metavar="FILE",
        help=f"{help} (default: standard input)",
    )
    parser.add_argument("--threads", type=int, metavar="N", help="default: the cores, at most 8")


def add_output(parser: ArgumentParser) -> None:
    help = "default: standard output"
    parser.add_argument("-o", "--output", default=STANDARD_STREAM, metavar="FILE", help=help)


def add_quiet(parser: ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress or summary")


def encoding_of(arguments: Namespace) -> str:
    return ReadSettings.pick(vars(arguments)).encoding


def show(lines: Sequence[str]) -> None:
    with text_output(STANDARD_STREAM, errors="backslashreplace") as write:
        write("".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))


def declare_train(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model to write")
    add_files(parser, WORD_FILES)
    parser.add_argument(
        "--method", choices=METHODS, default=DEFAULT_METHOD, help=f"default: {DEFAULT_METHOD}"
    )
    parser.add_argument(
        "--segmentation", metavar="FILE", help="also write the training words as 'count m1 + m2'"
    )
    add_settings(parser, TRAIN_SETTINGS)
    add_quiet(parser)


def train(arguments: Namespace) -> None:
    refuse_overwriting(arguments.files, arguments.output, arguments.segmentation)
    check_writable(arguments.output)
    with Console(arguments.quiet) as console:
        model = train_model(
            Files(arguments.files),
            arguments.method,
            given(arguments, TRAIN_SETTINGS),
            arguments.threads,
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


def declare_segment(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_files(parser, "text, or one word a line")
    add_output(parser)
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument(
        "--model-encoding", metavar="NAME", help="of a text model, if it differs from --encoding"
    )


def segment(arguments: Namespace) -> None:
    refuse_overwriting([arguments.model, *arguments.files], arguments.output)
    encoding, threads = encoding_of(arguments), thread_count(arguments.threads)
    model = load(arguments.model, arguments.model_encoding or encoding)
    with text_output(arguments.output, encoding) as write:
        text.segment_blocks(model, text.read_text(arguments.files, encoding), write, threads)


def declare_count(parser: ArgumentParser) -> None:
    add_files(parser, WORD_FILES)
    add_output(parser)
    add_settings(parser, [ReadSettings])
    add_quiet(parser)


def count(arguments: Namespace) -> None:
    refuse_overwriting(arguments.files, arguments.output)
    options, threads = given(arguments, [ReadSettings]), thread_count(arguments.threads)
    with Console(arguments.quiet) as console, text_output(arguments.output) as write:
        words = read_words(Files(arguments.files), options, threads, console)
        morfessor_text.write(words.sorted(by_count=True), None, write, threads)


def declare_evaluate(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="lines of 'word<TAB>m1 m2, m1 m2 m3'")
    parser.add_argument("systems", nargs="+", metavar="MODEL_OR_SEGMENTATION")
    parser.add_argument(
        "--tokens", metavar="FILE", help="weigh each word by its count in this word list or text"
    )
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument("--json", action="store_true", help="print a list of JSON objects")


def evaluate(arguments: Namespace) -> None:
    encoding = encoding_of(arguments)
    gold = evaluation.read_gold(arguments.gold, encoding)
    weights = api.count(arguments.tokens, encoding=encoding) if arguments.tokens else None
    results = [
        (name, evaluation.score(gold, evaluation.predict(gold, name, encoding), weights))
        for name in arguments.systems
    ]
    if arguments.json:
        show([json.dumps([{"name": name, **row._asdict()} for name, row in results], indent=2)])
    else:
        rows = [f"{p:9.4f}  {r:6.4f}  {f:6.4f}  {n:7}  {name}" for name, (p, r, f, n) in results]
        show(["precision  recall       F    words", *rows])


def declare_info(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL")
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument("--json", action="store_true", help="print a JSON object")


def info(arguments: Namespace) -> None:
    facts = load(arguments.model, encoding_of(arguments)).info()
    show([json.dumps(facts, indent=2)] if arguments.json else list(outline(facts)))


def outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from outline(value, indent + "  ")
        elif value is not None:
            yield f"{indent}{name}: {value}"


class Command(NamedTuple):
    help: str
    declare: Callable[[ArgumentParser], None]
    run: Callable[[Namespace], None]


COMMANDS = {
    "train": Command("learn a model from word lists or text", declare_train, train),
    "segment": Command("cut the words of a text into morphs", declare_segment, segment),
    "count": Command("list words as 'count word', the most frequent first", declare_count, count),
    "evaluate": Command("score morph boundaries against a gold standard", declare_evaluate, evaluate),
    "info": Command("describe a model", declare_info, info),
}


def run(arguments: Sequence[str]) -> None:
    if arguments and arguments[0] in COMMANDS:
        command = COMMANDS[arguments[0]]
        parser = Parser(f"morfcore {arguments[0]}", description=command.help, allow_abbrev=False)
        command.declare(parser)
        command.run(parser.parse_intermixed_args(arguments[1:]))
        return
    parser = Parser(
        "morfcore",
        description="Learns how words split into morphs.",
        epilog="`morfcore -data FILE ...` takes the flags of Morfessor 1.0; -help lists them.",
    )
    parser.add_argument("--version", action="version", version=f"morfcore {__version__}")
    listing = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        listing.add_parser(name, help=command.help)
    parser.parse_args(arguments or ["--help"])
