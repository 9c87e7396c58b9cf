"""The speed and peak memory of `morfcore count` on the Finnish news in each kind of file."""

import csv
import json
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow
from harness import THREADS, finnish_news, measure_morfcore, table
from pyarrow import parquet

from morfcore.io.writing import write_atomically

RECORD_LINES = 20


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


if __name__ == "__main__":
    table(["counting", "MB of text a second", "peak MB"], rows())
