"""The commands other than train, on small and large lists and on a language not tuned to.

With --heavy, the jobs that take the most time or memory instead, each on its one large input.
"""

import argparse
from collections.abc import Iterator
from itertools import islice

from harness import DATA, FINNISH, OUT, lists_by_size, measure_morfcore, table, write_lines

import morfcore

# WORDS is the list, MODEL its Baseline model, and CUTS what the last `segment` wrote.
COMMANDS = [
    "count WORDS",
    "info MODEL",
    "segment MODEL WORDS -o CUTS",
    "join CUTS",
    "segment MODEL WORDS --style sentencepiece -o CUTS",
    "join CUTS --style sentencepiece",
    "segment MODEL WORDS --sample 0.2",
    "segment MODEL WORDS --style jsonl",
    "segment MODEL WORDS --style jsonl --nbest 5",
    "export MODEL --to sentencepiece",
    "export MODEL --to morfessor --words WORDS",
    "export MODEL --to lexicon",
    "export MODEL --to kaldi",
    "report MODEL --words WORDS",
    "paradigms WORDS",
    "affixes WORDS",
    "suggest WORDS",
    "morfessor-segment -l MODEL WORDS",
    "expand WORDS --method trigram",
    "expand WORDS --method paper",
    "expand WORDS",
]
# WORDS is fin-1229k, LONG 50,000 of its long words as `bayes` cuts them, and CZECH 30,694 words.
HEAVY = [
    "train WORDS -o MODEL",
    "segment MODEL WORDS --style jsonl --nbest 5",
    "train CZECH_WORDS --method crf --annotations CZECH -o TAGGER",
    "train WORDS --method crf --annotations LONG -o TAGGER",
    "evaluate LONG MODEL --measure morphemes",
    "report MODEL --gold LONG",
]
LONG_WORDS, LONG_LETTERS, LONG_STRIDE = 50_000, 18, 6


def long_annotations() -> Iterator[str]:
    tagger = morfcore.train(DATA / "accuracy/fin/words.txt", "bayes")
    words = (word for word in morfcore.count(FINNISH) if len(word) >= LONG_LETTERS)
    for word in islice(filter(str.isalpha, words), 0, LONG_WORDS * LONG_STRIDE, LONG_STRIDE):
        yield f"{word}\t{' '.join(tagger.segment(word))}"


def heavy_rows() -> Iterator[list[str]]:
    files = {
        "WORDS": FINNISH,
        "MODEL": OUT / "heavy.morf",
        "TAGGER": OUT / "heavy.crf.morf",
        "CZECH_WORDS": DATA / "accuracy/ces/words.txt",
        "CZECH": DATA / "canonical/ces.train.tsv",
        "LONG": write_lines("long.tsv", long_annotations()),
    }
    for command in HEAVY:
        usage = measure_morfcore(*(files.get(word, word) for word in command.split()), runs=1)
        yield [f"`{command}`", f"{usage.wall:.2f}", f"{usage.cpu:.1f}", f"{usage.megabytes:.0f}"]


def rows(commands: list[str]) -> Iterator[list[str]]:
    places = [
        {"WORDS": words, "MODEL": OUT / f"{number}.morf", "CUTS": OUT / f"{number}.cuts"}
        for number, words in enumerate(lists_by_size().values())
    ]
    for files in places:
        measure_morfcore("train", files["WORDS"], "-o", files["MODEL"], runs=1)
    for command in commands:
        lines = ([files.get(word, word) for word in command.split()] for files in places)
        usages = [measure_morfcore(*line, runs=1) for line in lines]
        yield [
            f"`{command}`",
            *(f"{one.wall:.2f}" for one in usages),
            f"{usages[-1].megabytes:.0f}",
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", default=COMMANDS)
    parser.add_argument("--heavy", action="store_true")
    arguments = parser.parse_args()
    if arguments.heavy:
        table(["", "seconds", "CPU seconds", "peak, MB"], heavy_rows())
    else:
        table(["seconds", *lists_by_size(), "its peak, MB"], rows(arguments.commands))
