"""The time and memory of the commands, on large inputs."""

import sys
from collections.abc import Iterator
from itertools import islice

from harness import DATA, FINNISH, OUT, USAGE, file, measure_morfcore, table, write_lines

import morfcore

# WORDS is the Finnish list, MODEL its Baseline model, and CUTS what `segment` wrote.
COMMANDS = [
    "info MODEL",
    "segment MODEL ONE_WORD",
    "segment MODEL WORDS -o CUTS",
    "join CUTS",
    "segment MODEL WORDS --sample 0.2",
    "segment MODEL WORDS --style jsonl --nbest 5",
    "morfessor-segment -l MODEL WORDS",
    "export MODEL --to sentencepiece -o OUTPUT",
    "evaluate LONG MODEL --measure morphemes",
    "report MODEL --words WORDS -o OUTPUT",
    "report MODEL --gold LONG -o OUTPUT",
    "paradigms WORDS",
    "affixes WORDS",
    "suggest WORDS",
    "train CZECH_WORDS --method crf --annotations CZECH -o OUTPUT",
    "train WORDS --method crf --annotations LONG -o OUTPUT",
]
LONG_WORDS, LONG_LETTERS, LONG_STRIDE = 50_000, 18, 6


def long_annotations() -> Iterator[str]:
    tagger = morfcore.train(file("fin", "words.txt"), "bayes")
    words = (word for word in morfcore.count(FINNISH) if len(word) >= LONG_LETTERS)
    for word in islice(filter(str.isalpha, words), 0, LONG_WORDS * LONG_STRIDE, LONG_STRIDE):
        yield f"{word}\t{' '.join(tagger.segment(word))}"


def rows(commands: list[str]) -> Iterator[list[str]]:
    files = {
        "WORDS": FINNISH,
        "ONE_WORD": write_lines("one.txt", ["taloissa"]),
        "MODEL": OUT / "commands.morf",
        "CUTS": OUT / "commands.cuts",
        "OUTPUT": OUT / "commands.output",
        "CZECH_WORDS": file("ces", "words.txt"),
        "CZECH": DATA / "canonical/ces.train.tsv",
        "LONG": write_lines("long.tsv", long_annotations()),
    }
    morfcore.train(FINNISH).save(files["MODEL"])
    for command in commands:
        usage = measure_morfcore(*(files.get(word, word) for word in command.split()))
        files["OUTPUT"].unlink(missing_ok=True)
        yield [f"`{command}`", *usage.cells()]


if __name__ == "__main__":
    table(["command", *USAGE], rows(sys.argv[1:] or COMMANDS))
