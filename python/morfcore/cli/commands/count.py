"""`morfcore count`: the word list of a text."""

from argparse import Namespace

from morfcore.cli.options import (
    WORD_FILES,
    Parser,
    add_files,
    add_output,
    add_quiet,
    add_settings,
    given_settings,
)
from morfcore.core.console import Console
from morfcore.core.threads import thread_count
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.reader import Reader
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Files
from morfcore.io.writing import text_output
from morfcore.segmenting.word_lists import write_word_list

ABOUT = """
Lists the words of a text with their counts, the most frequent first. It shows what train would
take for words, and train can read the list.
"""
EXAMPLES = """
$ echo "to be or not to be" | morfcore count
2 be
2 to
1 not
1 or
$ morfcore count corpus.txt -o words.txt
"""


def declare(parser: Parser) -> None:
    """Add the files, and the options for reading them."""
    add_files(parser, WORD_FILES)
    add_output(parser)
    add_settings(parser, [ReadSettings])
    add_quiet(parser)


def run(arguments: Namespace) -> None:
    """Count the words, and write them with the most frequent first."""
    refuse_overwriting(arguments.files, arguments.output)
    settings = ReadSettings.pick(given_settings(arguments, [ReadSettings]))
    threads = thread_count(arguments.threads)
    with Console(arguments.quiet) as console, text_output(arguments.output) as write:
        words = Reader(settings, threads, console).read(Files(arguments.files))
        write_word_list(words.sorted(by_count=True), None, write, threads)
