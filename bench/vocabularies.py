"""Trained tokenizers beside their peers: compactness, boundary F, and the cost of training.

Each learns from the first 96% of the lines of each text, and is measured on the rest. The part on
speed takes whole texts.
"""

import sysconfig
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import mean

import numpy as np
import peers
import sentencepiece
from corpora import CORPORA, corpus
from harness import (
    DATA,
    OUT,
    THREADS,
    USAGE,
    Usage,
    file,
    finnish_news,
    measure_morfcore,
    run_parts,
    table,
)

import morfcore
from morfcore.io.files import read_chunks
from morfcore.io.gold.analyses import read_gold
from morfcore.tokenizer.runtime._units import Pattern
from morfcore.tokenizer.runtime.patterns import EXPRESSIONS

TRAINING_SHARE = 0.96
MANY_LANGUAGES_SIZE = 32_000
NEWS_SIZE, CORPUS_SIZE = 32_000, 128_000  # the tokens in the part on speed
# By language: the texts, and the number of tokens.
ONE_LANGUAGE = {
    "fin": ([DATA / "text/fin-news-62m.txt.xz"], 16_000),
    "tur": ([DATA / "text/ntrex/tur.txt.gz", *sorted(DATA.glob("expansion/tur/*.txt"))], 4000),
    "ces": ([DATA / "text/ntrex/ces.txt.gz"], 4000),
}
Rows = Iterator[list[str]]


def divide(name: str, paths: list[Path]) -> tuple[Path, list[str]]:
    """A file of training lines, and the held-out lines. All end in a line feed alone."""
    text = b"".join(chunk for path in paths for chunk in read_chunks(path))
    lines = [line + b"\n" for line in text.splitlines()]
    middle, training = int(TRAINING_SHARE * len(lines)), OUT / f"{name}.train"
    training.write_bytes(b"".join(lines[:middle]))
    return training, [line.decode() for line in lines[middle:]]


def train_ours(text: Path, size: int, output: Path, type: str) -> Usage:
    options = ["--vocab-size", size, "--type", type, "--threads", THREADS, "-o", output]
    return measure_morfcore("tokenizer", text, *options)


def train_hugging_face(text: Path, size: int, output: Path) -> Usage:
    return peers.train_hugging_face([text], size, output)


train_sentencepiece = partial(peers.train_sentencepiece, **peers.LOSSLESS)
# Each takes a text, the number of tokens, and the file to write; by name, with that file's ending.
TRAINERS = {
    "morfcore unigram": (partial(train_ours, type="unigram"), ""),
    "morfcore BPE": (partial(train_ours, type="bpe"), ""),
    "SentencePiece unigram": (train_sentencepiece, ".model"),
    "SentencePiece mixing": (partial(train_sentencepiece, **peers.MIXING), ".model"),
    "SentencePiece BPE": (partial(train_sentencepiece, model_type="bpe"), ".model"),
    "Hugging Face BPE": (train_hugging_face, ".json"),
}


@cache
def divided(language: str) -> tuple[Path, list[str]]:
    return divide(language, ONE_LANGUAGE[language][0])


def place(name: str, language: str) -> Path:
    return OUT / f"{name.replace(' ', '-').lower()}-{language}{TRAINERS[name][1]}"


def train(name: str, language: str) -> Usage:
    trainer, size = TRAINERS[name][0], ONE_LANGUAGE[language][1]
    return trainer(divided(language)[0], size, place(name, language))


def times() -> None:
    def rows() -> Rows:
        for name in TRAINERS:
            if name != "SentencePiece mixing":
                yield [name, *train(name, "fin").cells()]
        usage = peers.train_gigatoken(divided("fin")[0], ONE_LANGUAGE["fin"][1])
        yield ["gigatoken BPE", *usage.cells()]

    table(["training a tokenizer", *USAGE], rows())


