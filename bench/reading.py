"""The speed and peak memory of `morfcore count` on one text in each kind of file."""

import argparse
import csv
import json
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import pyarrow
from harness import DATA, THREADS, measure_morfcore, table
from pyarrow import parquet

from morfcore.core.files import read_lines
from morfcore.core.writing import write_atomically

ROW_GROUP_BYTES = 100_000_000


def documents(corpus: Path, lines_each: int, size: int) -> Iterator[str]:
    """The corpus, repeated until it has given `size` bytes."""
    lines = cycle(line for _, line in read_lines(corpus))
    while size > 0:
        document = "\n".join(islice(lines, lines_each))
        size -= len(document.encode()) + 1
        yield document


def write_text(path: Path, texts: Iterator[str]) -> None:
    with write_atomically(path) as file:
        file.writelines(f"{text}\n".encode() for text in texts)


def write_json_lines(path: Path, texts: Iterator[str]) -> None:
    records = ({"id": number, "text": text} for number, text in enumerate(texts))
    write_text(path, (json.dumps(record, ensure_ascii=False) for record in records))


def write_csv(path: Path, texts: Iterator[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text"])
        writer.writerows(enumerate(texts))


def write_parquet(path: Path, texts: Iterator[str]) -> None:
    with parquet.ParquetWriter(path, pyarrow.schema({"text": pyarrow.string()})) as writer:
        group, size = [], 0
        for text in texts:
            group.append(text)
            size += len(text)
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pyarrow.table({"text": group}))
                group, size = [], 0
        if group:
            writer.write_table(pyarrow.table({"text": group}))


WRITERS = {
    "txt": write_text,
    "jsonl": write_json_lines,
    "jsonl.zst": write_json_lines,
    "parquet": write_parquet,
    "csv": write_csv,
}


def rows(chosen: argparse.Namespace) -> Iterator[list[str]]:
    for kind in chosen.kinds:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"corpus.{kind}")
            WRITERS[kind](path, documents(chosen.corpus, chosen.lines, chosen.megabytes * 10**6))
            options = ["--column", "text"] if kind == "csv" else []
            usage = measure_morfcore(
                "count", path, "--threads", THREADS, *options, runs=chosen.runs
            )
        speed = chosen.megabytes / usage.wall
        yield [kind, f"{speed:.0f}", f"{usage.cpu:.1f}", f"{usage.megabytes:.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", nargs="?", type=Path, default=DATA / "text/fin-news.txt.gz")
    add("--megabytes", type=int, default=1000, help="of text in each file")
    add("--lines", type=int, default=20, help="of the corpus in each record")
    add("--kinds", nargs="+", choices=WRITERS, default=list(WRITERS))
    add("--runs", type=int, default=3)
    table(["file", "MB of text a second", "CPU s", "peak MB"], rows(parser.parse_args()))
