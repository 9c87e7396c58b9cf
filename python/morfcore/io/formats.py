"""The table of formats, and the function that decides which of them a file has."""

import os
import re
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from morfcore.io.files import COMPRESSIONS, text_codec

if TYPE_CHECKING:
    from morfcore.io.settings import SourceSettings


class Kind(Enum):
    """How a format is treated, apart from its reader."""

    TEXT = auto()  # `--format` can name it
    INTERLINEAR = auto()  # the same, and it has analyses
    MARKUP = auto()  # it is text, but holds more than words
    BINARY = auto()  # its signature is matched before decoding, and no `--format` overrides it


class Format(NamedTuple):
    """A row of the table."""

    name: str
    kind: Kind
    description: str  # follows "this is" and "read as"
    suffixes: str  # with spaces between them
    signature: bytes  # a regular expression for the very start of the file
    reader: str  # as `module:function`, which is imported when a file needs it
    remedy: str = ""  # for the user of a format that is refused


TEXT, INTERLINEAR, MARKUP, BINARY = Kind
SENTENCES = "interlinear.files:read_sentences"
REFUSE, REFUSE_MARKUP = "refusals:refuse", "refusals:refuse_markup"
SAVE = "save its words as plain text or CSV"
UNPACK = "unpack it, and name the files or their folder"
# Of two signatures that match, the earlier counts.
# fmt: off
TABLE = [
    Format("list", TEXT, "a word list", "", b"", "plain:read_list"),
    Format("text", TEXT, "running text", "", b"", "plain:read_text"),
    Format("lexicon", TEXT, "a pronunciation lexicon", "", b"", "pronunciations:read_headwords"),
    Format("jsonl", TEXT, "JSON Lines", ".jsonl .ndjson",
           rb'\s*\{ *"', "json_records:read_json_lines"),
    Format("json", TEXT, "JSON", ".json",
           rb'\s*(?:\[\s*\{\s*"|\{\s*\n\s*"|\[\s*"[^"\n]*"\s*,)', "json_records:read_json"),
    Format("csv", TEXT, "a table", ".csv", b"", "tables:read_table"),
    Format("tsv", TEXT, "a table", ".tsv", b"", "tables:read_table"),
    Format("flextext", INTERLINEAR, "a FLEx export", ".flextext",
           rb"\s*<[^\0]{0,2000}?<interlinear-text", SENTENCES),
    Format("toolbox", INTERLINEAR, "interlinear text", ".tb .igt .sfm",
           rb"\s*\\(?:(?:_sh|id|ref|tx?|txt|gla)\s|[\w-]++(?:[ \t].*+)?\s++\\[\w-]+\s)",
           SENTENCES),
    Format("conllu", INTERLINEAR, "a CoNLL-U treebank", ".conllu",
           rb"(?:\s*+#[^\r\n]*+)*+\s*[\d.-]+(?:\t[^\t\n]+){5}\t[\d_]+(?:\t[^\t\r\n]+){3}(?![^\r\n])",
           SENTENCES),
    Format("parquet", BINARY, "Parquet", ".parquet", rb"PAR1\x15", "arrow:read_arrow"),
    Format("arrow", BINARY, "Arrow", ".arrow .feather", rb"ARROW1\0|\xff{4}", "arrow:read_arrow"),
    # The rest is refused by name.
    Format("elan", MARKUP, "an ELAN file", ".eaf", rb"\s*<(?:[^\0]{0,2000}?<)?ANNOTATION_DOC",
           REFUSE, "export it from ELAN as a FLEx file or a Toolbox file (File > Export As)"),
    Format("lift", MARKUP, "a LIFT lexicon", ".lift", rb"\s*<(?:[^\0]{0,2000}?<)?lift[\s>]",
           REFUSE, "export texts from FLEx as .flextext, or save the lexicon's words as a list"),
    Format("cldf", MARKUP, "a CLDF table of examples", "",
           rb'(?:"?\w+"?,)+"?Analyzed_Word"?[,\r\n]', REFUSE,
           "pass --column Primary_Text for its text, or convert its analyses to a Toolbox file"),
    Format("xml", MARKUP, "XML or HTML markup", ".xml .html .htm",
           rb'\s*<(?:\?xml\s|(?i:!doctype |html[\s>])|[\w:]+(?: [\w:-]+="[^"]*")+>|p>.*</p>)',
           REFUSE_MARKUP),
    Format("subtitles", MARKUP, "a subtitle file", ".srt .vtt .ssa .ass",
           rb"WEBVTT|\[Script Info\]|\s*\d+\s+[\d:,.]+ --> ", REFUSE_MARKUP),
    Format("latex", MARKUP, "LaTeX markup", ".tex", rb"\s*\\documentclass", REFUSE_MARKUP),
    Format("arpa", MARKUP, "an ARPA language model", ".arpa", rb"\s*\\data\\", REFUSE_MARKUP),
    Format("praat", MARKUP, "a Praat TextGrid", ".textgrid", b'File type = "oo', REFUSE_MARKUP),
    Format("chat", MARKUP, "a CHAT transcript", ".cha", rb"@UTF8\s|@Begin\s", REFUSE_MARKUP),
    Format("hunspell", MARKUP, "a Hunspell dictionary", "",
           rb"\d+\r?\n(?:[^\s/]+\r?\n){0,99}[^\s/]+/\w+\r?\n", REFUSE_MARKUP),
    Format("tagged", MARKUP, "text with part-of-speech tags", "",
           rb"\s*(?:[^\s/]++/[A-Z.,]+\s){3}", REFUSE_MARKUP),
    Format("utf16", MARKUP, "binary, or UTF-16 text, with NUL bytes", "",
           rb"[^\n\0]*+\0(?:[^\n]*\0)?(?:[^\n]\0|\n|.?\n\0)|[^\n]*+\n\0[^\0]+\0",
           REFUSE, "if it is text, pass --encoding utf-16-le or utf-16-be"),
    Format("model", BINARY, "a model", "", rb"\x89morf", REFUSE, "text is expected here"),
    Format("pickle", BINARY, "a pickle", "", rb"\x80[\x02-\x05]", REFUSE, "text is expected here"),
    Format("office", BINARY, "an office file",
           ".docx .xlsx .xlsm .pptx .odt .ods .odp .numbers .epub",
           rb"\xd0\xcf\x11\xe0|%PDF-|\{\\rtf|SQLite format 3\0", REFUSE, SAVE),
    Format("zip", BINARY, "a zip archive", "", rb"PK\x03\x04", REFUSE, UNPACK),
    Format("tar", BINARY, "a tar archive", "", rb".{256}\0ustar", REFUSE, UNPACK),
    Format("archive", BINARY, "a 7z or RAR archive", "", rb"7z\xbc\xaf|Rar!\x1a", REFUSE, UNPACK),
    Format("compressed", BINARY, "compressed with gzip, bzip2, xz or Zstandard", "",
           rb"\x1f\x8b|BZh.1AY&SY|\xfd7zXZ|\(\xb5/\xfd",
           REFUSE, "end its name in .gz, .bz2, .xz or .zst"),
]
# fmt: on
FORMATS = {row.name: row for row in TABLE}
CHOICES = [row.name for row in TABLE if row.kind in (TEXT, INTERLINEAR)]
BY_SUFFIX = {suffix: row for row in TABLE for suffix in row.suffixes.split()}
PLAIN = Format("plain", TEXT, "a plain file", "", b"", "plain:read_plain")
PLAIN_TABLE = Format("table", TEXT, "a table", "", b"", "tables:read_table")
WORDFREQ = Format("wordfreq", TEXT, "word frequencies", "", b"", "frequencies:read_wordfreq")


