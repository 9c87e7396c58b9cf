"""Morfessor 2.0's commands."""

from collections import Counter
from pathlib import Path

import pytest
from support import toy_counts

import morfcore


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "-d log --skips -r 1 -R 0.3 --nosplit-re ss",
        "-m online --online-epochint 100",
        "-m online+batch --skips -d none -w 0.3",
        "-m online -a viterbi --viterbi-smoothing 1 -R 0.3",
        "-a viterbi -R 0.2 --viterbi-smoothing 0.5",
        "--num-morph-types 60 --full-retrain",
        "--num-morph-types 1000000",
        "--morph-length 3.5 --max-epochs 9",
        "-A gold -W 10 -D gold -G gold",
    ],
)
def test_training_modes(run, flags):
    Path("text").write_text(
        "\n".join(f"{word} a-{word}" for word in toy_counts()) + " " + "-" * 1200, "utf-8"
    )
    Path("gold").write_text("talossa talo ssa\npuulla puu lla, puul la\n")
    run(
        "morfessor-train",
        "text",
        "-s",
        "m",
        "-S",
        "s",
        "-x",
        "x",
        "--save-reduced",
        "r",
        *flags.split(),
    )
    lexicon = {
        line.split()[1]: int(line.split()[0]) for line in Path("x").read_text("utf-8").splitlines()
    }
    assert lexicon == morfcore.load("m").lexicon() == morfcore.load("r").lexicon()
    assert [morph for morph in lexicon if "-" in morph] == ["-"]
    _header, *rows = Path("s").read_text("utf-8").splitlines()
    assert len(rows) == 1 + 2 * 512
    uses = Counter()
    for row in rows:
        count, morphs = row.split(" ", 1)
        for morph in morphs.split(" + "):
            uses[morph] += int(count)
    uses["-"] -= 1200  # a word beyond the length limit is written out, but not trained on
    assert uses == lexicon
    # Untrained, each of the 512 words would be a morph; only a huge target asks for that.
    if "1000000" in flags:
        assert len(lexicon) > 400
    else:
        assert len(lexicon) < 400


def test_its_defects_are_not_copied(run):
    Path("gold").write_text("talossa talo ssa\npuulla puu lla\n")
    Path("cuts").write_text("talo ssa\npuu lla\n")
    assert "F-score    : 1.0" in run("morfessor-evaluate", "gold", "-t", "cuts")
    lines = run(
        "morfessor-segment",
        "-l",
        "toy.morf",
        "--output-format",
        "{analysis} ",
        "--output-newlines",
        "-",
        stdin="talo\u2028puu\x85\n\n",
    )
    assert lines == "talo puu \n\n"
    assert "--traindata-list" in run("morfessor-train", "words.txt", fails=True)
    assert "annotation file" in run("morfessor-train", "gold", fails=True)
    assert "no model to load" in run("morfessor", "-T", "-", fails=True)
    assert "--output-format" in run(
        "morfessor-segment", "-l", "toy.morf", "gold", "--output-format", "{x}", fails=True
    )


def test_segmentations_of_one_name_are_told_apart(run):
    Path("gold").write_text("talossa talo ssa\npuulla puu lla\n")
    Path("other").mkdir()
    Path("cuts").write_text("talo+ssa\n+\npuu+lla\n")
    Path("other/cuts").write_text("ta+lossa\npuulla\n")
    options = ["-t", "cuts", "-t", "other/cuts", "--construction-separator", "+"]
    *_, header, _, _ = run("morfessor-evaluate", "gold", *options).splitlines()
    assert header.replace("|", " ").split() == ["cuts", "other/cuts"]


def test_atoms_work_in_every_file(run):
    Path("list").write_text(
        "".join(f"1 {' '.join(2 * x for x in w)}\n" for w in toy_counts()), "utf-8"
    )
    run(
        "morfessor-train",
        "--traindata-list",
        "list",
        "--atom-separator",
        " ",
        "-S",
        "s",
        "-x",
        "x",
        "-s",
        "m",
    )
    assert "1 pp uu uu + nn aa\n" in Path("s").read_text("utf-8")
    assert "64 nn aa\n" in Path("x").read_text("utf-8")
    options = ["--atom-separator", "_", "--output-format-separator", " + ", "-"]
    assert (
        run("morfessor-segment", "-l", "m", *options, stdin="pp_uu_uu_nn_aa_zz")
        == "pp_uu_uu + nn_aa + zz\n"
    )


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("morfessor-segment -l toy.morf -o toy.morf words.txt", "already reads"),
        ("morfessor-train text -A mixed -S mixed", "already reads"),
        ("morfessor-evaluate mixed toy.morf --logfile mixed", "already reads"),
        ("morfessor-segment -l toy.morf mixed --output-format {count[0]}", "--output-format"),
        ("morfessor-train mixed", "--traindata-list"),
        ("morfessor -l toy.morf -d log -S s", "need training files"),
    ],
)
def test_commands_refuse_to_lose_or_misread_files(run, command, cause):
    Path("mixed").write_text("5 walk\n3 walked\ntalked\n7 the\n")
    assert cause in run(*command.split(), fails=True)


@pytest.mark.parametrize(
    "text",
    ["12.0 talo\n3.0 puu\n", "count word\n12 talo\n3 puu\n", "se on iso talo\nja se on puu\n"],
)
def test_a_list_that_would_be_misread_is_refused(run, text):
    Path("list").write_text(text)
    assert "list: this is " in run("morfessor-train", "--traindata-list", "list", fails=True)


def test_a_huge_count_is_refused_with_its_line(run):
    Path("list").write_text(f"3 talo\n\n{2**63} talot\n")
    fault = run("morfessor-train", "--traindata-list", "list", "-d", "none", fails=True)
    assert f"list:3: the count {2**63} must be below 2^63" in fault
    Path("list").write_text(f"{2**62} talo\n" * 2)
    fault = run("morfessor-train", "--traindata-list", "list", "-d", "none", fails=True)
    assert "the counts add up to 2^63 or more" in fault


def test_a_pickle_of_flatcat_is_refused_with_the_way_to_convert_it(run):
    Path("model.pickled").write_bytes(b"\x80\x02cflatcat.flatcat\nFlatcatModel\n)\x81.")
    assert "-m none -s MODEL.tar.gz" in run("info", "model.pickled", fails=True)
