"""Cuts a long text into parts whose ids, end to end, are those of the whole."""

import re
from itertools import islice

from morfcore.tokenizer.runtime.pipeline import Pipeline

SHORTEST_PART = 1 << 15  # bytes
MOST_TRIES = 100
LETTER_BYTES = 4  # at most
SPACE = re.compile(b" ")


def cut_text(pipeline: Pipeline, text: bytes) -> tuple[bytes, bytes] | None:
    """The two sides of a space in some UTF-8, if it has one at which the kernels start afresh.

    Under each split pattern, a unit starts at a space between two visible characters, and no
    normalizer looks across it. An added token near it might, and would get a prefix space.
    """
    if len(text) <= SHORTEST_PART:
        return None
    added, normalizer = [token.encode() for token in pipeline.added], pipeline.normalizer
    reach = max([LETTER_BYTES, *map(len, added)])
    spaces = SPACE.finditer(text, SHORTEST_PART + reach, len(text) - reach)
    for at in map(re.Match.start, islice(spaces, MOST_TRIES)):
        before, after = text[at - reach : at], text[at + 1 : at + 1 + reach]
        neighbours = before.decode(errors="ignore")[-1:], after.decode(errors="ignore")[:1]
        is_between_words = all(_is_visible(normalizer.apply(one)) for one in neighbours)
        if is_between_words and not any(token in before + b" " + after for token in added):
            return text[:at], text[at + normalizer.prefix_space :]
    return None


def _is_visible(text: str) -> bool:
    return text != "" and text.isprintable() and " " not in text
