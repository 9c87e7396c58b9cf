"""`morfcore paradigms`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial

from morfcore.cli import listing
from morfcore.cli.options import Parser
from morfcore.morphology import PARADIGM_METHODS, Paradigm, ParadigmListing, list_paradigms

STEMS_SHOWN = 10


def declare(parser: Parser) -> None:
    listing.declare(parser, PARADIGM_METHODS, ParadigmListing)
    help = f"print every stem, as --json does, not just the first {STEMS_SHOWN}"
    parser.add_argument("--all-stems", action="store_true", help=help)


def run(arguments: Namespace) -> None:
    shown = None if arguments.all_stems else STEMS_SHOWN
    listing.run(arguments, list_paradigms, partial(describe, shown=shown))


def describe(paradigms: Iterable[Paradigm], shown: int | None) -> Iterator[str]:
    for side, affixes, stems, score, unseen in paradigms:
        mark = "-" if side == "prefix" else ""
        yield " ".join(affix + mark if affix else "0" for affix in affixes)
        more = " ..." if len(stems[:shown]) < len(stems) else ""
        yield f"  {len(stems):,} stems, score {score:,}: {' '.join(stems[:shown])}{more}"
        if unseen:
            yield f"  {len(unseen):,} unseen: {' '.join(unseen)}"
