"""Morfessor's text model: the training words as `count m1 + m2`."""

import warnings
from collections.abc import Iterable
from itertools import chain, islice

from morfcore.core._counter import WordCounts
from morfcore.errors import MorfcoreError, MorfcoreWarning, line_error
from morfcore.io._rows import RowError
from morfcore.io.files import Block
from morfcore.io.gold._segmentations import count_morphs
from morfcore.models.foreign import lexicon_table
from morfcore.models.unigram.model import Decoding, UnigramModel
from morfcore.orthography._orthography import Orthography
from morfcore.orthography.conventions import spelled_lexicon

# The comments with which Morfessor starts a model.
OUTPUT_COMMENT = b"# Output from"
VERSION_2_NAME = b"Morfessor Baseline 2."
VERSION_BYTES = 100  # at the start of the file, in which that name is looked for


def read(
    blocks: Iterable[Block], name: str, orthography: Orthography | None = None
) -> UnigramModel:
    """Sum the morphs' counts as they are written. Tags are dropped. A lexicon is read too.

    By default the morphs themselves show the orthography.
    """
    rest = iter(blocks)
    first = list(islice(rest, 1))
    blocks = chain(first, rest)
    if table := lexicon_table.find_columns(first):
        return lexicon_table.read(blocks, table, name, orthography)
    morphs = WordCounts()
    word_types = word_tokens = 0
    from_version_2 = False
    is_segmentation = False
    for block in blocks:
        if block.line == 1 and VERSION_2_NAME in block.text[:VERSION_BYTES]:
            from_version_2 = True
        types, tokens, cuts = _add_morphs(morphs, block, name)
        word_types += types
        word_tokens += tokens
        if not is_segmentation:
            is_segmentation = cuts > 0 or OUTPUT_COMMENT in block.text
    if len(morphs) == 0:
        raise MorfcoreError(f"{name}: not a model file: it holds no morphs")
    if not is_segmentation:
        notice = f"{name}: no line has a ' + ', so it is taken for a list of morphs"
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)
    details = {"method": "baseline", "training": {"words": word_types, "word_tokens": word_tokens}}
    morphs, orthography = spelled_lexicon(morphs, orthography)
    decoding = Decoding(as_morfessor2=from_version_2 and orthography.compose, words=word_tokens)
    return UnigramModel.from_counts(morphs, orthography, details, decoding)


def _add_morphs(morphs: WordCounts, block: Block, name: str) -> tuple[int, int, int]:
    """Count a block's morphs. Returns its numbers of word types, word tokens and cuts."""
    try:
        return count_morphs(morphs, block.text)
    except RowError as error:
        row, cause = error.args[:2]
        if len(morphs) == 0:
            cause = f"not a model file: {cause}"
        raise line_error(name, block.line + row, cause) from None
