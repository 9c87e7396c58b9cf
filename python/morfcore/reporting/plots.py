"""Small line plots in SVG."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from morfcore.reporting.markup import Html, join, tag

Points = Sequence[tuple[float, float]]

# In the image's own units, with y growing downwards.
WIDTH, HEIGHT = 360, 230
LEFT, RIGHT = 52, 344  # the sides of the area that the lines lie in
TOP, BOTTOM = 10, 190
COLOURS = ("#3b82d6", "#d9772b", "#2a9d78")  # each is legible on white and on black
MOST_DOTS = 40  # a line of more points is drawn without dots
MOST_STEPS = 6  # ticks divide the range of the values into at most this many steps


def abbreviated(number: float) -> str:
    """A number such as 1500, as 1.5k."""
    for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size:
            return f"{number / size:.6g}{unit}"
    return f"{number:.6g}"


def percent(share: float) -> str:
    """A share such as 0.25, as 25%."""
    return f"{100 * share:.6g}%"


class Axis(NamedTuple):
    """How values are spaced and written along one side of a plot."""

    name: str
    format: Callable[[float], str] = abbreviated  # writes a value
    log: bool = False
    whole: bool = False  # whether ticks must be integers

    def scale(self, value: float) -> float:
        """A value in the units in which the axis is linear."""
        return math.log10(value) if self.log else value

    def ticks(self, values: Sequence[float]) -> list[float]:
        """Two or more round values, evenly spaced on the axis, that enclose the given ones."""
        low = self.scale(min(values))
        high = self.scale(max(values))
        extent = high - low
        if extent == 0:
            extent = abs(high) or 1
        step = _round_up(extent / MOST_STEPS)
        if self.log or self.whole:
            step = max(step, 1)
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(high / step))
        ticks = [multiple * step for multiple in range(first, last + 1)]
        return [10**tick for tick in ticks] if self.log else ticks

    def place(self, value: float, ticks: Sequence[float], start: int, end: int) -> float:
        """A value's coordinate, if the first tick lies at `start` and the last at `end`."""
        low = self.scale(ticks[0])
        high = self.scale(ticks[-1])
        return round(start + (end - start) * (self.scale(value) - low) / (high - low), 1)


def plot(series: Mapping[str, Points], x_axis: Axis, y_axis: Axis) -> Html:
    """One line for each series, and a legend if there are several."""
    frame = _Frame(
        x_axis,
        y_axis,
        x_axis.ticks([x for points in series.values() for x, _ in points]),
        y_axis.ticks([y for points in series.values() for _, y in points]),
    )
    shapes = list(frame.draw_axes())
    legend = []
    for (name, points), colour in zip(series.items(), COLOURS, strict=False):
        shapes += frame.draw_line(points, colour)
        legend.append(tag("span", tag("span", "● ", style=f"color:{colour}"), name))
    label = f"{y_axis.name} by {x_axis.name}"
    svg = tag("svg", *shapes, viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=label)
    if len(legend) > 1:
        return join([svg, tag("div.legend", *legend)])
    return svg


class _Frame(NamedTuple):
    """Two axes with their ticks, which fix where each point lies in the image."""

    x_axis: Axis
    y_axis: Axis
    x_ticks: list[float]
    y_ticks: list[float]

    def place_x(self, x: float) -> float:
        return self.x_axis.place(x, self.x_ticks, LEFT, RIGHT)

    def place_y(self, y: float) -> float:
        return self.y_axis.place(y, self.y_ticks, BOTTOM, TOP)

    def draw_axes(self) -> Iterator[Html]:
        """The name of the x axis, the values at the ticks, and a level line at each y tick."""
        yield _text(self.x_axis.name, (LEFT + RIGHT) / 2, HEIGHT - 4, "middle")
        for x in self.x_ticks:
            yield _text(self.x_axis.format(x), self.place_x(x), BOTTOM + 18, "middle")
        for y in self.y_ticks:
            level = self.place_y(y)
            yield tag("path", d=f"M{LEFT} {level}H{RIGHT}", stroke="#888", opacity=0.25)
            yield _text(self.y_axis.format(y), LEFT - 7, round(level + 4), "end")

    def draw_line(self, points: Points, colour: str) -> Iterator[Html]:
        """A line through the points; if they are few, with dots that show their values."""
        corners = " ".join(f"{self.place_x(x)},{self.place_y(y)}" for x, y in points)
        yield tag("polyline", points=corners, fill="none", stroke=colour, stroke_width=2)
        if len(points) > MOST_DOTS:
            return
        for x, y in points:
            values = f"{self.x_axis.name} {self.x_axis.format(x)}: {self.y_axis.format(y)}"
            tooltip = tag("title", values)
            yield tag("circle", tooltip, cx=self.place_x(x), cy=self.place_y(y), r=2.8, fill=colour)


def _round_up(number: float) -> float:
    """The least of 1, 2 or 5 times a power of ten that reaches a number."""
    power = 10.0 ** math.floor(math.log10(number))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= number)


def _text(text: str, x: float, y: float, anchor: str) -> Html:
    return tag("text", text, x=x, y=y, text_anchor=anchor, fill="currentColor", font_size=12)
