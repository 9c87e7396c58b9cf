"""`morfcore expand`: new words for a recogniser's vocabulary."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from morfcore.cli.options import (
    COMMON,
    WORD_FILES,
    MoreFiles,
    Parser,
    add_files,
    add_output,
    add_quiet,
    add_settings,
    given_settings,
)
from morfcore.cli.output import print_lines
from morfcore.core.console import Console, say
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.expansion import coverage
from morfcore.expansion.expanding import read_and_expand
from morfcore.expansion.reading import TextSettings, read_text
from morfcore.expansion.recognisers import KALDI_FILES, RecogniserSettings
from morfcore.expansion.table import DEFAULT_METHOD, find_method
from morfcore.expansion.task import ExpansionSettings, NewWords
from morfcore.io.files import STANDARD_STREAM
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.sources import Files
from morfcore.io.writing import check_writable, text_output

HEADER = "     added  vocabulary  type OOV %  token OOV %  type reduction %  token reduction %"
ROW = "{:10}  {:10}  {:10.2f}  {:11.2f}  {:16.2f}  {:17.2f}"
CURVE_POINTS = 200
MODEL_OUTPUTS = ("arpa", "save_model", "extended_arpa")

ABOUT = """
Generates likely words that a text has not shown, for the vocabulary of a speech recogniser. Each
line is a word and its log probability, the best first.
"""
EXAMPLES = """
$ morfcore expand corpus.txt --size 1000 -o new.txt --dev dev.txt
"""
PURPOSES = {
    "mixture": "several models together; the best for most uses",
    "paper": "trigram and rnn together, as first published",
    "trigram": "an n-gram model over morphs",
    "rnn": "a recurrent network over morphs",
    "class": "an n-gram model over classes of morphs",
    "affix": "known stems with other affixes",
    "syllable": "an n-gram model over syllables",
}


def declare(parser: Parser) -> None:
    """Add the command's options, with those of the chosen method."""
    add_files(parser, WORD_FILES)
    add_output(parser)
    method = find_method(parser.add_choice("--method", PURPOSES, DEFAULT_METHOD))
    add_settings(parser, [method.SETTINGS, RecogniserSettings, TextSettings])
    parser.add_argument("--arpa", metavar="FILE", help="save the n-gram model (paper, trigram)")
    parser.add_argument(
        "--dev",
        action=MoreFiles,
        metavar="FILE",
        help="report the out-of-vocabulary rates of this text",
    )
    parser.add_argument("--plot", metavar="FILE", help="draw those rates, as .png, .svg or .pdf")
    parser.add_argument("--json", action="store_true", help="print words and rates as one object")
    add_quiet(parser)
    parser.group_by_choice(method.SETTINGS)
    parser.group(COMMON, ExpansionSettings.declared)
    parser.group("measuring coverage", ["dev", "plot"])
    parser.group("files for a recogniser", [*RecogniserSettings.declared, "arpa"])


def run(arguments: Namespace) -> None:
    """Generate the words, and measure them if there is a development text."""
    refuse_clashes(arguments)
    options = given_settings(
        arguments, [find_method(arguments.method).SETTINGS, RecogniserSettings, TextSettings]
    )
    threads = thread_count(arguments.threads)
    dev = {}
    with Console(arguments.quiet) as console:
        if arguments.dev:
            text = read_text(arguments.dev, TextSettings.pick(options), threads, console)
            dev = coverage.with_letters(text)
        known, new = read_and_expand(
            Files(arguments.files), arguments.method, options, threads, arguments.arpa, console
        )
        console.note(f"{len(new.ranking):,} new words in {console.seconds():.1f} s")
    rates = []
    if dev:
        words = [word for word, _ in new.ranking]
        rates_at = partial(coverage.measure, coverage.with_letters(known), dev, words)
        rates = rates_at(coverage.round_sizes(len(words)))
        if arguments.plot:
            sizes = (len(words) * point // CURVE_POINTS for point in range(CURVE_POINTS + 1))
            coverage.plot({arguments.method: rates_at(sizes)}, arguments.plot)
    print_results(arguments, new, rates)


def refuse_clashes(arguments: Namespace) -> None:
    """Fail before any work if options conflict, or an output cannot be written."""
    named = vars(arguments).get
    inputs = [*arguments.files, *map(named, ["dev", "morphs", "lexicon", "word_arpa"])]
    outputs = list(map(named, ["output", "plot", *MODEL_OUTPUTS]))
    if folder := named("kaldi"):
        outputs += [os.path.join(folder, name) for name in KALDI_FILES]
    refuse_overwriting(inputs, *outputs)
    check_writable(arguments.output)
    if STANDARD_STREAM in arguments.files and STANDARD_STREAM in (arguments.dev or ()):
        raise MorfcoreError("standard input cannot be both the text and --dev")
    if arguments.json and (option := model_on_standard_output(arguments)):
        raise MorfcoreError(f"--json and {option} cannot both use standard output")
    if arguments.plot:
        if not arguments.dev:
            raise MorfcoreError("--plot needs --dev")
        coverage.check_plot(arguments.plot)


def model_on_standard_output(arguments: Namespace) -> str | None:
    """The option that sends a model there, if any does."""
    for name in MODEL_OUTPUTS:
        if vars(arguments).get(name) == STANDARD_STREAM:
            return "--" + name.replace("_", "-")
    return None


def lines_of(new: NewWords) -> Iterator[str]:
    """A word, its log probability, and its best pronunciation if the method gave it any."""
    for word, score in new.ranking:
        if variants := new.pronunciations.get(word):
            yield f"{word}\t{score:.4f}\t{' '.join(max(variants, key=variants.__getitem__))}\n"
        else:
            yield f"{word}\t{score:.4f}\n"


def print_results(arguments: Namespace, new: NewWords, rates: list[coverage.OovRates]) -> None:
    """The rates take standard output when the words and the models leave it free."""
    to_file = arguments.output != STANDARD_STREAM
    if to_file or not arguments.json:
        with text_output(arguments.output) as write:
            write("".join(lines_of(new)).encode())
    if arguments.json:
        summary = {"method": arguments.method, "oov": [row._asdict() for row in rates]}
        if not to_file:
            summary["words"] = new.ranking
        print_lines([json.dumps(summary, ensure_ascii=False)])
    elif rates:
        table = "\n".join([HEADER, *(ROW.format(*row) for row in rates)])
        if to_file and not model_on_standard_output(arguments):
            print_lines([table])
        else:
            say(table)
