"""Refusing flags of Morfessor 2.0's commands that have no effect, or misread or lose a file."""

import re
from argparse import Namespace
from collections.abc import Iterator

from morfcore.errors import MorfcoreError
from morfcore.io.columns import SeveralColumns
from morfcore.io.files import Block, with_plain_newlines
from morfcore.io.grid import first_lines, most
from morfcore.io.inputs import Input, Use
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.plain import find_list
from morfcore.io.refusals import kind_of_analyses
from morfcore.io.settings import SourceSettings
from morfcore.io.word_lists import ListLayout
from morfcore.io.writing import check_writable
from morfcore.morfessor.exception import ArgumentException
from morfcore.morfessor.flags import DEFAULTS

ODD_ROW = r"\s*(?:(?!\d+\s)[^#\s]\S*|\d+(?:[^\S\t]\d{3})+)\s+\S"  # as `1e+05 talo` or `1 234 talo`
CONVERTS = "`morfcore count` converts it"
POSITIVE = {
    "nbest": "--nbest",
    "viterbimaxlen": "--viterbi-maxlen",
    "morphlength": "--morph-length",
    "morphtypes": "--num-morph-types",
}
NOT_NEGATIVE = {
    "annotationweight": "-W",
    "viterbismooth": "--viterbi-smoothing",
    "maxepochs": "--max-epochs",
}


def check_arguments(args: Namespace) -> None:
    """Raise the first fault in the options of `morfessor`, before any work is done."""
    faults = [*_conflicts(args), *_bad_values(args)]
    if faults:
        raise ArgumentException(faults[0])
    inputs = [*args.trainfiles, *args.testfiles, args.annofile, args.develfile, args.goldstandard]
    models = [args.savefile, args.savereduced, args.savesegfile]
    for path in filter(None, [*models, args.lexfile, args.outfile, args.log_file]):
        check_writable(path)
        # A model may be saved over the one that it started from.
        loaded = [] if path in models else [args.loadfile, args.loadsegfile]
        refuse_overwriting([*inputs, *loaded], path)


def check_evaluation_arguments(args: Namespace) -> None:
    """Raise the first fault in the options of `morfessor-evaluate`."""
    systems = [*args.models, *args.test_segmentations]
    if not systems:
        raise ArgumentException("there is no model or segmentation to evaluate")
    refuse_overwriting([*args.goldstandard, *systems], args.log_file)


def check_training_file(args: Namespace, start: Block, name: str) -> None:
    """Refuse a file of the wrong kind. Morfessor would train on its numbers, titles and quotes."""
    file = Input(name, [start.text], SourceSettings(), Use.WORDS)
    head = next(with_plain_newlines([start])).text
    lines = [line.strip() for _, line in first_lines(head)]
    if file.format.name in ("json", "jsonl"):
        raise MorfcoreError(f"{name}: this is {file.format.description}; {CONVERTS}")
    if not args.separator and (kind := kind_of_analyses(lines)):
        raise MorfcoreError(f"{name}: this is {kind}, not a word list or text")
    try:
        table = file.read().layout if file.format.name in ("csv", "tsv") else None
        table = table or find_list(head, file)
    except SeveralColumns:
        raise MorfcoreError(f"{name}: this is a table of several columns; {CONVERTS}") from None
    except MorfcoreError:
        return  # a list with a bad row, which Morfessor's own reader refuses or accepts
    if table is None:
        if args.list and not args.separator and most(len(line.split()) > 3 for line in lines):
            raise MorfcoreError(f"{name}: this is running text; leave out --traindata-list")
    elif table.count_column is not None and not args.list:
        raise MorfcoreError(f"{name}: this is a list with counts; pass --traindata-list")
    elif table.count_column is not None:
        _check_counted_list(table, lines, name)


def _check_counted_list(table: ListLayout, lines: list[str], name: str) -> None:
    """Morfessor's lists have a whole number, white space and a word on each line, and no more."""
    columns = (table.columns, table.count_column, table.word_column)
    count_then_word = table.separator in (" ", "\t") and columns == (2, 0, 1)
    odd_rows = [line for line in lines if re.match(ODD_ROW, line)]
    if count_then_word and not (odd_rows or table.header or table.titles or table.quotes):
        return
    kind = table.describe()
    if count_then_word and table.quotes:
        kind += ", in quotes"
    if odd_rows:
        kind += f", such as {odd_rows[0][:30]!r}"
    raise MorfcoreError(f"{name}: this is a {kind}; {CONVERTS}")


def _conflicts(args: Namespace) -> Iterator[str]:
    mode, files = args.trainmode, args.trainfiles
    tuners = sum(value is not None for value in (args.develfile, args.morphlength, args.morphtypes))
    trains = mode == "batch" or (files and mode not in ("none", "init"))
    whole_lists = args.list or args.freqthreshold > 1
    if not (args.loadfile or args.loadsegfile or files):
        yield "there is no model to load and no file to train on"
    if tuners > 1:
        yield "-D, --morph-length and --num-morph-types exclude each other"
    if files and mode in ("none", "batch"):
        yield f"the mode {mode} reads no training files"
    if (tuners or args.fullretrain) and not trains:
        yield "tuning and --full-retrain need training"
    if mode.startswith("online") and whole_lists:
        yield "online training reads text, so --traindata-list and --batch-minfreq do not apply"
    if not files and (whole_lists or args.splitprob or args.dampening != DEFAULTS["dampening"]):
        yield "-R, -d, --batch-minfreq and --traindata-list need training files"
    if not mode.startswith("online") and args.epochinterval != DEFAULTS["epochinterval"]:
        yield "--online-epochint needs an online mode"
    if args.annotationweight is not None and not args.annofile:
        yield "-W applies only together with -A"


def _bad_values(args: Namespace) -> Iterator[str]:
    for dest, flag in (POSITIVE | NOT_NEGATIVE).items():
        value = getattr(args, dest)
        if value is not None and not (0 < value < 1e9 or (value == 0 and dest in NOT_NEGATIVE)):
            yield f"{flag} is out of range: {value}"
    if not 0 <= (args.splitprob or 0) <= 1:
        yield "-R must be a probability"
    for pattern in filter(None, (args.separator, args.cseparator)):
        try:
            re.compile(pattern)
        except re.error as fault:
            yield f"the separator {pattern!r} is no regular expression: {fault}"
