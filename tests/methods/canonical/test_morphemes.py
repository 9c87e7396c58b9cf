"""What `crf` learns beside cuts: morphemes and labels."""

import json
import pickle
import random
from array import array
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import morfcore
from morfcore import MorfcoreError
from morfcore.core._strings import Strings, StringSet
from morfcore.methods.canonical import training as annotated
from morfcore.methods.canonical._corrections import CorrectedSegmenter
from morfcore.methods.canonical._restorer import Restorer
from morfcore.methods.canonical._statistics import Statistics
from morfcore.models.model import base_of

pytestmark = pytest.mark.filterwarnings("ignore::morfcore.MorfcoreWarning")

STEMS = ["".join(one) for one in product("bfhlmps", "aou", ["nn", "pp", "ck", "st"], ["y", ""])]
SUFFIXES = ["est", "er", "ness", "=ko"]
ODD = {"went": "go-ed", "dog": "dog-Ø", "sumulat": "s<um>ulat", "Co-op": "Co-operate"}
TAGGED = "postbann\tpost/STM bann/SUF\n"  # against all that the word list suggests


def spelled(stem, suffix):
    return stem.replace("y", "i") + suffix.lstrip("=")


PAIRS = random.Random(0).sample(list(product(STEMS, SUFFIXES)), 4 * len(STEMS))
KNOWN, UNSEEN = PAIRS[:250], PAIRS[250:]
WORDS = [*STEMS, *(spelled(*pair) for pair in PAIRS)]


@pytest.fixture(scope="module")
def annotations(tmp_path_factory):
    analyses = {spelled(*pair): "-".join(pair).replace("-=", "=") for pair in KNOWN} | ODD
    path = tmp_path_factory.mktemp("annotations") / "known.tsv"
    lines = "".join(f"{word}\t{analysis}\n" for word, analysis in analyses.items())
    path.write_text(lines + TAGGED, "utf-8")
    return path


@pytest.fixture(scope="module")
def crf(annotations):
    return morfcore.train(WORDS, "crf", annotations=annotations, threads=2)


def test_unseen_words_get_their_morphemes_and_still_join(crf):
    right = [crf.morphemes(spelled(a, b)) == [a, b.lstrip("=")] for a, b in UNSEEN]
    assert sum(right) > 0.97 * len(right)
    assert all("".join(crf.segment(word)) == word for word in WORDS)


def test_annotated_words_come_back_as_annotated(crf):
    found = [crf.morphemes(word) for word in ODD]
    assert found == [["go", "ed"], ["dog", "Ø"], ["sulat", "um"], ["Co", "operate"]]
    for model in (crf, crf.with_threshold(0.999999), crf.with_threshold(1e-6)):
        assert model.segment("sumulat") == ["s", "um", "ulat"]
        assert model.label("Postbann") == [("Post", "STM"), ("bann", "SUF")]


def test_capitals_and_punctuation_stay(crf):
    assert crf.morphemes("(Funniest),") == ["(", "Funny", "est", ")", ","]
    assert crf.morphemes("FUNNIEST") == ["FUNNY", "EST"]


def test_tags_teach_the_labels_of_other_words():
    words = [stem + ending for stem in STEMS[:40] for ending in ("", "land", "er")]
    known = {stem + "land": [[(stem, "PRE"), ("land", "STM")]] for stem in STEMS[:20]}
    model = morfcore.train(words, "crf", annotations=known)
    assert {model.label(stem + "land")[-1] for stem in STEMS[20:40]} == {("land", "STM")}


def test_the_model_is_the_same_on_any_threads_and_when_stored(crf, annotations):
    again = morfcore.train(WORDS, "crf", annotations=annotations, threads=1)
    loaded = pickle.loads(pickle.dumps(crf))
    assert again.to_bytes() == loaded.to_bytes() == crf.to_bytes()
    assert list(map(loaded.morphemes, WORDS)) == list(map(crf.morphemes, WORDS))


@given(st.text(st.sampled_from("funniest é\u0301-,Ø😀"), max_size=300))
def test_a_batch_gives_what_single_words_do(crf, text):
    tokens = text.split()
    joined = base_of(crf).restorer.joined(tokens, " ")
    assert joined == {token: " ".join(crf.morphemes(token)) for token in tokens}


