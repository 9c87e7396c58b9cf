"""Gives back the text that was segmented, letter for letter."""

import json
import re

from morfcore.errors import line_error
from morfcore.io.files import Block
from morfcore.segmenting.settings import SPACE, StyleSettings
from morfcore.segmenting.styles import JSON_LINES, LEIPZIG, STYLES, TABLE

# The patterns are compiled at their first use, which most runs never come to.
UTTERANCE_ID = rf"[{SPACE}]*[^{SPACE}]*[{SPACE}]?"
CHARACTER_REFERENCE = r"&#(38|43|60|9601);"  # to & or to the first letter of a marker: + < ▁
INNER_HYPHEN = rf"(?<=[^{SPACE}])-(-?)(?=[^{SPACE}])"  # one is a cut; two are the text's hyphen
# The marks of the styles in which a space parts morphs, unless a word's opening follows it. Each
# pattern first takes one of two letters, which makes the search several times faster, and then
# looks back to see which it was.
MARKS = {
    "sentencepiece": (
        r"[▁ ](?:"
        r"(?<=▁)"  # a word's opening
        rf"|(?<=[^{SPACE}].)(?=[^{SPACE}▁])"  # a space between two morphs
        r")"
    ),
    "<w>": (
        r"(?m)[< ](?:"
        r"(?<=<)w> "  # a word's opening
        rf"|(?<= )<w>(?=[{SPACE}]*?$)"  # a line's closing
        rf"|(?<=[^{SPACE}] )(?<!<w> )(?![{SPACE}]|<w>|$)"  # a space between two morphs
        r")"
    ),
}


def join_block(block: Block, settings: StyleSettings, name: str) -> bytes:
    """Undo the segmenting of a block. Errors call its file `name`."""
    if settings.style == "@@" and not settings.utterance_ids:  # the usual case needs no decoding
        return block.text.replace(b"@@ ", b"")
    text = block.text.decode("utf-8", "surrogatepass")
    if settings.style == JSON_LINES:
        lines = enumerate(text.split("\n"), block.line)
        text = "\n".join(_text_of_object(line, name, number) for number, line in lines)
    elif settings.style == TABLE:
        text = re.sub(r"\t[^\r\n]*", "", text)
    elif settings.utterance_ids:
        text = "\n".join(_unmark_after_id(line, settings.style) for line in text.split("\n"))
    else:
        text = _unmark(text, settings.style)
    return text.encode("utf-8", "surrogatepass")


def _unmark_after_id(line: str, style_name: str) -> str:
    utterance_id = re.match(UTTERANCE_ID, line)
    assert utterance_id is not None  # the pattern matches even an empty line
    return utterance_id[0] + _unmark(line[utterance_id.end() :], style_name)


def _unmark(text: str, style_name: str) -> str:
    """Remove a style's marks, and then restore what was escaped."""
    if style_name == LEIPZIG:
        return re.sub(INNER_HYPHEN, r"\1", text)
    style = STYLES[style_name]
    text = re.sub(MARKS[style_name], "", text) if style.opening else text.replace(style.glue, "")
    if style.marker:
        text = re.sub(CHARACTER_REFERENCE, lambda reference: chr(int(reference[1])), text)
    return text


def _text_of_object(line: str, name: str, number: int) -> str:
    if not line.strip():
        return ""
    try:
        text = json.loads(line.lstrip("\ufeff"))["text"]
    except (ValueError, TypeError, KeyError, RecursionError):
        text = None
    if not isinstance(text, str):
        raise line_error(name, number, 'expected a JSON object with a "text"')
    return text
