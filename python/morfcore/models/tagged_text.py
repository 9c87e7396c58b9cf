"""Segmentations as `count m1/TAG + m2/TAG`, alone or in FlatCat's archive."""

import io
import math
import re
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from morfcore._category_corpus import Corpus
from morfcore._category_hmm import LABELS, LONGEST_WORD, Listed
from morfcore._category_lexicon import Lexicon
from morfcore._counter import WordCounts
from morfcore._folding import Folding
from morfcore.errors import MorfcoreError, line_error
from morfcore.files import BLOCK_BYTES, Block, numbered_lines, text_blocks, with_plain_newlines
from morfcore.models.categories import STM, ZZZ, CategoryModel, Listing, Tables, Tagged
from morfcore.words.analyses import COUNTED, TAG

LARGEST_ARCHIVE = 1 << 28  # bytes, unpacked
MOST_LETTERS = 2**53  # the kernels count in doubles
TAGS = {"NON": ZZZ} | {label: tag for tag, label in enumerate(LABELS)}
LEXICON_ENTRY = re.compile(r"\s*\d+ \*\d [^+]")  # in the intermediate files of Categories-MAP
PARAMETERS = {  # FlatCat's names for the fields of Lexicon.features
    "perplexity-threshold": "suffix_threshold",
    "perplexity-slope": "suffix_slope",
    "pre-perplexity-threshold": "prefix_threshold",
    "pre-perplexity-slope": "prefix_slope",
    "length-threshold": "length_threshold",
    "length-slope": "length_slope",
    "min-perplexity-length": "shortest_neighbour",
}


def features(threshold: float, length_threshold: float = 3.0, **others: float) -> dict[str, float]:
    """The reference programs' defaults for a perplexity threshold, overridden by `others`."""
    prefix_threshold = others.get("prefix_threshold", threshold)
    return {
        "suffix_threshold": threshold,
        "suffix_slope": 10 / threshold,
        "prefix_threshold": prefix_threshold,
        "prefix_slope": 10 / prefix_threshold,
        "length_threshold": length_threshold,
        "length_slope": 2.0,
        "shortest_neighbour": 4,
        "by_tokens": False,
    } | others


def new_corpus(words: WordCounts, hierarchical: bool = False, alpha: float = 1.0) -> Corpus:
    letters, tokens, types = words.letter_counts(LONGEST_WORD)
    if not types:
        raise MorfcoreError(f"every word passes the limit of {LONGEST_WORD} letters")
    if sum(letters.values()) >= MOST_LETTERS:
        raise MorfcoreError("the corpus passes the limit of 2^53 letters; use smaller counts")
    return Corpus(words, Lexicon(letters, tokens, hierarchical, alpha))


def read_listing(
    blocks: Iterable[Block], name: str, folding: Folding, need_tags: bool
) -> tuple[WordCounts, Listing]:
    """The words with their counts, and the first analysis of each. No tag means a stem."""
    counts: dict[str, int] = {}

    def analyses() -> Iterator[Tagged]:
        for number, line in numbered_lines(blocks):
            if line.lstrip().startswith("#") or LEXICON_ENTRY.match(line):
                continue
            row = COUNTED.fullmatch(line)
            found = [_tagged(morph, folding) for morph in row[1].split(" + ")] if row else []
            if not found or (need_tags and any(tag is None for _, tag in found)):
                form = "count morph/TAG + morph/TAG" if need_tags else "count morph + morph"
                raise line_error(name, number, f"expected {form!r}, found {line.strip()[:60]!r}")
            word, digits = "".join([morph for morph, _ in found]), line.split(None, 1)[0]
            if len(digits) > 18:
                raise line_error(name, number, "the count passes the limit of 18 digits")
            if count := int(digits):
                if word not in counts:
                    yield [(morph, STM if tag is None else tag) for morph, tag in found]
                counts[word] = counts.get(word, 0) + count

    listing = Listing.of(analyses())
    if not counts:
        raise MorfcoreError(f"{name}: holds no words")
    if sum(counts.values()) >= 2**63:
        raise MorfcoreError(f"{name}: the counts add up to 2^63 or more")
    return WordCounts(counts.items()), listing


def _tagged(text: str, folding: Folding) -> tuple[str, int | None]:
    tag = TAG.search(text, max(1, len(text) - len("*0/STM")))
    if tag and tag.end() == len(text):
        return folding.fold(text[: tag.start()]), TAGS[text[-3:]]
    return folding.fold(text), None


def read(
    blocks: Iterable[Block], name: str, parameters: Mapping[str, float] | None = None
) -> CategoryModel:
    """Listed words keep their analyses. Without FlatCat's parameters, emissions follow the tags."""
    words, listing = read_listing(blocks, name, Folding(), need_tags=True)
    corpus = new_corpus(words)
    corpus.lexicon.features = parameters or features(10)
    corpus.recut(Listed(*listing, None), False, 0, len(words))
    corpus.measure()
    corpus.estimate(from_tags=parameters is None)
    details = {
        "method": "flatcat" if parameters else "catml",
        "settings": {"keep_nonmorphemes": True, **(parameters or {})},
        "training": {"words": len(words), "word_tokens": words.total},
    }
    return CategoryModel(Tables(*corpus.lexicon.export()), listing, Folding(), details)


def read_archive(chunks: Iterable[bytes], name: str, encoding: str) -> CategoryModel:
    """FlatCat's tar file, which is read in memory. Its annotated words are in `analysis` too."""
    data = io.BytesIO()
    for chunk in chunks:
        if data.tell() + data.write(chunk) > LARGEST_ARCHIVE:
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

    def blocks(key: str) -> Iterator[Block]:
        if key not in members:
            raise MorfcoreError(f"{name}: not FlatCat's archive: it has no member {key!r}")
        text = members[key]
        pieces = (text[at : at + BLOCK_BYTES] for at in range(0, len(text), BLOCK_BYTES))
        return with_plain_newlines(text_blocks(pieces, f"{name}({key})", encoding))

    parameters = _read_parameters(blocks("params"), f"{name}(params)")
    return read(blocks("analysis"), f"{name}(analysis)", parameters)


def _read_parameters(blocks: Iterable[Block], name: str) -> dict[str, float]:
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
            if not (1e-9 if key.endswith("perplexity-threshold") else 0) <= amount < 1e9:
                raise line_error(name, number, f"{key} must be a positive number, not {value!r}")
            found[PARAMETERS[key]] = int(amount) if key == "min-perplexity-length" else amount
    if "suffix_threshold" not in found:
        raise MorfcoreError(f"{name}: perplexity-threshold is missing")
    return features(found["suffix_threshold"], **found)
