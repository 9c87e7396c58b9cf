"""The method `affix`, and other models' cuts in place of a method's own."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import many_words

import morfcore
from morfcore import MorfcoreError
from morfcore.expansion import affix

FALLING = st.lists(st.integers(-6, 0), min_size=1, max_size=12).map(lambda x: sorted(x)[::-1])
WORDS = many_words(600)


@given(FALLING, FALLING, st.integers(1, 200))
def test_the_best_sums_are_those_of_all_pairs(one, other, most):
    rows, columns, sums = affix.best_sums(np.array(one, float), np.array(other, float), most)
    assert list(sums) == sorted(map(sum, product(one, other)), reverse=True)[:most]
    assert [one[i] + other[j] for i, j in zip(rows, columns, strict=True)] == list(sums)
    assert len(set(zip(rows, columns, strict=True))) == len(sums)


def test_a_compound_is_one_stem():
    labelled = [("un", "PRE"), ("a", "STM"), ("s", "SUF"), ("b", "STM"), ("ed", "SUF")]
    assert affix.parts_of(labelled) == (("un",), "asb", ("ed",))


def test_the_two_models_and_four_rerankings_differ(monkeypatch):
    monkeypatch.setattr(affix, "FEWEST_CANDIDATES", 1000)
    monkeypatch.setattr(affix, "AFFIX_CHAINS", 200)
    rankings = {
        tuple(morfcore.expand(WORDS, 50, method="affix", affixes=affixes, rerank=rerank))
        for affixes, rerank in product(("fixed", "bigram"), affix.POOLS)
    }
    assert [len(ranking) for ranking in rankings] == [50] * 8


@pytest.mark.parametrize("method", ["trigram", "affix"])
def test_a_given_model_gives_the_cuts(method):
    model = morfcore.train(WORDS, "flatcat", alpha=0.3)
    own = morfcore.expand(WORDS, 30, method=method)
    other = morfcore.expand(WORDS, 30, method=method, morphs=model)
    assert len(other) == 30
    assert other != own


def test_affixes_need_labels(model):
    with pytest.raises(MorfcoreError, match="cannot label its morphs"):
        morfcore.expand(WORDS, method="affix", morphs=model)