def decide(name: str, start: bytes, settings: "SourceSettings") -> Format:
    """The format of a file with this name and these first bytes.

    `--format` decides, or else a signature or the suffix. Any other file is `PLAIN`, and its reader
    tells a list with counts from text. Beside a named column, `--format text` and `--format list`
    say what the cells are, so the file itself is decided as usual.
    """
    if binary := binary_format(start):
        office = FORMATS["office"]  # most such files are zip archives
        return office if BY_SUFFIX.get(suffix_of(name)) is office else binary
    has_columns = settings.names_columns()
    if settings.format != "auto" and not (has_columns and settings.format in ("text", "list")):
        return FORMATS[settings.format]
    if settings.utterance_ids and not has_columns:
        return FORMATS["text"]
    if text_codec(settings.encoding).name != "utf-8":
        start = start.decode(settings.encoding, "ignore").encode("utf-8", "ignore")
    found = _signed(start, is_binary=False) or BY_SUFFIX.get(suffix_of(name))
    if has_columns and found is FORMATS["cldf"]:
        return FORMATS["csv"]
    return found or (PLAIN_TABLE if has_columns else PLAIN)


def binary_format(start: bytes) -> Format | None:
    """The binary format whose signature these first bytes of a file have, if any."""
    return _signed(start, is_binary=True)


def suffix_of(name: str) -> str:
    """The last suffix of a name that is not a compression's, in lower case."""
    stem, dot, suffix = name.lower().rpartition(".")
    if dot + suffix in COMPRESSIONS:
        _, dot, suffix = stem.rpartition(".")
    return dot + suffix if dot and os.sep not in suffix else ""


def _signed(start: bytes, is_binary: bool) -> Format | None:
    signed = _signatures(is_binary).match(start)
    return FORMATS[str(signed.lastgroup)] if signed else None


@cache
def _signatures(are_binary: bool) -> re.Pattern[bytes]:
    """One pattern with a named group for each format, since a folder may have millions of files."""
    rows = [row for row in TABLE if row.signature and (row.kind is BINARY) == are_binary]
    groups = b"|".join(b"(?P<%b>%b)" % (row.name.encode(), row.signature) for row in rows)
    if are_binary:
        return re.compile(groups, re.DOTALL)
    return re.compile(rb"(?:\xef\xbb\xbf)?+(?:%b)" % groups)  # after any byte order mark
