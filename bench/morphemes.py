"""Restoring morphemes: SIGMORPHON 2022's words, and a Tsez text filled in."""

from collections import Counter
from pathlib import Path

from harness import DATA, OUT, measure_morfcore, run_parts, table, write_lines

import morfcore
from morfcore.io.interlinear import toolbox
from morfcore.io.settings import Tiers

FOLDER = DATA / "canonical"
MODEL = OUT / "morphemes.morf"
PUBLISHED = {"ces": 0.939, "mon": 0.985, "eng": 0.936}  # the task's best F, on its test sets


def shared_task(language: str) -> list[str]:
    """The word list is the annotated words alone, so nothing is known of those that are scored."""
    annotations = FOLDER / f"{language}.train.tsv"
    words = [line.split("\t")[0] for line in annotations.read_text("utf-8").splitlines()]
    options = "--format", "list", "--method", "crf", "--annotations", annotations, "-o", MODEL
    measure_morfcore("train", write_lines("annotated.txt", words), *options)
    scores = morfcore.evaluate(FOLDER / f"{language}.dev.tsv", MODEL, measure="morphemes")
    figures = scores.f, scores.exact, PUBLISHED[language]
    return [language, f"{len(words):,}", *(f"{figure:.3f}" for figure in figures)]


def words() -> None:
    header = ["morphemes", "annotated words", "F", "exact", "the task's best F, published"]
    table(header, map(shared_task, PUBLISHED))


def tokens(path: Path) -> list:
    sentences = toolbox.read(path.read_text("utf-8"), path.name, Tiers())
    return [token for sentence in sentences for token in sentence.tokens]


def tsez() -> None:
    train, gold = FOLDER / "tsez.train.igt", FOLDER / "tsez.dev.igt"
    lines = gold.read_text("utf-8").split("\n")[:-1]
    bare = write_lines("tsez.igt", (line for line in lines if not line.startswith("\\m")))
    filled = OUT / "tsez.filled.igt"
    measure_morfcore("train", train, "--method", "crf", "--annotations", train, "-o", MODEL)
    measure_morfcore("segment", MODEL, bare, "-o", filled)
    others = [line for line in filled.read_bytes().splitlines(True) if not line.startswith(b"\\m")]
    assert b"".join(others) == bare.read_bytes(), "more than the analyses has changed"
    seen = {token.word.lower() for token in tokens(train)}
    total, right = Counter(), Counter()
    for wanted, found in zip(tokens(gold), tokens(filled), strict=True):
        for group in ("seen" if wanted.word.lower() in seen else "unseen", "all"):
            total[group] += 1
            right[group] += wanted == found
    groups = ("seen", "unseen", "all")
    rows = ([group, f"{total[group]:,}", f"{right[group] / total[group]:.3f}"] for group in groups)
    table(["Tsez", "running words", "exact"], rows)


if __name__ == "__main__":
    run_parts(__doc__, words, tsez)
