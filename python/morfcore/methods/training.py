"""From a source of words and options to a trained model: the path of the API and the command."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from morfcore.core._constants import LONGEST_WORD
from morfcore.core._counter import WordCounts
from morfcore.core._strings import Strings
from morfcore.core.progress import Observer, Progress, observer_of
from morfcore.core.threads import thread_count
from morfcore.errors import MorfcoreError
from morfcore.io.files import Path, display_name
from morfcore.io.gold.analyses import Gold, cuts_of, fold_analyses, read_annotated
from morfcore.io.interlinear.tokens import Sentence, glossed_sentences
from morfcore.io.reader import Reader
from morfcore.io.settings import ReadSettings
from morfcore.io.sources import Source
from morfcore.io.writing import check_writable, write_atomically
from morfcore.methods.job import Job, Trained
from morfcore.methods.table import DEFAULT_METHOD, Method, find_method
from morfcore.models.base import BaseModel
from morfcore.models.model import Model
from morfcore.orthography._lists import fold_words, in_parts
from morfcore.orthography.conventions import (
    alphabet_of,
    with_earlier_respellings,
    with_marks_of,
    with_respellings,
)
from morfcore.orthography.definition import settings_of
from morfcore.orthography.tally import Respell
from morfcore.segmenting.word_lists import write_word_list
from morfcore.settings import Settings, listing_keywords, refuse_others, setting

if TYPE_CHECKING:
    from morfcore.keywords import CountKeywords, TrainKeywords


class TrainSettings(Settings):
    """What applies to every method."""

    vocab_size: int | None = setting(
        None,
        int,
        "end with exactly this many morphs, every letter among them",
        above=0,
        below=2**28,
    )
    segmentation: Path | None = setting(
        None, object, "also write the training words as 'count m1 + m2'"
    )


class AnnotationSettings(Settings):
    """The settings of the methods that can learn from annotations."""

    annotations: Path | Gold | None = setting(
        None, object, "words with their right morphs, to learn from"
    )


class ImpliedSettings(Settings):
    """Settings that a method accepts without declaring them, so that one command fits all."""

    seed: int = setting(0, int, "any gives the same model, as this method draws nothing at random")
    counts: str = setting("types", str, "this method counts each word once", choices=("types",))


@listing_keywords("Train")
def train(
    source: Source,
    method: str = DEFAULT_METHOD,
    *,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[TrainKeywords]",
) -> Model:
    """Learn how words split into morphs.

    Args:
        source: A file, a folder or "wordfreq:LANGUAGE", or a list of them; a mapping of words to
            counts; words or lines of text; or a table, a column or a dataset.
        method: baseline, emprune or online-mdl for subword units; bayes for real morphs, or crf
            with `annotations`; catml, catmap or flatcat; harris, dejean, affisix, morseus,
            linguistica or paramor.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        The model.

    >>> model = morfcore.train(WORDS, seed=1)
    >>> model.segment("jumping")
    ['jump', 'ing']
    """
    with observer_of(progress) as observer:
        return Model(train_model(source, method, settings, threads, observer))


@listing_keywords("Count")
def count(
    source: Source,
    *,
    threads: int | None = None,
    progress: Progress = False,
    **settings: "Unpack[CountKeywords]",
) -> dict[str, int]:
    """Count words, in their own case.

    Args:
        source: As for `train`.
        threads: How many to use; by default, one for each core, up to 8. No result depends on it.
        progress: True shows a bar; a function is called with a stage, the work done and all of it.

    Returns:
        Each word with its count, the most frequent first.

    >>> morfcore.count(["the cat sat on the mat"])
    {'the': 2, 'cat': 1, 'mat': 1, 'on': 1, 'sat': 1}
    """
    refuse_others(settings, "count", ReadSettings)
    with observer_of(progress) as observer:
        words = Reader(ReadSettings.pick(settings), thread_count(threads), observer).read(source)
    return dict(words.sorted(by_count=True).items())


def setting_groups(method: Method) -> list[type[Settings]]:
    """All that a method takes. A later group's declaration takes the place of an earlier one's."""
    groups: list[type[Settings]] = [TrainSettings]
    if method.ANNOTATIONS != "refused":
        groups.append(AnnotationSettings)
    return [*groups, ImpliedSettings, method.SETTINGS, ReadSettings]


def train_model(
    source: Source,
    name: str,
    options: Mapping[str, Any],
    threads: int | None,
    observer: Observer,
    output: Path | None = None,
) -> BaseModel:
    """Read words and run a method. With `output`, the model is saved too."""
    method, threads = find_method(name), thread_count(threads)
    _check_options(name, method, options)
    respell: Respell = with_respellings
    taught = ""  # letters that the model learns from, beside those of the words
    if hasattr(method, "inherited_options") and options.get("start_from") is not None:
        earlier, options = _continuation(method, options)
        respell = partial(with_earlier_respellings, earlier.orthography)
        taught = earlier.orthography.marks or ""
    settings = method.SETTINGS.pick(options)
    common = TrainSettings.pick(options)
    reading = ReadSettings.pick(options)
    if common.segmentation is not None:
        check_writable(common.segmentation)
    gold = morphemes = None
    glossed: list[Sentence] = []
    if options.get("annotations") is not None:
        morphemes, sentences = read_annotated(
            options["annotations"], reading.encoding, reading.tiers()
        )
        gold = cuts_of(morphemes, options["annotations"])
        if sentences and getattr(method, "LEARNS_GLOSSES", False):
            glossed = glossed_sentences(sentences, display_name(options["annotations"]))

    corpus = Reader(reading, threads, observer).read_folded(source, respell)
    words, orthography = corpus.words, corpus.orthography
    if common.vocab_size:  # a number that is kept whole would lie outside the vocabulary
        orthography = orthography.replace(whole_numbers=False)
    if gold is not None:
        gold = fold_analyses(gold, orthography)
        taught += "".join(gold)
    alphabet = alphabet_of(words)
    if common.vocab_size:  # the pieces of the training words must stay within it
        taught += "".join(alphabet)
    orthography = with_marks_of(orthography, alphabet, taught)
    job = Job(orthography, threads, observer.progress, gold, reading.encoding, common.vocab_size)
    if reading.letter_separator:
        trained = _train_separated(method, words, settings, job, reading.letter_separator)
    else:
        words = in_parts(words, LONGEST_WORD, orthography.binding)
        trained = _train(
            method,
            words,
            settings,
            job._replace(rare=corpus.rare, morphemes=morphemes, glossed=glossed),
        )
        trained.model.spellings = _spellings(trained.model, corpus.variants, job)

    details = trained.model.details
    details.setdefault("method", name)
    details.setdefault("training", {}).setdefault("words", len(words))
    details["settings"] = details.get("settings", settings.record()) | {
        "vocab_size": common.vocab_size,
        "annotations": len(gold) if gold else None,
        "min_count": reading.min_count,
        "letter_separator": reading.letter_separator,
    }
    _save(trained, words, common.segmentation, output, threads)
    return trained.model


def _check_options(name: str, method: Method, options: Mapping[str, Any]) -> None:
    has_annotations = options.get("annotations") is not None
    if has_annotations and method.ANNOTATIONS == "refused":
        raise MorfcoreError(f"the method {name} takes no annotations")
    if not has_annotations and method.ANNOTATIONS == "required":
        raise MorfcoreError(f"the method {name} needs annotations")
    refuse_others(options, f"the method {name}", *setting_groups(method), AnnotationSettings)
    for key in ImpliedSettings.declared.keys() - method.SETTINGS.declared.keys():
        if key in options:
            ImpliedSettings.declared[key].check(key, options[key])


def _save(
    trained: Trained,
    words: WordCounts,
    segmentation: Path | None,
    output: Path | None,
    threads: int,
) -> None:
    """The segmentation takes its place only once the model has, so a failure replaces neither."""
    with ExitStack() as stack:
        if segmentation:
            file = stack.enter_context(write_atomically(segmentation))
            write_word_list(words, trained.training_cutter(), file.write, threads)
            file.flush()
        if output is not None:
            trained.model.save(output)


def _continuation(method: Any, options: Mapping[str, Any]) -> tuple[BaseModel, dict[str, Any]]:
    """The model that a method starts from, and the options with its own as the defaults."""
    from morfcore.models.loading import as_model

    earlier = as_model(options["start_from"], ReadSettings.pick(options).encoding)
    inherited = settings_of(earlier.orthography) | method.inherited_options(earlier)
    if not earlier.orthography.letters:  # the new words may show some
        del inherited["letters"]
    keep_case = options.get(
        "keep_case", earlier.orthography.keep_case and not options.get("lowercase")
    )
    if keep_case != earlier.orthography.keep_case:
        way = "keeps" if earlier.orthography.keep_case else "folds"
        raise MorfcoreError(f"the model in start_from {way} case, and further training must too")
    return earlier, {**inherited, **options, "start_from": Model(earlier)}


def _spellings(model: BaseModel, variants: WordCounts, job: Job) -> Strings:
    """The morphs of the words that folding changes, in those words' own letters."""
    written = job.count_morphs(model.segmenter, variants)
    return fold_words(written, model.orthography)[1].sorted(by_count=False)


