"""Plots of a model: its training curves, and the lengths and frequencies of its morphs."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from morfcore.io.gold.analyses import Gold
from morfcore.reporting.markup import Html, card, note, tag
from morfcore.reporting.plots import Axis, Points, percent, plot

LONGEST_PLOTTED = 20  # letters; longer morphs share the last point of the plot


def count_letters(morph: str, letter_separator: str) -> int:
    """A morph's length. With a separator, a letter may have several characters."""
    if not letter_separator:
        return len(morph)
    return len([letter for letter in morph.split(letter_separator) if letter])


def is_curve(value: object) -> bool:
    """Whether a fact about training is plotted: a list of two or more finite numbers."""
    if not isinstance(value, list) or len(value) < 2:
        return False
    return all(isinstance(number, int | float) and math.isfinite(number) for number in value)


def plot_cards(
    training: Mapping[str, Any],
    lexicon: Mapping[str, float],
    letter_separator: str,
    gold: Gold | None = None,
) -> Html:
    """A card for each plot. The lengths of any gold morphs are drawn beside the model's."""
    cards = list(_training_curves(training))
    used = {morph: count for morph, count in lexicon.items() if count > 0}
    if used:
        cards.append(_length_plot(used, letter_separator, gold))
        cards.append(_frequency_plot(used.values()))
    return tag("div.cards", *cards)


def _training_curves(training: Mapping[str, Any]) -> Iterator[Html]:
    """A name such as `epoch_bits` gives the axes: bits, by epoch."""
    for name, values in training.items():
        if not is_curve(values):
            continue
        step = "epoch" if name.startswith("epoch_") else "step"
        measure = name.removeprefix("epoch_").replace("_", " ")
        curve = plot({name: list(enumerate(values, 1))}, Axis(step, whole=True), Axis(measure))
        yield card("Training curve", note(f"The {measure} after each {step}."), curve)


def _length_plot(lexicon: Mapping[str, float], letter_separator: str, gold: Gold | None) -> Html:
    """Figure 2 of Creutz and Lagus (2005)."""
    weights = {"lexicon": dict.fromkeys(lexicon, 1.0), "weighted by count": lexicon}
    if gold:
        analyses = (analysis for alternatives in gold.values() for analysis in alternatives)
        weights["gold morphs"] = {morph: 1 for analysis in analyses for morph in analysis}
    shares = {name: _length_shares(morphs, letter_separator) for name, morphs in weights.items()}
    longest = max(max(by_length) for by_length in shares.values())
    lengths = range(1, min(longest + 1, LONGEST_PLOTTED) + 1)  # the lines reach 0 at the end
    series = {
        name: [(length, by_length.get(length, 0)) for length in lengths]
        for name, by_length in shares.items()
    }
    x_axis = Axis("letters", _format_length, whole=True)
    lines = plot(series, x_axis, Axis("share of morphs", percent))
    return card("Morph length", note("The share of morphs of each length."), lines)


def _length_shares(weights: Mapping[str, float], letter_separator: str) -> dict[int, float]:
    """For each length, the share of all weight that the morphs of that length have."""
    by_length: dict[int, float] = {}
    for morph, weight in weights.items():
        length = min(count_letters(morph, letter_separator), LONGEST_PLOTTED)
        by_length[length] = by_length.get(length, 0) + weight
    total = sum(by_length.values())
    return {length: weight / total for length, weight in by_length.items()}


def _format_length(length: float) -> str:
    return f"{length:.0f}+" if length >= LONGEST_PLOTTED else f"{length:.0f}"


def _frequency_plot(counts: Iterable[float]) -> Html:
    """Figure 1 of Creutz and Lagus (2005), with the counts in bins: 1, 2-3, 4-7 and so on."""
    # A bin goes by its lowest count, a power of two.
    bins = Counter(2 ** (max(1, round(count)).bit_length() - 1) for count in counts)
    points: Points = [(low, bins[low] / bins.total()) for low in sorted(bins)]
    y_axis = Axis("share of morphs", lambda share: f"{share:.3g}".replace("e-0", "e-"), log=True)
    line = plot({"lexicon": points}, Axis("count", log=True), y_axis)
    explanation = note("The share of morphs whose count is 1, 2 to 3, 4 to 7, and so on.")
    return card("Morph frequency", explanation, line)
