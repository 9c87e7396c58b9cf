"""What every method is given beside its words and settings, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.core.threads import Pool, stop_if_cancelled, stream
from morfcore.io.gold.annotations import Annotations
from morfcore.io.gold.notations import Analyses
from morfcore.io.interlinear.tokens import Sentence
from morfcore.models._segmenter import Segmenter
from morfcore.models.base import BaseModel
from morfcore.orthography._binding import Binding
from morfcore.orthography._lists import has_bound_letters
from morfcore.orthography._orthography import Orthography

Item = TypeVar("Item")
Result = TypeVar("Result")
Span = tuple[int, int]  # a start, and the index after the last

WORDS_PER_COUNT = 1 << 16  # the words in one task of `count_morphs`


class Job(NamedTuple):
    """The circumstances of one training run, and the ways to spread and show its work."""

    orthography: Orthography  # how the words were spelled for training; the model must do the same
    threads: int = 1
    progress: Callable[[str, int, int], object] = Observer().progress  # stage, work done, all work
    annotations: Analyses | None = None  # folded like the words
    encoding: str = "utf-8"  # the encoding of the files that settings name
    vocab_size: int | None = None  # the size to aim at; pruning afterwards makes it exact
    rare: WordCounts = WordCounts()  # words too rare to train on; a vocabulary needs their letters
    morphemes: Annotations | None = None  # the annotations as they were written
    glossed: Sequence[Sentence] = ()  # those of their sentences that have glosses

    def binding_in(self, words: WordCounts) -> Binding:
        """The orthography's binding, or none, which is faster, if it forbids no cut here."""
        return self.orthography.binding if has_bound_letters(words) else Binding.NOTHING

    def preliminary(self) -> "Job":
        """The job for a method that initialises another: it has no annotations or target size."""
        return self._replace(annotations=None, vocab_size=None)

    def follow(self, stage: str, steps: Iterable[tuple[int, int]]) -> None:
        """Run work that yields its progress."""
        for done, total in steps:
            stop_if_cancelled()
            self.progress(stage, done, total)

    def spans(self, stage: str, size: int, step: int) -> Iterator[Span]:
        """Ranges that cover `size` items. Ctrl-C and the bar get their turn between them."""
        for start in range(0, size, step):
            stop_if_cancelled()
            self.progress(stage, start, size)
            yield start, min(start + step, size)
        self.progress(stage, size, size)

    def map(
        self, stage: str, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """Apply `work` to the items on all threads. The caller only waits, so Ctrl-C works."""
        results: list[Result] = []

        def deliver(result: Result) -> None:
            results.append(result)
            self.progress(stage, len(results), len(items))

        with Pool([work] * min(self.threads, len(items))) as pool:
            pool.stream(items, deliver)
        return results

    def run(self, stage: str, work: Callable[[], Result]) -> Result:
        """Run one long step that releases the GIL, and so need not hold up Ctrl-C."""
        return self.map(stage, lambda _: work(), [None])[0]

    def count_morphs(
        self, segmenter: Segmenter, words: WordCounts, first_only: bool = False
    ) -> WordCounts:
        """The morphs of the words, as the segmenter cuts them; or only the first of each."""
        total = WordCounts()
        spans = self.spans("cutting", len(words), WORDS_PER_COUNT)
        stream(
            spans,
            [lambda span: segmenter.count_morphs(words, *span, first_only)] * self.threads,
            total.merge,
        )
        return total

    def quiet(self) -> "Job":
        """The same job, showing no progress."""
        return self._replace(progress=Observer().progress)


class Trained(NamedTuple):
    """What a method returns."""

    model: BaseModel
    training_cutter: Callable[[], Segmenter]  # cuts the training words as training left them
