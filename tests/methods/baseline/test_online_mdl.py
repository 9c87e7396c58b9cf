"""The first Morfessor, and its code lengths in Zeman's lecture."""

import random

import pytest
from support import toy_counts

import morfcore
from morfcore.core._counter import WordCounts
from morfcore.methods._costs import Cost


@pytest.mark.parametrize(
    ("text", "bits"),
    [
        ("hello world", 52),
        ("hello worlds", 57),
        ("hello world and hellos other worlds", 165.5),
        (
            "hel lo wor ld and hel los other wor lds",
            149.2,
        ),  # the slide's 144.6 counts hel and wor once
        ("hello world and hello s other world s", 113),  # its 107 does so for hello, world and s
        (" ".join("helloworldandhellosotherworlds"), 152.07),  # and its 95.7 for every letter
    ],
)
def test_code_lengths_of_the_lecture(text, bits):
    cost = Cost(letter_bits=5)
    cost.add_lexicon(WordCounts((morph, 1) for morph in text.split()))
    assert cost.bits() == pytest.approx(bits, abs=0.05)


def test_online_mdl_splits_frequent_words_less():
    words = toy_counts() | {"talossa": 10**6}
    cuts = [
        morfcore.train(words, "online-mdl", counts=c).segment("talossa")
        for c in ("types", "tokens")
    ]
    assert cuts == [["talo", "ssa"], ["talossa"]]
    assert morfcore.train(words, "online-mdl", counts="tokens").info()["training"][
        "word_tokens"
    ] == sum(words.values())


def test_runs_without_spaces_are_cut_even_if_letters_are_worth_more_than_five_bits():
    chance = random.Random(1)
    letters = [chr(0x4E00 + n) for n in range(2000)]
    words = ["".join(chance.choices(letters, k=2)) for _ in range(3000)]
    runs = {"".join(chance.choices(words, k=12)): 1 for _ in range(500)}
    assert max(map(len, morfcore.train(runs, "online-mdl").lexicon())) < 12
