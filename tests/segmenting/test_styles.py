"""Marking morphs in each style, and joining them again."""

import pytest
from hypothesis import given
from support import TEXTS_WITH_MARKS, model_with_marks

from morfcore import Tokenizer

EXAMPLES = {
    "@@": "talo@@ ssa puu kissa@@ lla@@ kin",
    "m+": "talo+ ssa puu kissa+ lla+ kin",
    "+m": "talo +ssa puu kissa +lla +kin",
    "+m+": "talo+ +ssa puu kissa+ +lla+ +kin",
    "<w>": "<w> talo ssa <w> puu <w> kissa lla kin <w>",
    "▁": "▁talo ssa ▁puu ▁kissa lla kin",
    " + ": "talo + ssa puu kissa + lla + kin",
}
SENTENCE = "talossa puu kissallakin"
MARKED = model_with_marks()


@pytest.mark.parametrize("style", EXAMPLES)
def test_styles_in_the_api_and_the_commands(run, model, style):
    assert Tokenizer(model, style=style).segment(SENTENCE) == EXAMPLES[style]
    options = ["--style", style, "--utterance-ids"]
    marked = run("segment", "toy.morf", *options, stdin=f"talo+1 {SENTENCE}\nid2\n")
    assert marked == f"talo+1 {EXAMPLES[style]}\nid2\n"
    assert run("join", *options, stdin=marked) == f"talo+1 {SENTENCE}\nid2\n"


@pytest.mark.parametrize("ids", [False, True])
@pytest.mark.parametrize("style", [*EXAMPLES, "jsonl"])
@given(TEXTS_WITH_MARKS)
def test_join_inverts_segment(style, ids, text):
    tokenizer = Tokenizer(MARKED, style=style, utterance_ids=ids)
    marked = tokenizer.segment(text)
    assert (tokenizer.join(marked), marked.count("\n")) == (text, text.count("\n"))


def test_a_long_text_through_the_commands(run):
    text = "\ufeff" + "talossa x@@ @@@ a@@\tpöytä@@\r\n\n" * 30_000 + "@@ " * 200_000
    marked = run("segment", "toy.morf", stdin=text)
    assert marked.count("talo@@ ssa") == 30_000
    assert run("join", stdin=marked) == text


def test_a_marker_that_is_cut_apart_comes_back(model):
    tokenizer = Tokenizer(model, style="<w>")
    assert tokenizer.join(tokenizer.segment("a <w> <w>b <w>")) == "a <w> <w>b <w>"
