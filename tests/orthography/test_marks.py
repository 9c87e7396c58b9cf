"""Marks that a writer may leave out, and signs that a script writes inside its words."""

import unicodedata
from functools import cache
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, STEMS, toy_counts

import morfcore
from morfcore.methods.table import METHODS, find_method
from morfcore.orthography._orthography import Orthography

# Stress accents, a soft hyphen, tatweel, an Arabic and a Hebrew point, an Armenian question mark
MARKS = "\u0301\u0300\xad\u0640\u064e\u05b8\u055e"
ANNOTATIONS = {stem + case: [[stem, case]] for stem in STEMS.split()[:6] for case in CASES[1:4]}
DATA = Path(__file__).parents[1] / "data"


@cache
def trained(method):
    annotated = (
        {"annotations": ANNOTATIONS} if find_method(method).ANNOTATIONS == "required" else {}
    )
    return morfcore.train(toy_counts(), method, threads=1, **annotated)


def marked(morphs, mark):
    """The morphs with a mark after each letter, except at the end of the word."""
    written = ["".join(letter + mark for letter in morph) for morph in morphs]
    return [*written[:-1], written[-1].removesuffix(mark)]


@pytest.mark.parametrize("method", METHODS)
def test_marks_that_training_lacks_leave_the_cuts(method):
    model = trained(method)
    for word in list(toy_counts())[::11]:
        for mark in MARKS:
            morphs = marked(model.segment(word), mark)
            assert model.segment("".join(morphs)) == morphs
            composed = [unicodedata.normalize("NFC", morph).upper() for morph in morphs]
            assert model.segment("".join(composed)) == composed


def test_labels_rankings_and_probabilities_are_those_of_the_bare_word():
    bare, written = "kissalla", "kís\xadsa\xadlla"
    bayes, baseline = trained("bayes"), trained("baseline")
    assert bayes.label(written) == [("kís\xadsa\xad", "STM"), ("lla", "SUF")]
    assert [p for p in bayes.boundary_probabilities(written) if p] == pytest.approx(
        bayes.boundary_probabilities(bare)
    )
    assert baseline.nbest(written, 1) == [(["kís\xadsa\xad", "lla"], baseline.nbest(bare, 1)[0][1])]


@pytest.mark.parametrize("path", sorted(DATA.glob("[acetu]*.morf")), ids=lambda path: path.name)
def test_stored_models_ignore_marks_too(path, tmp_path):
    morfcore.load(path).save(tmp_path / "again.morf")
    for model in (morfcore.load(path), morfcore.load(tmp_path / "again.morf")):
        morphs = marked(model.segment("kissalla"), "\xad")
        assert model.segment("".join(morphs)) == morphs
        if "boundary_probabilities" in model.abilities:
            found = model.boundary_probabilities("".join(morphs))[1::2]
            assert found == pytest.approx(model.boundary_probabilities("kissalla"))


def test_a_mark_is_kept_if_training_has_it_and_not_as_a_stray():
    counts = dict.fromkeys(toy_counts(), 1000)
    others = {"kis\xadsa": 1, "café": 1, "bɔ\u0301": 1000}
    marks = morfcore.train(counts | others).info()["text"]["marks"]
    assert "é" in marks and "\u0301" in marks and "\xad" not in marks


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("ǘ", "ü"),
        ("Ǻ", "a"),
        ("\u0640\u0640", "\u0640\u0640"),
        ("कु", "कु"),
        ("क्", "क्"),
        ("한", "한"),
    ],
)
def test_folding_takes_off_optional_marks_only(written, folded):
    assert Orthography(marks="ü").fold(written) == folded


@given(st.text("aáüßİɔ\u0301\u0308\u0323\u0640\u064e\u0651", min_size=1, max_size=8), st.data())
def test_each_place_parts_the_written_word_as_it_parts_the_folded_one(word, data):
    kept = data.draw(st.text("áü\u0301\u0640\u064e\u0651"))
    orthography = Orthography(marks=kept, respelled="ß")
    ((_, folded, places),) = orthography.parse(f"x{word}x")
    for at, place in enumerate(places[1:], 1):
        if place is not None:
            assert orthography.fold(f"x{word}x"[:place]) == folded[:at]


@pytest.mark.parametrize(
    ("token", "spans"),
    [('צה"ל', 1), ("צה״ל", 1), ("ինչո՞ւ", 1), ('"שלום"', 3), ('said"hello', 3), ("他说：你好", 3)],
)
def test_signs_inside_words(token, spans):
    assert len(Orthography().parse(token)) == spans


@pytest.mark.parametrize("signs", ["'\"", "׳״"])
def test_geresh_and_its_keyboard_twin_give_the_same_cuts(signs):
    stems = ["ג{0}ירף", "צ{0}יפ", "מנכ{1}ל", "דו{1}ח", "ספר", "ילד"]
    words = [start + stem + end for stem in stems for start in ("", "ה", "ל") for end in ("", "ים")]
    model = morfcore.train([word.format(*signs) for word in words])
    for word in words:
        typed, proper = (model.segment(word.format(*pair)) for pair in ("'\"", "׳״"))
        assert list(accumulate(map(len, typed))) == list(accumulate(map(len, proper)))
        assert not set(typed) & {"'", '"'}
