"""FLEx's interlinear export, `.flextext`. A tier is an item's type, or `type:language`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from xml.parsers import expat

from morfcore.errors import MorfcoreError, line_error
from morfcore.io import leipzig
from morfcore.io.interlinear.tokens import Analyser, Sentence, Token, spliced, without_punctuation
from morfcore.io.settings import Tiers

USUAL_TIER = "txt"
TAGS = {"prefix": "PRE", "proclitic": "PRE", "suffix": "SUF", "enclitic": "SUF"} | dict.fromkeys(
    ("root", "stem", "bound root", "bound stem"), "STM"
)
# FLEx knows a type of morph by its GUID, which is the same in every project.
GUIDS = {
    "infix": "d7f713da-e8cf-11d3-9764-00c04f186933",
    "prefix": "d7f713db-e8cf-11d3-9764-00c04f186933",
    "suffix": "d7f713dd-e8cf-11d3-9764-00c04f186933",
    "enclitic": "d7f713e1-e8cf-11d3-9764-00c04f186933",
    "proclitic": "d7f713e2-e8cf-11d3-9764-00c04f186933",
    "stem": "d7f713e8-e8cf-11d3-9764-00c04f186933",
}
GUESSED = '<morphemes analysisStatus="guessByStatisticalAnalysis">'
EMPTY_ENDS = (b"", b"</morphemes>")  # what follows the opening tag of an empty element
TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*>""")


@dataclass(slots=True)
class Element:
    """An element of XML with its place in the file's UTF-8, which ElementTree does not keep."""

    name: str
    attributes: dict[str, str]
    line: int
    start: int
    end: int = 0
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def find(self, name: str) -> Iterator["Element"]:
        """The outermost elements of this name within it, in order."""
        waiting = self.children[::-1]
        while waiting:
            element = waiting.pop()
            if element.name == name:
                yield element
            else:
                waiting += reversed(element.children)

    def item(self, tier: str) -> "Element | None":
        """The first of its own items that is on a tier and has text."""
        kind, _, language = tier.partition(":")
        for child in self.children:
            is_on_tier = child.name == "item" and child.attributes.get("type") == kind
            if is_on_tier and language in ("", child.attributes.get("lang")) and child.text.strip():
                return child
        return None


def read(text: str, name: str, tiers: Tiers) -> Iterator[Sentence]:
    """Each phrase with its words."""
    root, tier = _parse(text.encode(), name), tiers.text or USUAL_TIER
    _check_tiers(root, name, tiers)
    for phrase in root.find("phrase"):
        tokens = [
            Token(item.text.strip(), _analysis(word, item.text, tiers.morphemes or USUAL_TIER))
            for word in phrase.find("word")
            if (item := word.item(tier))
        ]
        if tokens:
            yield Sentence(phrase.line, " ".join(token.word for token in tokens), tokens)
        elif item := phrase.item(tier):
            yield Sentence(phrase.line, item.text, [])


def fill(text: str, name: str, tiers: Tiers, analyse: Analyser) -> str:
    """Give each word without morphs some, which FLEx will show as a guess."""
    data = text.encode()
    root, changes = _parse(data, name), []
    _check_tiers(root, name, Tiers(tiers.text))
    for word in root.find("word"):
        item = word.item(tiers.text or USUAL_TIER)
        if item is None or not without_punctuation(item.text) or any(word.find("morph")):
            continue
        empty = next(word.find("morphemes"), None)
        if empty and data[_end_of_tag(data, empty.start) : empty.end].strip() not in EMPTY_ENDS:
            continue  # it holds something of the user's, which would be lost
        margin = _margin(data, item.start)
        step = margin.removeprefix(_margin(data, word.start))
        kind, _, language = (tiers.morphemes or USUAL_TIER).partition(":")
        lines = _morphemes(
            analyse(item.text.strip()), kind, language or item.attributes.get("lang")
        )
        new = margin.join(step * depth + line.encode() for depth, line in lines)
        if empty:
            changes.append((empty.start, empty.end, new))
        else:
            forms = (one for one in word.children if one.attributes.get("type") == USUAL_TIER)
            end = max(one.end for one in (item, *forms))
            changes.append((end, end, margin + new))
    return spliced(data, changes).decode()


def _parse(data: bytes, name: str) -> Element:
    parser = expat.ParserCreate("utf-8")
    open_elements = [Element("", {}, 1, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, parser.CurrentLineNumber, parser.CurrentByteIndex)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        element = open_elements.pop()
        element.end = _end_of_tag(data, element.start)
        if not data.endswith(b"/>", 0, element.end):
            element.end = _end_of_tag(data, parser.CurrentByteIndex)

    def add_text(text: str) -> None:
        if open_elements[-1].name == "item":
            open_elements[-1].text += text

    def refuse_doctype(*_: object) -> None:
        fault = "a DOCTYPE is not read, as its entities could name other files; FLEx writes none"
        raise line_error(name, parser.CurrentLineNumber, fault)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = add_text, refuse_doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as fault:
        raise line_error(name, fault.lineno, f"bad XML: {expat.ErrorString(fault.code)}") from None
    return open_elements[0]


def _end_of_tag(data: bytes, start: int) -> int:
    tag = TAG.match(data, start)
    return tag.end() if tag else start


def _check_tiers(root: Element, name: str, tiers: Tiers) -> None:
    for owner, tier in zip(("word", "morph"), tiers, strict=True):
        if tier and not any(element.item(tier) for element in root.find(owner)):
            items = (one.attributes for element in root.find(owner) for one in element.children)
            found = sorted(
                {f"{one['type']}:{one.get('lang', '')}" for one in items if "type" in one}
            )
            listed = ", ".join(found) or "none"
            raise MorfcoreError(f"{name}: no {owner} has the tier {tier!r}; they have {listed}")


def _analysis(word: Element, text: str, tier: str) -> leipzig.Morphemes | None:
    entries = []
    for morph in next(word.find("morphemes"), word).find("morph"):
        item = morph.item(tier)
        if item is None:
            return None
        entries.append((item.text.strip(), TAGS.get(morph.attributes.get("type", ""), "")))
    return leipzig.from_entries(text, entries) if entries else None


def _margin(data: bytes, start: int) -> bytes:
    """The line break and indentation before a tag; nothing if it does not start its line."""
    before = data[max(start - 500, 0) : start]
    found = re.search(rb"\r?\n[ \t]*\Z", before)
    return found[0] if found else b""


def _morphemes(
    analysis: leipzig.Morphemes, kind: str, language: str | None
) -> Iterator[tuple[int, str]]:
    """Lines of XML, each with its depth."""
    attributes = f'type="{escape(kind)}" lang="{escape(language or "")}"'
    yield 0, GUESSED
    for entry, _ in leipzig.to_entries(analysis):
        morph_type = _type_of(entry)
        yield 1, f'<morph type="{morph_type}" guid="{GUIDS[morph_type]}">'
        yield 2, f"<item {attributes}>{escape(entry, quote=False)}</item>"
        yield 1, "</morph>"
    yield 0, "</morphemes>"


def _type_of(entry: str) -> str:
    if entry[0] in "-~":
        return "infix" if entry[-1] == "-" else "suffix"
    if entry[0] == "=":
        return "enclitic"
    return {"-": "prefix", "~": "prefix", "=": "proclitic"}.get(entry[-1], "stem")
