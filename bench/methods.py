"""Every method through every step, on small and large lists and on a language not tuned to."""

import argparse
import random
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from statistics import mean

from accuracy import unseen
from harness import (
    DATA,
    FINNISH,
    LANGUAGES,
    OUT,
    THREADS,
    Usage,
    lists_by_size,
    measure_morfcore,
    table,
    write_lines,
)

import morfcore
from morfcore.methods.table import METHODS, find_method

FOLDERS = [DATA / "accuracy" / language for language in LANGUAGES]
SMALL = DATA / "accuracy/fin"
LABELLED = DATA / "formats/morpho-challenge-2010.latin1.fin"


def annotations(method: str, folder: Path) -> Path | None:
    return folder / "train.tsv" if find_method(method).ANNOTATIONS == "required" else None


def trained(method: str, folder: Path) -> morfcore.Model:
    """A model to score, whose combiner, if it has one, has not seen the language."""
    with unseen(folder.name) if method in ("bayes", "crf") else nullcontext():
        return morfcore.train(folder / "words.txt", method, annotations=annotations(method, folder))


def accuracy_rows(methods: list[str]) -> Iterator[list[str]]:
    for method in methods:
        scores = [morfcore.evaluate(f / "dev.tsv", trained(method, f)).f for f in FOLDERS]
        yield [f"`{method}`", *(f"{score:.3f}" for score in [*scores, mean(scores)])]


def label_rows(methods: list[str]) -> Iterator[list[str]]:
    """Of the morphs that a method cuts as the gold does, the share that it labels as that does."""
    gold = {}
    for line in LABELLED.read_text("latin-1").splitlines():
        word, analyses = line.split("\t")
        for analysis in analyses.split(", ") * word.isalpha():
            pairs = [pair.split(":", 1) for pair in analysis.split() if pair[0] != "~"]
            for span, tag in spans(pairs):
                suffix = tag[0] == "+" or tag.endswith(("_s", "_CLI"))
                gold[word, span] = "SUF" if suffix else "PRE" if tag.endswith("_p") else "STM"
    for method in methods:
        model = trained(method, SMALL)
        if "label" in model.abilities:
            words = {word for word, _ in gold}
            found = {(w, span): tag for w in words for span, tag in spans(model.label(w))}
            right = [found[key] == gold[key] for key in found.keys() & gold.keys()]
            yield [f"`{method}`", f"{len(right):,}", f"{mean(right):.3f}"]


def spans(labelled: Iterable[Sequence[str]]) -> Iterator[tuple[range, str]]:
    start = 0
    for morph, tag in labelled:
        yield range(start, start + len(morph)), tag
        start += len(morph)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def train_to(path: Path, method: str, source: Path) -> Usage:
    given = annotations(method, SMALL)
    options = ["--method", method, *(["--annotations", given] if given else [])]
    return measure_morfcore("train", source, "-o", path, *options, runs=1)


def sample_of(source: Path) -> list[str]:
    known = list(morfcore.count(source))
    return random.Random(0).sample(known, min(len(known), 100_000))


def one_a_call(cut: Callable[[str], list[str]], words: list[str]) -> list[list[str]]:
    return list(map(cut, words))


def peer_rows(methods: list[str], words: list[str]) -> Iterator[list[str]]:
    """Against SentencePiece with Baseline's lexicon, as in tokenizing.py. The two take turns."""
    import sentencepiece

    path, exported = OUT / "m.morf", OUT / "baseline.model"
    morfcore.export(morfcore.train(FINNISH), "sentencepiece", exported)
    peer = sentencepiece.SentencePieceProcessor(str(exported))
    encode = partial(peer.encode, out_type=str)
    for method in methods:
        usage = train_to(path, method, FINNISH)
        loading, model = seconds(morfcore.load, path), morfcore.load(path)
        row = [f"`{method}`", f"{usage.megabytes:.0f}", f"{path.stat().st_size / 1e6:.1f}"]
        row.append(f"{loading:.2f}")
        calls = [partial(one_a_call, cut, words) for cut in (model.segment, encode)]
        batches = [
            partial(model.segment_batch, words, THREADS),
            partial(encode, words, num_threads=THREADS),
        ]
        for pair in (calls, batches):
            turns = [[seconds(work) for work in pair] for _ in range(3)]
            ours, theirs = map(min, zip(*turns, strict=True))
            row.append(f"{len(words) / ours / 1000:.0f} ({theirs / ours:.1f}x)")
        yield row


def speed_rows(methods: list[str], source: Path, words: list[str]) -> Iterator[list[str]]:
    path, text = OUT / "m.morf", write_lines("sample.txt", words)
    for method in methods:
        usage = train_to(path, method, source)
        loading, model = seconds(morfcore.load, path), morfcore.load(path)
        steps = [
            loading,
            seconds(model.save, path),
            seconds(morfcore.evaluate, SMALL / "dev.tsv", model),
            seconds(morfcore.export, model, "tokenizers", OUT / "tokenizer.json"),
            measure_morfcore("segment", path, text, runs=1).wall,
        ]
        calls = seconds(one_a_call, model.segment, words), seconds(model.segment_batch, words)
        yield [
            f"`{method}`",
            f"{usage.wall:.2f}",
            f"{usage.megabytes:.0f}",
            f"{path.stat().st_size / 1e6:.1f}",
            *(f"{spent:.2f}" for spent in steps),
            *(f"{len(words) / spent / 1000:.0f}" for spent in calls),
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    parser.add_argument("--only", choices=["accuracy", "speed", "peer"])
    chosen = parser.parse_args()
    if chosen.only in (None, "accuracy"):
        table(["boundary F", *LANGUAGES, "mean"], accuracy_rows(chosen.methods))
        table(["Finnish labels", "morphs", "right"], label_rows(chosen.methods))
    warnings.simplefilter("ignore", morfcore.MorfcoreWarning)
    if chosen.only in (None, "speed"):
        steps = ["train, s", "peak, MB", "file, MB", "load, s", "save", "evaluate", "export"]
        steps += ["`segment`", "one a call, k words/s", "batch"]
        for name, source in lists_by_size().items():
            table([name, *steps], speed_rows(chosen.methods, source, sample_of(source)))
    if chosen.only in (None, "peer"):
        header = ["1.2 million", "peak, MB", "file, MB", "load, s"]
        header += ["one a call, k words/s (x SentencePiece)", "batch"]
        table(header, peer_rows(chosen.methods, sample_of(FINNISH)))
