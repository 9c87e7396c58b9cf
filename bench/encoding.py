"""Text to ids and back, beside gigatoken, tokie, Hugging Face's tokenizers and SentencePiece.

`files` encodes two corpora in many scripts, twice with each tokenizer, beside gigatoken. It needs
`python bench/extending.py bases` first.

`calls` times each way of calling, on Finnish news. All load the same tokenizer, learnt from the
text itself, and get a fresh one for each pass. tokie misreads the normalizer of our unigram files,
so "metaspace" is the same model with SentencePiece's usual one.

Each line is a document. A peer whose ids differ from ours is marked with a star. gigatoken
refuses the split pattern that keeps conjuncts together, so all get our BPE with o200k's plain one.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import awkward  # without it, gigatoken takes a slow path
import gigatoken
import numpy as np
import sentencepiece
import tokenizers
import tokie
from corpora import CORPORA, corpus
from extending import BASES
from harness import (
    OUT,
    THREADS,
    Usage,
    finnish_news,
    measure_morfcore,
    run_parts,
    seconds,
    table,
    write_lines,
)

import morfcore
from morfcore.tokenizer.formats.folder import files_of, usual_roles, write
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer, Pipeline

Job = Callable[[Any], object]  # of an opened tokenizer

TYPES = ("bpe", "unigram", "metaspace")
PUBLISHED = {"GPT-2": BASES / "gpt2", "Llama 3": BASES / "llama3"}
VOCAB_SIZE, LARGE_VOCAB_SIZE = 32_000, 128_000
FILE_ROUNDS, CALL_ROUNDS = 2, 5  # each with a fresh tokenizer; the best counts
SINGLE_LINES = 100_000  # for the jobs that take one line a call
LONG_PASS = 1  # seconds; a job that takes more is not repeated


class Peer(NamedTuple):
    """How to open a tokenizer's folder, and each job as a function of what was opened."""

    open: Callable[[Path], Any]
    encode: Callable[[Any, list[str]], Sequence[Any]]
    encode_batch: Callable[[Any, list[str]], object]
    encode_file: Callable[[Any, Path], object] | None = None
    types: Sequence[str] = TYPES


PEERS = {
    "morfcore": Peer(
        morfcore.Tokenizer,
        lambda own, lines: [own.encode(line) for line in lines],
        lambda own, lines: own.encode_batch(lines, THREADS),
        lambda own, path: own.encode_files(
            path, threads=THREADS, add_special_tokens=False, format="text"
        ),
    ),
    "gigatoken": Peer(
        lambda folder: gigatoken.Tokenizer.from_json((folder / "tokenizer.json").read_text()),
        lambda own, lines: [own.encode(line) for line in lines],
        lambda own, lines: own.encode_batch(lines),
        lambda own, path: own.encode_files(gigatoken.TextFileSource([str(path)], separator="\n")),
        types=["bpe"],
    ),
    "tokie": Peer(
        lambda folder: tokie.Tokenizer.from_json(str(folder / "tokenizer.json")),
        lambda own, lines: [own.encode(line).ids for line in lines],
        lambda own, lines: own.encode_batch_flat(lines),
        lambda own, path: own.encode_files([str(path)], separator=b"\n"),
    ),
    "tokenizers": Peer(
        lambda folder: tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json")).compile(),
        lambda own, lines: [own.encode(line).ids for line in lines],
        lambda own, lines: own.encode_batch(lines),
    ),
    "SentencePiece": Peer(
        lambda folder: sentencepiece.SentencePieceProcessor(str(folder / "unigram.model")),
        lambda own, lines: [own.encode(line) for line in lines],
        lambda own, lines: own.encode(lines, num_threads=THREADS),
        types=["unigram", "metaspace"],
    ),
}


def jobs_of(peer: Peer, folder: Path, path: Path, lines: list[str]) -> list[Job | None]:
    """In the order of the rows. It decodes what its own `encode` gave."""
    few = lines[:SINGLE_LINES]
    ids = peer.encode(peer.open(folder), few)
    return [
        peer.encode_file and (lambda own: peer.encode_file(own, path)),
        lambda own: peer.encode_batch(own, lines),
        lambda own: peer.encode(own, few),
        lambda own: [own.decode(one) for one in ids],
    ]


def opened(peer: Peer, folder: Path) -> Any:
    """A fresh tokenizer that has finished loading."""
    own = peer.open(folder)
    own.decode(peer.encode(own, ["a"])[0])
    gc.collect()
    return own


def best_passes(jobs: dict[str, Job | None], folder: Path) -> dict[str, float]:
    """The seconds of each that has the job. They take turns, since the machine's speed drifts."""
    times: dict[str, float] = {}
    for _ in range(CALL_ROUNDS):
        for name, job in jobs.items():
            if job and times.get(name, 0) < LONG_PASS:
                own = opened(PEERS[name], folder)
                times[name] = min(times.get(name, np.inf), seconds(partial(job, own)))
    return times


def agrees(peer: Peer, folder: Path, lines: list[str]) -> bool:
    expected = morfcore.Tokenizer(folder).encode_batch(lines)
    return all(map(np.array_equal, peer.encode(peer.open(folder), lines), expected))


