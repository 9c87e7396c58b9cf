"""What all benchmarks share: the data, timing whole processes, and printing tables."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from morfcore.io.files import read_chunks

DATA = Path(os.environ.get("MORFCORE_DATA", Path(__file__).resolve().parents[2] / "shared/data"))
OUT = Path(__file__).resolve().parent / "out"
FINNISH = DATA / "wordlists/fin-1229k.txt.gz"
ENGLISH = DATA / "wordlists/eng-167k.txt.gz"
LANGUAGES = ["eng", "fin", "tur", "ces", "zul", "kat"]
MORE_LANGUAGES = ["ady", "jpn", "iku", "deu", "ind", "kor", "evn", "trg", "azd", "nah", "hch"]
EVERYDAY_LANGUAGES = ["eng", "ces", "kor", "evn", "ddo"]  # these have a gold of running words
THREADS = 2
USAGE = ["wall s", "CPU s", "peak MB"]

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
    sys.exit(f"The corpora are not in {DATA}; set MORFCORE_DATA (see docs/benchmarks).")
OUT.mkdir(exist_ok=True)


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def cells(self) -> list[str]:
        """For a table's USAGE columns."""
        return [f"{self.wall:.2f}", f"{self.cpu:.2f}", f"{self.megabytes:,.0f}"]

    def serial_share(self) -> str:
        """The share of the wall time on one thread, if all THREADS work for the rest of it."""
        return f"{min(1, (THREADS - self.cpu / self.wall) / (THREADS - 1)):.0%}"


def file(language: str, name: str) -> Path:
    """One of a language's words.txt, train.tsv and dev.tsv."""
    return DATA / ("accuracy" if language in LANGUAGES else "accuracy-wide") / language / name


def everyday_file(language: str, name: str) -> Path:
    """One of a language's words.txt, gold.tsv and tokens.txt."""
    return DATA / "everyday" / language / name


def finnish_news() -> Path:
    """The 62 MB of text, unpacked."""
    path = OUT / "fin-news-62m.txt"
    if not path.exists():
        path.write_bytes(b"".join(read_chunks(DATA / "text/fin-news-62m.txt.xz")))
    return path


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


def measure_morfcore(*arguments: object, runs: int = 1) -> Usage:
    return measure(script("morfcore"), *arguments, runs=runs)


def seconds(work: Callable[[], object], runs: int = 1) -> float:
    """The least wall time of a call. Freeing its result is not timed."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        del result
    return min(times)


def write_lines(name: str, lines: Iterable[str]) -> Path:
    with (OUT / name).open("w", encoding="utf-8") as output:
        output.writelines(f"{line}\n" for line in lines)
    return OUT / name


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def run_parts(description: str | None, *parts: Callable[[], None]) -> None:
    """Run the parts that the command line names."""
    named = {part.__name__.replace("_", "-"): part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="+", choices=named)
    for name in parser.parse_args().parts:
        named[name]()
