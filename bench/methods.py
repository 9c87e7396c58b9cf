"""Every method through every step, on small and large lists and on a language not tuned to."""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

from harness import DATA, FINNISH, LANGUAGES, OUT, THREADS, measure_morfcore, table, write_lines

import morfcore
from morfcore.methods import METHODS, find_method

FOLDERS = [DATA / "accuracy" / language for language in LANGUAGES]
SMALL = DATA / "accuracy/fin"


def annotations(method: str, folder: Path) -> Path | None:
    return folder / "train.tsv" if find_method(method).ANNOTATIONS == "required" else None


def accuracy_rows(methods: list[str]) -> Iterator[list[str]]:
    for method in methods:
        models = (
            morfcore.train(f / "words.txt", method, annotations=annotations(method, f))
            for f in FOLDERS
        )
        scores = [
            morfcore.evaluate(f / "dev.tsv", m).f for f, m in zip(FOLDERS, models, strict=True)
        ]
        yield [f"`{method}`", *(f"{score:.3f}" for score in [*scores, mean(scores)])]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def speed_rows(methods: list[str]) -> Iterator[list[str]]:
    tiny = write_lines("tiny.txt", islice(morfcore.count(SMALL / "words.txt"), 1000))
    other = write_lines("other.txt", islice(morfcore.count("wordfreq:ru"), 50_000))
    words, path = random.Random(0).sample(list(morfcore.count(FINNISH)), 100_000), OUT / "m.morf"
    for method in methods:
        row, given = [f"`{method}`"], annotations(method, SMALL)
        options = [
            "--method",
            method,
            "--threads",
            THREADS,
            *(["--annotations", given] if given else []),
        ]
        for source in (tiny, SMALL / "words.txt", other, FINNISH):
            usage = measure_morfcore("train", source, "-o", path, *options, runs=1)
            row.append(f"{usage.wall:.2f}")
        row += [
            f"{usage.megabytes:.0f}",
            f"{path.stat().st_size / 1e6:.1f}",
            f"{seconds(morfcore.load, path):.2f}",
        ]
        model = morfcore.load(path)
        row += [
            f"{seconds(model.save, path):.2f}",
            f"{seconds(morfcore.evaluate, SMALL / 'dev.tsv', model):.2f}",
        ]
        one, many = (
            seconds(list, map(model.segment, words)),
            seconds(model.segment_batch, words, THREADS),
        )
        yield [*row, *(f"{len(words) / spent / 1000:.0f}" for spent in (one, many))]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    parser.add_argument("--only", choices=["accuracy", "speed"])
    chosen = parser.parse_args()
    if chosen.only != "speed":
        table(["boundary F", *LANGUAGES, "mean"], accuracy_rows(chosen.methods))
    if chosen.only != "accuracy":
        trains = ["1k words, s", "50k", "50k Russian", "1.2M", "its peak, MB", "its file, MB"]
        uses = ["load, s", "save", "evaluate", "one a call, k words/s", "batch"]
        table(["method", *trains, *uses], speed_rows(chosen.methods))
