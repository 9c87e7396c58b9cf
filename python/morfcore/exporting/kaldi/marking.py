"""Units, which are morphs with the marks of a style, and the places in a word that marks allow."""

from itertools import product
from sys import intern
from typing import NamedTuple

from morfcore.models.base import BaseModel
from morfcore.segmenting._render import MarkedText
from morfcore.segmenting.styles import STYLES


class Position(NamedTuple):
    """The place of a unit in its word."""

    is_initial: bool
    is_final: bool


class Marking:
    """Cuts tokens into units, and reads the marks of units.

    Attributes:
        style: The name of the style.
        boundary: The unit that stands between and around words, if the style has one.
    """

    def __init__(self, model: BaseModel, style: str) -> None:
        marks = STYLES[style]
        self.style, self.boundary = style, marks.closing.split()
        if self.boundary:
            marks = marks._replace(opening="", closing="")
        self._opening = marks.opening
        self._after, self._before = marks.glue.split(" ")
        self._render = MarkedText(model.segmenter, marks).render

    def units(self, token: str) -> list[str]:
        """The token as `segment` writes it, without the boundary."""
        return [*map(intern, self._render(token.encode(), 1).decode().split())]

    def positions(self, unit: str) -> list[Position]:
        """Where the unit may stand. A side that the style never marks is left open."""
        initial, final = [True, False], [True, False]
        if self._before:
            initial = [not unit.startswith(self._before)]
        elif self._opening:
            initial = [unit.startswith(self._opening)]
        if self._after:
            final = [not unit.endswith(self._after)]
        return [Position(*sides) for sides in product(initial, final)]
