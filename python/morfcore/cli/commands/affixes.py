"""`morfcore affixes`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import groupby

from morfcore.cli import listing
from morfcore.cli.options import Parser
from morfcore.morphology import AFFIX_METHODS, Affix, AffixListing, list_affixes


def declare(parser: Parser) -> None:
    listing.declare(parser, AFFIX_METHODS, AffixListing)


def run(arguments: Namespace) -> None:
    listing.run(arguments, list_affixes, describe)


def describe(affixes: Iterable[Affix]) -> Iterator[str]:
    for side, group in groupby(affixes, lambda affix: affix.side):
        for rank, (_, text, _, scores, examples) in enumerate(group):
            if rank == 0:
                yield row(side, scores, ["examples"])
            cells = (f"{x:.3f}" if isinstance(x, float) else str(x) for x in scores.values())
            yield row(f"-{text}" if side == "suffix" else f"{text}-", cells, examples)


def row(name: str, cells: Iterable[str], words: Iterable[str]) -> str:
    return f"{name:10}{''.join(f' {cell:>11}' for cell in cells)}  {' '.join(words)}".rstrip()
