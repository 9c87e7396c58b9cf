"""`morfcore affixes`: the suffixes and prefixes of a word list, with their scores."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import groupby

from morfcore.cli import listing
from morfcore.cli.options import Parser
from morfcore.morphology.affixes import Affix, AffixListing, list_affixes, usual_affix_method
from morfcore.morphology.listings import AFFIX_METHODS

ABOUT = """
Lists the suffixes and prefixes of a language, the best first, with words that have them.
"""
EXAMPLES = """
$ morfcore affixes wordfreq:en --model en.morf --side suffix --top 2
suffix           score       words    on words  examples
-s     ... years things ...
-ing   ... looking trying working ...
"""


def declare(parser: Parser) -> None:
    """Add the options of the chosen method, and of the listing."""
    usual = usual_affix_method([one.partition("=")[0].lstrip("-") for one in parser.arguments])
    listing.declare(parser, tuple(dict.fromkeys([usual, *AFFIX_METHODS])), AffixListing)


def run(arguments: Namespace) -> None:
    """Find the affixes and print them."""
    listing.run(arguments, list_affixes, describe)


def describe(affixes: Iterable[Affix]) -> Iterator[str]:
    """The lines of one table for each side, with a column for each measure."""
    for side, group in groupby(affixes, lambda affix: affix.side):
        ranked = list(group)
        yield _row(side, ranked[0].scores.keys(), ["examples"])
        for affix in ranked:
            name = f"-{affix.text}" if side == "suffix" else f"{affix.text}-"
            yield _row(name, map(_format_score, affix.scores.values()), affix.examples)


def _format_score(score: float) -> str:
    return f"{score:.3f}" if isinstance(score, float) else str(score)


def _row(name: str, cells: Iterable[str], words: Iterable[str]) -> str:
    columns = "".join(f" {cell:>11}" for cell in cells)
    return f"{name:10}{columns}  {' '.join(words)}".rstrip()
