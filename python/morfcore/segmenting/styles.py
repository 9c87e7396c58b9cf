"""The ways to mark morphs in text."""

from typing import NamedTuple


class Style(NamedTuple):
    """The marks that show where morphs and words end."""

    glue: str  # between the morphs of a word
    marker: str = ""  # where the user's text holds this, it is written as a character reference
    opening: str = ""  # before each word
    closing: str = ""  # after the last word of a line


# The styles that are not a `Style`.
JSON_LINES = "jsonl"
LEIPZIG = "leipzig"  # talo-ssa
TABLE = "tsv"  # talossa<TAB>talo ssa
STYLES = {
    "@@": Style(glue="@@ "),  # talo@@ ssa
    "m+": Style(glue="+ ", marker="+"),  # talo+ ssa
    "+m": Style(glue=" +", marker="+"),  # talo +ssa
    "+m+": Style(glue="+ +", marker="+"),  # talo+ +ssa
    "<w>": Style(glue=" ", marker="<w>", opening="<w> ", closing=" <w>"),  # <w> talo ssa <w>
    "sentencepiece": Style(glue=" ", marker="▁", opening="▁"),  # ▁talo ssa
    "report": Style(glue=" + ", marker="+"),  # talo + ssa, as in Creutz and Lagus (2005)
}
# Other names that users may give.
ALIASES = {
    "@@ ": "@@",
    "bpe": "@@",
    "w": "<w>",
    "▁": "sentencepiece",
    "+": "report",
    " + ": "report",
}
MORFESSOR = Style(glue=" + ")  # Morfessor's files have no escapes
