"""How near the cuts of our methods and of the peers are to those of dev.tsv.

Each system is trained on words.txt, and then cuts the gold words as it would any others. `bayes`
and `crf` get a combiner that has not seen the language.
"""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

import numpy as np
import peers
from combiner import EVERY_LANGUAGE, by_frequency, held_out
from harness import (
    DATA,
    EVERYDAY_LANGUAGES,
    LANGUAGES,
    MORE_LANGUAGES,
    OUT,
    THREADS,
    everyday_file,
    file,
    measure_morfcore,
    run_parts,
    table,
    write_lines,
)
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.io.gold.analyses import Gold, read_gold
from morfcore.io.gold.boundaries import Cuts, Scores, score
from morfcore.methods.job import Job
from morfcore.methods.table import METHODS
from morfcore.methods.tagging import crf
from morfcore.methods.tagging.bayes import BayesSettings, UnsupervisedFit
from morfcore.methods.tagging.evidence import gather
from morfcore.morphology.suggestions import choose
from morfcore.orthography._orthography import Orthography

LABELLED = DATA / "formats/morpho-challenge-2010.latin1.fin"
THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
ANNOTATED = (50, 100, 200, 400)
VOCAB_SIZE, SHORT_LIST, BINS = 8000, 5000, 10
ANNOTATE_EVERY = 10  # `crf` learns from one in so many of the running gold's words

# From a language to a model of ours, or to the cuts of its gold words.
System = Callable[[str], morfcore.Model | Cuts | Path]


def unseen(language: str) -> AbstractContextManager:
    """Train with a combiner that was fitted on the other languages."""
    return patch("morfcore.methods.tagging.bayes.COMBINER", held_out(language))


@cache
def train(method: str, language: str, words: Path | None = None, **settings: Any) -> morfcore.Model:
    if method == "crf":
        settings["annotations"] = file(language, "train.tsv")
    with unseen(language) if method in ("bayes", "crf") else nullcontext():
        words = words or file(language, "words.txt")
        return morfcore.train(words, method, threads=THREADS, **settings)


@cache
def dev(language: str) -> Gold:
    gold = read_gold(file(language, "dev.tsv"))
    return {word: analyses for word, analyses in gold.items() if len(word) > 1}


def scored(language: str, system: morfcore.Model | Cuts | Path) -> Scores:
    """A model cuts through the command, as it would for a user."""
    if isinstance(system, morfcore.Model):
        saved, words = OUT / "scored.morf", write_lines("dev.txt", dev(language))
        system.save(saved)
        system = OUT / "cuts.txt"
        measure_morfcore("segment", saved, words, "-o", system)
    return morfcore.evaluate(dev(language), system)


def row(name: object, scores: Iterable[float]) -> list[object]:
    return [name, *(f"{score:.3f}" for score in scores)]


def compare(title: str, systems: dict[str, System], languages: list[str] = LANGUAGES) -> None:
    """Each system's F in each language, its mean, and the mean share of words cut exactly right."""

    def figures(system: System) -> list[float]:
        found = [scored(language, system(language)) for language in languages]
        scores = [one.f for one in found]
        return [*scores, mean(scores), mean(one.exact for one in found)]

    rows = (row(name, figures(system)) for name, system in systems.items())
    table([title, *languages, "mean", "exact"], rows)


def ours(*names: str) -> dict[str, System]:
    return {f"`{method}`": partial(train, method) for method in names}


def theirs(peer: Callable[[str], peers.Cutter]) -> System:
    def cuts(language: str) -> Cuts:
        cut = peer(language)
        return {word: cut(word) for word in dev(language)}

    return cuts


def methods() -> None:
    others = {
        "Morfessor 2.0": theirs(peers.morfessor),
        "CRFsuite": theirs(peers.crfsuite),
        "a cut after every letter": theirs(lambda _: list),
    }
    compare("method", ours(*METHODS) | others)


def more_languages() -> None:
    systems = ours("baseline", "bayes", "crf") | {"CRFsuite": theirs(peers.crfsuite)}
    compare("more languages", systems, MORE_LANGUAGES)


