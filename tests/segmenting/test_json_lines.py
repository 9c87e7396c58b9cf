"""Segmented text as JSON Lines."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TEXTS_WITH_MARKS, model_with_marks

from morfcore import Tokenizer

MARKED = model_with_marks()


def test_json_lines(run, model):
    options = ["--style", "jsonl", "--nbest", 1, "--probabilities"]
    row = json.loads(run("segment", "toy.morf", *options, stdin=" kylälle\u2028puu\n"))
    assert (row["morphs"], row["offsets"]) == (["kylä", "lle", "puu"], [[1, 5], [5, 8], [9, 12]])
    assert (row["nbest"][0][0][0], row["probabilities"][1]) == (["kylä", "lle"], [0, 0])
    assert Tokenizer(model).spans("kylälle\npuu") == [(0, 4), (4, 7), (8, 11)]
    assert "standard input:2" in run(
        "join", "--style", "jsonl", stdin='{"text": ""}\n[', fails=True
    )


@given(TEXTS_WITH_MARKS, st.booleans())
def test_json_lines_agree_with_the_model(text, ids):
    tokenizer = Tokenizer(MARKED, style="jsonl", nbest=3, probabilities=True, utterance_ids=ids)
    rows = [json.loads(line) for line in tokenizer.segment(text).split("\n") if line]
    assert "\n".join(row["text"] for row in rows) == text.removesuffix("\n")
    for row in rows:
        assert [row["text"][start:end] for start, end in row["offsets"]] == row["morphs"]
        words = row["text"].replace("\ufeff", " ").split()
        if ids:
            words = words[1:]
        for word, cuts, chances in zip(words, row["nbest"], row["probabilities"], strict=True):
            assert cuts == [[cut, pytest.approx(p, abs=6e-7)] for cut, p in MARKED.nbest(word, 3)]
            assert chances == pytest.approx(MARKED.boundary_probabilities(word), abs=6e-7)
