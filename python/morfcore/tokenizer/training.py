"""The public function that trains a tokenizer."""

from typing import TYPE_CHECKING, Unpack

from morfcore.core.progress import Progress, observer_of
from morfcore.io.files import Path
from morfcore.io.sources import Source
from morfcore.settings import listing_keywords
from morfcore.tokenizer.interface import Tokenizer, from_files
from morfcore.tokenizer.trainers.training import train_files

if TYPE_CHECKING:
    from morfcore.keywords import TrainTokenizerKeywords


@listing_keywords("TrainTokenizer")
def train_tokenizer(
    source: Source,
    output: Path | None = None,
    *,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[TrainTokenizerKeywords]",
) -> Tokenizer:
    """Learn a subword tokenizer whose cuts follow morphs.

    Args:
        source: Running text, as for `train`. With `weights` or `temperature`, a list of files, of
            folders, or of iterables of documents.
        output: A folder to save it in.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The tokenizer.

    >>> tokenizer = morfcore.train_tokenizer([" ".join(WORDS)] * 3, "verbs", vocab_size=300)
    >>> len(tokenizer)
    300
    """
    with observer_of(progress) as observer:
        return from_files(train_files(source, output, settings, threads, observer))
