"""`morfcore info`: a model's method, settings and training."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from morfcore.cli.options import MODEL_FILE, Parser, add_settings, encoding_of
from morfcore.cli.output import print_lines
from morfcore.corpus.settings import ReadSettings
from morfcore.formats.opening import as_model

ABOUT = """
Prints a model's method, size and settings, and what it was trained on.
"""
EXAMPLES = """
$ morfcore info en.morf
$ morfcore info en.morf --json
"""


def declare(parser: Parser) -> None:
    """Add the model and --json."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_FILE)
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument("--json", action="store_true", help="print a JSON object")


def run(arguments: Namespace) -> None:
    """Print what the model says of itself."""
    facts = as_model(arguments.model, encoding_of(arguments)).info()
    if arguments.json:
        print_lines([json.dumps(facts, indent=2)])
    else:
        print_lines(_outline(facts))


def _outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    """A line for each fact, with nested ones indented."""
    for name, value in facts.items():
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        elif value is not None:
            yield f"{indent}{name}: {value}"
