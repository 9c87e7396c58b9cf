"""The time and memory of learning morphs from word lists, beside the peers."""

import random
import uuid
from collections.abc import Iterator
from pathlib import Path

import peers
from harness import (
    ENGLISH,
    FINNISH,
    OUT,
    THREADS,
    USAGE,
    Usage,
    file,
    measure_morfcore,
    run_parts,
    table,
    write_lines,
)

import morfcore

MODEL = OUT / "training.morf"
SMALL = file("fin", "words.txt")
LINGUISTICA = (
    "import linguistica; words = open({path!r}, encoding='utf-8').read().split();"
    "print(linguistica.from_wordlist(words).signatures_to_stems())"
)


def ours(*arguments: object, runs: int = 5) -> Usage:
    return measure_morfcore("train", *arguments, "-o", MODEL, "--threads", THREADS, runs=runs)


def beside(title: str, own: Usage, others: dict[str, Usage]) -> None:
    rows = (
        [name, *usage.cells(), f"{usage.wall / own.wall:,.0f}x"]
        for name, usage in {"morfcore": own, **others}.items()
    )
    table([title, *USAGE, "wall time over ours"], rows)


def german_list() -> Path:
    """wordfreq's 630,000 words, written out."""
    counts = morfcore.count("wordfreq:de")
    return write_lines("german.txt", (f"{count} {word}" for word, count in counts.items()))


def sentencepiece() -> None:
    """It is asked for as many pieces as we find morphs."""
    for title, words in {"1.2 million words": FINNISH, "German words": german_list()}.items():
        own, size = ours(words), len(morfcore.load(MODEL))
        peer = peers.train_sentencepiece_on_words(words, size, OUT / "sp.model")
        beside(title, own, {"SentencePiece unigram": peer})


def bayes() -> None:
    usages = {method: ours("wordfreq:de", "--method", method) for method in ("baseline", "bayes")}
    unit = usages["baseline"].wall
    rows = (
        [f"`{method}`", *usage.cells(), usage.serial_share(), f"{usage.wall / unit:.1f}"]
        for method, usage in usages.items()
    )
    table(["`wordfreq:de`", *USAGE, "on one thread", "runs of Baseline"], rows)


def morfessor() -> None:
    peer = peers.train_morfessor(SMALL, OUT / "morfessor-fin.bin")
    beside("50,000 words", ours(SMALL), {"Morfessor 2.0": peer})


def morfessor_long() -> None:
    """This takes an hour."""
    wall, _, peak = peers.train_morfessor(FINNISH, OUT / "morfessor-long.bin")
    rows = [["Morfessor 2.0", f"{wall / 60:.0f}", f"{peak:.0f}"]]
    table(["1.2 million words, one long run", "minutes", "peak MB"], rows)


def flatcat() -> None:
    options = [
        f"--{key.replace('_', '-')}={value}" for key, value in peers.FLATCAT_SETTINGS.items()
    ]
    own = ours(SMALL, "--method", "flatcat", "--start-from", peers.flatcat_start(), *options)
    usages = {"morfcore": own, "FlatCat": peers.train_flatcat()}
    rows = ([name, f"{one.cpu:.2f}", f"{one.megabytes:.0f}"] for name, one in usages.items())
    table(["`flatcat` on 50,000 words", "CPU s", "peak MB"], rows)


def linguistica() -> None:
    """With these options, the two find the same signatures."""
    words = write_lines("eng-types.txt", morfcore.count(ENGLISH))
    options = ["--method", "linguistica", "--no-repairs", "--json", "--threads", THREADS]
    own = measure_morfcore("paradigms", words, *options, runs=5)
    peer = peers.measure_python(LINGUISTICA.format(path=str(words)))
    beside("signatures of 167,000 words", own, {"linguistica": peer})


def hard_lists() -> dict[str, list[Path | str]]:
    chance = random.Random(1)
    hashes = [f"{chance.getrandbits(128):032x}" for _ in range(200_000)]
    uuids = (str(uuid.UUID(hash, version=4)) for hash in hashes)
    capitalised = map(str.capitalize, morfcore.count(FINNISH))
    return {
        "every word capitalised": [write_lines("capitalised.txt", capitalised)],
        "200,000 hashes": [write_lines("hashes.txt", hashes)],
        "200,000 UUIDs": [write_lines("uuids.txt", uuids)],
    }


def settings() -> None:
    options = [
        "--search fast",
        "--search plain",
        "--search deep",
        "--vocab-size 32000",
        "--vocab-size 32000 --method emprune",
    ]

    def rows() -> Iterator[list[str]]:
        jobs = {f"`{option}`": [FINNISH, *option.split()] for option in options}
        for name, arguments in (jobs | hard_lists()).items():
            usage = ours(*arguments, runs=1)
            bits = morfcore.load(MODEL).info()["training"]["bits"]
            yield [name, *usage.cells(), usage.serial_share(), f"{bits:,.0f}"]

    table(["setting or list", *USAGE, "on one thread", "bits"], rows())


if __name__ == "__main__":
    parts = sentencepiece, bayes, morfessor, morfessor_long, flatcat, linguistica, settings
    run_parts(__doc__, *parts)
