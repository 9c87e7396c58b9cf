"""Table 3 and Figures 5 and 6 of the Morfessor 1.0 report, on our data."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from harness import (
    ENGLISH,
    FINNISH,
    OUT,
    THREADS,
    file,
    measure_morfcore,
    run_parts,
    table,
    write_lines,
)

import morfcore
from morfcore.io.gold.analyses import read_gold

CORPORA = {"Finnish": (FINNISH, "fin"), "English": (ENGLISH, "eng")}
PUBLISHED = [
    ("English", 20_000, "7 min", "8 MB"),
    ("Finnish", 70_000, "35 min", "19 MB"),
    ("English", 110_000, "35 min", "25 MB"),
    ("Finnish", 1_000_000, "8 h", "220 MB"),
]
SIZES = {
    "Finnish": [10_000, 50_000, 250_000, 16_000_000],
    "English": [10_000, 50_000, 250_000, 12_000_000],
}
RUNS = 5
CURVES: dict[str, dict[str, Any]] = {
    "tokens": {"counts": "tokens"},
    "types": {"counts": "types"},
    "gamma": {"counts": "types", "gamma_length": 7},
}
FIGURES = {
    5: {"tokens": "word tokens", "types": "word types"},
    6: {"types": "exponential", "gamma": "gamma"},
}


class Corpus:
    """A word list from which to draw running text."""

    def __init__(self, path: Path) -> None:
        counts = morfcore.count(path)
        self.words, self.counts = list(counts), np.array(list(counts.values()))
        self.random = np.random.default_rng(0)

    def tokens(self, size: int) -> dict[str, int]:
        drawn = self.random.binomial(self.counts, size / self.counts.sum())
        return {self.words[i]: int(drawn[i]) for i in drawn.nonzero()[0]}

    def types(self, size: int) -> dict[str, int]:
        """The words of as much text as it takes to see `size` different ones."""
        first_seen = 1 - self.random.random(len(self.counts)) ** (1 / self.counts)
        chosen = np.sort(np.argsort(first_seen)[:size])
        counts = 1 + self.random.binomial(self.counts[chosen] - 1, first_seen[chosen].max())
        return {self.words[i]: int(count) for i, count in zip(chosen, counts, strict=True)}

    def with_compounds(self, size: int) -> Iterator[str]:
        """No list is this long, so add compounds: a frequent word before any word."""
        pairs = self.random.choice(5000 * len(self.words), size - len(self.words), replace=False)
        yield from self.words
        for pair in pairs.tolist():
            yield self.words[100 + pair % 5000] + self.words[pair // 5000]


def read_corpora() -> dict[str, Corpus]:
    return {language: Corpus(path) for language, (path, _) in CORPORA.items()}


def table_3(corpora: dict[str, Corpus]) -> Iterator[list[str]]:
    def timed(*arguments: object, runs: int = 1) -> str:
        usage = measure_morfcore(*arguments, runs=runs)
        return f"{usage.wall:.2f} s, {usage.megabytes:.0f} MB"

    train = ["train", "-o", OUT / "m.morf", "--threads", THREADS]
    for language, size, time, memory in PUBLISHED:
        lines = (f"{count} {word}" for word, count in corpora[language].types(size).items())
        words = write_lines("sample.txt", lines)
        yield [
            language,
            f"{size:,}",
            f"{time}, {memory}",
            timed("-data", words),
            timed(*train, words, runs=3),
        ]
    words = write_lines("sample.txt", corpora["Finnish"].with_compounds(10_000_000))
    yield ["Finnish, with made-up compounds", "10,000,000", "", "", timed(*train, words)]


def experiment(corpus: Corpus, code: str, size: int) -> dict[str, np.ndarray]:
    """Precision and recall by run. Each adds a fifth of the gold words, and scores those."""
    gold = read_gold(file(code, "train.tsv")) | read_gold(file(code, "dev.tsv"))
    points: dict[str, list[tuple[float, ...]]] = {curve: [] for curve in CURVES}
    for run in range(RUNS):
        part = dict(list(gold.items())[run::RUNS])
        words = dict.fromkeys(part, 1) | corpus.tokens(size)
        for curve, settings in CURVES.items():
            points[curve].append(morfcore.evaluate(part, morfcore.train(words, **settings))[:2])
    return {curve: 100 * np.array(runs) for curve, runs in points.items()}


def draw(results: dict[str, list[dict[str, np.ndarray]]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 7), layout="constrained")
    for axes_row, (number, curves) in zip(figure.subplots(2, 2), FIGURES.items(), strict=True):
        for axes, (language, sizes) in zip(axes_row, results.items(), strict=True):
            for curve, label in curves.items():
                runs = np.array([size[curve] for size in sizes])
                (precision, recall), spread = runs.mean(axis=1).T, runs.std(axis=1).T
                axes.errorbar(recall, precision, *spread, marker="o", elinewidth=0.5, label=label)
                for size, x, y in zip(SIZES[language], recall, precision, strict=True):
                    name = f"{size // 10**6}M" if size > 10**6 else f"{size // 1000}k"
                    axes.annotate(name, (x, y), (4, 4), textcoords="offset points", fontsize=8)
            axes.set(
                title=f"Figure {number}, {language}", xlabel="recall, %", ylabel="precision, %"
            )
            axes.legend()
    figure.savefig(OUT / "report-figures.png", dpi=90)


def times() -> None:
    table(["list", "word types", "published", "`-data`", "`train`"], table_3(read_corpora()))


def figures() -> None:
    corpora = read_corpora()
    results = {
        language: [experiment(corpora[language], code, size) for size in SIZES[language]]
        for language, (_, code) in CORPORA.items()
    }
    rows = (
        [language, f"{size:,}", *("{:.0f} / {:.0f}".format(*row[c].mean(axis=0)) for c in CURVES)]
        for language, by_size in results.items()
        for size, row in zip(SIZES[language], by_size, strict=True)
    )
    table(["language", "tokens", *(f"{curve} P / R" for curve in CURVES)], rows)
    draw(results)


if __name__ == "__main__":
    run_parts(__doc__, times, figures)
