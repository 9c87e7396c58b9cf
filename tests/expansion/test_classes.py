"""The class n-gram model and the exchange algorithm, against their formulas."""

from array import array
from collections import Counter
from itertools import pairwise
from math import log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from morfcore.expansion._classes import Exchange
from morfcore.expansion.classes import train_class_ngram
from morfcore.expansion.symbols import Corpus
from morfcore.methods.job import Job

CORPUS = Corpus.of([[stem, ending] for stem in ("ta", "ki", "mo") for ending in ("n", "s")] * 2)


def likelihood(text, classes):
    sequence = [classes[symbol] for symbol in text]
    pairs, singles = Counter(pairwise([0, *sequence])), Counter(sequence)
    return sum(n * log(n) for n in pairs.values()) - 2 * sum(n * log(n) for n in singles.values())


@given(st.lists(st.text("abcdef", min_size=1, max_size=5), min_size=1, max_size=20))
def test_no_move_improves_the_final_classes(words):
    corpus = Corpus.of(words)
    text, size = corpus.text, min(4, len(corpus.symbols))
    exchange = Exchange(text, len(corpus.symbols), size)
    while exchange.improve():
        pass
    classes = list(exchange.classes)
    assert set(classes) == set(range(size))
    for symbol in range(1, len(classes)):
        for target in range(1, size):
            moved = [*classes[:symbol], target, *classes[symbol + 1 :]]
            assert likelihood(text, moved) <= likelihood(text, classes) + 1e-5


def test_stems_and_endings_form_classes_and_samples_follow_the_probabilities():
    model = train_class_ngram(CORPUS, 2, Job(None))
    first = dict(zip(model.symbols, model.distribution(array("i")), strict=True))
    assert sum(first.values()) == pytest.approx(1)
    assert first["ta"] == first["ki"] == first["mo"] > 0.3
    samples = list(model.sample(20_000, 1))
    assert sum(word.startswith("mo") for word in samples) == pytest.approx(
        20_000 * first["mo"], rel=0.05
    )


@pytest.mark.parametrize("text", [[], [1], [5, 0], [-1, 0]])
def test_a_wrong_text_is_refused(text):
    with pytest.raises(ValueError, match=r"whole words|no symbol"):
        Exchange(array("i", text), 3, 2)
