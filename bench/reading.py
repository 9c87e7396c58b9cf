"""The speed and peak memory of `morfcore count` on the Finnish news in each kind of file.

The second table sets a folder of small files beside the same text in one file.
"""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow
from harness import THREADS, finnish_news, measure_morfcore, seconds, table
from pyarrow import parquet

import morfcore
from morfcore.io.writing import write_atomically

RECORD_LINES = 20
SMALL_FILES = 5_000


def write_text(path: Path, texts: Iterable[str]) -> None:
    with write_atomically(path) as file:
        file.writelines(f"{text}\n".encode() for text in texts)


def write_json_lines(path: Path, texts: Iterable[str]) -> None:
    records = ({"id": number, "text": text} for number, text in enumerate(texts))
    write_text(path, (json.dumps(record, ensure_ascii=False) for record in records))


def write_csv(path: Path, texts: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(texts))


def write_parquet(path: Path, texts: Iterable[str]) -> None:
    parquet.write_table(pyarrow.table({"text": list(texts)}), path)


WRITERS = {
    "txt": write_text,
    "jsonl": write_json_lines,
    "jsonl.zst": write_json_lines,
    "parquet": write_parquet,
    "csv": write_csv,
}


def rows() -> Iterator[list[str]]:
    lines, megabytes = (
        finnish_news().read_text("utf-8").split("\n"),
        finnish_news().stat().st_size / 1e6,
    )
    texts = ["\n".join(lines[at : at + RECORD_LINES]) for at in range(0, len(lines), RECORD_LINES)]
    for kind, write in WRITERS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"corpus.{kind}")
            write(path, texts)
            options = ["--column", "text"] if kind == "csv" else []
            usage = measure_morfcore("count", path, "--threads", THREADS, *options, runs=3)
        yield [f"`.{kind}`", f"{megabytes / usage.wall:.0f}", f"{usage.megabytes:.0f}"]


def small_files() -> Iterator[list[str]]:
    lines = finnish_news().read_text("utf-8").split("\n")[: 2 * SMALL_FILES]
    with tempfile.TemporaryDirectory() as scratch:
        folder, whole = Path(scratch, "folder"), Path(scratch, "whole.txt")
        folder.mkdir()
        write_text(whole, lines)
        for number in range(SMALL_FILES):
            (folder / f"{number}.txt").write_text("\n".join(lines[2 * number :][:2]), "utf-8")
        timers = {
            "the command": lambda path: measure_morfcore("count", path, runs=5).wall,
            "Python": lambda path: seconds(lambda: morfcore.count(path), runs=5),
        }
        for name, timed in timers.items():
            many, one = timed(folder), timed(whole)
            yield [name, f"{many:.3f}", f"{one:.3f}", f"{many / one:.1f}"]


if __name__ == "__main__":
    table(["counting", "MB of text a second", "peak MB"], rows())
    table(["counting by", f"{SMALL_FILES:,} files, s", "one file, s", "ratio"], small_files())
