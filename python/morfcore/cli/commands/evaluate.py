"""`morfcore evaluate`: scores boundaries, morphemes, or an interlinear text that was filled in."""

import json
import os
from argparse import Namespace
from typing import Any

from morfcore.cli.options import (
    FileNames,
    MoreFiles,
    Parser,
    add_settings,
    encoding_of,
    reading_options,
)
from morfcore.cli.output import print_lines
from morfcore.errors import MorfcoreError
from morfcore.evaluation.measures import MEASURES, TEXT_MEASURE, Evaluation, text_evaluation
from morfcore.evaluation.texts import TextEvaluation
from morfcore.io.gold.boundaries import Cuts
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import SourceSettings

# The heading of each figure, in the order of the table. Its length is the column's width.
HEADINGS = {
    "precision": "precision",
    "recall": "recall",
    "f": "     F",
    "words": "  words",
    "exact": " exact",
    "distance": "distance",
    "p": "     p",
    "morphemes": "morphemes",
    "glossed": "glossed",
    "glosses": "glosses",
    "group": " group",
}

ABOUT = """
Scores models, or files of segmented words, against words whose right morphs are known. A line of
the gold standard is a word, a tab and its morphs, such as "walk ed".
"""
EXAMPLES = """
$ morfcore evaluate gold.tsv en.morf
$ morfcore evaluate gold.tsv en.morf small.morf --significance
"""


def declare(parser: Parser) -> None:
    """Add the gold standard, the systems to score, the measure, and the words to weigh by."""
    parser.add_argument(
        "gold", metavar="GOLD", help="lines of 'word<TAB>m1 m2'; commas part alternatives"
    )
    parser.add_argument(
        "systems", nargs="+", action=FileNames, metavar="SYSTEM", help="models or segmentations"
    )
    parser.add_argument(
        "--measure",
        choices=(*MEASURES, TEXT_MEASURE),
        default=MEASURES[0],
        metavar="|".join((*MEASURES, TEXT_MEASURE)),
        help="boundaries (default); Hutmegs' fuzzy ones; SIGMORPHON's F and edit distance;"
        " or the running words of interlinear text with the right morphemes and glosses",
    )
    parser.add_argument(
        "--seen",
        metavar="FILE",
        help="for glosses: the annotations or their model, to score their words apart",
    )
    parser.add_argument(
        "--significance",
        action="store_true",
        help="add the p-value of each further system's difference from the first",
    )
    parser.add_argument(
        "--morphoeval",
        metavar="DIR",
        help="also write gold.txt, 1.txt, 2.txt and so on for morphoeval's EMMA and CoMMA",
    )
    parser.add_argument(
        "--words",
        action=MoreFiles,
        metavar="FILE",
        help="text or a word list, by whose counts to weigh the words",
    )
    add_settings(parser, [SourceSettings])
    parser.add_argument("--json", action="store_true", help="print a list of JSON objects")


def run(arguments: Namespace) -> None:
    """Score each system, and print a row or a JSON object for it."""
    if arguments.significance and len(arguments.systems) < 2:
        raise MorfcoreError("--significance needs two or more systems")
    reading = encoding_of(arguments), reading_options(arguments)
    task = arguments.gold, arguments.measure, arguments.words
    if texts := text_evaluation(*task, arguments.seen, *reading):
        rows = _text_rows(arguments, texts)
    else:
        rows = _word_rows(arguments, Evaluation(*task, *reading))
    if arguments.json:
        print_lines([json.dumps(rows, indent=2)])
    else:
        keys = [key for key in HEADINGS if key in rows[0]]
        lines = ([*(_cell(key, row[key]) for key in keys), row["name"]] for row in rows)
        print_lines(map("  ".join, [[HEADINGS[key] for key in keys], *lines]))


def _text_rows(arguments: Namespace, evaluation: TextEvaluation) -> list[dict[str, Any]]:
    if arguments.significance or arguments.morphoeval is not None:
        raise MorfcoreError("--significance and --morphoeval do not apply to the measure glosses")
    return [
        {"name": name, "group": group, **accuracy._asdict()}
        for name in arguments.systems
        for group, accuracy in evaluation.score(name)._asdict().items()
        if accuracy is not None
    ]


def _word_rows(arguments: Namespace, evaluation: Evaluation) -> list[dict[str, Any]]:
    predictions = [evaluation.predict(name) for name in arguments.systems]
    rows: list[dict[str, Any]] = []
    for name, predicted in zip(arguments.systems, predictions, strict=True):
        scores = evaluation.score(predicted)
        row = {"name": name, **scores._asdict(), "exact": scores.exact}
        if arguments.significance:
            row["p"] = evaluation.p_value(predictions[0], predicted) if rows else None
        rows.append(row)
    if arguments.morphoeval is not None:
        _write_for_morphoeval(arguments, evaluation, predictions)
    return rows


def _cell(key: str, value: float | str | None) -> str:
    text = "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
    return text.rjust(len(HEADINGS[key]))


def _write_for_morphoeval(
    arguments: Namespace, evaluation: Evaluation, predictions: list[Cuts]
) -> None:
    names = ["gold", *range(1, len(predictions) + 1)]
    paths = [os.path.join(arguments.morphoeval, f"{name}.txt") for name in names]
    for path in paths:
        refuse_overwriting([arguments.gold, *arguments.systems, *(arguments.words or ())], path)
    os.makedirs(arguments.morphoeval, exist_ok=True)
    for path, predicted in zip(paths, [None, *predictions], strict=True):
        evaluation.write_for_morphoeval(path, predicted)
