"""Filling in and glossing Tsez texts, beside a lookup of each morpheme between its neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import DATA, OUT, measure_morfcore, run_parts, table, write_lines

import morfcore
from morfcore.io.interlinear import toolbox
from morfcore.io.settings import Tiers

TRAIN, GOLD = DATA / "canonical/tsez.train.igt", DATA / "canonical/tsez.dev.igt"
MODEL, FILLED = OUT / "glosses.morf", OUT / "tsez.filled.igt"
SIZES = (30, 200, 800)


def tokens(path: Path) -> list:
    sentences = toolbox.read(path.read_text("utf-8"), path.name, Tiers())
    return [token for one in sentences if not one.is_misglossed for token in one.tokens]


def without(path: Path, *markers: str) -> Path:
    lines = path.read_text("utf-8").split("\n")[:-1]
    return write_lines("tsez.igt", (line for line in lines if not line.startswith(markers)))


def contexts(morphemes: list[str]) -> Iterator[list[tuple]]:
    """For each morpheme, the keys of a lookup, the narrowest first."""
    row = ["", *map(str.lower, morphemes), ""]
    for left, own, right in zip(row, row[1:], row[2:], strict=False):
        yield [(own, left, right), (own, left, None), (own, None, right), (own, None, None)]


def lookup_accuracy(train: Path, model: morfcore.Model) -> float:
    counts = defaultdict(Counter)
    for token in tokens(train):
        for keys, gloss in zip(contexts(token.morphemes), token.glosses, strict=False):
            for key in keys:
                counts[key][gloss] += 1

    def glosses(word: str) -> tuple:
        known = ([key for key in keys if key in counts] for keys in contexts(model.morphemes(word)))
        return tuple(counts[keys[0]].most_common(1)[0][0] if keys else "" for keys in known)

    gold = [token for token in tokens(GOLD) if token.glosses and all(token.glosses)]
    return sum(glosses(token.word) == token.glosses for token in gold) / len(gold)


def train_on(path: Path):
    return measure_morfcore("train", path, "--method", "crf", "--annotations", path, "-o", MODEL)


def score_filled(bare: Path) -> morfcore.TextScores:
    measure_morfcore("segment", MODEL, bare, "-o", FILLED)
    lines = FILLED.read_bytes().splitlines(True)
    others = b"".join(line for line in lines if not line.startswith((b"\\m", b"\\g")))
    assert others == bare.read_bytes(), "more than the analyses has changed"
    return morfcore.evaluate(GOLD, FILLED, measure="glosses", seen=MODEL)


def tsez() -> None:
    training = train_on(TRAIN)
    scores = score_filled(without(GOLD, "\\m", "\\g"))._asdict().items()
    rows = ([name, f"{s.words:,}", f"{s.morphemes:.3f}", f"{s.glosses:.3f}"] for name, s in scores)
    table(["Tsez", "running words", "morphemes", "glosses"], rows)
    untranslated = score_filled(without(GOLD, "\\m", "\\g", "\\l")).all.glosses
    lookup = lookup_accuracy(TRAIN, morfcore.load(MODEL))
    print(f"Without translations {untranslated:.3f}; the lookup {lookup:.3f}")
    filling = measure_morfcore("segment", MODEL, without(TRAIN, "\\m", "\\g"))
    print(f"Training: {training.cpu:.1f} s of CPU, {training.megabytes:,.0f} MB")
    print(f"Filling, with start-up: {len(tokens(TRAIN)) / filling.cpu:,.0f} words a CPU second")


def sizes() -> None:
    records, rows = TRAIN.read_text("utf-8").split("\n\n"), []
    for size in SIZES:
        train = write_lines("tsez.train.igt", (f"{record}\n" for record in records[:size]))
        train_on(train)
        found = score_filled(without(GOLD, "\\m", "\\g")).all.glosses
        rows.append(
            [str(size), f"{found:.3f}", f"{lookup_accuracy(train, morfcore.load(MODEL)):.3f}"]
        )
    table(["sentences", "glosses", "the lookup"], rows)


if __name__ == "__main__":
    run_parts(__doc__, tsez, sizes)
