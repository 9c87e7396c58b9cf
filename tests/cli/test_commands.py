"""What the native commands print and write, and how they refuse."""

import json
import os
import sys
from pathlib import Path

import pytest

import morfcore
from morfcore.cli.options import expand_wildcards

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_train_matches_the_api_and_says_what_it_read(run, model):
    assert run("train", "words.txt", "-o", "m") == ""
    assert Path("m").read_bytes() == model.to_bytes()
    kind, summary = run.stderr.splitlines()
    assert kind == "words.txt: read as a word list with counts in column 1"
    assert summary.startswith(f"m: {len(model)} morphs from 512 word types")
    run("train", "-o", "m", "--alpha", "2", "-q", stdin=Path("words.txt").read_bytes())
    assert (run.stderr, morfcore.load("m").info()["settings"]["alpha"]) == ("", 2)


def test_segment_keeps_lines_and_spacing(run):
    text = "talossa  kissakin\r\n\n\tkoiralla\u2028autona\x85\x0cpuuhan"
    expected = "talo@@ ssa  kissa@@ kin\r\n\n\tkoira@@ lla\u2028auto@@ na\x85\x0cpuu@@ han"
    assert run("segment", "toy.morf", stdin=text) == expected


def test_segment_keeps_files_apart_and_writes_their_encoding(run):
    Path("a").write_bytes("kylässä".encode("latin-1"))
    run("segment", "toy.morf", "a", "a", "--encoding", "latin-1", "-o", "out")
    assert Path("out").read_text("latin-1").replace("@@ ", "") == "kylässä\nkylässä"


def test_count_lists_the_most_frequent_first(run):
    assert run("count", stdin="b a, b c\n") == "2 b\n1 ,\n1 a\n1 c\n"


def test_a_file_that_an_option_swallows_is_named(run):
    assert (
        run("count", "--protect", "a-b", "words.txt", "--protect", "c.d", stdin="1 c.d")
        == "1 c.d\n"
    )
    assert "warning: words.txt is taken as a value of --protect" in run.stderr


def test_evaluate_prints_json_or_a_table(run):
    Path("gold").write_text("talossa\ttalo ssa\n")
    (scores,) = json.loads(run("evaluate", "gold", "toy.morf", "--json"))
    assert scores == {
        "name": "toy.morf",
        "precision": 1,
        "recall": 1,
        "f": 1,
        "words": 1,
        "exact": 1,
    }
    assert run("evaluate", "gold", "toy.morf", "--words", "words.txt").splitlines() == [
        "precision  recall       F    words   exact",
        "   1.0000  1.0000  1.0000        1  1.0000  toy.morf",
    ]


def test_info_prints_json_or_an_outline(run, model):
    assert json.loads(run("info", "toy.morf", "--json")) == model.info()
    assert f"morphs: {len(model)}" in run("info", "toy.morf")


def test_the_outline_of_info_is_in_plain_words(run):
    morfcore.train(["strasse", "strassen"], protect=["!SIL"], smoothing=0.5).save("m")
    lines = [line.strip() for line in run("info", "m").splitlines()]
    assert {"case: ignored", "reads: ß as ss", "protected: !SIL", "smoothing: 0.5"} <= set(lines)
    names = {line.partition(":")[0] for line in lines}
    assert not names & {"respelled", "binding", "decoding", "epoch_bits", "letter_separator"}


def test_a_tokenizer_is_told_from_a_model(run):
    Path("folder").mkdir()
    Path("folder/tokenizer.json").write_text("{}")
    assert "folder: this is a tokenizer's folder" in run("segment", "folder", fails=True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train missing.txt -o m", "missing.txt: No such file"),
        ("train words.txt -o nowhere/m", "m: No such file"),
        ("train words.txt -o words.txt", "already reads"),
        ("train words.txt -o m --alpha -1", "alpha must be above 0"),
        ("train words.txt -o m --size 3", "--size is not accepted"),
        ("train words.txt -o m --vocab_size=30", "did you mean --vocab-size?"),
        ("train words.txt -o m -d ones", "-d is not accepted (see"),
        ("train words.txt -o m --encoding hex", "unknown encoding"),
        ("train toy.morf -o m", "toy.morf: this is a model"),
        ("train words.txt", "required: -o"),
        ("segment missing.morf", "missing.morf: No such file"),
        ("evaluate toy.morf toy.morf", "toy.morf: this is a model"),
        ("tarin", "no command 'tarin'; did you mean train?"),
        ("-q train words.txt -o m", "the command comes first"),
    ],
)
def test_a_failure_is_one_line_and_changes_nothing(run, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in run(*arguments.split(), fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_failed_save_keeps_the_earlier_segmentation(run):
    Path("cuts").write_text("earlier")
    run("train", "words.txt", "-o", "/dev/full", "--segmentation", "cuts", fails=True)
    assert Path("cuts").read_text() == "earlier"


def test_wildcards_stand_for_files_in_order_and_brackets_for_themselves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "a.txt", "[a] 1.txt", "a.csv"):
        Path(name).touch()
    assert expand_wildcards("?.txt") == ["a.txt", "b.txt"]
    assert expand_wildcards("[a]*") == ["[a] 1.txt"]
    assert expand_wildcards("[b].txt") == ["[b].txt"]
    with pytest.raises(morfcore.MorfcoreError, match="no file has such a name"):
        expand_wildcards("*.tsv")


@windows
def test_wildcards_are_expanded_in_the_names_of_files_only(run):
    Path("1.text").write_text("talo puu")
    Path("2.text").write_text("talo kissa")
    assert run("count", "*.text") == run("count", "1.text", "2.text")
    run("train", "*.text", "-o", "m", "--forbid-cuts", ".*")
    assert morfcore.load("m").lexicon().keys() >= {"talo", "puu", "kissa"}


@windows
def test_an_output_that_is_held_is_refused_before_any_reading(run):
    with open("toy.morf", "rb"):
        message = run("train", "missing.txt", "-o", "toy.morf", fails=True)
    assert "toy.morf: the file is in use" in message
