import random
import re
import subprocess
import sys

import pytest
from support import all_cuts, toy_counts

import morfcore
from morfcore import MorfcoreError
from morfcore.io.gold.analyses import read_gold

GOLD = {"talossa": [("talo", "ssa")], "eu:n": [("eu:", "n"), ("eu", ":", "n")], "on": [("on",)]}


@pytest.mark.parametrize(
    "text",
    [
        "talossa\ttalo ssa\neu:n\teu: n, eu : n\non\ton\n",
        "\ufeff# gold\r\ntalossa  talo  ssa\r\n\r\neu:n eu: n\r\neu:n eu : n\r\non on",
        "talossa\ttalo:talo_N ssa:+INE\neu:n\teu\\::eu n:+GEN, eu:eu \\::~ n:+GEN\n"
        "on\ton:olla ~:+3SG\n",
        "talossa\ttalo @@ssa\t100\neu:n\teu: @@n\t100\neu:n\teu @@: @@n\t100\non\ton\t000\n",
        'word,segmentation\ntalossa,talo ssa\neu:n,"eu: n, eu : n"\non,on\n',
        "Morphs;Word\ntalo ssa;talossa\neu: n, eu : n;eu:n\non;on\n",
        "1 talo/STM + ssa/SUF\n1 eu: + n\n1 eu + : + n\n2 on\n",
    ],
)
def test_gold_notations(tmp_path, text):
    (tmp_path / "gold").write_bytes(text.encode())
    assert read_gold(tmp_path / "gold") == GOLD


@pytest.mark.parametrize("line", [1, 2])
def test_a_slip_is_named(tmp_path, line):
    (tmp_path / "gold").write_text("on\ton\n" * (line - 1) + "talossa\ttalo sa\nei\tei\n")
    with pytest.warns(morfcore.MorfcoreWarning, match=r"1 aligned \(talossa: talo-sa\)"):
        read_gold(tmp_path / "gold")


@pytest.mark.parametrize("row", ["lesisi\tle\tsi\tsi", "lesisi,le,si,si,,", "lesisi le-si-si"])
def test_morphs_in_columns_or_between_hyphens(tmp_path, row):
    (tmp_path / "gold").write_text(f"{row}\n")
    assert read_gold(tmp_path / "gold") == {"lesisi": [("le", "si", "si")]}


def test_columns_are_chosen_once_for_a_file(tmp_path):
    (tmp_path / "gold").write_text(
        "talossa\ttalo\ttalo ssa\tN\nisoisä\tisoisä\tiso isä\tN\n", "utf-8"
    )
    assert read_gold(tmp_path / "gold") == {
        "talossa": [("talo", "ssa")],
        "isoisä": [("iso", "isä")],
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "talot,talot,talo t\non,on,on\n",
        "talot\ttalo t\n" * 70 + "on\ton\ta late remark\n",
        "talot,talo,t,N\non,on,,V\n",
        "talot,talo,t\n" * 70 + "on,on,,a late remark\n",
        "Finnish gold, second draft\nword,morphs\ntalot,talo t\non,on\n",
        "token\ttokenization\ntalot\ttalo t\non\ton\n",
        "unsegmented\tsegmented\ntalot\ttalo t\non on\n",
        "id,word,morphs\n1,talot,talo t\n2,on,on\n",
    ],
)
def test_headings_and_further_columns_do_no_harm(tmp_path, text):
    (tmp_path / "gold").write_text(text)
    assert read_gold(tmp_path / "gold") == {"talot": [("talo", "t")], "on": [("on",)]}