def _train(method: Method, words: WordCounts, settings: Settings, job: Job) -> Trained:
    trained = method.train(words, settings, job)
    if "counts" not in settings.declared:  # such a method has counted each word once
        words.flatten_counts()
    if not job.vocab_size:
        return trained
    from morfcore.methods.emprune.pruning import fit_vocabulary

    return fit_vocabulary(trained, words, settings, job, job.vocab_size)


def _train_separated(
    method: Method, words: WordCounts, settings: Settings, job: Job, separator: str
) -> Trained:
    """Train on the words with one stand-in for each long letter."""
    from morfcore.methods.weighing import weigh_in_place
    from morfcore.models.separated import SeparatedModel
    from morfcore.orthography.alphabet import Alphabet

    for name in ("forbid_cuts", "tune_on", "start_from"):
        if getattr(settings, name, None) is not None:
            raise MorfcoreError(f"{name} does not apply together with letter_separator")
    alphabet = Alphabet()

    def encode(text: str) -> str:
        return alphabet.encode(text.split(separator))

    encoded = WordCounts((encode(word), count) for word, count in words.items())
    encoded = in_parts(encoded, LONGEST_WORD, job.orthography.binding)
    weigh_in_place(words, getattr(settings, "counts", "types"))  # for the segmentation file
    if job.annotations:
        annotations = {
            encode(word): [tuple(filter(None, map(encode, one))) for one in analyses]
            for word, analyses in job.annotations.items()
        }
        job = job._replace(annotations=annotations)
    inner, training_cutter = _train(method, encoded, settings, job)
    model = SeparatedModel(inner, alphabet, separator, inner.details)
    return Trained(model, lambda: model.around(training_cutter()))
