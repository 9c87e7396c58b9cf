"""What all benchmarks share: the data, timing whole processes, and printing tables."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import morfcore

DATA = Path(os.environ.get("MORFCORE_DATA", Path(__file__).resolve().parents[2] / "shared/data"))
OUT = Path(__file__).resolve().parent / "out"
FINNISH = DATA / "wordlists/fin-1229k.txt.gz"
ENGLISH = DATA / "wordlists/eng-167k.txt.gz"
LANGUAGES = ["eng", "fin", "tur", "ces", "zul", "kat"]
THREADS = 2

# A child's peak starts from its parent's size, so a small process does the starting.
STOPWATCH = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
wall, unit = time.perf_counter() - start, 1 if sys.platform == "darwin" else 1024
report = open(sys.argv[1], "w")
print(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6, file=report, flush=True)
sys.exit(status != 0)
"""

if not DATA.is_dir():
    sys.exit(f"The corpora are not in {DATA}; set MORFCORE_DATA (see docs/benchmarks.md).")
OUT.mkdir(exist_ok=True)


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def script(name: str) -> Path:
    """A command that is installed beside this Python."""
    return Path(sys.executable).with_name(name)


def measure(*command: object, runs: int = 1) -> Usage:
    """Medians over runs of a whole process, start-up included. Its output is discarded."""
    usages = []
    with tempfile.NamedTemporaryFile("r") as report:
        for _ in range(runs):
            timed = [sys.executable, "-S", "-c", STOPWATCH, report.name, *map(str, command)]
            done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            if done.returncode:
                sys.exit(f"{command} failed:\n{done.stderr.decode()[-2000:]}")
            usages.append(map(float, Path(report.name).read_text().split()))
    return Usage(*map(median, zip(*usages, strict=True)))


def measure_morfcore(*arguments: object, runs: int = 3) -> Usage:
    return measure(script("morfcore"), *arguments, runs=runs)


def measure_sentencepiece(words: Path, size: int, prefix: Path) -> Usage:
    """Unigram training on one word a line."""
    options = {
        "input": str(words),
        "model_prefix": str(prefix),
        "vocab_size": size,
        "num_threads": THREADS,
        "character_coverage": 1.0,
        "minloglevel": 2,
    }
    code = f"import sentencepiece; sentencepiece.SentencePieceTrainer.train(**{options!r})"
    return measure(sys.executable, "-c", code)


def write_lines(name: str, lines: Iterable[str]) -> Path:
    with (OUT / name).open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return OUT / name


def lists_by_size() -> dict[str, Path]:
    """Nothing was tuned on Russian."""
    medium = DATA / "accuracy/fin/words.txt"
    return {
        "1,000 words": write_lines("tiny.txt", islice(morfcore.count(medium), 1000)),
        "50,000": medium,
        "50,000 Russian": write_lines("other.txt", islice(morfcore.count("wordfreq:ru"), 50_000)),
        "1.2 million": FINNISH,
    }


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
