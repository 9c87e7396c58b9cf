"""Categories-ML, Categories-MAP and FlatCat, as their users meet them."""

import pickle
from itertools import pairwise, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FIXTURES, many_words, toy_counts

import morfcore
from morfcore import MorfcoreError
from morfcore.models import container
from morfcore.models.model import base_of, from_bytes

METHODS = ["catml", "catmap", "flatcat"]
FORBIDDEN = {("#", "SUF"), ("PRE", "#"), ("PRE", "SUF")}
WORDS = toy_counts() | {f"epä{word}": 1 for word in list(toy_counts())[::3]} | {"talo-auto": 1}
COMPOUNDS = [*WORDS, *(f"koira{word}" for word in WORDS if word.startswith("katu"))]


@pytest.fixture(scope="module", params=METHODS)
def trained(request):
    return morfcore.train(WORDS, request.param)


def leaves(trees):
    return [leaf for tree in trees for leaf in leaves(tree.parts) or [tree[:2]]]


def assert_grammatical(model, word):
    morphs, tags = zip(*model.label(word), strict=True)
    assert ("".join(morphs), list(morphs)) == (word, model.segment(word))
    assert all(morph == "-" for morph, tag in zip(morphs, tags, strict=True) if tag == "ZZZ")
    for word_tags in map(str.split, " ".join(tags).split("ZZZ")):
        assert not word_tags or "STM" in word_tags
        assert not word_tags or not FORBIDDEN & set(pairwise(["#", *word_tags, "#"]))


def test_known_and_unseen_stems(trained):
    assert trained.label("koirassa") == [("koira", "STM"), ("ssa", "SUF")]
    assert trained.label("zebrulle") == [("zebru", "STM"), ("lle", "SUF")]
    assert trained.stems("juna-autolla") == ["juna", "auto"]
    assert trained.segment("") == []


@given(
    st.lists(st.sampled_from(["epä", "talo", "ssa", "kin", "-", "a\u0308", "q", "語"]), min_size=1)
)
def test_every_analysis_obeys_the_grammar(trained, pieces):
    assert_grammatical(trained, "".join(pieces))


@pytest.mark.parametrize("method", METHODS)
@given(st.dictionaries(st.text("abä-", min_size=1, max_size=9), st.integers(1, 9), min_size=1))
def test_any_small_list_trains(method, words):
    model = morfcore.train(words, method, threads=1)
    for word in words:
        assert_grammatical(model, word)


@pytest.mark.parametrize("method", METHODS)
def test_long_tokens(method):
    model = morfcore.train(["a-" * 600, "語" * 200, "ab" * 100, *WORDS], method)
    for word in ["-" * 1200, "語" * 200, "talossa" * 999, "a" * 2_000_000]:
        assert_grammatical(model, word)


@pytest.mark.parametrize("method", METHODS)
def test_threads_do_not_change_the_model(method):
    words = many_words(12_000)
    one, three = (morfcore.train(words, method, threads=n).to_bytes() for n in (1, 3))
    assert one == three


def test_catml_ignores_frequency():
    flat = morfcore.train(dict.fromkeys(WORDS, 1), "catml")
    assert morfcore.train(WORDS, "catml").to_bytes() == flat.to_bytes()


def test_trees_end_in_the_labelled_morphs():
    model = morfcore.train(COMPOUNDS, "catmap")
    compound, case = model.tree("koirakatulla")
    assert (compound[:2], case) == (("koirakatu", "STM"), ("lla", "SUF", ()))
    assert [part.morph for part in compound.parts] == ["koira", "katu"]
    for word in [*COMPOUNDS, *many_words(500)]:
        assert leaves(model.tree(word)) == model.label(word)
    with pytest.raises(MorfcoreError, match="cannot give trees"):
        morfcore.train(WORDS, "flatcat").tree("talo")


def test_annotations_are_kept_and_generalised():
    annotations = {f"{stem}lla": [[stem, "l", "la"]] for stem in ["talo", "auto", "uusi", "juna"]}
    annotations["katulle"] = [["k", "atulle"], ["katu", "lle"]]
    model = pickle.loads(pickle.dumps(morfcore.train(WORDS, "flatcat", annotations=annotations)))
    assert model.segment("uusilla") == ["uusi", "l", "la"]
    assert model.segment("katulle") == ["katu", "lle"]
    assert model.segment("koiralla") == ["koira", "l", "la"]