def test_further_columns_may_hold_alternatives(tmp_path):
    (tmp_path / "gold").write_text("talot,talo t\n" * 70 + "evening,even ing,evening\n")
    with pytest.warns(morfcore.MorfcoreWarning, match="column 3 has further analyses"):
        assert read_gold(tmp_path / "gold")["evening"] == [("even", "ing"), ("evening",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12 talo\n3 talossa\n", "a word list with counts"),
        ("puut,puu t,puu t,\ntalot,tal ot,talo t,oops\n", "columns 2 and 3 each hold morphs"),
        ("word,proposal,corrected\ntalot,tal ot,talo t\n", "columns 2 and 3 each hold morphs"),
        ("word,auto,gold\ntalot,tal ot,talo t\non,on,\n", "columns 2 and 3 each hold morphs"),
        ("talot,talo t,N\n" * 70 + "isot,iso t,A,is ot\n", "columns 2 and 4 each hold morphs"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, cause):
    (tmp_path / "gold").write_text(text, "utf-8")
    with pytest.raises(MorfcoreError, match=cause):
        read_gold(tmp_path / "gold")


def test_annotations_take_the_case_of_the_words(model):
    gold = {"talossa": [["ta", "lossa"]], "uutena": [["uute", "na"]]}
    upper = {word.upper(): [[morph.upper() for morph in one]] for word, (one,) in gold.items()}
    low, high = (morfcore.train(toy_counts(), annotations=one) for one in (gold, upper))
    assert low.to_bytes() == high.to_bytes() != model.to_bytes()
    assert morfcore.evaluate(upper, model) == morfcore.evaluate(gold, model)


def test_segmented_running_text_is_scored_by_its_words(tmp_path):
    (tmp_path / "cuts").write_text("Talo@@ ssa@@ , (@@ kissa@@ lla@@ ) on\n")
    gold = {"talossa": [["talo", "ssa"]], "kissalla": [["kissa", "lla"]]}
    assert morfcore.evaluate(gold, tmp_path / "cuts").f == 1


def test_all_words_without_morphs_are_named_at_once(tmp_path):
    (tmp_path / "gold").write_text("on\ton\nlesisi\nei\tei\n\nja\t\nse\n")
    with pytest.raises(MorfcoreError, match=r"gold:2: .* see also lines 5, 6$"):
        read_gold(tmp_path / "gold")


def test_types_and_tokens():
    cuts = {"talossa": ["ta", "lo", "ssa"], "eu:n": ["eu", ":n"], "on": ["on"]}
    assert morfcore.evaluate(GOLD, cuts)[:2] == pytest.approx((2.5 / 3, 2.5 / 3))
    by_tokens = morfcore.evaluate(GOLD, cuts, words={"talossa": 3, "eu:n": 1})
    assert by_tokens == pytest.approx((2.5 / 4, 3.5 / 4, 2 * 2.5 * 3.5 / 4 / 6, 2))


@pytest.mark.parametrize(
    "text",
    [
        "1 talo + ssa\n1 eu: + n\n1 on\n",
        "talo@@ ssa eu:@@ n\non\n",
        "talossa\ttalo ssa\neu:n\teu: n\non\ton\n",
    ],
)
def test_a_perfect_segmentation_scores_one(tmp_path, text):
    (tmp_path / "cuts").write_text(text)
    assert morfcore.evaluate(GOLD, tmp_path / "cuts") == (1, 1, 1, 3)


def test_missing_words_are_reported():
    with pytest.warns(morfcore.MorfcoreWarning, match="lacks 2 of 3"):
        assert morfcore.evaluate(GOLD, {"talossa": ["talo", "ssa"]}).recall == pytest.approx(2 / 3)


def test_agrees_with_morphoeval(tmp_path):
    pytest.importorskip("morphoeval")
    chance = random.Random(0)
    for name, most in (("gold", 3), ("cuts", 1)):
        with (tmp_path / name).open("w", encoding="utf-8") as file:
            for word in ["a", *(word for word in toy_counts() if 2 < len(word) < 9)]:
                analyses = chance.choices(list(all_cuts(word)), k=chance.randint(1, most))
                print(word, ", ".join(map(" ".join, analyses)), sep="\t", file=file)
    command = [sys.executable, "-X", "utf8", "-m", "morphoeval", "-m", "bpr", "gold", "cuts"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    f, precision, recall = map(float, re.findall(r"\d\.\d+", report.stdout))
    ours = morfcore.evaluate(tmp_path / "gold", tmp_path / "cuts")
    assert ours[:3] == pytest.approx((precision, recall, f), abs=1e-4)


def test_published_gold_files(data):
    challenge = read_gold(data / "formats/morpho-challenge-2010.latin1.fin", "latin-1")
    assert challenge == read_gold(data / "accuracy/fin/train.tsv")
    assert read_gold(data / "formats/sigmorphon-2022.ces.tsv") == read_gold(
        data / "accuracy/ces/dev.tsv"
    )
