"""Reading analyses whose morphemes need not spell their word, with their signs and tags."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, product

from morfcore.io import leipzig
from morfcore.io.gold.notations import CLOSE_TAG, DASHES, FUZZY_MARKS, GLUE, spell
from morfcore.io.leipzig import Morphemes

TAGGED = re.compile(CLOSE_TAG)
MOST_FUZZY_MORPHS = 6  # of one word; each multiplies its alternatives


def parse_analyses(word: str, text: str, fuzzy: bool = False) -> list[Morphemes]:
    """The alternatives in `funny-est, fun ny est`. Signs that the word has too are letters."""
    if "".join(morphs := text.split()) == word:
        return [Morphemes(tuple(morphs))]
    alternatives = [text] if "," in word else text.split(",")
    written = [analysis for one in alternatives if (analysis := _parse(word, one)).parts]
    cuts = spell(word, text)
    if fuzzy and cuts and any(mark in text and mark not in word for mark in FUZZY_MARKS):
        allowed = (cut for one in alternatives for cut in fuzzy_alternatives(one.split()))
        cuts = [cut for cut in allowed if "".join(cut) == word] or cuts
    # As written, an analysis also has its signs, tags and capitals.
    if not cuts or [_letters(one.parts) for one in written] == list(map(_letters, cuts)):
        return written
    return [Morphemes(cut) for cut in cuts]


def with_tags(entries: Iterable[str | Sequence[str]]) -> Morphemes:
    """From morphemes such as `talo/STM`, or pairs as `label` gives them."""
    pairs = [_split_tag(entry) if isinstance(entry, str) else entry for entry in entries]
    pairs = [(str(part), tag) for part, tag in pairs if part]
    tags = tuple(tag for _, tag in pairs)
    return Morphemes(tuple(part for part, _ in pairs), tags if any(tags) else ())


def _letters(parts: Sequence[str]) -> list[str]:
    return [leipzig.letters(part).lower() for part in parts]


def _parse(word: str, text: str) -> Morphemes:
    for dash in DASHES:
        if dash in text and dash not in word:
            text = text.replace(dash, "-")
    entries = GLUE.sub(" ", text).split()
    if len(entries) == 1:
        if "+" not in word:
            entries[0] = entries[0].replace("+", "-")
        return _parse_close(entries[0])
    if not GLUE.search(text) and any(_has_own_sign(word, entry) for entry in entries):
        tagged = [(entry, tag) for entry, tag in map(_split_tag, entries) if entry.strip("-")]
        return leipzig.from_entries(word, tagged)
    return with_tags(entries)


def _parse_close(text: str) -> Morphemes:
    """Leipzig's notation, perhaps with tags."""
    parts = leipzig.parse(TAGGED.sub("", text))
    tags = tuple(_split_tag(leipzig.letters(part))[1] for part in leipzig.parse(text))
    return Morphemes(parts, tags if any(tags) and len(tags) == len(parts) else ())


def _has_own_sign(word: str, entry: str) -> bool:
    entry = _split_tag(entry)[0]
    return any(sign in entry[:1] + entry[-1:] and sign not in word for sign in "-=")


def _split_tag(entry: str) -> tuple[str, str]:
    if "/" in entry and (found := TAGGED.search(entry)):
        return entry[: found.start()] + entry[found.end() :], found[1].replace("NON", "ZZZ")
    return entry, ""


def fuzzy_alternatives(marked: Sequence[str]) -> list[tuple[str, ...]]:
    """All cuts that Hutmegs' marks allow, the conventional one first (Creutz and Lindén 2004).

    A morph may end anywhere from its `^` on, and the next one gets the rest. After a `"`, or at
    the end of the word, the rest is a morph of its own.

    >>> fuzzy_alternatives(["invit^e", "s"])
    [('invite', 's'), ('invit', 'es')]
    """
    morphs = [re.sub(f"[{FUZZY_MARKS}]", "", morph) for morph in marked]
    word = "".join(morphs)
    choices: list[list[set[int]]] = []  # for each morph, the ends that it may give
    for text, morph, end in zip(marked, morphs, accumulate(map(len, morphs)), strict=True):
        options = [{end}]
        mark = re.search(f"[{FUZZY_MARKS}]", text)
        if mark and sum(len(one) > 1 for one in choices) < MOST_FUZZY_MORPHS:
            earlier = range(end - len(morph) + mark.start(), end)
            options += [{cut, end} if mark[0] == '"' else {cut} for cut in earlier]
        choices.append(options)
    cuts = (sorted({0, len(word)}.union(*chosen)) for chosen in product(*choices))
    return list(dict.fromkeys(tuple(word[a:b] for a, b in pairwise(ends)) for ends in cuts))
