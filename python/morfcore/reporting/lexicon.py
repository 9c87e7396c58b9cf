"""The page's searchable lexicon: its controls and its data. page.js draws the rows."""

from collections import Counter
from collections.abc import Mapping

from morfcore.reporting.markup import Html, join, note, script_data, table, tag
from morfcore.reporting.sample import Sample

MOST_MORPHS = 200_000
EXAMPLES_PER_MORPH = 3
# page.js knows these by the same names.
MATCHES = ("contains", "starts with", "ends with", "is")
ORDERS = ("commonest", "rarest", "longest")


def lexicon_section(lexicon: Mapping[str, float], sample: Sample) -> Html:
    """The commonest morphs, each with its count and some words that use it."""
    morphs = sorted(lexicon, key=lexicon.__getitem__, reverse=True)[:MOST_MORPHS]
    analyses = _example_analyses(sample)
    data = {
        "morphs": morphs,
        "counts": [round(lexicon[morph], 2) for morph in morphs],
        "cuts": analyses,
        "examples": EXAMPLES_PER_MORPH,
    }
    empty_table = table(["morph", "count", "examples" if analyses else ""], [], ".counted")
    parts = []
    if len(morphs) < len(lexicon):
        parts.append(note(f"The {len(morphs):,} commonest morphs."))
    parts += [
        tag("noscript", note("The lexicon needs JavaScript.")),
        tag("div.card", _controls(), empty_table, tag("button", "Show more", id="more")),
        tag("script", script_data(data), id="data", type="application/json"),
    ]
    return join(parts)


def _example_analyses(sample: Sample) -> list[list[str]]:
    """The words of several morphs in which some morph still lacks examples."""
    shown = Counter[str]()
    analyses = []
    for _, morphs in sample.examples:
        if len(morphs) > 1 and any(shown[morph] < EXAMPLES_PER_MORPH for morph in morphs):
            shown.update(set(morphs))
            analyses.append(morphs)
    return analyses


def _controls() -> Html:
    matches = (tag("option", name) for name in MATCHES)
    orders = (tag("option", name) for name in ORDERS)
    query = tag(
        "input", id="query", type="search", dir="auto", placeholder="Search", aria_label="Search"
    )
    return tag(
        "div.controls",
        tag("select", *matches, id="match", aria_label="Match"),
        query,
        tag("select", *orders, id="order", aria_label="Order"),
        tag("output", id="found"),
    )
