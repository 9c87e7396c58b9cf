"""What a model tells by itself: its size, settings and distributions. Notebooks show this."""

from collections.abc import Iterator, Mapping
from heapq import nlargest
from typing import Any

from morfcore.models.base import BaseModel
from morfcore.orthography.definition import in_plain_words
from morfcore.reporting.distributions import count_letters, is_curve, plot_cards
from morfcore.reporting.markup import Html, asset, card, table, tag, tiles

NOTEBOOK_MORPHS = 30  # a notebook shows this many of the commonest morphs


def notebook_html(model: BaseModel) -> str:
    """The model at a glance, with its own styles and no script."""
    lexicon = model.lexicon()
    commonest = (
        tag("span", tag("bdi", morph), tag("small", f"{lexicon[morph]:,.0f}"))
        for morph in nlargest(NOTEBOOK_MORPHS, lexicon, key=lexicon.__getitem__)
    )
    return tag(
        "div.morfcore",
        tag("style", asset("reporting/overview.css")),
        key_figures(model, lexicon),
        plot_cards(model.info().get("training", {}), lexicon, model.letter_separator),
        card("Commonest morphs", tag("div.chips", *commonest)),
        tag("details", tag("summary", "Settings and training"), fact_cards(model)),
    )


def key_figures(model: BaseModel, lexicon: Mapping[str, float]) -> Html:
    """Tiles for the method, the numbers of morphs and words, and the mean length of a morph."""
    facts = model.info()
    figures = {"method": str(facts["method"]), "morphs": f"{len(lexicon):,}"}
    if words := facts.get("training", {}).get("words"):
        figures["training words"] = _format_value(words)
    if lexicon:
        letters = sum(count_letters(morph, model.letter_separator) for morph in lexicon)
        figures["letters a morph"] = f"{letters / len(lexicon):.1f}"
    return tiles(figures)


def fact_cards(model: BaseModel) -> Html:
    """A card for each group of facts in the model's `info`, such as its settings."""
    cards = []
    for name, group in (model.info() | {"text": in_plain_words(model.orthography)}).items():
        if isinstance(group, dict) and (rows := list(_rows(group))):
            cards.append(card(name.capitalize(), table([], rows, ".facts")))
    return tag("div.cards", *cards)


def _rows(facts: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """The name and value of each fact that is neither empty nor plotted."""
    for name, value in facts.items():
        if isinstance(value, dict):
            yield from _rows(value, f"{prefix}{name}.")
        elif value not in (None, "") and not is_curve(value):
            yield f"{prefix}{name}", tag("bdi", _format_value(value))


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int | float) else str(value)
