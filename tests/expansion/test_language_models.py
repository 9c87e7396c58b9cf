"""The language models over morphs, against slow, literal versions of their formulas."""

from array import array
from collections import Counter
from itertools import product
from math import exp, log, log10, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import all_cuts

from morfcore.core._strings import Strings
from morfcore.expansion._language_model import Interpolation
from morfcore.expansion._recurrent import Network
from morfcore.expansion._scorer import Scorer
from morfcore.expansion.arpa import write_arpa
from morfcore.expansion.rnn import class_sizes, train_network
from morfcore.expansion.symbols import Corpus
from morfcore.methods.job import Job

MORPHS = ["a", "ä", "aä", "äa", "k", "ka"]
corpora = st.lists(
    st.lists(st.sampled_from(MORPHS), min_size=1, max_size=5), min_size=1, max_size=40
)
SMALL = Corpus.of(
    [word.split() for word in ["ka ä", "k aä", "ka", "a äa", "ka ä k", "ä", "k a"] * 6]
)


def network_of(corpus, hidden=5):
    return train_network(corpus, hidden, 3, 1, Job(None))


def models():
    (ngram,), network = SMALL.ngrams(3), network_of(SMALL)
    return {"ngram": ngram, "network": network, "interpolation": Interpolation(ngram, network, 0.3)}


def path_probability(model, morphs):
    ids = array("i", [list(model.symbols).index(morph) for morph in [*morphs, ""]])
    return np.prod([model.distribution(ids[:at])[id] for at, id in enumerate(ids)])


def literal_kneser_ney(words, order, history, symbol):
    padded = [("<s>", *word, "") for word in words]
    raw = Counter(
        word[start:end]
        for word in padded
        for end in range(2, len(word) + 1)
        for start in range(max(0, end - order), end)
    )
    counts = {
        gram: n if len(gram) == order or gram[0] == "<s>" else sum(g[1:] == gram for g in raw)
        for gram, n in raw.items()
    }

    def discount(gram):
        n = Counter(count for other, count in counts.items() if len(other) == len(gram))
        j = min(counts[gram], 3)
        estimate = j / 2
        if n[1] and n[2] and n[j]:
            y = n[1] / (n[1] + 2 * n[2])
            estimate = j - (j + 1) * y * n[j + 1] / n[j]
        return min(max(estimate, 0.1), j - 0.2)

    history = ("<s>", *history)
    probability = 1 / sum(len(gram) == 1 for gram in counts)
    for length in range(min(order, len(history) + 1)):
        context = history[len(history) - length :]
        if seen := [gram for gram in counts if gram[:-1] == context]:
            own = sum(counts[gram] - discount(gram) for gram in seen if gram[-1] == symbol)
            probability = (own + sum(map(discount, seen)) * probability) / sum(
                map(counts.get, seen)
            )
    return probability


@given(corpora, st.integers(1, 5), st.data())
def test_the_ngram_is_kneser_ney_and_sums_to_one(words, order, data):
    corpus = Corpus.of(words)
    history = data.draw(st.lists(st.sampled_from(list(corpus.symbols)[1:]), max_size=4))
    found = corpus.ngrams(order)[0].distribution(
        array("i", map(list(corpus.symbols).index, history))
    )
    assert sum(found) == pytest.approx(1)
    assert found == pytest.approx(
        [literal_kneser_ney(words, order, history, symbol) for symbol in corpus.symbols]
    )


@pytest.mark.parametrize("name", ["network", "interpolation"])
def test_other_distributions_sum_to_one(name):
    model = models()[name]
    for history in [(), *product(range(1, len(model.symbols)), repeat=2)]:
        assert sum(model.distribution(array("i", history))) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("name", ["ngram", "network", "interpolation"])
def test_a_word_sums_over_its_segmentations(name):
    model = models()[name]
    words = ["".join(letters) for n in (4, 1, 3) for letters in product("kaä", repeat=n)]
    expected = [
        sum(path_probability(model, cut) for cut in all_cuts(word) if set(cut) <= set(MORPHS))
        for word in words
    ]
    *scores, foreign, long = Scorer(model).score(Strings([*words, "kx", "a" * 300]))
    assert np.exp(scores) == pytest.approx(expected, rel=0.01)
    assert foreign == long == -np.inf


