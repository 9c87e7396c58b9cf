"""Files that hold more than words, by their signatures. They are refused by name."""

import os
import re
from collections.abc import Sequence

from morfcore.errors import MorfcoreError
from morfcore.io.files import MODEL_SIGNATURE

SAVE = "save its words as plain text or CSV"
UNPACK = "unpack it, and name the files or their folder"
OFFICE_SUFFIXES = (".docx", ".xlsx", ".xlsm", ".pptx", ".odt", ".ods", ".odp", ".epub")
BINARY = [  # an offset, the bytes there, and what follows "this is"
    (0, MODEL_SIGNATURE, "a model, where text is expected"),
    (0, b"\x80\x04\x95", "a pickle, where text is expected"),
    (0, b"\x80\x05\x95", "a pickle, where text is expected"),
    (0, b"PK\x03\x04", f"a zip archive; {UNPACK}"),
    (0, b"7z\xbc\xaf", f"a 7z archive; {UNPACK}"),
    (0, b"Rar!\x1a", f"a RAR archive; {UNPACK}"),
    (256, b"\0ustar", f"a tar archive; {UNPACK}"),
    (0, b"\xd0\xcf\x11\xe0", f"an office file (.doc or .xls); {SAVE}"),
    (0, b"%PDF-", f"a PDF document; {SAVE}"),
    (0, b"{\\rtf", f"an RTF document; {SAVE}"),
    (0, b"SQLite format 3\0", f"an SQLite database; {SAVE}"),
    (0, b"\x1f\x8b", "compressed with gzip; unpack it, or end its name in .gz"),
    (4, b"1AY&SY", "compressed with bzip2; unpack it, or end its name in .bz2"),
    (0, b"\xfd7zXZ", "compressed with xz; unpack it, or end its name in .xz"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with Zstandard; unpack it, or end its name in .zst"),
]
OPENING_LINES = 10
# A clue, without which a pattern is not compiled; the pattern; the share of lines that it must
# pass, or 0 for one of the opening lines; and the format's name.
TEXTUAL = [
    ("<", r"(?i)^\s*<(!doctype html|html)[\s>]", 0, "HTML markup"),
    ("<", r"^\s*<(\?xml\s|[\w:]+( [\w:-]+=\"[^\"]*\")+/?>)", 0, "XML or HTML markup"),
    ("</", r"^\s*(<(?!s>)\w+[ >].*)?</(?!s>)\w+>", 0.2, "XML or HTML markup"),
    ("-->", r"\d:\d\d[,.]\d+ --> \d", 0.1, "a subtitle file (SRT or WebVTT)"),
    ("Dialogue:", r"^Dialogue: \d", 0, "a subtitle file (SSA)"),
    ("\\", r"^\\(documentclass|begin\{)", 0, "LaTeX markup"),
    ("\\", r"^\\data\\$", 0, "an ARPA language model"),
    ("ooTextFile", r"^File type = ", 0, "a Praat TextGrid"),
    ("@Participants", r"^@Participants:", 0, "a CHAT transcript"),
    ("/", r"^[^\s/]+/[\w!][^\s/]*(\s+\w\w:\S+)*$", 0.3, "a Hunspell dictionary, or has tags"),
    ("/NN", r"^\s*\S+/[A-Z]+ \S+/\S+ \S+/", 0.5, "text with part-of-speech tags"),
]


def refuse_binary(start: bytes, name: str) -> None:
    """Refuse archives, office files and the like, given the first bytes of a file."""
    suffix = os.path.splitext(name)[1].lower()
    if suffix in OFFICE_SUFFIXES and start.startswith(b"PK"):
        raise MorfcoreError(f"{name}: this is an office file ({suffix}); {SAVE}")
    for offset, signature, kind in BINARY:
        if start.startswith(signature, offset):
            raise MorfcoreError(f"{name}: this is {kind}")


def refuse_markup(lines: Sequence[str], name: str) -> None:
    """Refuse markup, subtitles and the like, given the first lines of a file."""
    text = "\n".join(lines)
    for clue, pattern, share, kind in TEXTUAL:
        if clue in text:
            looked_at = lines if share else lines[:OPENING_LINES]
            found = [line for line in looked_at if re.search(pattern, line[:1000])]
            if len(found) > share * len(lines):
                raise MorfcoreError(f"{name}: this is {kind}; {SAVE}, without the rest")
