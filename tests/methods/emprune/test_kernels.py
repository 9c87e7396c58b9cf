"""EM+Prune's seed, E step and pruning against enumeration."""

from array import array
from collections import Counter
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import LEXICONS, WORDS, literal_bits, probabilities

from morfcore.core._counter import WordCounts
from morfcore.methods._costs import ReportCost
from morfcore.methods.emprune._pruning import (
    MorphRemover,
    add_expected_counts,
    add_suffixes,
    maximal_substrings,
)
from morfcore.models.unigram._lattice import Lattice


def lattice_of(lexicon):
    morphs = WordCounts(sorted(lexicon.items()))
    return morphs, Lattice(morphs, array("d", morphs.count_array()), None)


@given(st.dictionaries(WORDS, st.integers(1, 3), min_size=1))
def test_the_seed_holds_the_substrings_that_no_longer_one_explains(words):
    counts = Counter()
    for word, count in words.items():
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                counts[word[start:end]] += count
    explained = {
        part for text, n in counts.items() for part in (text[1:], text[:-1]) if counts[part] == n
    }
    suffixes = WordCounts()
    add_suffixes(suffixes, WordCounts(words.items()), range(len(words)))
    found = dict(maximal_substrings(suffixes.sorted(by_count=False)).items())
    assert found == {text: n for text, n in counts.items() if text not in explained}


@given(LEXICONS, WORDS)
def test_expected_counts(lexicon, word):
    morphs, lattice = lattice_of(lexicon)
    cuts = probabilities(lexicon, word)
    sums = np.zeros(len(morphs), np.int64)
    add_expected_counts(lattice, WordCounts([(word, 3)]), 0, 1, sums.data, 2.0**40)
    expected = [
        3 * sum(p * cut.count(m) for cut, p in cuts.items()) / sum(cuts.values()) for m in morphs
    ]
    assert sums / 2**40 == pytest.approx(expected, abs=1e-5)


@given(LEXICONS)
def test_removal_prices_equal_the_cost_from_scratch(lexicon):
    morphs, lattice = lattice_of(lexicon)
    words = {"abäa": 7}
    cost = ReportCost({"a": 14, "b": 7, "ä": 7}, 7)
    cost.add_lexicon(morphs)
    prices = MorphRemover(lattice, morphs.count_array(), cost).prices()
    for morph, price in zip(morphs, prices, strict=True):
        others = {cut: p for cut, p in probabilities(lexicon, morph).items() if len(cut) > 1}
        if not others:
            assert price == float("inf")
            continue
        changes = []
        best = [cut for cut, p in others.items() if p > 0.999999 * max(others.values())]
        for cut in best:
            after = Counter(lexicon) + Counter(cut * lexicon[morph])
            del after[morph]
            changes.append((literal_bits(words, after) - literal_bits(words, lexicon)) / log2(np.e))
        assert any(price == pytest.approx(change) for change in changes)
