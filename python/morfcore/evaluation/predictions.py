"""The cuts that are to be scored: those of a model, or those that a file lists."""

import os
import warnings
from collections.abc import Container, Iterable
from itertools import islice
from typing import NamedTuple

from morfcore.errors import MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.files import Block, Path, display_name, numbered_lines, read_chunks
from morfcore.io.gold._segmentations import parse_segmentation
from morfcore.io.gold.analyses import annotations_in, cuts_of, fold_analyses, read_annotations
from morfcore.io.gold.annotations import Annotations
from morfcore.io.gold.boundaries import Cuts
from morfcore.io.gold.notations import counted_analyses, is_segmentation
from morfcore.io.inputs import Input, Use
from morfcore.io.settings import USUAL_TIERS, SourceSettings, Tiers
from morfcore.models.base import BaseModel
from morfcore.models.foreign import lexicon_table, morfessor_text
from morfcore.models.loading import open_model_or_text
from morfcore.models.model import Model, base_of
from morfcore.orthography.definition import COMPOSED, LOWER_CASE
from morfcore.tokenizer.comparison import cut_words
from morfcore.tokenizer.formats.folder import is_tokenizer
from morfcore.tokenizer.interface import Tokenizer, codec_of

System = Model | BaseModel | Tokenizer | Path | Cuts

SAMPLED_LINES = 100  # this many lines decide whether a file is a text model


def predict(
    words: Iterable[str], system: System, encoding: str = "utf-8", tiers: Tiers = USUAL_TIERS
) -> Cuts:
    """How a model, or a file of any kind, cuts the words. A plain listing may lack some."""
    wanted = list(words)
    if isinstance(system, Model | BaseModel):
        _warn_of_annotated(wanted, base_of(system) if isinstance(system, Model) else system)
        return dict(zip(wanted, system.segment_batch(wanted), strict=True))
    if isinstance(system, Tokenizer):
        return cut_words(codec_of(system), wanted)
    if not isinstance(system, str | os.PathLike):
        return system
    opened = _open(wanted, system, encoding, tiers)
    if not isinstance(opened, Listing):
        return predict(wanted, opened)
    listed = cuts_of(opened.annotations)
    if not listed.keys() >= set(wanted):  # running text has them with capitals and punctuation
        listed = fold_analyses(listed, LOWER_CASE) | listed
    return {word: analyses[0] for word, analyses in listed.items()}


def predict_morphemes(words: Iterable[str], system: System, encoding: str, tiers: Tiers) -> Cuts:
    """The same for morphemes. A model that restores none gives its morphs."""
    wanted = list(words)
    is_file = isinstance(system, str | os.PathLike)
    opened = _open(wanted, system, encoding, tiers) if is_file else system  # type: ignore[arg-type]
    if isinstance(opened, Listing):
        return {word: leipzig.plain(own[0].parts) for word, own in opened.annotations.items()}
    if isinstance(opened, Model | BaseModel):
        model = base_of(opened) if isinstance(opened, Model) else opened
        _warn_of_annotated(wanted, model)
        analyse = model.restorer.morphemes if "morphemes" in model.abilities else model.segment
        return {word: [one for token in word.split() for one in analyse(token)] for word in wanted}
    return predict(wanted, opened)


def _warn_of_annotated(words: list[str], model: BaseModel) -> None:
    """A model gives its annotations back, so they do not show how good it is."""
    annotated, fold = model.annotated_words(), model.orthography.fold
    if annotated and (seen := sum(fold(word) in annotated for word in words)):
        notice = (
            f"{seen:,} of the {len(words):,} gold words are among the model's annotations, "
            "so it scores higher than it will on new words"
        )
        warnings.warn(notice, MorfcoreWarning, stacklevel=2)


class Listing(NamedTuple):
    """A file that gives words with their analyses."""

    annotations: Annotations


def _open(words: list[str], path: Path, encoding: str, tiers: Tiers) -> BaseModel | Listing | Cuts:
    name = display_name(path)
    if _is_json_output(path):
        return Listing(read_annotations(path, encoding))
    if is_tokenizer(path):
        return predict(words, Tokenizer(path))
    opened = open_model_or_text(path, encoding)
    if isinstance(opened, BaseModel):
        opened.infer_marks()
        return opened
    blocks = list(opened)
    if lexicon_table.find_columns(blocks):
        return morfessor_text.read(blocks, name)
    if _is_text_model(blocks):
        # The model cuts only the words that the file does not list.
        decoded = predict(words, morfessor_text.read(blocks, name))
        return {**decoded, **_training_analyses(blocks, decoded.keys())}
    decoded_file = Input(name, (block.text for block in blocks), SourceSettings(), Use.TEXT)
    return Listing(annotations_in(decoded_file, tiers, guesses=True))


def _is_json_output(path: Path) -> bool:
    """Whether `segment --style jsonl` wrote a file, which the loader of models would refuse."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    start = next(read_chunks(path), b"")
    return start.startswith(b'{"') and b'"morphs"' in start


def _is_text_model(blocks: list[Block]) -> bool:
    """Whether the lines are `count m1 + m2`, or all `count morph`."""
    first_lines = islice(numbered_lines(blocks), SAMPLED_LINES)
    sample = [line for _, line in first_lines if not line.startswith("#")]
    if not sample:
        return False
    return all(len(counted_analyses(line)) == 1 for line in sample) or is_segmentation(sample)


def _training_analyses(blocks: list[Block], words: Container[str]) -> Cuts:
    """The cuts of those words that a text model lists."""
    found = {}
    for block in blocks:
        text = COMPOSED.fold(block.text.decode("utf-8", "surrogatepass"))
        for _, morphs in parse_segmentation(text.encode("utf-8", "surrogatepass")):
            word = "".join(morphs)
            if word in words:
                found[word] = morphs
    return found
