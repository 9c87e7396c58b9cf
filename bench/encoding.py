"""Text to ids and back, beside gigatoken, tokie, Hugging Face's tokenizers and SentencePiece.

All load the same tokenizer, learnt from the text itself, and get a fresh one for each pass. Each
line is a document. A peer whose ids differ from ours is marked with a star. tokie misreads the
normalizer of our unigram files, so "metaspace" is the same model with SentencePiece's usual one.
"""

import argparse
import gc
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import awkward  # noqa: F401 (without it, gigatoken takes a slow path)
import gigatoken
import numpy as np
import sentencepiece
import tokenizers
import tokie
from harness import OUT, THREADS, finnish_news, measure_morfcore, seconds, table

import morfcore
from morfcore.tokenizer.formats.folder import files_of, usual_roles, write
from morfcore.tokenizer.interface import codec_of
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.pipeline import Normalizer

Job = Callable[[Any], object]  # of an opened tokenizer

TYPES = ("bpe", "unigram", "metaspace")
VOCAB_SIZE = 32_000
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
        lambda own, path: own.encode_files(path, threads=THREADS, format="text"),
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


def best_passes(jobs: dict[str, Job | None], folder: Path, passes: int) -> dict[str, float]:
    """The seconds of each that has the job. They take turns, since the machine's speed drifts."""
    times: dict[str, float] = {}
    for _ in range(passes):
        for name, job in jobs.items():
            if job and times.get(name, 0) < LONG_PASS:
                own = PEERS[name].open(folder)
                own.decode(PEERS[name].encode(own, ["a"])[0])  # lets it finish loading
                gc.collect()
                times[name] = min(times.get(name, np.inf), seconds(partial(job, own)))
    return times


def agrees(peer: Peer, folder: Path, lines: list[str]) -> bool:
    expected = morfcore.Tokenizer(folder).encode_batch(lines)
    return all(map(np.array_equal, peer.encode(peer.open(folder), lines), expected))


def trained(path: Path, type: str) -> Path:
    """The folder of a tokenizer for this text, which is kept for the next run."""
    folder = OUT / f"{path.stem}-{type}"
    if folder.exists():
        return folder
    if type == "metaspace":
        usual = Normalizer(prefix_space=True, sign_is_space=True)
        unigram = codec_of(trained(path, "unigram")).pipeline
        pipeline = replace(unigram, pattern=Pattern.METASPACE, normalizer=usual)
        write(folder, files_of(pipeline, usual_roles(pipeline.added), {}))
    else:
        morfcore.train_tokenizer(path, folder, vocab_size=VOCAB_SIZE, type=type, format="text")
    return folder


def rows(path: Path, type: str, passes: int) -> Iterator[list[str]]:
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
        times = best_passes({name: work[name][at] for name in peers}, folder, passes)
        own, cells = times["morfcore"], []
        for name in list(PEERS)[1:]:
            taken = times.get(name, np.inf)
            cell = f"{megabytes / taken:.0f}{stars.get(name)} ({taken / own:.1f}x)"
            cells.append(cell if taken < np.inf else "")
        yield [f"{type}, {job}", f"{megabytes / own:.0f}", *cells]
    options = ["--format", "text", "-o", OUT / "ids.npy", "--threads", THREADS]
    usage = measure_morfcore("encode", folder, path, *options, runs=passes)
    blanks = [""] * (len(PEERS) - 1)
    yield [
        f"{type}, the command",
        f"{whole / usage.wall:.0f}, in {usage.megabytes:.0f} MB",
        *blanks,
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="*", type=Path, help="in UTF-8 (default: Finnish news)")
    parser.add_argument("--passes", type=int, default=5)
    arguments = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = str(THREADS)
    tokenizers.set_max_threads(THREADS)
    for path in arguments.texts or [finnish_news()]:
        every = (row for type in TYPES for row in rows(path, type, arguments.passes))
        table([f"{path.name}, MB/s", *PEERS], every)
