"""`morfcore count`."""

from argparse import Namespace

from morfcore.cli.console import Console
from morfcore.cli.options import (
    WORD_FILES,
    Parser,
    add_files,
    add_output,
    add_quiet,
    add_settings,
    given,
    refuse_overwriting,
)
from morfcore.files import text_output
from morfcore.models import morfessor_text
from morfcore.parallel import thread_count
from morfcore.training import read_words
from morfcore.words.reader import Files
from morfcore.words.settings import ReadSettings


def declare(parser: Parser) -> None:
    add_files(parser, WORD_FILES)
    add_output(parser)
    add_settings(parser, [ReadSettings])
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    refuse_overwriting(arguments.files, arguments.output)
    options, threads = given(arguments, [ReadSettings]), thread_count(arguments.threads)
    with Console(arguments.quiet) as console, text_output(arguments.output) as write:
        words = read_words(Files(arguments.files), options, threads, console)
        morfessor_text.write(words.sorted(by_count=True), None, write, threads)
