"""Whatever is written as cuts or as a lexicon is read back, and by one parser."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morfcore
from morfcore import MorfcoreError, morfessor
from morfcore.core._counter import WordCounts
from morfcore.io.gold._segmentations import list_analyses, parse_segmentation
from morfcore.io.gold.analyses import read_gold
from morfcore.segmenting.styles import STYLES

GOLD = {"talossa": [("talo", "ssa")], "puu": [("puu",)], "kissallakin": [("kissa", "lla", "kin")]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cuts"


@pytest.mark.parametrize("style", [*STYLES, "jsonl"])
@pytest.mark.parametrize("space", " \n")
def test_the_output_of_segment(run, style, space):
    run("segment", "toy.morf", "--style", style, "-o", "cuts", stdin=space.join(GOLD))
    assert read_gold("cuts") == GOLD
    assert morfcore.evaluate(GOLD, "cuts").f == 1


@pytest.mark.parametrize(
    "text",
    [
        "talo/STM@@ ssa/SUF puu/STM\nkissa/STM@@ lla/SUF@@ kin/SUF\n",
        "▁talo/STM ssa/SUF ▁puu/STM ▁kissa/STM lla/SUF kin/SUF\n",
        "talossa\ttalo/ssa\npuu\tpuu\nkissallakin\tkissa/lla/kin\n",
        "talo-ssa\npuu\nkissa-lla-kin\n",
        "1\ttalossa\ttalo + ssa\n2\tpuu\tpuu\n3\tkissallakin\tkissa + lla + kin\n",
    ],
)
def test_tags_slashes_and_bare_lists(path, text):
    path.write_text(text, "utf-8")
    assert read_gold(path) == GOLD
    assert morfcore.evaluate(GOLD, path).f == 1


def test_signs_that_are_part_of_the_word(path):
    path.write_text("# a remark\nlinja-autossa linja-auto-ssa\n#tagit #tagi-t\n")
    assert read_gold(path) == {"linja-autossa": [("linja-auto", "ssa")], "#tagit": [("#tagi", "t")]}


def test_every_reader_parses_a_row_alike(path):
    path.write_text("3 new york + ssa\n2\ttalo  +\tssa \n1 a + + + b\n")
    words = [(3, ("new",)), (3, ("york", "ssa")), (2, ("talo", "ssa")), (1, ("a", "+", "b"))]
    gold = {"".join(morphs): [morphs] for _, morphs in words}
    assert read_gold(path) == gold
    assert [(n, m) for n, _, m in morfessor.MorfessorIO().read_segmentation_file(path)] == words
    lexicon = {"new": 3, "york": 3, "ssa": 5, "talo": 2, "a": 1, "+": 1, "b": 1}
    assert morfcore.load(path).lexicon() == lexicon
    assert morfcore.evaluate(gold, path).f == 1
    listed = WordCounts()
    list_analyses(listed, path.read_bytes(), False)
    assert list(listed) == list(gold)


@pytest.mark.parametrize("row", ["2 talo +", "2 a + + b", "2", "x talo + ssa"])
def test_a_malformed_row_is_refused(path, row):
    path.write_text(f"1 talo + ssa\n{row}\n")
    for read in (morfcore.load, morfessor.MorfessorIO().read_any_model):
        with pytest.raises(MorfcoreError, match="cuts:2: expected 'count morph"):
            read(path)


@given(st.lists(st.lists(st.text("aä+#/1", min_size=1, max_size=4), min_size=1).map(tuple)))
def test_rows_come_back(words):
    text = "".join(f"7 {' + '.join(morphs)}\n" for morphs in words)
    assert parse_segmentation(text.encode()) == [(7, morphs) for morphs in words]


def test_a_lexicon_can_be_edited(path):
    path.write_text('5 talo + ssa\n2 " + #\n1 a,b + 12 + #x\n')
    model = morfcore.load(path)
    morfcore.export(model, "lexicon", path)
    assert morfcore.load(path).lexicon() == model.lexicon()
    path.write_text("\ufeffCount;Morph\r\n5;talo\r\n0;ssa\r\n2;sta\r\n", "utf-8")
    assert morfcore.load(path).lexicon() == {"talo": 5, "sta": 2}
    assert morfcore.evaluate({"talosta": [["talo", "sta"]]}, path).f == 1
    assert morfessor.MorfessorIO().read_any_model(path).types == 2


@pytest.mark.parametrize("method", ["baseline", "flatcat"])
def test_training_may_start_from_a_lexicon(run, method):
    run("export", "toy.morf", "--to", "lexicon", "-o", "lexicon.tsv")
    model = morfcore.train(Path("words.txt"), method, start_from="lexicon.tsv")
    assert model.segment("talossa") == ["talo", "ssa"]
