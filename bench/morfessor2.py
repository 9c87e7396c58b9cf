"""The Morfessor 2.0 face beside the real package: batch training in the API, then commands."""

import random
import re
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import morfessor as real
from harness import (
    DATA,
    LANGUAGES,
    OUT,
    file,
    measure,
    measure_morfcore,
    run_parts,
    script,
    table,
    write_lines,
)

import morfcore
from morfcore import morfessor

SIDES = {"ours": morfessor, "theirs": real}
COLUMNS = ["morfcore s", "Morfessor s", "ratio", "our cost", "our F", "its F"]


def word_list(language: str, size: int) -> Path:
    counts = morfcore.count(file(language, "words.txt"))
    return write_lines(
        "list.txt", (f"{count} {word}" for word, count in islice(counts.items(), size))
    )


def summary(language: str, runs: list[tuple[float, float]]) -> list[str]:
    """Both times, their ratio, our cost over theirs, and both F."""
    (own, our_cost), (peer, its_cost) = runs
    gold = file(language, "dev.tsv")
    scores = [f"{morfcore.evaluate(gold, morfcore.load(OUT / side)).f:.3f}" for side in SIDES]
    return [
        f"{own:.2f}",
        f"{peer:.1f}",
        f"{peer / own:.0f}x",
        f"{our_cost / its_cost - 1:+.2%}",
        *scores,
    ]


def compare(language: str, *flags: object) -> list[str]:
    runs = []
    for side in SIDES:
        arguments = [*flags, "-r", 1, "-s", OUT / side, "--logfile", OUT / "log"]
        if side == "ours":
            wall = measure_morfcore("morfessor-train", *arguments, runs=3).wall
        else:
            wall = measure(script("morfessor-train"), *arguments).wall
        runs.append((wall, float(re.findall(r"Final cost: (\S+)", (OUT / "log").read_text())[-1])))
    return summary(language, runs)


def train(package: Any, words: Path, annotations: Path | None, saved: Path) -> tuple[float, float]:
    """The seconds from a list in memory to a trained model, and its cost."""
    io, model = package.MorfessorIO("utf-8"), package.BaselineModel(["-"])
    data = list(io.read_corpus_list_file(str(words)))
    if annotations:
        model.set_annotations(io.read_annotations_file(str(annotations)))
    random.seed(1)
    start = time.perf_counter()
    model.load_data(data, count_modifier=lambda _: 1)
    _, cost = model.train_batch()
    spent = time.perf_counter() - start
    io.write_binary_model_file(str(saved), model)
    return spent, cost


def batch_rows() -> Iterator[list[str]]:
    real.utils.show_progress_bar = False
    for language, annotated in [("eng", False), *((language, True) for language in LANGUAGES)]:
        words = word_list(language, 20_000)
        annotations = file(language, "train.tsv") if annotated else None
        runs = [train(package, words, annotations, OUT / side) for side, package in SIDES.items()]
        yield [language + ", annotations" * annotated, *summary(language, runs)]


def mode_rows() -> Iterator[list[str]]:
    yield ["fin 20,000, batch", *compare("fin", "--traindata-list", word_list("fin", 20_000))]
    words = word_list("fin", 10_000)
    text = write_lines("text.txt", morfcore.count(words))
    modes = {
        "`-m online`": [text, "-m", "online"],
        "`-a viterbi`": [text, "-a", "viterbi", "--viterbi-smoothing", 1, "-R", 0.2],
        "`--skips`": [text, "--skips"],
        "`--num-morph-types 3000`": [
            text,
            "--num-morph-types",
            3000,
            "--skips",
            "--max-epochs",
            12,
        ],
    }
    for name, flags in modes.items():
        yield [f"fin 10,000, {name}", *compare("fin", *flags)]
    text = write_lines("text.txt", morfcore.count(DATA / "text/fin-news.txt.gz"))
    own = measure_morfcore("morfessor-segment", "-l", OUT / "theirs", text, runs=3).wall
    peer = measure(script("morfessor-segment"), "-l", OUT / "theirs", text).wall
    times = [f"{own:.2f}", f"{peer:.1f}", f"{peer / own:.0f}x"]
    yield ["`morfessor-segment`, distinct words", *times, "", "", ""]


def api() -> None:
    table(["Morfessor's API", *COLUMNS], batch_rows())


def commands() -> None:
    table(["Morfessor's commands", *COLUMNS], mode_rows())


if __name__ == "__main__":
    run_parts(__doc__, api, commands)
