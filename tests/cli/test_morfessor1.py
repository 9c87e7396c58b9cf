"""`morfcore -data`, against section 2 of the report."""

from pathlib import Path

import pytest
from support import toy_counts

import morfcore
from morfcore.cli.morfessor1 import parse
from morfcore.cli.process import MORFESSOR_1_FLAGS


def body(output):
    return [line for line in output.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", {}),
        ("-savememory -rand 3 -finish 0.5", {"seed": 3, "finish": 0.5}),
        ("-gammalendistr -savememory 4", {"gamma_length": 7}),
        (
            "-gammalendistr 3 2 -zipffreqdistr",
            {"gamma_length": 3, "gamma_scale": 2, "zipf_hapax": 0.5},
        ),
        ("-zipffreqdistr 0.9 -trace 31", {"zipf_hapax": 0.9}),
    ],
)
def test_it_is_the_plain_search_on_the_counts_as_given(run, flags, settings):
    morfcore.train("words.txt", search="plain", counts="tokens", segmentation="s", **settings)
    lines = body(run(*flags.split(), "-data", "words.txt"))
    assert lines == Path("s").read_text("utf-8").splitlines()
    assert [line.replace(" + ", "") for line in lines] == [
        f"{c} {w}" for w, c in toy_counts().items()
    ]


def test_no_character_is_converted(run):
    words = b"word\n2 p\xe4\xe4\r\n  3   pa\xcc\x88\xa0\n1990\np\xc3\xa4\n4 Word\n5 p\xe4\xe4\n"
    output = run("-data", "-", stdin=words).encode("utf-8", "surrogateescape")
    lines = [line.replace(b" + ", b"") for line in output.split(b"\n") if line[:1].isdigit()]
    assert lines == [
        b"1 word",
        b"7 p\xe4\xe4",
        b"3 pa\xcc\x88\xa0",
        b"1 1990",
        b"1 p\xc3\xa4",
        b"4 Word",
    ]


@pytest.mark.parametrize(
    ("bit", "sign"),
    [(2, "# Epoch 1"), (4, "# talossa: "), (8, "talossa -> "), (16, "length distribution")],
)
def test_each_trace_bit_adds_its_own_comments(run, bit, sign):
    assert sign in run("-data", "words.txt", "-trace", bit | 1)
    assert sign not in run("-data", "words.txt", "-trace", 31 - bit)


def test_loading_segments_new_words_and_repeating_it_is_viterbi_em(run):
    Path("m").write_bytes(b"# earlier\n5 talo + ssa\n1 t + alo\n1 p\xe4\n")
    found = body(run("-data", "-", "-load", "m", stdin=b"2 talox\np\xe4ssa\n"))
    assert found == ["2 talo + x", "1 p\udce4 + ssa"]
    outputs = [run("-data", "words.txt")]
    while len(outputs) < 2 or body(outputs[-1]) != body(outputs[-2]):
        Path("m").write_text(outputs[-1], "utf-8")
        outputs.append(run("-data", "words.txt", "-load", "m"))
        assert len(outputs) < 10


@pytest.mark.parametrize(
    "flags",
    [
        "-finish 1",
        "-finish 0",
        "-zipffreqdistr 1",
        "-gammalendistr 0",
        "-gammalendistr 1 2 3",
        "-trace 32",
        "-rand x",
        "-rand 1 -load words.txt",
    ],
)
def test_values_out_of_range(run, flags):
    assert flags.split()[0] in run("-data", "words.txt", *flags.split(), fails=True)


def test_counts_after_words_are_not_trained_on(run):
    assert "standard input:1:" in run("-data", "-", stdin="talo 3\n", fails=True)


def test_only_its_own_leading_flags_choose_this_interface(run):
    assert run("-v") == run("--version") == f"morfcore {morfcore.__version__}\n"
    for flag in ("-x", "--verbose", "-"):
        assert run(flag, fails=True) == f"morfcore: {flag} is not accepted (see morfcore --help)"
    assert "morfcore train -q ..." in run("-q", "train", "words.txt", fails=True)
    assert body(run("-ra", 0, "-d", "words.txt")) == body(run("-data=words.txt"))
    assert set(vars(parse(["-data", "words.txt"]))) == set(MORFESSOR_1_FLAGS) - {"help"}
