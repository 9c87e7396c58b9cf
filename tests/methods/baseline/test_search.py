"""The trees, the cost and the search against literal versions of the report."""

import random
from array import array
from collections import Counter
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LiteralTrees, literal_bits, many_words, toy_counts

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.baseline._batches import MoveBatch
from morfcore.methods.baseline._search import resplit
from morfcore.methods.baseline.training import BaselineSettings, start_search
from morfcore.methods.job import Job
from morfcore.orthography._orthography import Orthography

VARIANTS = pytest.mark.parametrize(
    "priors",
    [
        {},
        {"zipf_hapax": 0.4},
        {"gamma_length": 3, "gamma_scale": 1.5},
        {"gamma_length": 7, "zipf_hapax": 0.5},
    ],
    ids=["baseline", "freq", "length", "freq-length"],
)
WORDS = st.dictionaries(
    st.text("ab-ä語", min_size=1, max_size=8),
    st.integers(1, 5) | st.integers(1, 10**5),
    min_size=1,
    max_size=14,
)


def unsplit_trees(words, **priors):
    return start_search(
        WordCounts(words.items()), BaselineSettings(counts="tokens", **priors), Job(Orthography())
    ).trees


def live_nodes(trees):
    return {id: node for id in range(trees.size) if (node := trees.node(id))[1]}


def sweep(trees):
    batch = MoveBatch(trees)
    batch.extend(array("i", range(trees.size)))
    while len(batch):
        batch.price(0, 1)
        batch.commit()


def check_counts(trees, words):
    nodes = live_nodes(trees)
    expected = Counter(words)
    for text, count, children in nodes.values():
        assert "".join(nodes[child][0] for child in children) in ("", text)
        for child in children:
            expected[nodes[child][0]] += count
    assert sorted((text, count) for text, count, _ in nodes.values()) == sorted(expected.items())


@VARIANTS
@given(WORDS, st.randoms(use_true_random=False))
def test_any_moves_keep_counts_and_cost_exact(priors, words, chance):
    trees = unsplit_trees(words, **priors)
    for _ in range(25):
        id, (text, _, _) = chance.choice(sorted(live_nodes(trees).items()))
        action = chance.randrange(6)
        if action == 0:
            resplit(trees, array("i", [id]))
        elif action == 1:
            sweep(trees)
        else:
            trees.move(id, len(text[: chance.randrange(len(text))].encode()), action % 2)
        check_counts(trees, words)
        scratch = literal_bits(words, dict(trees.lexicon().items()), 0.7, **priors)
        assert trees.cost.bits(0.7) == pytest.approx(scratch, rel=1e-9, abs=1e-6)


@VARIANTS
@given(WORDS, st.sampled_from([0.3, 1.0, 2.0]))
def test_resplit_is_algorithm_1(priors, words, alpha):
    words = {word: count % 7 + 1 for word, count in words.items()}
    trees = unsplit_trees(words, **priors)
    trees.cost.set_weight(alpha)
    literal = LiteralTrees(words, partial(literal_bits, words, alpha=alpha, **priors))
    for id, word in 2 * list(enumerate(words)):
        resplit(trees, array("i", [id]))
        literal.resplit(word)
        assert {text: count for text, count, _ in live_nodes(trees).values()} == literal.counts
        assert dict(trees.lexicon().items()) == literal.morphs()


@VARIANTS
@pytest.mark.parametrize("alpha", [1, 0.2, 0.02])
def test_bounds_and_slopes_of_a_large_model_lose_no_better_cut(priors, alpha):
    words = many_words(12_000)
    trees = unsplit_trees(words, **priors)
    resplit(trees, array("i", range(len(words))))
    assert trees.cost.morphs > 1000, "the slopes are not in use"
    trees.cost.set_weight(alpha)
    compared = 0
    for id in random.Random(1).sample(range(len(words)), 300):
        text = trees.node(id)[0]
        batch = MoveBatch(trees)
        batch.extend(array("i", [id]))
        batch.price(0, 1)
        batch.commit()
        children = trees.node(id)[2]
        chosen = trees.cost.bits(alpha)
        if any(trees.node(child)[1] == trees.node(id)[1] for child in children):
            continue  # trying other cuts would forget this child's own
        for cut in range(len(text)):
            trees.move(id, len(text[:cut].encode()), False)
            assert trees.cost.bits(alpha) > chosen - 0.02
        compared += 1
    assert compared > 100


@pytest.mark.parametrize("word", ["-abc-abc", "abab", "aaaa", "a" * 200, "ää" * 50])
def test_words_that_repeat_themselves(word):
    words = toy_counts() | {word: 3, word[: len(word) // 2]: 1}
    trees = unsplit_trees(words)
    for _ in range(2):
        resplit(trees, array("i", range(len(words))))
        sweep(trees)
    check_counts(trees, words)


def test_the_index_and_the_nodes_grow():
    words = {"".join(random.Random(i).choices("abcdefgh", k=60)): 1 for i in range(100)}
    trees = unsplit_trees(words)
    for id in range(len(words)):
        while len(trees.node(id)[0]) > 1:
            trees.move(id, 1, True)
            id = trees.node(id)[2][1]
    assert trees.size > 5000
    check_counts(trees, words)


def test_a_search_leaves_its_words_as_they_are():
    words = WordCounts(toy_counts().items())
    search = start_search(words, BaselineSettings(morph_length=4), Job(Orthography()))
    assert len(list(search.run())) > 1
    assert list(words.items()) == list(toy_counts().items())


def test_the_viterbi_search_needs_a_start():
    with pytest.raises(morfcore.MorfcoreError, match="finds no cut by itself"):
        morfcore.train(toy_counts(), search="viterbi")


def test_continuing_a_morfessor_model_keeps_its_forced_cuts(run):
    run("morfessor-train", "--traindata-list", "words.txt", "-s", "old.bin")
    model = morfcore.train({"talo-puu": 1}, start_from="old.bin")
    assert model.info()["settings"]["force_cuts"] == "-"
