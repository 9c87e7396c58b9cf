"""Training with EM+Prune."""

import random

import numpy as np
import pytest
from support import toy_counts

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.emprune import training
from morfcore.methods.emprune.training import EmPruneSettings, digamma, fit
from morfcore.methods.job import Job
from morfcore.methods.weighing import CostSettings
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


def test_samples_stop_growing_when_they_gain_nothing(monkeypatch):
    chance = random.Random(0)
    words = WordCounts((f"{chance.getrandbits(128):032x}", 1) for _ in range(4000))
    sizes, fit = [], training.fit
    monkeypatch.setattr(training, "LEAST_SAMPLE_BYTES", 8000)
    monkeypatch.setattr(training, "fit", lambda *given: sizes.append(len(given[0])) or fit(*given))
    pruner = training.fit_if_shorter(words, words, CostSettings(), Decoding(), Job(Orthography()))
    assert (sizes, len(pruner)) == ([500], 16)