def saved(folder: Path, pipeline: Pipeline) -> Path:
    write(folder, files_of(pipeline, usual_roles(pipeline.added), {}))
    return folder


def trained(path: Path, type: str, size: int = VOCAB_SIZE) -> Path:
    """The folder of a tokenizer for this text, which is kept for the next run."""
    folder = OUT / f"{path.stem}-{type}-{size}"
    if folder.exists():
        return folder
    if type == "metaspace":
        usual = Normalizer(prefix_space=True, sign_is_space=True)
        unigram = codec_of(trained(path, "unigram")).pipeline
        return saved(folder, replace(unigram, pattern=Pattern.METASPACE, normalizer=usual))
    morfcore.train_tokenizer(path, folder, vocab_size=size, type=type, format="text")
    if type == "bpe":
        saved(folder, replace(codec_of(folder).pipeline, pattern=Pattern.O200K))
    return folder


def command(folder: Path, path: Path, runs: int = 1) -> Usage:
    options = ["--format", "text", "-o", OUT / "ids.npy", "--threads", THREADS]
    return measure_morfcore("encode", folder, path, *options, runs=runs)


def two_passes(peer: Peer, folder: Path, path: Path) -> tuple[list[float], Any]:
    """The seconds of a fresh tokenizer's first and second pass over a file, and the last ids."""
    own, results, times = opened(peer, folder), [], []
    for _ in range(2):
        results.clear()
        times.append(seconds(lambda: results.append(peer.encode_file(own, path))))
    return times, results[0]


def file_row(name: str, folder: Path, path: Path) -> list[str]:
    """The two programs take turns, since the machine's speed drifts."""
    ours = theirs = [np.inf, np.inf]
    for _ in range(FILE_ROUNDS):
        times, (ids, offsets) = two_passes(PEERS["morfcore"], folder, path)
        ours = np.minimum(ours, times)
        times, documents = two_passes(PEERS["gigatoken"], folder, path)
        theirs = np.minimum(theirs, times)
    same_lengths = np.array_equal(np.diff(offsets), awkward.to_numpy(awkward.num(documents)))
    same_ids = np.array_equal(ids, awkward.to_numpy(awkward.flatten(documents)))
    star, megabytes = "" if same_lengths and same_ids else "*", path.stat().st_size / 1e6
    cells = [name]
    for own, other in zip(ours, theirs, strict=True):
        cells += [f"{megabytes / own:.0f}", f"{megabytes / other:.0f}{star} ({other / own:.1f}x)"]
    whole, start = command(folder, path), command(folder, write_lines("one-line.txt", ["a"]))
    usage = f"{megabytes / whole.wall:.0f}, in {whole.megabytes:.0f} MB"
    return [*cells, usage, f"{start.wall:.2f} s"]


def files() -> None:
    passes = ["first pass", "gigatoken's first", "second pass", "gigatoken's second"]
    for path in map(corpus, CORPORA):
        folders = {"our BPE": trained(path, "bpe", LARGE_VOCAB_SIZE)}
        rows = (file_row(name, folder, path) for name, folder in (folders | PUBLISHED).items())
        table([f"{path.name}, MB/s", *passes, "the command", "its start-up"], rows)


def call_rows(path: Path, type: str) -> Iterator[list[str]]:
    folder = trained(path, type)
    lines = path.read_text("utf-8").removesuffix("\n").split("\n")
    peers = {name: peer for name, peer in PEERS.items() if type in peer.types}
    work = {name: jobs_of(peer, folder, path, lines) for name, peer in peers.items()}
    stars = {
        name: "" if agrees(peers[name], folder, lines[:SINGLE_LINES]) else "*" for name in peers
    }
    whole, part = path.stat().st_size / 1e6, len("\n".join(lines[:SINGLE_LINES]).encode()) / 1e6
    jobs = {"a file": whole, "a list of lines": whole, "one line a call": part, "decoding": part}
    for at, (job, megabytes) in enumerate(jobs.items()):
        times = best_passes({name: work[name][at] for name in peers}, folder)
        own, cells = times["morfcore"], []
        for name in list(PEERS)[1:]:
            taken = times.get(name, np.inf)
            cell = f"{megabytes / taken:.0f}{stars.get(name)} ({taken / own:.1f}x)"
            cells.append(cell if taken < np.inf else "")
        yield [f"{type}, {job}", f"{megabytes / own:.0f}", *cells]
    usage = command(folder, path, CALL_ROUNDS)
    blanks = [""] * (len(PEERS) - 1)
    yield [
        f"{type}, the command",
        f"{whole / usage.wall:.0f}, in {usage.megabytes:.0f} MB",
        *blanks,
    ]


def calls() -> None:
    path = finnish_news()
    table([f"{path.name}, MB/s", *PEERS], (row for type in TYPES for row in call_rows(path, type)))


if __name__ == "__main__":
    os.environ["RAYON_NUM_THREADS"] = str(THREADS)
    tokenizers.set_max_threads(THREADS)
    run_parts(__doc__, files, calls)