def running() -> None:
    """The share of running words that are cut exactly right."""

    def exact(method: str | None, language: str) -> float:
        gold, settings = read_gold(everyday_file(language, "gold.tsv")), {}
        if method == "crf":
            settings["annotations"] = {word: gold.pop(word) for word in [*gold][::ANNOTATE_EVERY]}
        cuts = {word: [word] for word in gold}
        if method:
            words = everyday_file(language, "words.txt")
            with unseen(language) if method in ("bayes", "crf") else nullcontext():
                model = morfcore.train(words, method, threads=THREADS, **settings)
            cuts = dict(zip(gold, model.segment_batch(gold), strict=True))
        return score(gold, cuts, morfcore.count(everyday_file(language, "tokens.txt"))).exact

    def figures(method: str | None) -> list[object]:
        found = [exact(method, language) for language in EVERYDAY_LANGUAGES]
        return row(f"`{method}`" if method else "no cuts", [*found, mean(found)])

    table(["running words", *EVERYDAY_LANGUAGES, "mean"], map(figures, [None, *METHODS]))


def analyses() -> None:
    """The cuts that training leaves the words in, which a Viterbi search may not find again."""

    def our_analyses(language: str) -> Path:
        morfcore.train(file(language, "words.txt"), segmentation=OUT / "analyses.txt")
        return OUT / "analyses.txt"

    its_analyses = theirs(lambda language: peers.morfessor_model(language).segment)
    compare("training analyses", {"`baseline`": our_analyses, "Morfessor 2.0": its_analyses})


def flatcat() -> None:
    """Only Finnish, as the peer takes minutes."""
    model = train("flatcat", "fin", start_from=peers.flatcat_start(), **peers.FLATCAT_SETTINGS)
    systems = {"`flatcat`": model, "FlatCat": peers.flatcat_cuts(list(dev("fin")))}
    rows = (row(name, [scored("fin", system).f]) for name, system in systems.items())
    table(["at FlatCat's settings", "fin"], rows)


def bayes_on(name: str, choose_from: Callable[[str, list], list]) -> System:
    """`bayes` on a part of the word list."""

    def system(language: str) -> morfcore.Model:
        entries = by_frequency(file(language, "words.txt"))
        lines = (f"{count} {word}" for word, count in choose_from(language, entries))
        return train("bayes", language, write_lines(f"{name}.txt", lines))

    return system


def settings() -> None:
    def without_gold(language: str, entries: list) -> list:
        return [entry for entry in entries if entry[0] not in dev(language)]

    def annotated_flatcat(language: str) -> morfcore.Model:
        return train("flatcat", language, annotations=file(language, "train.tsv"))

    systems = {
        "`baseline --search plain`": partial(train, "baseline", search="plain"),
        "`baseline --search deep`": partial(train, "baseline", search="deep"),
        f"`baseline --vocab-size {VOCAB_SIZE}`": partial(train, "baseline", vocab_size=VOCAB_SIZE),
        f"`emprune --vocab-size {VOCAB_SIZE}`": partial(train, "emprune", vocab_size=VOCAB_SIZE),
        f"SentencePiece unigram, {VOCAB_SIZE:,} pieces": theirs(
            partial(peers.sentencepiece_on_words, size=VOCAB_SIZE)
        ),
        "`flatcat --annotations`": annotated_flatcat,
        "`bayes --seed 1`": partial(train, "bayes", seed=1),
        "`bayes`, without the gold words": bayes_on("no-gold", without_gold),
        f"`bayes`, on the {SHORT_LIST:,} most frequent words": bayes_on(
            "frequent", lambda _, entries: entries[:SHORT_LIST]
        ),
    }
    compare("setting", systems)


def spans(labelled: Iterable[Sequence[str]]) -> Iterator[tuple[range, str]]:
    start = 0
    for morph, tag in labelled:
        yield range(start, start + len(morph)), tag
        start += len(morph)


def gold_labels() -> dict[tuple[str, range], str]:
    """By word and place, from the tags of Morpho Challenge 2010."""
    gold = {}
    for line in LABELLED.read_text("latin-1").splitlines():
        word, alternatives = line.split("\t")
        for analysis in alternatives.split(", ") if word.isalpha() else ():
            pairs = [pair.split(":", 1) for pair in analysis.split() if pair[0] != "~"]
            for span, tag in spans(pairs):
                suffix = tag[0] == "+" or tag.endswith(("_s", "_CLI"))
                gold[word, span] = "SUF" if suffix else "PRE" if tag.endswith("_p") else "STM"
    return gold


