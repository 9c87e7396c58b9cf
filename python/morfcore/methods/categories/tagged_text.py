"""Segmentations as `count m1/TAG + m2/TAG`, alone or in FlatCat's archive."""

import io
import math
import re
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError, line_error
from morfcore.io._rows import RowError
from morfcore.io.files import BLOCK_BYTES, Block, numbered_lines, text_blocks, with_plain_newlines
from morfcore.io.gold._segmentations import list_analyses
from morfcore.io.gold.analyses import warn_of_forbidden_cuts
from morfcore.io.gold.notations import TAG
from morfcore.methods.categories._hmm import ListSegmenter
from morfcore.methods.categories.estimation import default_parameters, new_corpus
from morfcore.methods.categories.model import LAST_RESORT, CategoryModel, Hmm, ListedWords
from morfcore.models.foreign import lexicon_table
from morfcore.orthography._binding import is_bound_mark
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import implied_orthography
from morfcore.orthography.definition import COMPOSED

UNSTATED_THRESHOLD = 10  # a file without parameters gets Categories-MAP's perplexity threshold
LARGEST_ARCHIVE = 1 << 28  # bytes, unpacked
PARAMETERS = {  # FlatCat's names for the fields of Lexicon.parameters
    "perplexity-threshold": "suffix_threshold",
    "perplexity-slope": "suffix_slope",
    "pre-perplexity-threshold": "prefix_threshold",
    "pre-perplexity-slope": "prefix_slope",
    "length-threshold": "length_threshold",
    "length-slope": "length_slope",
    "min-perplexity-length": "shortest_neighbour",
}


def read_analyses(
    blocks: Iterable[Block], name: str, orthography: Orthography, tagged: bool
) -> tuple[WordCounts, ListedWords]:
    """The words with their counts, and the first analysis of each. Only `tagged` keeps tags."""
    words = WordCounts()
    marks = []
    for block in blocks:
        if not tagged and block.line == 1 and lexicon_table.find_columns([block]):
            return words, ListedWords(words, b"")  # a lexicon lists no words
        text = block.text.decode("utf-8", "surrogatepass")
        if not text.isascii():
            warn_of_forbidden_cuts(_cut_before_marks(text))
        if not tagged:  # tags would not survive the folding of case
            text = TAG.sub("", text)
        try:
            rows = orthography.fold(text).encode("utf-8", "surrogatepass")
            marks.append(list_analyses(words, rows, tagged))
        except RowError as fault:
            row, cause = fault.args[:2]
            raise line_error(name, block.line + row, cause) from None
    if not len(words):
        raise MorfcoreError(f"{name}: holds no words")
    return words, ListedWords(words, b"".join(marks))


def _cut_before_marks(text: str) -> list[str]:
    """The lines in which a morph starts with a mark that belongs to the letter before it."""
    marks = list(filter(is_bound_mark, set(re.findall(r"\+ ([^\0-\x7f])", text))))
    return [line for line in text.splitlines() if any(f"+ {mark}" in line for mark in marks)]


def read(
    blocks: Iterable[Block], name: str, parameters: Mapping[str, float] | None = None
) -> CategoryModel:
    """The model of a tagged segmentation, whose words keep their analyses.

    Without FlatCat's `parameters`, emissions follow the tags.
    """
    words, listed = read_analyses(blocks, name, COMPOSED, tagged=True)
    corpus = new_corpus(words)
    corpus.lexicon.parameters = parameters or default_parameters(UNSTATED_THRESHOLD)
    corpus.recut(ListSegmenter(*listed, None), start=0, stop=len(words))
    corpus.count_morphs()
    corpus.estimate(from_tags=parameters is None)
    hmm = Hmm(*corpus.lexicon.export())
    if parameters:  # FlatCat knows no new stems
        hmm = hmm._replace(new_stem=LAST_RESORT)
    details = {
        "method": "flatcat" if parameters else "catml",
        "settings": {"keep_nonmorphemes": True, **(parameters or {})},
        "training": {"words": len(words), "word_tokens": words.total},
    }
    return CategoryModel(hmm, listed, implied_orthography(words, Orthography()), details)


def read_archive(chunks: Iterable[bytes], name: str, encoding: str) -> CategoryModel:
    """FlatCat's tar file, which is read in memory. Its annotated words are in `analysis` too."""
    members = _read_members(chunks, name)

    def blocks(key: str) -> Iterator[Block]:
        if key not in members:
            raise MorfcoreError(f"{name}: not FlatCat's archive: it has no member {key!r}")
        text = members[key]
        pieces = (text[at : at + BLOCK_BYTES] for at in range(0, len(text), BLOCK_BYTES))
        return with_plain_newlines(text_blocks(pieces, f"{name}({key})", encoding))

    parameters = _read_parameters(blocks("params"), f"{name}(params)")
    return read(blocks("analysis"), f"{name}(analysis)", parameters)


def _read_members(chunks: Iterable[bytes], name: str) -> dict[str, bytes]:
    """The files `params` and `analysis` of an archive, in whatever folder."""
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        if data.tell() > LARGEST_ARCHIVE:
            raise MorfcoreError(f"{name}: passes the limit of {LARGEST_ARCHIVE >> 20} MB unpacked")
    data.seek(0)
    members = {}
    try:
        with tarfile.open(fileobj=data, mode="r:") as archive:
            for member in archive:
                key = member.name.rpartition("/")[2]
                if key in ("params", "analysis") and member.isreg() and not member.issparse():
                    start, stop = member.offset_data, member.offset_data + member.size
                    members[key] = data.getvalue()[start:stop]
    except (tarfile.TarError, ValueError) as fault:
        raise MorfcoreError(f"{name}: the archive is damaged: {fault}") from None
    return members


def _read_parameters(blocks: Iterable[Block], name: str) -> dict[str, float]:
    """The lexicon's parameters, from lines of `key: value`."""
    found: dict[str, Any] = {"by_tokens": True}
    for number, line in numbered_lines(blocks):
        key, _, value = map(str.strip, line.partition(":"))
        if key == "type-perplexity":
            found["by_tokens"] = value != "True"
        elif key in PARAMETERS and value != "None":
            try:
                amount = float(value)
            except ValueError:
                amount = math.nan
            least = 1e-9 if key.endswith("perplexity-threshold") else 0  # slopes divide by these
            if not least <= amount < 1e9:
                raise line_error(name, number, f"{key} must be a positive number, not {value!r}")
            found[PARAMETERS[key]] = int(amount) if key == "min-perplexity-length" else amount
    if "suffix_threshold" not in found:
        raise MorfcoreError(f"{name}: perplexity-threshold is missing")
    return default_parameters(found["suffix_threshold"], **found)
