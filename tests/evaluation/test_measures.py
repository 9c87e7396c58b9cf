"""Morpheme scores, fuzzy boundaries, the significance test, and files for morphoeval."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis.strategies import text

import morfcore
from morfcore.evaluation.morphemes import tally

GOLD = {"funniest": [["funny", "est"]], "dogs": [["dog", "s"]], "on": [["on"]]}
FOUND = {"funniest": ["funni", "est"], "dogs": ["dog", "s"], "on": ["o", "n"]}


def test_morphemes_by_hand():
    scores = morfcore.evaluate(GOLD, FOUND, measure="morphemes")
    assert scores == pytest.approx((3 / 6, 3 / 5, 6 / 11, 1 / 3, 2 / 3, 3))
    weighed = morfcore.evaluate(GOLD, FOUND, measure="morphemes", words={"dogs": 3, "on": 1})
    assert (weighed.exact, weighed.words) == (0.75, 2)


@given(text("abä", min_size=1, max_size=80), text("abä", max_size=80))
def test_the_distance_is_levenshteins(wanted, found):
    row = list(range(len(found) + 1))
    for done, one in enumerate(wanted, 1):
        above, row = row, [done]
        for at, other in enumerate(found):
            row.append(min(above[at] + (one != other), above[at + 1] + 1, row[at] + 1))
    assert tally([[wanted]], [found]).distance == row[-1]


@pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")
def test_boundaries_are_scored_against_the_aligned_cuts():
    scores = morfcore.evaluate(GOLD, FOUND)
    assert (scores.precision, scores.recall, scores.exact) == pytest.approx((2 / 3, 1, 2 / 3))


def test_fuzzy_boundaries(tmp_path):
    (tmp_path / "gold").write_text("invites\tinvit^e s\n")
    found = {"invites": ["invit", "es"]}
    assert morfcore.evaluate(tmp_path / "gold", found).f == 0
    assert morfcore.evaluate(tmp_path / "gold", found, measure="fuzzy").f == 1


@pytest.mark.parametrize("measure", ["boundaries", "morphemes"])
def test_the_p_value_is_that_of_all_swaps(measure):
    words = [f"{letter}alot" for letter in "bcdfghjk"]
    gold = {word: [[word[:4], "t"]] for word in words}
    first = {word: [word[:4], "t"] if at else [word] for at, word in enumerate(words)}
    second = {
        word: [word[:4], "t"] if at < 3 else [word[:2], word[2:]] for at, word in enumerate(words)
    }

    def difference(swaps):
        sides = [(first, second)[::-1] if swap else (first, second) for swap in swaps]
        ours, theirs = (
            {w: pair[at][w] for w, pair in zip(words, sides, strict=True)} for at in (0, 1)
        )
        ours, theirs = (morfcore.evaluate(gold, one, measure=measure).f for one in (ours, theirs))
        return abs(ours - theirs)

    observed, *_ = differences = list(map(difference, product([False, True], repeat=len(words))))
    exact = sum(one >= observed - 1e-9 for one in differences) / len(differences)
    found = morfcore.significance(gold, first, second, measure=measure)
    assert found == pytest.approx(exact, abs=0.015)
    assert morfcore.significance(gold, first, first, measure=measure) == 1


def test_the_command_compares_and_writes_for_morphoeval(run):
    Path("gold").write_text("talossa\ttalo ssa\nkissalla\tkissa lla\nkissassa\tkissa ssa\n")
    Path("whole").write_text("talossa\ttalossa\nkissalla\tkissalla\nkissassa\tkissassa\n")
    options = "--measure", "morphemes", "--significance", "--morphoeval", "out", "--json"
    first, second = json.loads(run("evaluate", "gold", "toy.morf", "whole", *options))
    assert (first["f"], first["p"], second["distance"]) == (1, None, 1)
    assert second["p"] == pytest.approx(2 / 8, abs=0.02)
    pytest.importorskip("morphoeval")
    for metric in ("emma-2", "comma-b0"):
        command = [sys.executable, "-m", "morphoeval", "-m", metric, "out/gold.txt", "out/1.txt"]
        assert "f-score: 1.0" in subprocess.run(command, capture_output=True, text=True).stdout