def speed() -> None:
    """BPE with morphs beside gigatoken's plain BPE, on whole texts. Nothing is tuned to manuals."""

    def rows() -> Rows:
        texts = [(finnish_news(), NEWS_SIZE), *((corpus(name), CORPUS_SIZE) for name in CORPORA)]
        for text, size in texts:
            theirs = peers.train_gigatoken(text, size)
            with tempfile.TemporaryDirectory() as folder:  # an older tokenizer would be read first
                ours = train_ours(text, size, Path(folder), "bpe")
            for name, usage in (("gigatoken", theirs), ("morfcore", ours)):
                figures = [*usage.cells(), usage.serial_share(), f"{theirs.wall / usage.wall:.1f}x"]
                yield [text.stem, f"{size:,}", name, *figures]

    table(["text", "tokens", "BPE trainer", *USAGE, "on one thread", "speed"], rows())


def figures(name: str, language: str) -> list[str]:
    """Bytes a token, and F. Lines are encoded one by one, and each end is a byte and a token."""
    path, gold = place(name, language), read_gold(file(language, "dev.tsv"))
    if name.startswith("morfcore") or not path.exists():
        train(name, language)
    lines = [line.removesuffix("\n") for line in divided(language)[1]]
    if path.suffix == ".model":
        ids = sentencepiece.SentencePieceProcessor(str(path)).encode(lines)
        system = dict(zip(gold, map(peers.sentencepiece_cutter(path), gold), strict=True))
    else:
        system = morfcore.Tokenizer(path)  # which gives Hugging Face's ids
        ids = system.encode_batch(lines)
    ratio = sum(len(line.encode()) + 1 for line in lines) / sum(len(one) + 1 for one in ids)
    return [f"{ratio:.3f}", f"{morfcore.evaluate(gold, system).f:.3f}"]


def compactness() -> None:
    header = [f"{language}: {what}" for language in ONE_LANGUAGE for what in ("bytes a token", "F")]
    rows = (
        [name, *(cell for language in ONE_LANGUAGE for cell in figures(name, language))]
        for name in TRAINERS
    )
    table(["tokenizer", *header], rows)


def many_texts() -> dict[str, list[Path]]:
    return {path.name[:3]: [path] for path in sorted(DATA.glob("text/ntrex/*.gz"))} | {
        **{name: [DATA / f"expansion/{name}/train.txt"] for name in ("pus", "tam")},
        "code": sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")),
        "eng": [DATA / "text/eng-web.txt.gz"],
        "fin": [DATA / "text/fin-news.txt.gz"],
    }


def languages() -> None:
    """Our tokens over those of byte-level BPE. All get the same documents, with equal weights."""
    parts = (divide(f"many-{name}", paths) for name, paths in many_texts().items())
    trainings, held_outs = zip(*parts, strict=True)
    texts, peer = ["".join(lines) for lines in held_outs], OUT / "hugging-face-bpe-many.json"
    pattern = EXPRESSIONS[Pattern.O200K]
    peers.train_hugging_face(
        trainings, MANY_LANGUAGES_SIZE, peer, whole_files=True, pattern=pattern
    )
    theirs = morfcore.Tokenizer(peer).encode_batch(texts)

    def unused(tokenizer: morfcore.Tokenizer) -> str:
        ids, _ = tokenizer.encode_files(trainings, format="text", documents="files")
        return f"{len(tokenizer) - len(np.unique(ids)):,}"

    def row(type: str) -> list[str]:
        ours = morfcore.train_tokenizer(trainings, vocab_size=MANY_LANGUAGES_SIZE, type=type)
        ratios = [len(a) / len(b) for a, b in zip(ours.encode_batch(texts), theirs, strict=True)]
        return [f"`{type}`", *(f"{ratio:.3f}" for ratio in [*ratios, mean(ratios)]), unused(ours)]

    header = ["our tokens over BPE's", *many_texts(), "mean", "unused tokens"]
    table(header, map(row, ("unigram", "bpe")))
    print(f"\nThe peer has {unused(morfcore.Tokenizer(peer))} unused tokens.")


if __name__ == "__main__":
    run_parts(__doc__, times, speed, compactness, languages)
