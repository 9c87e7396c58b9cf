"""HTML in which every string is text, unless this module made it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

VOID_ELEMENTS = ("meta", "link", "input")  # these have no closing tag
TABLE_ROWS = 15  # a table lists this many of the commonest morphs or errors


class Html(str):
    """Markup, which is not escaped again."""


def tag(name: str, /, *children: str, **attributes: object) -> Html:
    """An element, such as `tag("p.note", "text", aria_label="Note")`.

    `name` may end in `.classes`. In an attribute's name, an underscore stands for a hyphen.
    """
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    opening = name
    for key, value in attributes.items():
        opening += f' {key.replace("_", "-")}="{escape(str(value))}"'
    closing = "" if name in VOID_ELEMENTS else f"</{name}>"
    return Html(f"<{opening}>{join(children)}{closing}")


def join(parts: Iterable[str]) -> Html:
    """The parts end to end, with those that are not yet markup escaped."""
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def asset(name: str) -> Html:
    """A style sheet or script, by its path within the package."""
    return Html(files("morfcore").joinpath(name).read_text("utf-8"))


def script_data(data: Any) -> Html:
    """JSON without `<`, so that no string can end its script element or open a comment."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return Html(text.replace("<", "\\u003c"))


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], classes: str = "") -> Html:
    """A table, with no head if there are no headings. `classes` is as in `tag`: `.facts`."""
    head = tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag(f"table{classes}", head if headings else "", tag("tbody", *body))


def segmented_word(morphs: Sequence[str], bold: int | None = None) -> Html:
    """A word with its morphs set apart, and the one at the position `bold` stressed.

    It is isolated from the writing direction around it.
    """
    parts = (
        tag("b" if position == bold else "span", morph) for position, morph in enumerate(morphs)
    )
    return tag("bdi.cut", *parts)


def note(*text: str) -> Html:
    """A paragraph of explanation."""
    return tag("p.note", *text)


def card(title: str, *content: str) -> Html:
    """A box with a heading."""
    return tag("div.card", tag("h3", title), *content)


def tiles(figures: Mapping[str, str]) -> Html:
    """A row of large figures, each with its name."""
    parts = (tag("div", tag("b", figure), name) for name, figure in figures.items())
    return tag("div.tiles", *parts)
