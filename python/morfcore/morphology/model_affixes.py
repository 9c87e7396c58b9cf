"""The affixes that a model finds, by the number of words that have each."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple
from unicodedata import category

from morfcore.core._counter import WordCounts
from morfcore.core.progress import Observer
from morfcore.io import leipzig
from morfcore.io.files import Path, read_chunks
from morfcore.io.formats import FORMATS, Kind, binary_format
from morfcore.io.gold.analyses import annotations_in_text, cuts_of, fold_analyses
from morfcore.io.gold.annotations import Annotations
from morfcore.io.inputs import Contents, Input
from morfcore.io.interlinear import files as interlinear
from morfcore.io.reader import Reader, read_for_model, with_options
from morfcore.io.settings import PlainReadSettings, ReadSettings
from morfcore.io.sources import Files, Source
from morfcore.methods.job import Job
from morfcore.methods.table import find_method
from morfcore.models.base import BaseModel
from morfcore.models.loading import as_model
from morfcore.models.model import Model
from morfcore.orthography.conventions import with_shown_respellings
from morfcore.settings import Settings, setting

SIDES = {"SUF": "suffix", "PRE": "prefix"}
MOST_WORDS = 50_000  # only the most frequent words count; among the rest, misprints pass for stems
BOUND_STEMS_PER_POINT = 10  # a stem that is a word itself scores a whole point
LEAST_STEM_SHARE = 0.5  # a stem below this share of its word's count is a misprint, as `ther`
LEAST_WORDS = 2  # what only one word has is no affix, unless annotations say so
LONGEST_GUESSED = 6  # letters of an affix that is told from the lexicon alone
LEAST_STEM = 3  # letters of what is left without an affix, to count as a word

Key = tuple[str, str]  # an affix's tag and its letters


class Usage(NamedTuple):
    """How many words have an affix, and some of them."""

    scores: dict[str, float]  # the first ranks it
    examples: list[str]


class SearchSettings(Settings):
    """The settings that affect a listing by a model."""

    model: Path | Model | None = setting(
        None, object, "cut the words with this model, and not with a new one of the method bayes"
    )
    side: str = setting("both", str, "which affixes to list", choices=("suffix", "prefix", "both"))


class AnalysesReader(Reader):
    """Also gathers the analyses of those of its files that are interlinear text."""

    def __init__(self, settings: ReadSettings, threads: int, observer: Observer) -> None:
        super().__init__(settings, threads, observer)
        self.analyses: Annotations = {}

    def read_file(self, file: Input) -> Contents:
        """The text of a file. Any analyses are kept."""
        if file.format.kind is not Kind.INTERLINEAR:
            return file.read()
        sentences = interlinear.parse(file, self.settings.tiers())
        self.analyses |= annotations_in_text(sentences, file.name)
        return interlinear.text_of(file, sentences)


def find_uses(
    source: Source | Model, options: Mapping[str, Any], threads: int, observer: Observer
) -> dict[Key, Usage]:
    """The affixes, the commonest first. A model may stand for the source, or first among files."""
    given, words = _model_and_words(source, options.get("model"))
    reading = {name: options[name] for name in PlainReadSettings.declared if name in options}
    settings = PlainReadSettings.pick(options)
    if given is None and words is not None:
        return _in_words(*_new_model(words, settings, threads, observer))
    model = as_model(given, settings.encoding)
    reading.pop("encoding", None)
    words = with_options(words, reading, "a listing by a model")
    if words is not None:
        counts = read_for_model(words, model.orthography, settings.encoding, model.letter_separator)
        return _in_words(model, _most_frequent(counts))
    observer.note("name a word list or text after the model, for examples and surer counts")
    if "morphemes" in model.abilities and model.restorer.listed_words:
        return _in_words(model, dict.fromkeys(model.restorer.listed_words, 1))
    return _in_lexicon(model, observer)


def _new_model(
    source: Source, settings: PlainReadSettings, threads: int, observer: Observer
) -> tuple[BaseModel, dict[str, int]]:
    """Train by bayes, or by crf if the text has analyses. Also return the most frequent words."""
    reader = AnalysesReader(settings, threads, observer)
    corpus = reader.read_folded(source, with_shown_respellings)
    frequent = _most_frequent(corpus.words)
    job, method = Job(corpus.orthography, threads, observer.progress), find_method("bayes")
    if morphemes := reader.analyses:
        observer.note(f"learning from the {len(morphemes):,} analysed words of the text")
        cuts = fold_analyses(cuts_of(morphemes), corpus.orthography)
        job, method = job._replace(annotations=cuts, morphemes=morphemes), find_method("crf")
    return method.train(corpus.words, method.SETTINGS(), job).model, frequent


def _model_and_words(source: Any, model: Any) -> tuple[Any, Source | None]:
    if model is not None:
        return model, source
    if isinstance(source, Model):
        return source, None
    items = source if isinstance(source, Files | list) else [source]
    if items and _is_model_file(items[0]):
        return items[0], Files(items[1:]) or None
    return None, source


def _is_model_file(item: object) -> bool:
    if not isinstance(item, str | os.PathLike) or not os.path.isfile(item):
        return False
    return binary_format(next(read_chunks(item), b"")) is FORMATS["model"]


def _most_frequent(words: WordCounts) -> dict[str, int]:
    return dict(islice(words.sorted(by_count=True).items(), MOST_WORDS))


def _in_words(model: BaseModel, words: Mapping[str, int]) -> dict[Key, Usage]:
    """The affixes in these words, which come by frequency; as morphemes, if the model has any."""
    users: defaultdict[Key, dict[str, bool]] = defaultdict(dict)  # whether the rest is a word too
    abilities = model.abilities
    for word, count in words.items():
        labelled = list(_labelled(model, abilities, word))
        morphs = [morph for morph, _ in labelled]
        for at, (morph, tag) in enumerate(labelled):
            if tag in SIDES:
                rest = "".join(morphs[:at] if tag == "SUF" else morphs[at + 1 :])
                affixed = words.get(rest + morph if tag == "SUF" else morph + rest, 0)
                least = LEAST_STEM_SHARE * max(count, affixed)
                users[tag, morph][word] = len(rest) >= LEAST_STEM and words.get(rest, 0) >= least
    uses = {}
    for key, found in users.items():
        examples = sorted(found, key=found.__getitem__, reverse=True)
        scores: dict[str, float] = {"words": len(found)}
        if "morphemes" not in model.abilities:  # no annotations tell affixes from common endings
            on_words = sum(found.values())
            score = on_words + (len(found) - on_words) // BOUND_STEMS_PER_POINT
            scores = {"score": score, **scores, "on words": on_words}
        uses[key] = Usage(scores, examples)
    return _affixes(uses if "label" in model.abilities else _by_side(uses), model)


def _by_side(uses: Mapping[Key, Usage]) -> dict[Key, Usage]:
    """Weigh each score by its side's share of the morph's two scores.

    A model without labels uses a morph anywhere, and so the suffix `-s` makes it cut `s-top`.
    """
    totals: defaultdict[str, float] = defaultdict(float)
    for (_, morph), use in uses.items():
        totals[morph] += use.scores["score"]
    weighed = {}
    for (tag, morph), (scores, examples) in uses.items():
        score = round(scores["score"] ** 2 / max(totals[morph], 1))
        weighed[tag, morph] = Usage(scores | {"score": score}, examples)
    return weighed


def _in_lexicon(model: BaseModel, observer: Observer) -> dict[Key, Usage]:
    """The affixes in the model's lexicon, which has counts but no example words."""
    counts = model.labelled_lexicon()
    if not counts:
        observer.note("the model keeps no labels, so each affix's side is a guess")
        counts = _guess_labels(model.lexicon())
    # Without the words, chance endings cannot be told. They are short, so letters are counted.
    uses = {
        (tag, morph): Usage({"letters": count * len(morph), "words": count}, [])
        for (morph, tag), count in counts.items()
    }
    return _affixes(uses, model)


