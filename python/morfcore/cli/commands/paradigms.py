"""`morfcore paradigms`: the sets of affixes that share stems."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial

from morfcore.cli import listing
from morfcore.cli.options import Parser
from morfcore.morphology.listings import PARADIGM_METHODS
from morfcore.morphology.paradigms import Paradigm, ParadigmListing, list_paradigms

STEMS_SHOWN = 10
EMPTY_AFFIX = "0"

ABOUT = """
Lists sets of affixes that go with the same stems, the best first. 0 is the empty affix.
"""
EXAMPLES = """
$ morfcore paradigms wordfreq:en --top 1
0 s
  ... stems, score ...: toward saving finding contribution improvement ...
"""


def declare(parser: Parser) -> None:
    """Add the options of the chosen method, and of the listing."""
    listing.declare(parser, PARADIGM_METHODS, ParadigmListing)
    help = f"print every stem, as --json does, not just the first {STEMS_SHOWN}"
    parser.add_argument("--all-stems", action="store_true", help=help)


def run(arguments: Namespace) -> None:
    """Find the paradigms and print them."""
    most_stems = None if arguments.all_stems else STEMS_SHOWN
    listing.run(arguments, list_paradigms, partial(describe, most_stems=most_stems))


def describe(paradigms: Iterable[Paradigm], most_stems: int | None) -> Iterator[str]:
    """For each paradigm, a line of its affixes, one of its stems, and one of any unseen words."""
    for paradigm in paradigms:
        hyphen = "-" if paradigm.side == "prefix" else ""
        yield " ".join(affix + hyphen if affix else EMPTY_AFFIX for affix in paradigm.affixes)
        stems = " ".join(paradigm.stems[:most_stems])
        if most_stems is not None and len(paradigm.stems) > most_stems:
            stems += " ..."
        yield f"  {len(paradigm.stems):,} stems, score {paradigm.score:,}: {stems}"
        if paradigm.unseen:
            yield f"  {len(paradigm.unseen):,} unseen: {' '.join(paradigm.unseen)}"
