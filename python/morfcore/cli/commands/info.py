"""`morfcore info`: a model's method, settings and training."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from morfcore.cli.options import MODEL_FILE, Parser, add_settings, encoding_of
from morfcore.cli.output import print_lines
from morfcore.io.settings import ReadSettings
from morfcore.models.loading import as_model
from morfcore.orthography.definition import in_plain_words

ABOUT = """
Prints a model's method, size and settings, and what it was trained on.
"""
EXAMPLES = """
$ morfcore info en.morf
$ morfcore info en.morf --json
"""
# Only --json gives these: the course of training, and the workings of a model's decoder.
INTERNAL = ("epoch_bits", "decoding", "restoring")
CUT_RULES = ("force_cuts", "forbid_cuts", "smoothing")  # settings that the decoder holds


def declare(parser: Parser) -> None:
    """Add the model and --json."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_FILE)
    add_settings(parser, [ReadSettings], only=["encoding"])
    parser.add_argument("--json", action="store_true", help="print a JSON object")


def run(arguments: Namespace) -> None:
    """Print what the model says of itself."""
    model = as_model(arguments.model, encoding_of(arguments))
    facts = model.info()
    if arguments.json:
        print_lines([json.dumps(facts, indent=2)])
        return
    decoding = facts.get("decoding", {})
    rules = {name: decoding[name] for name in CUT_RULES if decoding.get(name)}
    facts["text"] = in_plain_words(model.orthography)
    facts["settings"] = facts.get("settings", {}) | rules
    print_lines(_outline(facts))


def _outline(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    """A line for each fact that is not empty, with nested ones indented."""
    for name, value in facts.items():
        if name in INTERNAL or value in (None, "", [], {}):
            continue
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from _outline(value, indent + "  ")
        elif isinstance(value, bool):
            yield f"{indent}{name}: {'yes' if value else 'no'}"
        else:
            yield f"{indent}{name}: {value}"
