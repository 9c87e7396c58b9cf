"""The method `crf`: a boundary tagger, and then what else the annotations teach."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from hashlib import blake2b
from itertools import accumulate, islice

from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.io.gold.notations import Analyses
from morfcore.io.leipzig import AFFIX
from morfcore.methods.canonical._descent import narrowed
from morfcore.methods.canonical._fitting import Fitter
from morfcore.methods.canonical._statistics import LONGEST_RESTORED, Statistics
from morfcore.methods.canonical.annotations import (
    AnnotatedWords,
    cut_mask,
    fold_annotations,
    keeps_capitals,
    taught_categories,
)
from morfcore.methods.canonical.edits import find_edits
from morfcore.methods.canonical.model import STATISTICS_TABLES, CanonicalModel
from morfcore.methods.canonical.restoring import Restoring
from morfcore.methods.glossing.glosser import Glosser
from morfcore.methods.job import Job, Trained
from morfcore.methods.tagging import crf

SETTINGS = crf.SETTINGS
ANNOTATIONS = crf.ANNOTATIONS
LEARNS_GLOSSES = True

EPOCHS, RATE = 3, 0.12  # these train the lattice of morphemes
FOLDS, CUT_EPOCHS, CUT_RATE = 5, 3, 0.2  # these train the classifier of cuts
NO_FOLD = -1
# From so many annotations on, the tagger's odds of a cut have this weight. It knows the word
# list, which counts for less the more annotations there are.
TRUSTS = ((5000, 0.0), (500, 1.0), (0, 3.0))
LEAST_BITS, MOST_BITS, SPARE_BITS = 12, 18, 5  # 2^5 weights for each example, within these
MOST_TAGGER_LETTERS = 70_000  # keeps training under a gigabyte
EXAMPLES_PER_STEP = 2048
MOST_LISTED = 250_000  # words of the word list, which may be morphemes of other words


def train(words: WordCounts, settings: crf.CrfSettings, job: Job) -> Trained:
    """Learn a tagger, and morphemes too if the job has any: separated letters give none."""
    if job.morphemes is None or job.annotations is None:
        return crf.train(words, settings, job)
    annotations = {entry: analyses[0] for entry, analyses in job.morphemes.items()}
    annotated = fold_annotations(annotations, job.orthography)
    tables = _restoring_tables(annotated, words)  # before the tagger changes the counts
    sample = _for_tagger(job.annotations)
    tagger = crf.train(words, settings, job._replace(annotations=sample)).model

    entries = {word: AFFIX.join(one.parts for one in pieces) for word, pieces in annotated.items()}
    entries |= {entry: AFFIX.join(annotation.parts) for entry, annotation in annotations.items()}
    categories = taught_categories(annotated)
    cut_words = job.annotations.items()
    tables |= {
        "words": Strings(job.annotations),
        "plans": Strings(cut_mask(cuts[0], annotated.get(word, [])) for word, cuts in cut_words),
        "tagged": Strings(categories),
        "entries": Strings(entries),
        "analyses": Strings(entries.values()),
    }
    trust = next(share for least, share in TRUSTS if len(annotated) >= least)
    cuts = len(sample) < len(job.annotations) and not trust and settings.threshold is None
    restoring = Restoring(keeps_capitals(annotations), trust, cuts)
    details = tagger.details | {"restoring": restoring._asdict()}
    weights = _fit(tables, job)
    glosses = Glosser.learn(job.glossed, job) if job.glossed else {}
    if glosses:
        details["training"] = details.get("training", {}) | {"glossed_sentences": len(job.glossed)}
    model = CanonicalModel(tagger, tables, b"".join(categories.values()), weights, glosses, details)
    return Trained(model, lambda: model.cutter)


def _shuffled(words: Iterable[str]) -> list[str]:
    """The words in an order that looks random, and does not depend on that of the file."""
    return sorted(words, key=lambda word: blake2b(word.encode("utf-8", "surrogatepass")).digest())


def _for_tagger(annotations: Analyses) -> Analyses:
    """As many annotations as the tagger can take; it needs kilobytes for each letter."""
    words = _shuffled(annotations)
    kept = set(words[: bisect_right(list(accumulate(map(len, words))), MOST_TAGGER_LETTERS) or 1])
    return {word: analyses for word, analyses in annotations.items() if word in kept}


def _restoring_tables(annotated: AnnotatedWords, words: WordCounts) -> dict[str, Strings]:
    """The tables for `Statistics`. Examples are shuffled, as sorted ones mislead the fitting."""
    examples = [
        annotated[word]
        for word in _shuffled(annotated)
        if len(word.encode("utf-8", "surrogatepass")) <= LONGEST_RESTORED
        and not any("\n" in piece.parts for piece in annotated[word])
    ]
    edits = find_edits((piece.morph, piece.parts) for pieces in examples for piece in pieces)
    # Where no morph is ever changed, the tagger has told all that the word list can.
    listed = [*islice(words.sorted(by_count=True), MOST_LISTED), *annotated] if edits else []
    return {
        "examples": Strings("".join(f"{m}\t{p}\n" for m, p, _ in pieces) for pieces in examples),
        "listed": Strings(dict.fromkeys(listed)),
        "sources": Strings(source for source, _ in edits),
        "targets": Strings(target for _, target in edits),
    }


def _fit(tables: dict[str, Strings], job: Job) -> "array[int]":
    size = len(tables["examples"])
    stats = Statistics(*(tables[name] for name in STATISTICS_TABLES))
    fitter = Fitter(stats, min(max(size.bit_length() + SPARE_BITS, LEAST_BITS), MOST_BITS), RATE)
    hold_out = partial(fitter.hold_out, folds=FOLDS, epochs=CUT_EPOCHS, rate=CUT_RATE)
    *_, cut_weights = job.map("holding out", hold_out, [*range(FOLDS), NO_FOLD])
    for _ in range(EPOCHS):
        for start, stop in job.spans("learning morphemes", size, EXAMPLES_PER_STEP):
            fitter.learn(start, stop)
    return narrowed(fitter.weights + cut_weights)
