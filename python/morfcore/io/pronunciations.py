"""Pronunciation lexicons, as Kaldi, CMUdict and WikiPron have them: a word, then its phones."""

import re
from collections.abc import Iterator

from morfcore.io.files import Block, numbered_lines, whole_lines, with_plain_newlines
from morfcore.io.inputs import Contents, Input, Use
from morfcore.io.word_lists import ONE_COLUMN

COMMENTS = (";;;", "# ", "## ")  # how a line that is no entry starts
VARIANT_NUMBER = re.compile(r"(?<=.)\(\d+\)$")  # CMUdict's read(2)


def read_headwords(file: Input) -> Contents:
    """Each word once, on a line of its own, however many pronunciations it has."""
    layout = None if file.use is Use.TEXT else ONE_COLUMN
    return Contents(file.format.description, _headwords(file), layout)


def _headwords(file: Input) -> Iterator[Block]:
    seen: set[str] = set()
    for block in whole_lines(with_plain_newlines(file.blocks()), file.name):
        words = []
        for _, line in numbered_lines([block]):
            if line.startswith(COMMENTS):
                file.skipped["comments"] += 1
                continue
            entry = line.strip().split("\t" if "\t" in line else None)[0]
            word = VARIANT_NUMBER.sub("", entry)
            if word not in seen:
                seen.add(word)
                words += word.split()
        yield Block("\n".join([*words, ""]).encode(), block.line)
