"""Morphemes, and their notation by the Leipzig Glossing Rules: `ma=s<um>ulat-an`.

Within the package an analysis is a sequence of parts in the order of the word. A part is a morpheme
with any sign that belongs to it: a clitic's `=`, a reduplicant's `~`, an infix's brackets. Those
are kept as control characters, since a word may hold the signs themselves. An infix stands between
the two parts of its host.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

AFFIX, CLITIC, COPY, OPENING, CLOSING = CONTROLS = "\1\2\3\4\5"
SIGNS = "-=~<>"
ZEROS = ("Ø", "∅")
TO_SIGNS = str.maketrans(CONTROLS, SIGNS)
TO_CONTROLS = str.maketrans(SIGNS, CONTROLS)
SIGNED = re.compile(f"[{CONTROLS[1:]}]")
NEEDLESS_HYPHEN = f"{AFFIX}(?=[{CONTROLS[1:]}])|(?<=[{CONTROLS[1:]}]){AFFIX}"
PART = r"([-=~]*)(<[^<>]+>|[^-=~]+?(?=<[^<>]+>|[-=~]|$))"
GLOSS = re.compile(r"<[^<>]+>|(?:(?!<[^<>]+>)[^-=~])+")
UNFIT_IN_GLOSS = re.compile(r"[-=~|\s]+|<(?=.*>)")  # it would part a gloss, or a field of CoNLL-U
UNKNOWN = "???"  # stands for a missing gloss

Parts = tuple[str, ...]


class Morphemes(NamedTuple):
    """One analysis of a word. It need not spell the word."""

    parts: Parts
    tags: tuple[str, ...] = ()  # for each part PRE, STM, SUF, ZZZ or ""; or none at all


def parse(text: str) -> Parts:
    """The parts of `ma=s<um>ulat-an`. Of two neighbours, the shorter gets the sign between them."""
    parts: list[str] = []
    for signs, part in re.findall(PART, text):
        if part.startswith("<") and part.endswith(">"):
            part = OPENING + part[1:-1] + CLOSING
        if parts and (sign := signs.strip("-")[:1].translate(TO_CONTROLS)):
            if len(letters(parts[-1])) < len(part):
                parts[-1] += sign
            else:
                part = sign + part
        parts.append(part)
    return tuple(parts)


def write(parts: Sequence[str]) -> str:
    """The inverse of `parse`."""
    text = AFFIX.join(parts)
    if SIGNED.search(text):
        text = re.sub(f"([{CLITIC}{COPY}])\\1", r"\1", re.sub(NEEDLESS_HYPHEN, "", text))
    return text.translate(TO_SIGNS)


def letters(part: str) -> str:
    """A part without its signs."""
    return part.strip(CONTROLS)


def is_infix(part: str) -> bool:
    """Whether a part stands within another morpheme."""
    return part.startswith(OPENING)


def whole_morphemes(analysis: Morphemes) -> Morphemes:
    """The same with each host in one piece, and its infixes after it."""
    if OPENING not in "".join(analysis.parts):
        return analysis
    parts: list[str] = []
    tags: list[str] = []
    host = None  # the place of the morpheme that an infix has interrupted
    for part, tag in zip(analysis.parts, analysis.tags or [""] * len(analysis.parts), strict=True):
        if host is not None and not is_infix(part):
            parts[host], tags[host] = parts[host] + part, "STM" if tag else ""
            host = None
            continue
        if is_infix(part) and host is None and parts and not is_infix(parts[-1]):
            host = len(parts) - 1
        parts.append(part)
        tags.append(tag)
    return Morphemes(tuple(parts), tuple(tags) if analysis.tags else ())


def plain(parts: Sequence[str]) -> list[str]:
    """The morphemes without signs: `s<um>ulat` has `sulat` and `um`."""
    return [part.strip(CONTROLS) for part in whole_morphemes(Morphemes(tuple(parts))).parts]


def gloss_spans(parts: Sequence[str], text: str) -> list[tuple[int, int]] | None:
    """Where `<AV>write-PST` has the gloss of each of `plain(parts)`; None if they do not match.

    An infix's gloss may stand on either side of its host's.
    """
    are_infixes = list(map(is_infix, whole_morphemes(Morphemes(tuple(parts))).parts))
    spans = [found.span() for found in GLOSS.finditer(text)]
    if len(spans) != len(are_infixes):
        return None
    inner = [(start, end) for start, end in spans if text[start] + text[end - 1] == "<>"]
    outer = [span for span in spans if span not in inner]
    bare = [(start + 1, end - 1) for start, end in inner]
    if len(inner) != sum(are_infixes):
        return [bare.pop(0) if span in inner else span for span in spans]
    return [(bare if is_inner else outer).pop(0) for is_inner in are_infixes]


def write_glosses(parts: Sequence[str], glosses: Sequence[str]) -> str:
    """The glosses of `plain(parts)`, with the same signs between them."""
    wholes = whole_morphemes(Morphemes(tuple(parts))).parts
    glossed: list[str] = []
    for part, gloss in zip(wholes, map(written_gloss, glosses), strict=True):
        if is_infix(part) and glossed:
            host = letters(glossed[-1])
            glossed[-1] = glossed[-1].replace(host, f"{host}<{gloss}>", 1)
        else:
            glossed.append(part.replace(letters(part), gloss, 1))
    return write(glossed)


def written_gloss(gloss: str) -> str:
    """One gloss as the rules write it, with a period between its words."""
    return UNFIT_IN_GLOSS.sub(".", gloss) or UNKNOWN


def without_outer_signs(analysis: str) -> str:
    """Parts with `AFFIX` between, less any sign that would join them to what is not there."""
    return analysis.strip(CLITIC + COPY if AFFIX in analysis else CONTROLS) or analysis


def from_entries(word: str, entries: Sequence[tuple[str, str]]) -> Morphemes:
    """From morphemes as a dictionary lists them, each with its tag or "": `ma=`, `-um-`, `-an`.

    Without a tag, the side of the sign tells. An infix moves to its place in the word.
    """
    parts, tags = [], []
    for entry, tag in entries:
        core = entry.strip("-=~") or entry
        before, _, after = entry.partition(core)
        if before == after == "-":
            parts.append(OPENING + core + CLOSING)
        else:
            own = (sign.strip("-")[:1].translate(TO_CONTROLS) for sign in (before, after))
            parts.append(core.join(own))
        tags.append(tag or ("PRE" if after else "SUF" if before else "STM"))
    for at in reversed(range(len(parts))):
        if is_infix(parts[at]):
            _place_infix(word.lower(), parts, tags, at)
    return Morphemes(tuple(parts), tuple(tags))


def _place_infix(word: str, parts: list[str], tags: list[str], at: int) -> None:
    """Put it within the neighbour that the word has around it. Without one, it is a plain affix."""
    infix = letters(parts[at])
    for host in (at + 1, at - 1):
        text = parts[host] if 0 <= host < len(parts) else ""
        for cut in range(1, len(text)):
            if (text[:cut] + infix + text[cut : cut + 1]).lower() in word:
                both = slice(min(at, host), max(at, host) + 1)
                parts[both] = text[:cut], parts[at], text[cut:]
                tags[both] = tags[host], tags[at], tags[host]
                return
    parts[at] = infix


def entry_places(analysis: Morphemes, entries: Sequence[str]) -> list[int | None]:
    """For each of `plain(analysis.parts)`, its place among the entries that it was read from."""
    unused: list[str | None] = [entry.strip("-=~") or entry for entry in entries]
    places: list[int | None] = []
    for morpheme in plain(analysis.parts):
        places.append(at := unused.index(morpheme) if morpheme in unused else None)
        if at is not None:
            unused[at] = None
    return places


def to_entries(analysis: Morphemes) -> list[tuple[str, str]]:
    """The inverse of `from_entries`. Without tags, the longest morpheme is taken for the stem."""
    parts, tags = whole_morphemes(analysis)
    stem = max(range(len(parts)), key=lambda at: len(letters(parts[at])))
    entries = []
    for at, part in enumerate(parts):
        tag = tags[at] if tags else "PRE" if at < stem else "SUF" if at > stem else "STM"
        if is_infix(part):
            part = f"-{letters(part)}-"
        elif part == letters(part):
            part = {"PRE": f"{part}-", "SUF": f"-{part}"}.get(tag, part)
        entries.append((part.translate(TO_SIGNS), tag))
    return entries


def sounded(parts: Sequence[str]) -> list[str]:
    """The letters of each part that a word may show: none for a zero."""
    return ["" if own in ZEROS else own for own in map(letters, parts)]


def spelled(parts: Sequence[str]) -> str:
    """The word that the parts spell, if nothing changes at their edges."""
    return "".join(sounded(parts) if len(parts) > 1 else parts)
