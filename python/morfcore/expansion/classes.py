"""The method `class`: an n-gram model over classes of morphs, which each emit their members."""

from functools import partial

import numpy as np

from morfcore.core._strings import Strings
from morfcore.expansion._classes import ClassNGram, Exchange
from morfcore.expansion._ngram import NGram
from morfcore.expansion.sampling import SamplingSettings, morph_corpus, sample_and_rerank
from morfcore.expansion.symbols import Corpus
from morfcore.expansion.task import NewWords, Task, seed_stream
from morfcore.methods.job import Job
from morfcore.settings import setting

ORDER = 3
MOST_PASSES = 20  # the exchange algorithm stops after this many passes


class ClassSettings(SamplingSettings):
    """The settings of `class`."""

    ngram_classes: int = setting(
        50, int, "the class n-gram's number of morph classes", above=0, below=2001
    )


SETTINGS = ClassSettings


def expand(task: Task, settings: ClassSettings) -> NewWords:
    """Sample from a class trigram over morphs, and rank by it."""
    seeds = seed_stream(settings.seed)
    _, corpus = morph_corpus(task, settings, next(seeds))
    model = train_class_ngram(corpus, settings.ngram_classes, task.job)
    return sample_and_rerank(task, settings, [model], model, seeds)


def train_class_ngram(corpus: Corpus, size: int, job: Job) -> ClassNGram:
    """Sort the symbols into at most `size` classes, and estimate a Kneser-Ney model over those."""
    text, symbols = corpus.text, len(corpus.symbols)
    size = min(size + 1, symbols)  # the end of a word is a class too
    exchange = Exchange(text, symbols, size)
    for _ in job.spans("finding classes", MOST_PASSES, 1):
        if not job.quiet().run("finding classes", exchange.improve):
            break
    classes = list(exchange.classes)
    names = Strings(map(str, range(size)))
    class_text = np.array(classes, np.int32)[np.asarray(text)].data
    sequence = job.run("counting n-grams", partial(NGram, names, class_text, ORDER))
    return ClassNGram(corpus.symbols, corpus.counts, classes, sequence)
