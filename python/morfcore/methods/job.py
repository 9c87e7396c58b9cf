"""What every method is given beside its words and settings, and what it gives back."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from morfcore._folding import Folding
from morfcore._segmenter import Segmenter
from morfcore.models.model import Model
from morfcore.words.analyses import Analyses


class Job(NamedTuple):
    folding: Folding  # how the words were spelled for training; the model must do the same
    threads: int = 1
    progress: Callable[[str, int, int], object] = lambda _stage, _done, _total: None
    annotations: Analyses | None = None  # folded like the words
    encoding: str = "utf-8"  # of the files that settings name
    vocab_size: int | None = None  # to aim at; pruning afterwards makes it exact
    alphabet: str = ""  # the letters of words that were too rare to train on

    def preliminary(self) -> "Job":
        """For a method that another one runs as a step."""
        return self._replace(annotations=None, vocab_size=None)

    def follow(self, stage: str, steps: Iterable[tuple[int, int]]) -> None:
        """Run work that yields its progress."""
        for done, total in steps:
            self.progress(stage, done, total)


class Trained(NamedTuple):
    model: Model
    analyses: Callable[[], Segmenter]  # cuts the training words as training left them
