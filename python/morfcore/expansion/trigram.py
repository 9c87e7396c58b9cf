"""The method `trigram`: Varjokallio and Klakow (2016) with the n-gram model alone."""

from functools import partial

from morfcore.core._counter import WordCounts
from morfcore.expansion._ngram import NGram
from morfcore.expansion._symbols import symbol_ids
from morfcore.expansion.arpa import SENTENCE_END, SENTENCE_START, UNKNOWN, write_arpa
from morfcore.expansion.sampling import SamplingSettings, morph_corpus, sample_and_rerank
from morfcore.expansion.symbols import END, Corpus
from morfcore.expansion.task import NewWords, Task, seed_stream
from morfcore.io.files import Path
from morfcore.io.writing import check_writable
from morfcore.methods.job import Job
from morfcore.models.base import BaseModel
from morfcore.settings import setting


class TrigramSettings(SamplingSettings):
    """The settings of `trigram`."""

    writes_arpa = True

    order: int = setting(3, int, "the order of the n-gram model", above=0, below=100)
    save_model: Path | None = setting(
        None, object, "save the model that cuts words into the morphs of the ARPA file"
    )

    def check(self) -> None:
        """Fail now, and not after training, if the model cannot be saved."""
        super().check()
        if self.save_model is not None:
            check_writable(self.save_model)


SETTINGS = TrigramSettings


def expand(task: Task, settings: TrigramSettings) -> NewWords:
    """Sample from an n-gram model over morphs, and rank by it."""
    seeds = seed_stream(settings.seed)
    model, corpus = morph_corpus(task, settings, next(seeds))
    ngram = train_ngram(task, settings, model, corpus)
    return sample_and_rerank(task, settings, [ngram], ngram, seeds)


def train_ngram(task: Task, settings: TrigramSettings, model: BaseModel, corpus: Corpus) -> NGram:
    """Estimate the n-gram model of the words that `model` has cut, and save what is asked for."""
    if task.arpa is not None:
        complete = corpus.including([UNKNOWN, *all_morphs(model, task.known)])
        write_arpa(count_ngrams(complete, settings.order, task.job), task.arpa)
    if settings.save_model is not None:
        model.save(settings.save_model)
    return count_ngrams(corpus, settings.order, task.job)


def count_ngrams(corpus: Corpus, order: int, job: Job) -> NGram:
    """A corpus's model, as a step that Ctrl-C can stop."""
    return job.run("counting n-grams", partial(corpus.ngrams, order))[0]


def all_morphs(model: BaseModel, known: WordCounts) -> list[str]:
    """What a model may cut a text into: its morphs, those of the known words, and their letters."""
    morphs = {*model.lexicon(), *model.spellings, *symbol_ids(known, model.segmenter)[0]}
    return sorted({*morphs, *"".join(morphs)} - {END, SENTENCE_START, SENTENCE_END})
