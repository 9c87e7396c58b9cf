"""What the commands `paradigms` and `affixes` share."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

from morfcore.cli.options import (
    COMMON,
    WORD_FILES,
    Parser,
    add_files,
    add_output,
    add_quiet,
    add_settings,
    given_settings,
)
from morfcore.core.console import Console
from morfcore.io.overwriting import refuse_overwriting
from morfcore.io.settings import PlainReadSettings
from morfcore.io.sources import Files
from morfcore.io.writing import text_output
from morfcore.morphology.listings import listing_method
from morfcore.settings import Settings

PURPOSES = {
    "model": "the affixes in a model's cuts, which is the most accurate",
    "affisix": "affixes ranked by the letters around them",
    "dejean": "frequent affixes, and those that share their stems",
    "morseus": "sets of affixes that share stems, filtered",
    "linguistica": "Goldsmith's signatures",
    "paramor": "clusters of partial paradigms; the best for prefixes",
}


def declare(parser: Parser, methods: tuple[str, ...], listing: type[Settings]) -> None:
    """Add the options of the chosen method, and of `listing`. The first method is the default."""
    add_files(parser, WORD_FILES)
    add_output(parser)
    method = parser.add_choice("--method", {name: PURPOSES[name] for name in methods}, methods[0])
    parser.add_argument("--json", action="store_true", help="print a list of JSON objects")
    groups = [listing_method(method, methods).SearchSettings, listing, PlainReadSettings]
    add_settings(parser, groups)
    add_quiet(parser)
    parser.group_by_choice(groups[0])
    parser.group(COMMON, listing.declared.keys() & {"side"})
    parser.set_defaults(groups=groups, takes_side="side" in listing.declared)


def run(
    arguments: Namespace,
    find: Callable[..., list[Any]],
    describe: Callable[[list[Any]], Iterable[str]],
) -> None:
    """Print the named tuples that `find` gives: as JSON, or as the lines that `describe` makes."""
    refuse_overwriting(arguments.files, arguments.output)
    options = given_settings(arguments, arguments.groups)
    with Console(arguments.quiet) as console, text_output(arguments.output) as write:
        found = find(Files(arguments.files), arguments.method, options, arguments.threads, console)
        summary = f"{arguments.method}: {len(found):,} listed"
        if arguments.takes_side and "side" not in options:
            summary += "; --side prefix lists those of prefixes"
        console.note(summary)
        if arguments.json:
            objects = (json.dumps(entry._asdict(), ensure_ascii=False) for entry in found)
            text = "[" + ",\n ".join(objects) + "]\n"
        else:
            text = "".join(f"{line}\n" for line in describe(found))
        write(text.encode("utf-8", "backslashreplace"))