def test_the_command_writes_morphemes_in_each_style(run, crf):
    crf.save("crf.morf")

    def written(*options):
        return run("segment", "crf.morf", "--canonical", *options, stdin="funniest, funniko\n")

    assert written() == "funny@@ est@@ , funny@@ ko\n"
    assert written("--style", "leipzig") == "funny-est, funny=ko\n"
    assert written("--style", "w") == "<w> funny est , <w> funny ko <w>\n"
    assert written("--style", "tsv", "--tags").endswith("\nfunniko\tfunny/STM ko/SUF\n")
    assert json.loads(written("--style", "jsonl"))["morphemes"][1] == ["funny", "ko"]
    filled = run("segment", "crf.morf", stdin="\\t sumulat funniest.\n\\l ?\n")
    assert filled == "\\t sumulat funniest.\n\\m s<um>ulat funny-est\n\\l ?\n"
    assert "with the method crf" in run("segment", "toy.morf", "--canonical", fails=True)


def test_past_the_taggers_limit_the_lattice_cuts(annotations, monkeypatch):
    monkeypatch.setattr(annotated, "MOST_TAGGER_LETTERS", 20)
    monkeypatch.setattr(annotated, "TRUSTS", [(0, 0.0)])
    model = pickle.loads(pickle.dumps(morfcore.train(WORDS, "crf", annotations=annotations)))
    words = [spelled(*pair) for pair in UNSEEN]
    cuts = [[spelled(stem, ""), suffix.lstrip("=")] for stem, suffix in UNSEEN]
    assert model.segment_batch(words * 50, threads=12) == cuts * 50
    assert model.with_threshold(1e-9).segment_batch(words) != cuts


def test_its_affixes_are_morphemes(crf):
    assert {one.text for one in morfcore.affixes(crf)[:4]} == {"est", "er", "ness", "ko"}


@pytest.mark.parametrize("method", ["baseline", "flatcat"])
def test_other_methods_take_the_aligned_cuts(annotations, method):
    model = morfcore.train(WORDS, method, annotations=annotations)
    assert morfcore.evaluate(annotations, model).f > 0.9
    with pytest.raises(MorfcoreError, match="cannot restore morphemes"):
        model.morphemes("funniest")


def test_without_weights_the_lattice_takes_the_likelier_side_of_each_cut():
    """The literal twin of the search, where only the tagger's odds count."""
    weights, chance = array("f", [1, 0, 0, 0]), random.Random(0)
    restorer = Restorer(Statistics(*[Strings()] * 4), weights, weights, 1)
    for _ in range(200):
        word = "".join(chance.choices("aä語", k=chance.randint(1, 20)))
        cuts = [chance.random() for _ in word[1:]]
        marks = ["\1" if cut > 0.5 else "" for cut in cuts] + [""]
        expected = "".join(letter + mark for letter, mark in zip(word, marks, strict=True))
        assert restorer.restore([word], {word: cuts}.get) == [expected]


@pytest.mark.parametrize(
    "tables",
    [(["a"], [], []), (["\ta\n"], [], []), (["a" * 300 + "\ta\n"], [], []), ([], ["Ea"], ["ä"])],
)
def test_forged_examples_and_edits_are_refused(tables):
    examples, sources, targets = map(Strings, tables)
    with pytest.raises(ValueError, match=r"example|edit"):
        Statistics(examples, Strings(), sources, targets)


@pytest.mark.parametrize("mask", ["", "1", "  ", "11", " 9"])
def test_forged_masks_are_refused(crf, mask):
    with pytest.raises(ValueError, match="mask"):
        CorrectedSegmenter(
            base_of(crf).cutter, StringSet(["ä"]), Strings([mask]), StringSet(), b"", None
        )


def test_mongolian_from_a_tenth_of_its_annotations(data, tmp_path):
    lines = (data / "canonical/mon.train.tsv").read_text("utf-8").splitlines(True)[:1500]
    (tmp_path / "known").write_text("".join(lines), "utf-8")
    words = [line.split()[0] for line in lines]
    model = morfcore.train(words, "crf", annotations=tmp_path / "known")
    assert morfcore.evaluate(data / "canonical/mon.dev.tsv", model, measure="morphemes").f > 0.8
