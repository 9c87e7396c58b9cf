"""The perceptron that ranks candidates."""

import numpy as np

from morfcore.expansion._perceptron import Perceptron


def test_the_ranker_learns_what_no_line_separates():
    rows = np.random.default_rng(0).normal(size=(2000, 3)).astype(np.float32)
    rows[:, 2], ranker = 1, Perceptron(3, 0)
    labels = rows[:, 0] * rows[:, 1] > 0
    ranker.learn(rows, labels.astype(np.float32), 50_000, 0.02, 0, 0)
    assert np.mean((np.array(ranker.score(rows)) > 0) == labels) > 0.95