def labels() -> None:
    """Of the morphs that a method cuts as the gold does, the share that it labels as that does."""
    gold = gold_labels()
    words, rows = {word for word, _ in gold}, []
    for method in METHODS:
        model = train(method, "fin")
        if "label" in model.abilities:
            found = {(word, span): tag for word in words for span, tag in spans(model.label(word))}
            right = [found[key] == gold[key] for key in found.keys() & gold.keys()]
            rows.append([f"`{method}`", f"{len(right):,}", f"{mean(right):.3f}"])
    table(["Finnish labels", "morphs cut right", "of those, labelled right"], rows)


def new_plot(**settings: str) -> Axes:
    axes = Figure(figsize=(5, 3.6), layout="tight").subplots()
    axes.set(**settings)
    return axes


def thresholds() -> None:
    models = {language: train("bayes", language) for language in EVERY_LANGUAGE}

    def trade_off(threshold: float) -> list[object]:
        found = [scored(name, model.with_threshold(threshold)) for name, model in models.items()]
        return row(threshold, np.mean([(one.precision, one.recall, one.f) for one in found], 0))

    table(["threshold", "precision", "recall", "F"], map(trade_off, THRESHOLDS))
    calibration(models)


def outcomes(language: str, model: morfcore.Model) -> np.ndarray:
    """For each place in a word: the model's probability, and the share of analyses that cut it."""
    found = []
    for word, alternatives in dev(language).items():
        ends = [set(accumulate(map(len, morphs))) for morphs in alternatives]
        for at, probability in enumerate(model.boundary_probabilities(word), 1):
            found.append((probability, mean(at in one for one in ends)))
    return np.array(found).T


def calibration(models: dict[str, morfcore.Model]) -> None:
    """Plot reliability, and print the expected calibration error (Naeini et al. 2015)."""
    axes = new_plot(xlabel="probability of a cut", ylabel="share cut in the gold")
    totals, errors = [], []
    for language, model in models.items():
        probabilities, cuts = outcomes(language, model)
        bins = np.minimum(probabilities * BINS, BINS - 1).astype(np.intp)
        sums = [np.bincount(bins, one, BINS) / len(bins) for one in (probabilities, cuts, None)]
        predicted, observed, shares = sums
        totals.append(sums)
        errors.append(np.abs(predicted - observed).sum())
        used = shares > 0
        axes.plot(predicted[used] / shares[used], observed[used] / shares[used], color="0.8")
    predicted, observed, shares = np.mean(totals, 0)
    axes.lines[0].set_label("one language")
    axes.plot(predicted / shares, observed / shares, "o-", label="all, weighted alike")
    axes.plot([0, 1], [0, 1], "k:")
    axes.legend()
    axes.figure.savefig(OUT / "calibration.png", dpi=110)
    pooled = np.abs(predicted - observed).sum()
    header = ["calibration", "all languages together", "mean of the languages", "worst language"]
    table(header, [row("error", [pooled, mean(errors), max(errors)])])


def learning_curve(language: str) -> list[list[float]]:
    """train.tsv plays the annotator, so `suggest` chooses among its words only."""
    usable = list(crf.usable_annotations(read_gold(file(language, "train.tsv"))).items())
    gold = dict(random.Random(0).sample(usable, len(usable)))
    words, pool = WordCounts(morfcore.count(file(language, "words.txt")).items()), list(gold)
    with unseen(language):
        unsupervised = UnsupervisedFit(words, BayesSettings(), Job(Orthography(), THREADS), pool)
    evidence = gather(unsupervised)

    def fit(chosen: list[str]) -> morfcore.Model:
        return crf.fit_crf(unsupervised, evidence, {word: gold[word] for word in sorted(chosen)})

    model, suggested = unsupervised.bayes(BayesSettings.threshold), []
    scores = []
    for size in ANNOTATED:
        suggested += choose(unsupervised.sample, model, pool, suggested, size - len(suggested))
        model = fit(suggested)
        scores.append([scored(language, one).f for one in (fit(pool[:size]), model)])
    return scores


def annotations() -> None:
    means = np.mean([learning_curve(language) for language in LANGUAGES], 0)
    rows = map(row, ["chosen at random", "chosen by `suggest`"], means.T)
    table(["annotated words", *map(str, ANNOTATED)], rows)


if __name__ == "__main__":
    parts = methods, more_languages, running, analyses, flatcat, settings, labels, thresholds
    run_parts(__doc__, *parts, annotations)
