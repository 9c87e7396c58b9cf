"""Joint-sequence models between letters and phones (Bisani and Ney 2008).

A graphone is some letters with the phones that they stand for. An n-gram model over the graphones
of an aligned lexicon gives the pronunciations of a spelling, or the spellings of a pronunciation.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import TypeAlias

from morfcore.core._strings import Strings
from morfcore.expansion._scorer import Scorer
from morfcore.expansion.pronunciation._alignment import Aligner
from morfcore.expansion.pronunciation.lexicon import Entry
from morfcore.expansion.symbols import Corpus
from morfcore.methods.job import Job

Runs: TypeAlias = list[str]  # the phones of each letter of a word
Variants: TypeAlias = list[tuple[str, float]]  # outputs with their probabilities, the best first

ROUNDS = 5  # the aligner runs this many rounds of EM
ORDER = 5
MOST_VARIANTS, ENOUGH_MASS = 3, 0.8  # as in Kaldi's extend_lexicon.sh
TEXTS_PER_BATCH = 2048
SIDES, RUN_END = "\t", " "  # white space is in no word and no phone


def align(entries: Sequence[Entry], job: Job) -> list[Runs]:
    """Divide the phones of each entry among its letters."""
    aligner = Aligner([entry.word for entry in entries], [entry.phones for entry in entries])
    for _ in job.spans("aligning", ROUNDS, 1):
        job.quiet().run("aligning", aligner.improve)
    lengths = iter(job.run("aligning", aligner.run_lengths))
    aligned = []
    for entry in entries:
        phones, ends = entry.phones, accumulate(islice(lengths, len(entry.word)), initial=0)
        aligned.append([phones[start:end] for start, end in pairwise(ends)])
    return aligned


class Transducer:
    """Rewrites texts, by an n-gram model over pairs of an input and an output."""

    def __init__(self, examples: Iterable[Iterable[tuple[str, str]]]) -> None:
        corpus = Corpus.of([list(map(SIDES.join, pairs)) for pairs in examples])
        sides = [symbol.partition(SIDES) for symbol in corpus.symbols]
        self._scorer = Scorer(corpus.ngrams(ORDER)[0], Strings(side[0] for side in sides))
        self._outputs = Strings(side[2] for side in sides)

    def variants(self, texts: Sequence[str], job: Job) -> list[Variants]:
        """The best few outputs of each text, with P(output | text); none if it cannot be read."""
        starts = range(0, len(texts), TEXTS_PER_BATCH)
        batches = [Strings(texts[start : start + TEXTS_PER_BATCH]) for start in starts]
        found = job.map("transducing", self._variants_of, batches)
        return [variants for batch in found for variants in batch]

    def _variants_of(self, texts: Strings) -> list[Variants]:
        sums: list[Counter[str]] = [Counter() for _ in range(len(texts))]
        for id, output, share in zip(*self._scorer.transduce(texts, self._outputs), strict=True):
            sums[id][output] += share  # type: ignore[assignment]
        return [list(_best_few(outputs)) for outputs in sums]


def _best_few(outputs: Counter[str]) -> Iterator[tuple[str, float]]:
    mass = 0.0
    for output, share in outputs.most_common(MOST_VARIANTS):
        if mass < ENOUGH_MASS:
            yield output, share
        mass += share


class Pronouncer:
    """Guesses the phones of each letter of a word."""

    def __init__(self, entries: Sequence[Entry], aligned: Sequence[Runs]) -> None:
        self._letters = {letter for entry in entries for letter in entry.word}
        self._transducer = Transducer(
            zip(entry.word, [run + RUN_END for run in runs], strict=True)
            for entry, runs in zip(entries, aligned, strict=True)
        )

    def pronounce(self, words: Sequence[str], job: Job) -> list[Runs]:
        """The best guess for each word that is not silent. A letter never seen has no phones."""
        readable = ["".join(filter(self._letters.__contains__, word)) for word in words]
        guesses = []
        for word, variants in zip(words, self._transducer.variants(readable, job), strict=True):
            best = next((output for output, _ in variants if output.strip(RUN_END)), "")
            runs = iter(best.split(RUN_END))
            guesses.append([next(runs, "") if letter in self._letters else "" for letter in word])
        return guesses


def speller(entries: Sequence[Entry], aligned: Sequence[Runs]) -> Transducer:
    """A model from phones to letters."""
    return Transducer(map(_sounding, (entry.word for entry in entries), aligned))


def _sounding(word: str, runs: Runs) -> Iterator[tuple[str, str]]:
    """Each run that is not empty with its letter, and with the silent letters that follow."""
    sounding = [place for place, run in enumerate(runs) if run]
    spans = pairwise([0, *sounding[1:], len(word)])
    for place, (start, end) in zip(sounding, spans, strict=True):
        yield runs[place], word[start:end]
