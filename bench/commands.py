"""The commands other than train, on small and large lists and on a language not tuned to."""

import argparse
from collections.abc import Iterator

from harness import OUT, lists_by_size, measure_morfcore, table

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
    table(["seconds", *lists_by_size(), "its peak, MB"], rows(parser.parse_args().commands))
