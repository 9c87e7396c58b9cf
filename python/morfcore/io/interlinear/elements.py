"""The elements of a FLEx export, each with its place in the file, so that it can be added to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from morfcore.errors import line_error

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
    comments: tuple[str, ...] = ()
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

    def items(self, tier: str) -> Iterator["Element"]:
        """Its own items that are on a tier."""
        kind, _, language = tier.partition(":")
        for child in self.children:
            is_on_tier = child.name == "item" and child.attributes.get("type") == kind
            if is_on_tier and language in ("", child.attributes.get("lang")):
                yield child

    def item(self, tier: str) -> "Element | None":
        """The first of those that has text."""
        return next((item for item in self.items(tier) if item.text.strip()), None)


def parse(data: bytes, name: str) -> Element:
    """An element that holds the root of a file."""
    parser = expat.ParserCreate("utf-8")
    open_elements = [Element("", {}, 1, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, parser.CurrentLineNumber, parser.CurrentByteIndex)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def end(_: str) -> None:
        element = open_elements.pop()
        element.end = end_of_tag(data, element.start)
        if not data.endswith(b"/>", 0, element.end):
            element.end = end_of_tag(data, parser.CurrentByteIndex)

    def add_text(text: str) -> None:
        owner = open_elements[-2 if open_elements[-1].name == "run" else -1]
        if owner.name == "item" and (text.strip() or "\n" not in text or not owner.children):
            owner.text += text

    def refuse_doctype(*_: object) -> None:
        fault = "a DOCTYPE is not read, as its entities could name other files; FLEx writes none"
        raise line_error(name, parser.CurrentLineNumber, fault)

    def add_comment(text: str) -> None:
        open_elements[-1].comments += (text.strip(),)

    parser.CommentHandler = add_comment
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = add_text, refuse_doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as fault:
        raise line_error(name, fault.lineno, f"bad XML: {expat.ErrorString(fault.code)}") from None
    return open_elements[0]


def end_of_tag(data: bytes, start: int) -> int:
    """The place after the tag that starts here."""
    tag = TAG.match(data, start)
    return tag.end() if tag else start


def margin_before(data: bytes, start: int) -> bytes:
    """The line break and indentation before a tag; nothing if it does not start its line."""
    before = data[max(start - 500, 0) : start]
    found = re.search(rb"\r?\n[ \t]*\Z", before)
    return found[0] if found else b""
