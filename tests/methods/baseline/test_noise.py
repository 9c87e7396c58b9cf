"""Lists of random strings."""

import random

import pytest
from support import literal_bits, many_words

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods.baseline.noise import is_noise


def strings(letters, length=32, size=2000):
    chance = random.Random(1)
    return {"".join(chance.choices(letters, k=length)): 1 for _ in range(size)}


HASHES = strings("0123456789abcdef")


def test_hashes_are_cut_into_letters_without_a_search(tmp_path):
    model = morfcore.train(HASHES, segmentation=tmp_path / "cuts")
    training = model.info()["training"]
    assert sorted(model.lexicon()) == list("0123456789abcdef")
    assert training["epoch_bits"] == []
    assert training["bits"] == pytest.approx(literal_bits(HASHES, model.lexicon(), 1), abs=0.1)
    assert "1 " + " + ".join(next(iter(HASHES))) in (tmp_path / "cuts").read_text("utf-8")


def test_a_high_corpus_weight_keeps_hashes_whole():
    assert len(morfcore.train(HASHES, alpha=3)) > len(HASHES) / 2


@pytest.mark.parametrize(
    "words",
    [
        {word: 1 for word in many_words(5000) if len(word) > 11},
        {f"cafe{word}": 1 for word in HASHES},
        HASHES | {"talossa": 1},
        strings("0123456789", length=4),
        strings([chr(0x4E00 + n) for n in range(3000)]),
    ],
    ids=["words", "prefixed", "mixed", "short", "too many letters to tell"],
)
def test_other_lists_are_searched(words):
    assert not is_noise(WordCounts(words.items()))
