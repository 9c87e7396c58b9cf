"""Baseline training with default settings, beside SentencePiece and Morfessor 2.0."""

import argparse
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


def ours(words: Path) -> Usage:
    return measure_morfcore("train", words, "-o", MODEL, "--threads", THREADS, runs=5)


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


def small_rows() -> Iterator[list[str]]:
    for language in LANGUAGES:
        words, gold = (DATA / "accuracy" / language / name for name in ("words.txt", "dev.tsv"))
        own, peer = ours(words).wall, morfessor(words).wall
        scores = [f"{morfcore.evaluate(gold, system).f:.3f}" for system in (MODEL, OUT / "m2")]
        yield [language, f"{own:.3f}", f"{peer:.1f}", f"{peer / own:.0f}x", *scores]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="Morfessor on Finnish too: an hour")
    full = parser.parse_args().full
    table(["fin-1229k", "wall s", "CPU s", "peak MB", "time"], finnish_rows(full))
    table(["50k list", "morfcore s", "Morfessor s", "ratio", "our F", "its F"], small_rows())
