"""What each search schedule costs in time, and gains in bits and in boundary F."""

from collections.abc import Iterator
from statistics import mean

from harness import DATA, ENGLISH, FINNISH, LANGUAGES, OUT, THREADS, measure_morfcore, table

import morfcore


def rows() -> Iterator[list[str]]:
    for search in ("plain", "fast", "deep"):
        row = [search]
        for words in (ENGLISH, FINNISH):
            options = ["--search", search, "--threads", THREADS]
            usage = measure_morfcore("train", words, "-o", OUT / "m.morf", *options, runs=1)
            bits = morfcore.load(OUT / "m.morf").info()["training"]["bits"]
            row += [f"{bits:,.0f}", f"{usage.wall:.2f}"]
        scores = [
            morfcore.evaluate(
                folder / "dev.tsv", morfcore.train(folder / "words.txt", search=search)
            ).f
            for folder in (DATA / "accuracy" / language for language in LANGUAGES)
        ]
        yield [*row, f"{mean(scores):.3f}"]


if __name__ == "__main__":
    table(["search", "eng-167k bits", "s", "fin-1229k bits", "s", "mean F"], rows())