def _affixes(uses: Mapping[Key, Usage], model: BaseModel) -> dict[Key, Usage]:
    """Rank the affixes. Drop stems, numbers, and what starts or ends in a sign, such as `'s`."""
    letters = model.orthography.letters
    least = 1 if "morphemes" in model.abilities else LEAST_WORDS

    def is_affix(tag: str, morph: str) -> bool:
        has_sign = any(
            category(end)[0] in "PSN" and end not in letters for end in morph[:1] + morph[-1:]
        )
        return tag in SIDES and uses[tag, morph].scores["words"] >= least and not has_sign

    kept = sorted(key for key in uses if is_affix(*key))
    kept.sort(key=lambda key: next(iter(uses[key].scores.values())), reverse=True)
    return {key: uses[key] for key in kept}


def _labelled(model: BaseModel, abilities: frozenset[str], word: str) -> Iterator[tuple[str, str]]:
    if "morphemes" in abilities:
        for written, parts in model.restorer.spans(word):
            tags = model.restorer.tags(written, parts) if parts else ()
            yield from zip(map(leipzig.letters, parts), tags, strict=True)
    elif "label" in abilities:
        yield from model.label(word)
    else:  # the longest morph is taken for the stem
        morphs = model.segment(word)
        stem = morphs.index(max(morphs, key=len))
        yield from ((morph, "PRE") for morph in morphs[:stem])
        yield morphs[stem], "STM"
        yield from ((morph, "SUF") for morph in morphs[stem + 1 :])


def _guess_labels(lexicon: Mapping[str, float]) -> dict[tuple[str, str], float]:
    """A morph is a suffix if it ends frequent morphs more than it starts them: `-s` in `-ers`."""
    starts: defaultdict[str, float] = defaultdict(float)
    ends: defaultdict[str, float] = defaultdict(float)
    for morph, count in lexicon.items():
        for size in range(1, min(LONGEST_GUESSED + 1, len(morph))):
            starts[morph[:size]] += count**2
            ends[morph[-size:]] += count**2
    return {
        (morph, "SUF" if ends[morph] > starts[morph] else "PRE"): count
        for morph, count in lexicon.items()
        if starts[morph] or ends[morph]
    }
