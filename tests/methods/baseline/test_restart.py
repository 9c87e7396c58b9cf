"""The fresh start of a search that stalls on long strings."""

import random

import pytest

import morfcore
from morfcore.methods.baseline import restart
from morfcore.methods.emprune import training


def hashes(number):
    chance = random.Random(0)
    return {f"{chance.getrandbits(128):032x}": 1 for _ in range(number)}


def morphs_in_runs(number, length):
    chance = random.Random(0)
    morphs = ["".join(chance.choices("abcdefghijklmnop", k=5)) for _ in range(300)]
    return morphs, {"".join(chance.choices(morphs, k=length)): 1 for _ in range(number)}


@pytest.fixture
def fitted(monkeypatch):
    """The number of words in each list that EM+Prune learns from."""
    sizes, fit = [], training.fit
    monkeypatch.setattr(restart, "LEAST_SAMPLE_BYTES", 8000)
    monkeypatch.setattr(training, "fit", lambda *given: sizes.append(len(given[0])) or fit(*given))
    return sizes


def test_samples_stop_growing_when_they_gain_nothing(fitted):
    model = morfcore.train(hashes(4000))
    assert (fitted, len(model)) == ([500], 16)
    assert model.info()["training"]["bits"] == pytest.approx(128 * 4000, rel=0.001)


def test_samples_stop_growing_when_the_search_wins_on_one(fitted, monkeypatch):
    monkeypatch.setattr(restart, "_searched_bits", lambda *_: 0)
    assert len(morfcore.train(hashes(4000), max_epochs=4)) > 16
    assert fitted == [500]


def test_samples_stop_growing_when_the_search_is_catching_up(fitted, monkeypatch):
    leads = iter([0.5, 0.02])
    monkeypatch.setattr(restart, "LEAST_SAMPLE_BYTES", 1900)
    monkeypatch.setattr(restart, "LEAST_GAIN", 0.01)
    monkeypatch.setattr(
        restart, "_searched_bits", lambda sample, *_: 130 * len(sample) * (1 + next(leads))
    )
    morfcore.train(hashes(4000), vocab_size=50, max_epochs=12)
    assert fitted == [63, 500]


def test_the_morphs_of_runs_without_spaces_are_found():
    morphs, runs = morphs_in_runs(1500, 8)
    assert set(morphs) <= set(morfcore.train(runs).lexicon())


@pytest.mark.parametrize("settings", [{}, {"force_cuts": "a"}, {"vocab_size": 200}])
def test_the_training_cuts_agree_with_the_lexicon(tmp_path, settings):
    _, runs = morphs_in_runs(1500, 8)
    model = morfcore.train(runs, segmentation=tmp_path / "cuts.txt", **settings)
    lines = (tmp_path / "cuts.txt").read_text().splitlines()
    used = {morph for line in lines if line[0] != "#" for morph in line.split()[1::2]}
    assert used <= set(model.lexicon())
    assert len(model) == settings.get("vocab_size", len(used))
    assert not any(settings.get("force_cuts", " ") in morph for morph in used if len(morph) > 1)