@pytest.mark.parametrize("name", ["ngram", "network", "interpolation"])
def test_sample_frequencies_match_probabilities(name):
    model, draws = models()[name], 100_000
    common = dict(Counter(model.sample(draws, 7)).most_common(30))
    for count, score in zip(common.values(), Scorer(model).score(Strings(common)), strict=True):
        assert abs(count - draws * exp(score)) < 4.5 * sqrt(draws * exp(score))


@pytest.mark.parametrize("order", [1, 2, 4])
def test_search_finds_exactly_the_probable_words(order):
    (model,) = Corpus.of(["aak", "ka", "kaka", "k", "akka"]).ngrams(order)
    words = ["".join(letters) for n in range(12) for letters in product("ak", repeat=n)]
    scores = Scorer(model).score(Strings(words))
    expected = [word for word, score in zip(words, scores, strict=True) if score >= log(0.002)]
    assert sorted(model.search(0.002, 10**6)) == sorted(expected)
    assert len(model.search(0.002, 3)) == 3


@pytest.mark.parametrize("order", [2, 3, 5])
def test_varikn_scores_the_arpa_file_alike(tmp_path, order):
    varikn = pytest.importorskip("varikn")
    (model,) = SMALL.ngrams(order)
    write_arpa(model, tmp_path / "morphs.arpa")
    peer = varikn.Perplexity(str(tmp_path / "morphs.arpa"), 0, "", "", "", "", 0, True)
    for morphs in product(MORPHS, repeat=3):
        peer.clear_history()
        total = sum([peer.token_logprob(token) for token in ["<s>", *morphs, "</s>"]][1:])
        assert total == pytest.approx(log10(path_probability(model, morphs)), abs=1e-4)


def literal_likelihood(weights, sizes, hidden, word):
    shapes = [(sum(sizes), hidden), (hidden, hidden), *((hidden, n) for n in [len(sizes), *sizes])]
    parts = np.split(weights, np.cumsum([a * b for a, b in shapes]))
    u, w, classes, *members = map(np.reshape, parts, shapes)
    places = [(group, rank) for group, size in enumerate(sizes) for rank in range(size)]
    state, total = np.ones(hidden), 0
    for before, symbol in zip([0, *word], word, strict=False):
        state = 1 / (1 + np.exp(-u[before] - state @ w))
        group, rank = places[symbol]
        for layer, right in ((classes, group), (members[group], rank)):
            total += (state @ layer)[right] - np.logaddexp.reduce(state @ layer)
    return total


def test_the_networks_gradients_match_finite_differences():
    sizes, hidden, word, rate = [1, 2, 4], 6, array("i", [3, 1, 3, 6, 0]), 2e-4
    network = Network(SMALL.symbols, sizes, hidden, 5)
    weights = np.asarray(network.weights)
    weights *= 4
    before = weights.astype(float)

    def likelihood(change):
        return literal_likelihood(before + change, sizes, hidden, word)

    assert network.learn(word, 0) == pytest.approx(likelihood(0), abs=1e-4)
    network.learn(word, rate)
    slopes = [(likelihood(step) - likelihood(-step)) / 2e-5 for step in 1e-5 * np.eye(len(before))]
    assert (weights - before) / rate == pytest.approx(slopes, abs=3e-3)


def test_classes_have_equal_sums_of_root_counts():
    assert class_sizes([121, 25, 25, 9, 9, 4, 1], 3) == [1, 2, 4]
    assert class_sizes([5, 1], 50) == [1, 1]


def test_kernels_refuse_ids_that_they_lack():
    with pytest.raises(ValueError, match="no symbol"):
        network_of(SMALL).learn(array("i", [99, 0]), 0.1)


def test_backing_off_through_the_arpa_file_gives_the_same_probabilities(tmp_path):
    (model,) = SMALL.ngrams(3)
    write_arpa(model, tmp_path / "morphs.arpa")
    probabilities, backoffs = {}, Counter()
    for line in (tmp_path / "morphs.arpa").read_text("utf-8").splitlines():
        if "\t" in line:
            probability, text, *backoff = line.split("\t")
            probabilities[tuple(text.split())] = float(probability)
            backoffs[tuple(text.split())] = float(backoff[0]) if backoff else 0

    def score(gram):
        if gram in probabilities:
            return probabilities[gram]
        return backoffs[gram[:-1]] + score(gram[1:])

    for morphs in product(MORPHS, repeat=3):
        word = ("<s>", *morphs, "</s>")
        total = sum(score(word[:end][-3:]) for end in range(2, len(word) + 1))
        assert total == pytest.approx(log10(path_probability(model, morphs)), abs=1e-5)
