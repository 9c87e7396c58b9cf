"""Baseline training with default settings, beside SentencePiece and Morfessor 2.0."""

import argparse
import random
import uuid
from collections.abc import Iterator
from pathlib import Path

from harness import (
    DATA,
    FINNISH,
    LANGUAGES,
    OUT,
    THREADS,
    Usage,
    measure,
    measure_morfcore,
    measure_sentencepiece,
    script,
    table,
    write_lines,
)

import morfcore

MODEL = OUT / "baseline.morf"


def ours(*arguments: object, runs: int = 5) -> Usage:
    return measure_morfcore("train", *arguments, "-o", MODEL, "--threads", THREADS, runs=runs)


def morfessor(words: Path) -> Usage:
    return measure(script("morfessor-train"), "--traindata-list", "-r", 1, "-S", OUT / "m2", words)


def finnish_rows(with_morfessor: bool) -> Iterator[list[str]]:
    own = ours(FINNISH)
    size, types = len(morfcore.load(MODEL)), write_lines("types.txt", morfcore.count(FINNISH))
    peers = {
        f"SentencePiece unigram, {size:,} pieces": measure_sentencepiece(types, size, OUT / "sp")
    }
    if with_morfessor:
        peers["Morfessor 2.0"] = morfessor(FINNISH)
    for name, (wall, cpu, peak) in {"morfcore": own, **peers}.items():
        yield [name, f"{wall:.2f}", f"{cpu:.2f}", f"{peak:.0f}", f"{wall / own.wall:.1f}x"]


def job_rows() -> Iterator[list[str]]:
    """A unit is the first job's time. Serial time is that in which only one thread works."""
    chance = random.Random(1)
    hashes = [f"{chance.getrandbits(128):032x}" for _ in range(200_000)]
    uuids = [str(uuid.UUID(hash, version=4)) for hash in hashes]
    capitalised = map(str.capitalize, morfcore.count(FINNISH))
    jobs: dict[str, list[object]] = {
        "fin-1229k": [FINNISH],
        "`--vocab-size 32000`": [FINNISH, "--vocab-size", 32_000],
        "capitalised": [write_lines("capitalised.txt", capitalised)],
        "20,000 hashes": [write_lines("few-hashes.txt", hashes[:20_000])],
        "200,000 hashes": [write_lines("hashes.txt", hashes)],
        "20,000 UUIDs": [write_lines("few-uuids.txt", uuids[:20_000])],
        "200,000 UUIDs": [write_lines("uuids.txt", uuids)],
    }
    unit = 0.0
    for name, arguments in jobs.items():
        wall, cpu, peak = ours(*arguments, runs=1 if "UUID" in name else 5)
        unit = unit or wall
        serial = min(wall, (THREADS * wall - cpu) / (THREADS - 1))  # by Amdahl's law
        bits = morfcore.load(MODEL).info()["training"]["bits"]
        times = [f"{figure:.2f}" for figure in (wall, wall / unit, cpu, serial)]
        yield [name, *times, f"{serial / wall:.0%}", f"{peak:.0f}", f"{bits:,.0f}"]


def small_rows() -> Iterator[list[str]]:
    for language in LANGUAGES:
        words, gold = (DATA / "accuracy" / language / name for name in ("words.txt", "dev.tsv"))
        own, peer = ours(words).wall, morfessor(words).wall
        scores = [f"{morfcore.evaluate(gold, system).f:.3f}" for system in (MODEL, OUT / "m2")]
        yield [language, f"{own:.3f}", f"{peer:.1f}", f"{peer / own:.0f}x", *scores]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="Morfessor on Finnish too: an hour")
    parser.add_argument("--no-peers", action="store_true", help="the first table only: a minute")
    options = parser.parse_args()
    header = ["job", "wall s", "units", "CPU s", "serial s", "of wall", "peak MB", "bits"]
    table(header, job_rows())
    if not options.no_peers:
        table(["fin-1229k", "wall s", "CPU s", "peak MB", "time"], finnish_rows(options.full))
        table(["50k list", "morfcore s", "Morfessor s", "ratio", "our F", "its F"], small_rows())
