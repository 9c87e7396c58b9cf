"""How far new words lower the out-of-vocabulary (OOV) rate of another text."""

import os
from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, Unpack

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.expansion.reading import TextSettings, read_text
from morfcore.io.files import Path, read_lines
from morfcore.io.sources import Source
from morfcore.io.writing import check_writable, write_atomically
from morfcore.settings import listing_keywords, refuse_others

if TYPE_CHECKING:
    from morfcore.keywords import OovRatesKeywords

PLOT_FORMATS = ("png", "svg", "pdf")


class OovRates(NamedTuple):
    """The out-of-vocabulary rates of a text, in per cent.

    Attributes:
        added: The number of new words in the vocabulary.
        vocabulary: The number of all its words.
        type_oov: The text's distinct words that it lacks.
        token_oov: The text's running words that it lacks.
        type_reduction: The unknown distinct words that the new ones cover.
        token_reduction: The unknown running words that they cover.
    """

    added: int
    vocabulary: int
    type_oov: float
    token_oov: float
    type_reduction: float
    token_reduction: float


@listing_keywords("OovRates")
def oov_rates(
    source: Source,
    dev: Source,
    new_words: Path | Iterable[str | tuple[str, float]],
    sizes: Iterable[int] | None = None,
    *,
    threads: int | None = None,
    **settings: "Unpack[OovRatesKeywords]",
) -> list[OovRates]:
    """Measure how far new words lower the out-of-vocabulary rate of another text.

    Args:
        source: The known words, as for `train`.
        dev: The other text.
        new_words: The result of `expand`, words, or a file with a word first on each line.
        sizes: How many of them to add; by default 0, then 1,000, 2,000, 5,000 and so on, and all.
        threads: How many to use; by default, one for each core, up to 8.

    Returns:
        The rates at each size.

    >>> rates = morfcore.oov_rates(["walk walks"], ["walk walked talk"], ["walked"])
    >>> rates[-1].added, rates[-1].type_reduction
    (1, 50.0)
    """
    refuse_others(settings, "oov_rates", TextSettings)
    reading = TextSettings.pick(settings)
    threads = thread_count(threads)
    if isinstance(new_words, str | os.PathLike):
        new_words = [line for _, line in read_lines(new_words)]
    rows = (entry.split() if isinstance(entry, str) else entry for entry in new_words)
    words = [row[0] for row in rows if row]
    known = with_letters(read_text(source, reading, threads, Observer()))
    held_out = with_letters(read_text(dev, reading, threads, Observer()))
    if sizes is None:
        sizes = round_sizes(len(words))
    return measure(known, held_out, words, sizes)


def with_letters(words: WordCounts) -> dict[str, int]:
    """The words that hold a letter: numbers and punctuation are no part of a vocabulary."""
    kept = {word: count for word, count in words.items() if any(map(str.isalpha, word))}
    if not kept:
        raise MorfcoreError("a text holds only numbers and punctuation")
    return kept


def round_sizes(most: int) -> list[int]:
    """0, then 1,000, 2,000, 5,000, 10,000 and so on, and `most`."""
    steps = (step * 10**power for power in range(3, 8) for step in (1, 2, 5))
    return sorted({0, most, *(size for size in steps if size < most)})


def measure(
    known: Mapping[str, int], dev: Mapping[str, int], words: Sequence[str], sizes: Iterable[int]
) -> list[OovRates]:
    """The rates of `dev` when the first `size` of the words join the known ones, for each size."""
    unknown = {word: count for word, count in dev.items() if word not in known}
    uncovered = dict(unknown)
    hits = []  # the rank at which an unknown word first comes, and its count
    for rank, word in enumerate(words):
        if word in uncovered:
            hits.append((rank, uncovered.pop(word)))
    unknown_types, unknown_tokens = len(unknown), sum(unknown.values())
    all_tokens = sum(dev.values())

    def rates(size: int) -> OovRates:
        if size < 0:
            raise MorfcoreError(f"a size must be 0 or more, not {size}")
        added = min(size, len(words))
        covered = [count for rank, count in hits if rank < added]
        return OovRates(
            added=added,
            vocabulary=len(known) + added,
            type_oov=100 * (unknown_types - len(covered)) / len(dev),
            token_oov=100 * (unknown_tokens - sum(covered)) / all_tokens,
            type_reduction=100 * len(covered) / max(unknown_types, 1),
            token_reduction=100 * sum(covered) / max(unknown_tokens, 1),
        )

    return [rates(size) for size in sizes]


def check_plot(path: Path) -> str:
    """The format that a file's name asks for. Fails now if the plot could not be made later."""
    kind = os.path.splitext(path)[1][1:].lower()
    if kind not in PLOT_FORMATS:
        raise MorfcoreError(f"{path}: a plot's name must end in .{', .'.join(PLOT_FORMATS)}")
    if not find_spec("matplotlib"):
        raise MorfcoreError("plots need Matplotlib: pip install matplotlib")
    check_writable(path)
    return kind


def plot(curves: Mapping[str, Sequence[OovRates]], path: Path) -> None:
    """Token OOV rate against vocabulary size, as in Figure 1 of Varjokallio and Klakow (2016)."""
    kind = check_plot(path)
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for name, rows in curves.items():
        axes.plot([row.vocabulary for row in rows], [row.token_oov for row in rows], label=name)
    axes.set(xlabel="words in the extended vocabulary", ylabel="token OOV rate, %")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    axes.legend()
    with write_atomically(path) as file:
        figure.savefig(file, format=kind, dpi=150)
