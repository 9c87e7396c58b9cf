"""The Morfessor 2.0 face beside the real package, with the same flags, as whole processes."""

import argparse
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import DATA, LANGUAGES, OUT, measure, measure_morfcore, script, table, write_lines

import morfcore


def word_list(language: str, size: int) -> Path:
    counts = morfcore.count(DATA / "accuracy" / language / "words.txt")
    return write_lines(
        "list.txt", (f"{count} {word}" for word, count in islice(counts.items(), size))
    )


def compare(language: str, *flags: object) -> list[str]:
    """Both times, their ratio, our cost over theirs, and both F."""
    times, costs, scores = [], [], []
    for side in ("ours", "theirs"):
        arguments = [*flags, "-r", 1, "-s", OUT / side, "--logfile", OUT / "log"]
        if side == "ours":
            times.append(measure_morfcore("morfessor-train", *arguments).wall)
        else:
            times.append(measure(script("morfessor-train"), *arguments).wall)
        costs.append(float(re.findall(r"Final cost: (\S+)", (OUT / "log").read_text())[-1]))
        gold = DATA / "accuracy" / language / "dev.tsv"
        scores.append(f"{morfcore.evaluate(gold, morfcore.load(OUT / side)).f:.3f}")
    ratio, gap = times[1] / times[0], costs[0] / costs[1] - 1
    return [f"{times[0]:.2f}", f"{times[1]:.1f}", f"{ratio:.0f}x", f"{gap:+.2%}", *scores]


def batch_rows() -> Iterator[list[str]]:
    for language in LANGUAGES:
        flags = ["--traindata-list", word_list(language, 20_000)]
        if language in ("eng", "fin"):
            yield [f"{language}, batch", *compare(language, *flags)]
        annotations = DATA / "accuracy" / language / "train.tsv"
        yield [f"{language}, annotations", *compare(language, *flags, "-A", annotations)]


def mode_rows() -> Iterator[list[str]]:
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
    own = measure_morfcore("morfessor-segment", "-l", OUT / "theirs", text).wall
    peer = measure(script("morfessor-segment"), "-l", OUT / "theirs", text).wall
    yield [
        "`morfessor-segment`, distinct words",
        f"{own:.2f}",
        f"{peer:.1f}",
        f"{peer / own:.0f}x",
        "",
        "",
        "",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["batch", "modes"])
    only = parser.parse_args().only
    header = ["job", "morfcore s", "Morfessor s", "ratio", "our cost", "our F", "its F"]
    if only != "modes":
        table(header, batch_rows())
    if only != "batch":
        table(header, mode_rows())