@pytest.mark.parametrize("name", ["start.txt", "start.morf"])
def test_starting_from_baseline_by_hand(run, name):
    run("train", "words.txt", "-o", "start.morf", "--segmentation", "start.txt")
    run("train", "words.txt", "-o", "m", "--method", "catmap", "--start-from", name)
    assert (
        base_of(morfcore.load("m")).sections()
        == base_of(morfcore.train("words.txt", "catmap")).sections()
    )


@pytest.mark.parametrize("method", ["catml", "catmap", "flatcat"])
def test_a_start_may_hold_stray_marks(tmp_path, method):
    stems = ["".join(letters) for letters in permutations("aeiklst", 4)]
    words = dict.fromkeys([stem + end for stem in stems for end in ("", "ssa", "lla", "kin")], 1)
    words |= {"\u0361": 1, "ta\u0361lossa": 1}  # too rare to teach the model this mark
    morfcore.train(words, segmentation=tmp_path / "start")
    started = morfcore.train(words, method, start_from=tmp_path / "start")
    assert started.lexicon() == morfcore.train(words, method).lexicon()


def test_a_given_start_decides(tmp_path):
    (tmp_path / "start").write_bytes("1 pöy/STM + täks/STM\n1 pöy\n1 täks\n".encode("latin-1"))
    model = morfcore.train(
        ["pöytäks", "täkspöy"], "catml", start_from=tmp_path / "start", encoding="latin-1"
    )
    assert set(model.lexicon()) == {"pöy", "täks"}


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("catml", {"counts": "log"}, "counts must be"),
        ("catmap", {"annotations": {"ab": [["a", "b"]]}}, "takes no annotations"),
        ("flatcat", {"annotation_weight": 5}, "only together with annotations"),
        ("flatcat", {"start_from": "x", "seed": 1}, "only without start"),
        ("flatcat", {"counts": "tokens"}, "smaller counts"),
    ],
)
def test_refusals(method, options, cause):
    with pytest.raises(MorfcoreError, match=cause):
        morfcore.train({"talo": 2**60}, method, **options)


def test_save_and_load(trained):
    loaded = from_bytes(trained.to_bytes())
    assert loaded.to_bytes() == trained.to_bytes()
    assert [*map(loaded.label, WORDS)] == [*map(trained.label, WORDS)]


def test_a_saved_model_of_this_kind_opens():
    model = morfcore.load(FIXTURES / "categories-1.morf")
    assert model.label("koirakatulla") == [("koira", "PRE"), ("katu", "STM"), ("lla", "SUF")]
    assert model.tree("koirakatulla")[0].morph == "koirakatu"


@pytest.fixture(scope="module")
def files():
    listed = morfcore.train(WORDS, "flatcat", annotations={"pöytäna": [["pöytä", "na"]]})
    return [listed.to_bytes(), morfcore.train(COMPOUNDS, "catmap").to_bytes()]


@settings(max_examples=300)
@given(st.data())
def test_a_forged_file_is_refused_or_harmless(files, data):
    header, sections = container.unpack(data.draw(st.sampled_from(files)))
    name = data.draw(st.sampled_from(sorted(sections)))
    at, patch = data.draw(st.integers(0, len(sections[name]))), data.draw(st.binary(max_size=8))
    sections[name] = sections[name][:at] + patch + sections[name][at + len(patch) :]
    try:
        forged = from_bytes(container.pack(header, sections))
    except MorfcoreError as fault:
        assert "malformed" in str(fault)
    else:
        assert [*map("".join, forged.segment_batch(WORDS))] == [*WORDS]


def test_accuracy_on_turkish(data):
    folder = data / "accuracy" / "tur"
    model = morfcore.train(folder / "words.txt", "catmap")
    scores = morfcore.evaluate(folder / "dev.tsv", model)
    assert scores.precision > 0.6
    assert scores.recall > 0.6
