"""Every method's time to train and to cut words. Name some methods to measure only those."""

import random
import sys
from functools import partial
from pathlib import Path

from harness import FINNISH, OUT, THREADS, Usage, file, measure_morfcore, seconds, table

import morfcore
from morfcore.methods.table import METHODS

MODEL = OUT / "methods.morf"
SAMPLE_SIZE = 100_000


def train(method: str, words: Path) -> Usage:
    options = ["--annotations", file("fin", "train.tsv")] if method == "crf" else []
    return measure_morfcore(
        "train", words, "-o", MODEL, "--method", method, "--threads", THREADS, *options
    )


def row(sample: list[str], method: str) -> list[str]:
    small, large = train(method, file("fin", "words.txt")), train(method, FINNISH)
    loading, model = seconds(lambda: morfcore.load(MODEL)), morfcore.load(MODEL)
    jobs = (lambda: list(map(model.segment, sample)), lambda: model.segment_batch(sample, THREADS))
    return [
        f"`{method}`",
        f"{small.wall:.2f}",
        f"{large.wall:.2f}",
        f"{large.megabytes:.0f}",
        f"{MODEL.stat().st_size / 1e6:.1f}",
        f"{loading:.2f}",
        *(f"{len(sample) / seconds(job, runs=3) / 1e6:.2f}" for job in jobs),
    ]


if __name__ == "__main__":
    sample = random.Random(0).sample(list(morfcore.count(FINNISH)), SAMPLE_SIZE)
    header = ["every method", "50,000 words, s", "1.2 million, s", "peak MB", "file MB", "load s"]
    table([*header, "one word a call", "batch"], map(partial(row, sample), sys.argv[1:] or METHODS))
