"""The method `syllable`: Kaldi's lexicon extension (Trmal et al. 2014).

A syllable trigram gives new pronunciations, and a joint-sequence model spells them. Without a
lexicon, letters stand for phones.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import exp, log

from morfcore.core._counter import WordCounts
from morfcore.expansion._scorer import Scorer
from morfcore.expansion._spelling import is_word
from morfcore.expansion.pronunciation.graphones import align, speller
from morfcore.expansion.pronunciation.lexicon import Lexicon
from morfcore.expansion.pronunciation.syllables import find_vowels, syllabify, written_syllables
from morfcore.expansion.search import most_probable
from morfcore.expansion.symbols import Corpus
from morfcore.expansion.task import ExpansionSettings, NewWords, Ranking, Task, best_of

ORDER = 3
FEWEST_PHONES = 3  # a new word has at least this many
SURPLUS = 2  # sequences of syllables to find for each word asked for
FEWEST_SEQUENCES = 2000


class SyllableSettings(ExpansionSettings):
    """The settings of `syllable`."""

    reads_phones = True


SETTINGS = SyllableSettings


def expand(task: Task, settings: SyllableSettings) -> NewWords:
    """Find the most probable new sequences of syllables, and spell them if they are phones."""
    if task.lexicon is not None:
        return extend_lexicon(task, task.lexicon, settings.size)
    found = new_sequences(task, written_syllables(list(task.words)), task.known, settings.size)
    valid = (entry for entry in found if is_word(entry[0]))
    return NewWords(best_of(valid, settings.size))


def extend_lexicon(task: Task, lexicon: Lexicon, size: int) -> NewWords:
    """Rank by P(pronunciation) × P(spelling | pronunciation), of a word's best pronunciation."""
    entries = [entry for entry in lexicon.entries if is_word(entry.word)] or list(lexicon.entries)
    phones = [entry.phones for entry in entries]
    analyses: Sequence[Sequence[str]] = [entry.syllables for entry in entries]
    if all(len(syllables) == 1 for syllables in analyses):
        analyses = syllabify(phones, find_vowels(phones))
    found = new_sequences(task, analyses, WordCounts((one, 1) for one in phones), size)
    found = [entry for entry in found if len(entry[0]) >= FEWEST_PHONES]
    spellings = speller(entries, align(entries, task.job)).variants(list(dict(found)), task.job)

    words: defaultdict[str, dict[tuple[str, ...], float]] = defaultdict(dict)
    for (pronunciation, score), variants in zip(found, spellings, strict=True):
        for word, share in variants:
            if not task.known.get(word) and is_word(word):
                words[word][lexicon.alphabet.decode(pronunciation)] = exp(score) * share
    scored = ((word, log(max(variants.values()))) for word, variants in words.items())
    ranking = best_of(scored, size)
    return NewWords(ranking, {word: words[word] for word, _ in ranking})


def new_sequences(
    task: Task, analyses: Sequence[Sequence[str]], known: WordCounts, size: int
) -> Ranking:
    """Strings of syllables that are not `known`, in no order, with their log probabilities."""
    wanted = max(SURPLUS * size, FEWEST_SEQUENCES)
    (ngram,) = task.job.run("counting n-grams", lambda: Corpus.of(analyses).ngrams(ORDER))
    found = task.job.run("searching", lambda: most_probable(ngram, wanted, known))
    scores = task.score(Scorer(ngram).score, found).tolist()
    return list(zip(found, scores, strict=True))
