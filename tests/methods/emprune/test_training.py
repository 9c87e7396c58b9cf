"""Training with EM+Prune."""

import numpy as np
import pytest
from support import toy_counts

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.emprune.training import EmPruneSettings, digamma, fit
from morfcore.methods.job import Job
from morfcore.models.unigram.model import Decoding
from morfcore.orthography._orthography import Orthography


def test_emprune_finds_the_morphs_of_a_toy_language():
    assert morfcore.train(toy_counts(), "emprune").segment("talossa") == ["talo", "ssa"]


def test_digamma_equals_tabulated_values():
    assert digamma(np.array([0.5, 1, 100])) == pytest.approx(
        [-1.963510026, -0.577215665, 4.600161853]
    )


def test_fitting_leaves_the_words_as_they_are():
    words = WordCounts(toy_counts().items())
    fit(words, EmPruneSettings(), Decoding(), Job(Orthography()))
    assert list(words.items()) == list(toy_counts().items())
