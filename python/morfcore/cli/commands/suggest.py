"""`morfcore suggest`: the words most worth annotating next."""

import csv
import io
import os
from argparse import Namespace

from morfcore.cli.options import (
    WORD_FILES,
    Once,
    Parser,
    add_files,
    add_output,
    add_quiet,
    add_settings,
    encoding_of,
    given_settings,
)
from morfcore.core.console import Console
from morfcore.errors import MorfcoreError
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import PlainReadSettings
from morfcore.io.sources import Files
from morfcore.io.writing import check_writable, text_output
from morfcore.methods.tagging.bayes import SamplerSettings
from morfcore.morphology.suggestions import SuggestSettings, suggest_words

SETTING_GROUPS = [SuggestSettings, PlainReadSettings]

ABOUT = """
Picks the words whose right cuts would teach a model most, and proposes cuts for them. Correct the
file, and give it to train --method crf as --annotations.
"""
EXAMPLES = """
$ morfcore suggest corpus.txt --size 20 -o known.tsv
$ morfcore train corpus.txt --method crf --annotations known.tsv -o crf.morf
"""


def declare(parser: Parser) -> None:
    """Add the files, the annotations so far, and the options for choosing words."""
    add_files(parser, WORD_FILES)
    add_output(parser)
    parser.add_argument(
        "--annotations",
        action=Once,
        metavar="FILE",
        help="the words annotated so far, to learn from and skip",
    )
    add_settings(parser, SETTING_GROUPS)
    add_quiet(parser)
    parser.group("the model that proposes cuts", SamplerSettings.declared)


def run(arguments: Namespace) -> None:
    """Write the words as a gold standard to correct, never over an earlier one."""
    refuse_overwriting([*arguments.files, arguments.annotations], arguments.output)
    check_writable(arguments.output)
    if os.path.isfile(arguments.output) and os.path.getsize(arguments.output):
        raise MorfcoreError(
            f"{arguments.output}: exists, and may hold your corrections; move it first"
        )
    with Console(arguments.quiet) as console:
        files = Files(arguments.files)
        options = given_settings(arguments, SETTING_GROUPS)
        found = suggest_words(files, options, arguments.threads, arguments.annotations, console)
    rows = [(word, " ".join(morphs)) for word, (morphs,) in found.items()]
    text, encoding = "".join(f"{word}\t{cuts}\n" for word, cuts in rows), encoding_of(arguments)
    if os.fspath(arguments.output).lower().endswith(".csv"):
        table = io.StringIO()
        csv.writer(table).writerows(rows)
        # Excel takes a file for UTF-8 only by its byte-order mark.
        text, encoding = table.getvalue(), "utf-8-sig" if encoding == "utf-8" else encoding
    with text_output(arguments.output, encoding) as write:
        write(text.encode("utf-8", "surrogatepass"))
