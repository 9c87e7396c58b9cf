"""New words by analogy."""

from array import array
from collections import Counter, defaultdict
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from morfcore.core._strings import Strings
from morfcore.expansion._analogies import COLUMNS, Analogies


def test_analogies_fill_the_gap_in_a_paradigm():
    known = ["talo", "talossä", "kylä", "kylässä", "puu"]
    analogies = Analogies(Strings(known), array("f", [1] * 5))
    # The rule knows no grammar, so it also adds the ending to words that have it.
    assert set(analogies.search(99)) == {"puussä", "talossässä", "kylässässä"}
    features = np.reshape(analogies.features(Strings(["puussä", "puulla", ""])), (3, COLUMNS))
    # Two of the five whole words take the ending.
    assert np.exp(features[:, 0]) - 0.001 == pytest.approx([(2 - 0.9) / (5 + 3), 0, 0], abs=1e-6)


@given(st.lists(st.text()))
def test_mirroring_reverses_letters(words):
    assert list(Strings(words).mirrored()) == [word[::-1] for word in words]


def test_a_search_by_the_mean_ignores_how_common_a_stem_is():
    words = ["talo", "talon", "kissa", "kissan", "puu", "puun", "sauna", "saunat", "juna"]
    analogies = Analogies(Strings(words), array("f", [1] * 6 + [9, 5, 0.5]))
    everything = {"talonn", "kissann", "puunn", "saunan", "saunatn", "junan"}  # from "" to "n"
    assert set(analogies.search(99)) == everything
    assert set(analogies.search(5)) == everything - {"junan"}
    assert set(analogies.search(5, mean=True)) == everything - {"saunan"}  # "saunat" dilutes it


def literal_paradigms(words):
    paradigms = defaultdict(set)
    for word in words:
        for cut in range(max(2, len(word) - 10), len(word) + 1):
            paradigms[word[:cut]].add(word[cut:])
    return paradigms


def literal_confidences(paradigms, word):
    """Of each rule that leads to a new word: the letters that its endings share, and its worth."""
    uses = Counter(chain.from_iterable(paradigms.values()))
    for stem, (target,) in literal_paradigms([word]).items():
        for source in paradigms.get(stem, ()):
            support = sum({source, target} <= endings for endings in paradigms.values())
            if support and min(uses[source], uses[target]) > 1:
                shared = sum(len(source) >= n and source[:n] == target[:n] for n in (1, 2))
                yield shared, (support - 0.9) / (uses[source] + 3)


spellings = st.text("aäö", min_size=1, max_size=5) | st.text("aä", min_size=11, max_size=14)


@given(st.sets(spellings, min_size=1, max_size=30), st.lists(spellings, max_size=10))
def test_the_sums_of_confidences_are_those_of_the_definition(known, others):
    analogies = Analogies(Strings(sorted(known, reverse=True)), array("f", [1] * len(known)))
    proposed = list(analogies.search(20))
    assert not known.intersection(proposed)
    words = [word for word in others + proposed if word not in known]
    paradigms = literal_paradigms(known)
    features = np.reshape(analogies.features(Strings(words)), (-1, COLUMNS))
    for word, row in zip(words, features, strict=True):
        sums = [0.001] * 3
        for shared, confidence in literal_confidences(paradigms, word):
            sums[shared] += confidence
        assert np.exp(row[:3]) == pytest.approx(sums, rel=1e-4)
