"""The table of the types of tokenizer that `--type` and a tokenizer.json can name.

A type is a subclass of `NativePipeline`, and a trainer: a module with `train(job)` and
`extend(job, base)`, which is imported only when it is used. A model that another package runs
needs only a subclass of `Pipeline`, which the reader of its file returns.
"""

from typing import NamedTuple

from morfcore.tokenizer.types.bpe import BpePipeline
from morfcore.tokenizer.types.native import NativePipeline
from morfcore.tokenizer.types.unigram import UnigramPipeline


class TokenizerType(NamedTuple):
    """The class of a type, and the name of its trainer's module."""

    pipeline: type[NativePipeline]
    trainer: str


DEFAULT_TYPE = UnigramPipeline.name
TYPES = {
    row.pipeline.name: row
    for row in (
        TokenizerType(UnigramPipeline, "morfcore.tokenizer.trainers.unigram"),
        TokenizerType(BpePipeline, "morfcore.tokenizer.trainers.bpe"),
    )
}
