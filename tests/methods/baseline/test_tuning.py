"""Tuning the corpus weight."""

import pytest
from support import many_words, toy_counts

import morfcore


def test_tuning_reaches_its_goals(tmp_path):
    words = many_words(6000)
    morfcore.train(words, morph_length=5, segmentation=tmp_path / "s")
    morphs = [m for m in (tmp_path / "s").read_text("utf-8").split() if m not in ("1", "+")]
    assert len("".join(morphs)) / len(morphs) == pytest.approx(5, rel=0.011)
    coarse = morfcore.train(words, alpha=2.5)
    gold = {word: [coarse.segment(word)] for word in list(words)[:500]}
    scores = morfcore.evaluate(gold, morfcore.train(words, tune_on=gold))
    assert scores.precision == pytest.approx(scores.recall, abs=0.01)
    with pytest.warns(morfcore.MorfcoreWarning, match="no corpus weight"):
        morfcore.train(toy_counts(), morph_length=50)


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
@pytest.mark.parametrize("cap", [4, 12, 15])
def test_tuning_gets_its_turn_under_a_cap(cap):
    model = morfcore.train(many_words(3000), vocab_size=300, max_epochs=cap)
    assert model.info()["training"]["alpha"] < 0.6


def test_tuning_that_misses_its_goal_ends_at_its_best_weight():
    gold = {word: [[word]] for word in many_words(300, seed=1)}
    with pytest.warns(morfcore.MorfcoreWarning, match="the best was"):
        tuned = morfcore.train(many_words(600), tune_on=gold)
    plain = morfcore.train(many_words(600))
    assert morfcore.evaluate(gold, tuned).f >= morfcore.evaluate(gold, plain).f - 0.02


def test_a_long_list_reaches_a_small_vocabulary_in_fewer_epochs(monkeypatch):
    words, size = many_words(20_000), 1200
    gradual = morfcore.train(words, vocab_size=size).info()["training"]
    monkeypatch.setattr("morfcore.methods.baseline.search.LONG_LIST", len(words))
    model = morfcore.train(words, vocab_size=size)
    steep = model.info()["training"]
    assert len(model) == size
    assert len(steep["epoch_bits"]) < len(gradual["epoch_bits"])
    assert steep["bits"] < 1.005 * gradual["bits"]
