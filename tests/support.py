"""A toy language, and slow, literal versions of the report's formulas."""

import os
import random
from collections import Counter
from itertools import product
from math import exp, gamma, lgamma, log, log2, prod
from pathlib import Path

from hypothesis import strategies as st

from morfcore import Model
from morfcore.core._counter import WordCounts
from morfcore.models.unigram.model import UnigramModel
from morfcore.orthography._orthography import Orthography

FIXTURES = Path(__file__).parent / "data"
# The public corpora, which are not part of the repository.
DATA = Path(os.environ.get("MORFCORE_DATA", Path(__file__).parents[2] / "shared/data")).absolute()

STEMS = "talo kissa koira auto kirja metsä järvi kylä pöytä laiva juna sauna koulu katu puu ranta"
CASES = ["", "ssa", "sta", "lla", "lle", "lta", "ksi", "na"]
CLITICS = ["", "kin", "kaan", "han"]


def toy_counts():
    words = ["".join(parts) for parts in product(STEMS.split(), CASES, CLITICS)]
    chance = random.Random(0)
    return {word: int(chance.paretovariate(0.8)) for word in words}


def many_words(size, seed=0):
    """Enough words for the code paths that only large lists take."""
    chance = random.Random(seed)
    stems = [
        "".join(chance.choices("aeiouäklmnprstv", k=chance.randint(3, 7))) for _ in range(size // 6)
    ]
    words = (
        chance.choice(stems) + chance.choice(CASES) + chance.choice(CLITICS) for _ in range(size)
    )
    return dict(Counter(words))


def all_cuts(word):
    if not word:
        yield []
    for end in range(1, len(word) + 1):
        for rest in all_cuts(word[end:]):
            yield [word[:end], *rest]


def literal_bits(words, morphs, alpha=1.0, gamma_length=None, gamma_scale=1.0, zipf_hapax=None):
    """Equations 3 to 13, for {word: count} and the {morph: count} of its segmentation."""
    letters = Counter()
    for word, count in words.items():
        for letter in [*word] + ([] if gamma_length else ["end"]):
            letters[letter] += count
    n, m = sum(morphs.values()), len(morphs)
    nats = -alpha * sum(f * log(f / n) for f in morphs.values()) - lgamma(m + 1)
    for morph, f in morphs.items():
        nats -= sum(log(letters[letter] / letters.total()) for letter in morph)
        if gamma_length:
            shape, length = gamma_length / gamma_scale + 1, len(morph)
            density = length ** (shape - 1) * exp(-length / gamma_scale)
            nats -= log(density / (gamma(shape) * gamma_scale**shape))
        else:
            nats -= log(letters["end"] / letters.total())
        if zipf_hapax:
            nats -= log(f ** log2(1 - zipf_hapax) - (f + 1) ** log2(1 - zipf_hapax))
    if not zipf_hapax:
        nats += lgamma(n) - lgamma(m) - lgamma(n - m + 1)
    return nats / log(2)


class LiteralTrees:
    """Algorithm 1 on dictionaries. Every trial is carried out and priced from scratch."""

    def __init__(self, words, cost):
        self.counts, self.cuts, self.cost = dict(words), {}, cost

    def morphs(self):
        return {text: count for text, count in self.counts.items() if text not in self.cuts}

    def add(self, text, step):
        if cut := self.cuts.get(text):
            self.add(text[:cut], step)
            self.add(text[cut:], step)
        self.counts[text] = self.counts.get(text, 0) + step
        if not self.counts[text]:
            del self.counts[text]
            self.cuts.pop(text, None)

    def put(self, text, count, cut):
        if cut:
            self.cuts[text] = cut
        self.add(text, count)

    def resplit(self, text):
        count = self.counts[text]
        self.add(text, -count)
        prices = []
        for cut in range(len(text)):
            self.put(text, count, cut)
            prices.append(self.cost(self.morphs()))
            self.add(text, -count)
        cut = max(cut for cut, price in enumerate(prices) if price < min(prices) + 1e-9)
        self.put(text, count, cut)
        if cut:
            self.resplit(text[:cut])
            self.resplit(text[cut:])


LETTERS = {"a": 3, "b": 2, "ä": 5}
LEXICONS = st.dictionaries(st.text("abä", min_size=2, max_size=4), st.integers(1, 50)).map(
    LETTERS.__or__
)
WORDS = st.text("abä", min_size=1, max_size=8)


def probabilities(lexicon, word):
    known = (cut for cut in all_cuts(word) if set(cut) <= set(lexicon))
    return {tuple(cut): prod(lexicon[m] / sum(lexicon.values()) for m in cut) for cut in known}


def model_of(lexicon, **orthography):
    counts, details = WordCounts(lexicon.items()), {"method": "test"}
    return Model(UnigramModel.from_counts(counts, Orthography(**orthography), details))


# Texts full of what the styles, JSON and the tokenizers must escape or keep apart.
_MARKS = ["@", "@@", "@@ ", "+", "▁", "<w>", "<", "w>", "&", "#43;", "&#38;", '"', "\\"]
_SPACES = [" ", "\n", "\r", "\t", "\ufeff", "\u2028"]
_FRAGMENTS = st.sampled_from([*_MARKS, *_SPACES, "a", "a\u0308"])
TEXTS_WITH_MARKS = st.text() | st.lists(_FRAGMENTS).map("".join)


def model_with_marks():
    """A model whose own morphs hold the styles' marks."""
    marks = {"@@": 4, "a@@": 3, "<w>": 2, "+a": 2, "▁": 1, "&#": 1, "<s>": 1}
    return model_of({"a": 5, "ä": 2} | marks)


VERBS = "jump walk climb kill open pour fill turn lock wash yell drag"
SHORT_WORDS = st.text("aøæ語𐐨", min_size=1, max_size=6)
SHORT_WORD_LISTS = st.lists(SHORT_WORDS, min_size=1, max_size=60, unique=True)


def word_forms(stems, affixes):
    """As on the slides, 0 is the empty affix."""
    return {stem + affix.strip("0"): 1 for stem, affix in product(stems.split(), affixes.split())}


def paradigm_table(words, method="morseus", **options):
    """{affixes: stems}, both in order."""
    from morfcore import paradigms

    return {
        " ".join(affix or "0" for affix in found.affixes): " ".join(sorted(found.stems))
        for found in paradigms(words, method, **options)
    }


def in_order(text):
    return " ".join(sorted(text.split()))


def cut_places(model, word):
    """Where a model cuts a word, in letters from its start."""
    morphs = model.segment(word)
    return {len("".join(morphs[:count])) for count in range(1, len(morphs))}


def successors(words, start):
    return Counter(word[len(start) :][:1] for word in words if word.startswith(start))


def affix_sets(words):
    """By stem: the suffixes that make words of it."""
    sets = {}
    for word in words:
        for at in range(1, len(word) + 1):
            sets.setdefault(word[:at], set()).add(word[at:])
    return sets
