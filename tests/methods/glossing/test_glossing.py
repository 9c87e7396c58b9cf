"""Learning glosses, writing them into each format, and scoring a filled text."""

import json
import pickle
import random
import re
import unicodedata
from array import array
from pathlib import Path
from xml.etree import ElementTree

import pytest

import morfcore
from morfcore import MorfcoreError, MorfcoreWarning
from morfcore.io import leipzig
from morfcore.io.interlinear import conllu, flextext, toolbox
from morfcore.io.settings import Tiers
from morfcore.methods.glossing._chain import Chain

NOUNS, VERBS = ["dog", "cat", "hen", "pig"], ["walk", "jump", "talk", "look"]


def record(text, morphemes, glosses, translation):
    return f"\\t {text}\n\\m {morphemes}\n\\g {glosses}\n\\l {translation}\n\n"


def corpus():
    """`-s` depends on its stem, `can` on the word before, and `bank` on the translation."""
    for noun in NOUNS:
        for verb in VERBS:
            yield record(f"{noun}s {verb}", f"{noun}-s {verb}", f"{noun}-PL {verb}", "x")
            yield record(f"{noun} {verb}s", f"{noun} {verb}-s", f"{noun} {verb}-3SG", "x")
        yield record(f"we can {noun}", f"we can {noun}", f"1PL able {noun}", "x")
        yield record(f"a can {noun}", f"a can {noun}", f"INDF tin {noun}", "x")
        for sense in ("shore", "money house"):
            yield record("bank", "bank", sense.replace(" ", "."), f"the {sense}s")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("glossing") / "train.igt"
    path.write_text("".join(corpus()), "utf-8")
    morfcore.train(path, "crf", annotations=path).save(path.with_suffix(".morf"))
    return path.with_suffix(".morf")


@pytest.fixture(scope="module")
def model(stored):
    return morfcore.load(stored)


@pytest.fixture
def fill(run, stored):
    def fill(text, *options):
        Path("in").write_bytes(text.encode())
        run("segment", str(stored), "in", "-o", "out", *options)
        return Path("out").read_bytes().decode()

    return fill


def glosses(model, *sentence):
    return ["-".join(str(gloss) for _, gloss in word) for word in model.gloss(*sentence)]


def test_a_gloss_is_chosen_in_its_context(model):
    assert glosses(model, "Hens, pig looks.") == ["hen-PL", "pig", "look-3SG"]
    assert glosses(model, "we can walk")[1] == "able"
    assert glosses(model, "a can walk")[1] == "tin"
    assert glosses(model, "bank", "On the shore.") == ["shore"]
    assert glosses(model, "bank", "Money!") == ["money.house"]


def test_an_unknown_morpheme_gets_no_gloss(model):
    assert model.gloss("zebu", "zebu") == [[("zebu", None)]]
    assert model.gloss("") == model.gloss("...") == []


def test_the_model_is_the_same_on_any_threads_and_after_pickling(stored, model):
    path = stored.with_suffix(".igt")
    assert morfcore.train(path, "crf", annotations=path, threads=1).to_bytes() == model.to_bytes()
    for other in (pickle.loads(pickle.dumps(model)), model.with_threshold(0.5)):
        assert glosses(other, "dogs") == ["dog-PL"]


def test_a_model_without_glosses_says_so():
    model = morfcore.load(Path(__file__).parents[2] / "data/annotated-2.morf")
    assert "gloss" not in model.abilities
    with pytest.raises(MorfcoreError, match="has learned no glosses"):
        model.gloss("dogs")


