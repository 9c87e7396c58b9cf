"""Restoring morphemes: SIGMORPHON 2022's words."""

from harness import DATA, OUT, measure_morfcore, run_parts, table, write_lines

import morfcore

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


if __name__ == "__main__":
    run_parts(__doc__, words)
