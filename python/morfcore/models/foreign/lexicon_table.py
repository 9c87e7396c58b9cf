"""A lexicon as `export --to lexicon` writes it, and as a spreadsheet saves it again."""

from collections.abc import Iterable, Sequence

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError
from morfcore.io._rows import split_row
from morfcore.io.files import Block, numbered_lines
from morfcore.io.word_lists import ListLayout, count_rows
from morfcore.models.unigram.model import UnigramModel
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import spelled_lexicon

HEADER_BYTES = 2000  # in which the header is looked for, below any title
SEPARATORS = "\t,;| "


def find_columns(blocks: Sequence[Block]) -> ListLayout | None:
    """The columns, if the file starts with a header that names `morph` and `count`."""
    if not blocks:
        return None
    whole_lines, _, _ = blocks[0].text[:HEADER_BYTES].rpartition(b"\n")
    for number, line in numbered_lines([Block(whole_lines, blocks[0].line)]):
        for separator in SEPARATORS:
            names = split_row(line.lower(), separator, True)
            if separator == " " and len(names) != 2:  # a title may hold both words too
                continue
            if "morph" in names and "count" in names:
                return ListLayout(
                    separator=separator,
                    columns=len(names),
                    word_column=names.index("morph"),
                    count_column=names.index("count"),
                    quotes=True,
                    first_line=number + 1,
                )
    return None


def read(
    blocks: Iterable[Block], table: ListLayout, name: str, orthography: Orthography | None
) -> UnigramModel:
    """A model of the listed morphs. A count of 0 removes a morph."""
    morphs = WordCounts()
    count_rows(morphs, blocks, table._replace(total_row=True), name)
    if len(morphs) == 0:
        raise MorfcoreError(f"{name}: not a model file: it holds no morphs")
    details = {
        "method": "baseline",
        "training": {"words": len(morphs), "word_tokens": morphs.total},
    }
    morphs, orthography = spelled_lexicon(morphs, orthography)
    return UnigramModel.from_counts(morphs, orthography, details)