def test_a_stored_model_glosses_as_it_did():
    model = morfcore.load(Path(__file__).parents[2] / "data/glossing-2.morf")
    assert glosses(model, "a can we can bank", "money") == [
        "INDF",
        "tin",
        "1PL",
        "able",
        "money.house",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "\\t dogs , zebu\n\\l x\n",
            "\\t dogs , zebu\n\\m dog-s , zebu\n\\g dog-PL , ???\n\\l x\n",
        ),
        ("\\t dogs\r\n\\m\r\n\\g \r\n", "\\t dogs\r\n\\m dog-s\r\n\\g dog-PL\r\n"),
        ("\\t dogs\n\\m dog=s\n\\p N\n", "\\t dogs\n\\m dog=s\n\\g dog=PL\n\\p N\n"),
        ("\\t dogs\n\\m dog-s\n\\g hound-???\n", "\\t dogs\n\\m dog-s\n\\g hound-PL\n"),
        ("\\t dogs\n\\g hounds\n", "\\t dogs\n\\m dog-s\n\\g hounds\n"),
        ("\\t dog-cat\n", "\\t dog-cat\n\\m dog-cat\n\\g dog-cat\n"),
        (
            "\\_sh v3.0\n\\tx dogs zebu we\n",
            "\\_sh v3.0\n\\tx dogs    zebu we\n\\mb dog -s  zebu we\n\\ge dog -PL ***  1PL\n",
        ),
        (
            "\\tx cats   dogs we\n\\mb cat -s      we\n\\ge a b ***     us\n\\ps n   sf      pro\n",
            "\\tx cats    dogs    we\n\\mb cat -s  dog -s  we\n\\ge a b -PL dog -PL us\n"
            "\\ps n   sf          pro\n",
        ),
    ],
)
def test_lines_of_glosses_are_added_and_completed(fill, before, after):
    assert fill(before) == after
    assert fill(after) == after


def test_new_columns_are_measured_as_the_file_measures_them(fill):
    by_letters = "\\tx ööö   dogs    cat\n\\mb o -o          cat\n"
    by_bytes = "\\tx ööö   dogs    cat\n\\mb o -o             cat\n"
    assert "\\mb o   -o   dog -s  cat\n" in fill(by_letters)
    assert "\\mb o   -o   dog -s  cat\n" in fill(by_bytes)
    assert fill(by_letters).startswith("\\tx ööö      dogs")
    assert fill(by_bytes).startswith("\\tx ööö   dogs")


def test_random_texts_keep_their_words_under_their_analyses(fill, model):
    rng = random.Random(1)
    words = ["dogs", "walks", "we", "öö", "bank", "hen,", "-", "12"]
    lines = [" ".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(100)]
    for start in ("", "\\_sh v3.0\n"):
        filled = fill(start + "".join(f"\\tx {line}\n\n" for line in lines))
        for line, sentence in zip(lines, toolbox.read(filled, "", Tiers()), strict=True):
            wanted = [[(form, gloss or "") for form, gloss in word] for word in model.gloss(line)]
            tokens = [(one.morphemes, one.glosses or [""]) for one in sentence.tokens]
            assert [list(zip(*pair, strict=True)) for pair in tokens] == wanted


def test_a_decomposed_file_stays_decomposed(fill):
    text = unicodedata.normalize("NFD", "\\t kpé\n")
    assert fill(text).splitlines()[1].replace("-", "") == text.strip().replace("\\t", "\\m")


def test_tiers_can_be_named(fill):
    filled = fill("\\t bank\n\\x money\n", "--gloss-tier", "y", "--translation-tier", "x")
    assert "\\y money.house\n" in filled


def test_misglossed_lines_are_skipped_and_counted(tmp_path):
    path = tmp_path / "in.igt"
    good = record("dogs", "dog-s", "dog-PL", "")
    path.write_text(good + record("cats hen", "cat-s hen", "cats hen", "") * 2, "utf-8")
    with pytest.warns(MorfcoreWarning, match="in.igt:6: lines whose glosses do not match .*: 2"):
        model = morfcore.train(path, "crf", annotations=path)
    assert glosses(model, "dogs hen") == ["dog-PL", "None"]


@pytest.mark.parametrize("text", ["<AV>write-PST", "write<AV>-PST"])
def test_an_infix_is_glossed_on_either_side_of_its_host(text):
    parts = leipzig.parse("s<um>ulat-an")
    found = [text[start:end] for start, end in leipzig.gloss_spans(parts, text)]
    assert found == ["write", "AV", "PST"]
    assert leipzig.write_glosses(parts, found) == "write<AV>-PST"


