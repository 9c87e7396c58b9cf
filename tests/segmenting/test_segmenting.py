"""How the model and the options of `segment` decide the cuts."""

from pathlib import Path

import pytest
from support import model_of, toy_counts

import morfcore
from morfcore import Tokenizer


def test_case_folding_is_remembered_and_the_output_keeps_its_case(run):
    Path("text").write_text(
        "u1 " + ", ".join(toy_counts()).title() + "\nu2 TALO harvinainen", "utf-8"
    )
    run("train", "text", "-o", "m", "--lowercase", "--utterance-ids")
    assert run("segment", "m", stdin="TALOssa, Pöytäkin\n") == "TALO@@ ssa@@ , Pöytä@@ kin\n"
    assert run("count", "text", "--lowercase", "--min-count", 2) == "511 ,\n2 talo\n"
    assert not any(map(str.isdigit, "".join(morfcore.load("m").lexicon())))


def test_samples_follow_the_seed_and_not_the_threads(run):
    model = model_of({"a": 5, "aaa": 1, "aaaa": 1})
    model.save("m")
    text = "aaaa\n" * 60_000
    one, many, other = (
        run("segment", "m", "--sample", 0.1, "--threads", threads, "--seed", seed, stdin=text)
        for threads, seed in ((1, 0), (3, 0), (1, 1))
    )
    assert other != one == many == Tokenizer(model, sample=0.1).segment(text)
    assert len(set(one.splitlines())) == 4  # every cut that the line has


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--tags", "label"),
        ("--threshold 0.5", "threshold"),
        ("--nbest 2", "need the style jsonl"),
        ("--seed 1", "only together with sample"),
        ("--style x", "style must be one of"),
    ],
)
def test_options_that_cannot_apply_are_refused(run, options, cause):
    assert cause in run("segment", "toy.morf", *options.split(), stdin="talo\n", fails=True)


@pytest.mark.parametrize("style", ["leipzig", "tsv"])
def test_samples_in_the_styles_for_people(run, style):
    model_of({"a": 5, "aaa": 1, "aaaa": 1}).save("m")
    command = ["segment", "m", "--sample", 0.1, "--style", style]
    one, again, other = (run(*command, "--seed", s, stdin="aaaa\n" * 200) for s in (0, 0, 1))
    assert other != one == again
    assert (len(one.splitlines()), len(set(one.splitlines()))) == (200, 4)


def test_a_tag_stands_before_a_words_own_hyphen(run):
    Path("cut").write_text("1 talo-/STM + ssa/SUF\n")
    output = run("segment", "cut", "--style", "leipzig", "--tags", stdin="talo-ssa\n")
    assert output == "talo/STM--ssa/SUF\n"