def test_a_treebank_gets_glosses(fill):
    rows = [("dogs", "_"), ("bank", "MSeg=bank"), ("cats", "MSeg=cat-s|MGloss=puss-PL")]
    lines = [
        f"{n}\t{word}\t_\tX\t_\t_\t0\troot\t_\t{misc}\n" for n, (word, misc) in enumerate(rows, 1)
    ]
    filled = fill("# text_en = money\n" + "".join(lines))
    assert [line.split("\t")[-1] for line in filled.splitlines()[1:]] == [
        "MSeg=dog-s|MGloss=dog-PL",
        "MSeg=bank|MGloss=money.house",
        "MSeg=cat-s|MGloss=puss-PL",
    ]
    (sentence,) = conllu.read(filled, "", Tiers())
    assert sentence.tokens[0].glosses == ("dog", "PL")


FLEX = """<document><interlinear-text><phrases><phrase><words>
<word><item type="txt" lang="x">dogs</item><item type="gls" lang="de">Hunde</item></word>
<word><item type="txt" lang="x">bank</item><morphemes><morph><item type="txt" lang="x">bank</item>
</morph></morphemes></word>
</words><item type="gls" lang="de">money</item></phrase></phrases></interlinear-text></document>"""


def test_flex_can_import_what_is_added_but_we_do_not_learn_from_it(fill):
    filled = fill(FLEX)
    root = ElementTree.fromstring(filled)
    added = [one.text for one in root.iterfind(".//morph/item[@type='gls']")]
    assert added == ["dog", "PL", "money.house"]
    assert root.find(".//morphemes").get("analysisStatus") == "humanApproved"
    assert [one.text for one in root.iterfind(".//item[@type='cf']")] == ["dog", "-s"]
    assert fill(filled) == filled
    with pytest.warns(MorfcoreWarning, match="only a guess count as unanalysed: 1"):
        (sentence,) = flextext.read(filled, "", Tiers())
    assert [(one.morphemes, one.glosses) for one in sentence.tokens] == [
        ([], ()),
        (["bank"], ("",)),
    ]
    letters = iter(filled)
    assert all(letter in letters for letter in FLEX)


def test_a_text_is_scored_by_running_word(run, fill, stored, model):
    gold = record("dogs dogs zebu cats", "dog-s dog-s zebu cats", "dog-PL dog-GEN ox ???", "")
    Path("gold.igt").write_text(gold, "utf-8")
    fill(re.sub(r"\\[mg] .*\n", "", gold))
    scores = morfcore.evaluate("gold.igt", model, measure="glosses")
    assert scores == ((4, 3 / 4, 3, 1 / 3), (3, 2 / 3, 2, 1 / 2), (1, 1, 1, 0))
    assert morfcore.evaluate("gold.igt", "out", measure="glosses") == (scores.all, None, None)
    seen = str(stored.with_suffix(".igt"))
    printed = run("evaluate", "gold.igt", "out", "--measure", "glosses", "--seen", seen, "--json")
    assert [row["glosses"] for row in json.loads(printed)] == [one.glosses for one in scores]
    Path("out").write_text("\\t dogs cats\n", "utf-8")
    with pytest.raises(MorfcoreError, match=r"out:1: has 'cats' where gold\.igt:1 has 'dogs'"):
        morfcore.evaluate("gold.igt", "out", measure="glosses")


@pytest.mark.parametrize(
    ("starts", "labels", "weights"),
    [([0, 2], 1, 99), ([0, 0], 0, 99), ([0, 99], 99, 99), ([0, 1], 1, 3)],
)
def test_the_kernel_refuses_tables_that_do_not_fit(starts, labels, weights):
    with pytest.raises(ValueError, match="glosses"):
        Chain(
            array("i", starts), array("I", [0] * 4 * labels), array("i"), array("f", [0] * weights)
        )
